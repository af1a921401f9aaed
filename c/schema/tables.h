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
extern const Schema ROTOR_DEF_SCHEMA, ROTOR_SCHEMA, WING_DEF_SCHEMA, WING_SCHEMA;
extern const Schema BONE_DEF_SCHEMA, RAGDOLL_DEF_SCHEMA, RAGDOLL_STRENGTH_SCHEMA, BONE_SCHEMA, RAGDOLL_SCHEMA;
extern const Schema PARTICIPANT_DEF_SCHEMA, PARTICIPANT_SCHEMA, ACCELEROMETER_DEF_SCHEMA, ACCELEROMETER_SCHEMA;
extern const Schema FRACTURE_DEF_SCHEMA, BREAKABLE_DEF_SCHEMA, BREAKABLE_SCHEMA;
extern const Schema ROPE_OPTIONS_SCHEMA, ROPE_DEF_SCHEMA, CLOTH_OPTIONS_SCHEMA, CLOTH_DEF_SCHEMA,
    SOFT_BODY_OPTIONS_SCHEMA, SOFT_BODY_DEF_SCHEMA, DEFORMABLE_SCHEMA, PIN_DEF_SCHEMA, PIN_SCHEMA;
extern const Schema LIQUID_OPTIONS_SCHEMA, GRAINS_OPTIONS_SCHEMA, PARTICLES_SCHEMA, EMITTER_DEF_SCHEMA, EMITTER_SCHEMA,
    DRAIN_DEF_SCHEMA, DRAIN_SCHEMA;

// As schema_defaults and schema_check, but faster.
void body_def_defaults(float unit, cn_BodyDef* def);
bool body_options_check(cn_BodyOptions* options);
bool body_def_check(cn_BodyDef* def);
bool axis_def_follows_table(cn_AxisDef* def);
bool joint_options_follow_table(cn_JointOptions* options);

// These add the members that the first release lacked, unless they have their defaults. So a new option changes the
// hash of no world that does not use it.
uint64_t material_hash_additions(uint64_t hash, const cn_Material* material);
uint64_t body_options_hash_additions(uint64_t hash, float unit, const cn_BodyOptions* options);
uint64_t axis_def_hash_additions(uint64_t hash, float unit, const cn_AxisDef* def);
uint64_t joint_options_hash_additions(uint64_t hash, float unit, const cn_JointOptions* options);
uint64_t world_def_hash_additions(uint64_t hash, const cn_WorldDef* def);
