// The table of each struct. Those of a part's data have rows only for what nests in it: its kind checks the rest.
#pragma once

#include "schema/sizes.h"

extern const Schema WORLD_DEF_SCHEMA;
extern const Schema MATERIAL_SCHEMA, BODY_OPTIONS_SCHEMA, BODY_DEF_SCHEMA, CHILD_DEF_SCHEMA;
extern const Schema SPRING_SCHEMA, AXIS_DEF_SCHEMA, PULL_SCHEMA, JOINT_OPTIONS_SCHEMA, JOINT_DEF_SCHEMA;
extern const Schema FORCE_DEF_SCHEMA, FORCE_SCHEMA, EXPLOSION_DEF_SCHEMA, GRAB_DEF_SCHEMA, GRAB_SCHEMA;
extern const Schema CHARACTER_OPTIONS_SCHEMA, CHARACTER_DEF_SCHEMA, CHARACTER_SCHEMA;
extern const Schema TIRE_SCHEMA, ENGINE_SCHEMA, GEARBOX_SCHEMA, VEHICLE_OPTIONS_SCHEMA, WHEEL_DEF_SCHEMA,
    VEHICLE_DEF_SCHEMA, VEHICLE_INPUTS_SCHEMA, WHEEL_SCHEMA, VEHICLE_SCHEMA;
extern const Schema BONE_DEF_SCHEMA, RAGDOLL_DEF_SCHEMA, RAGDOLL_STRENGTH_SCHEMA, BONE_SCHEMA, RAGDOLL_SCHEMA;

// As schema_defaults and schema_check, but faster.
void body_def_defaults(float unit, cn_BodyDef* def);
bool body_options_check(cn_BodyOptions* options);
bool body_def_check(cn_BodyDef* def);
