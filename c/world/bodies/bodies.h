// The life of a body, and changes to it between steps. Arguments have been checked.
#pragma once

#include "world/world.h"

// Reserves space for `extra` more bodies in every array that has an entry for each. False when memory has run out.
bool bodies_reserve(World* world, int32_t extra);

// Returns the new body's slot, or NONE when memory has run out.
int32_t body_create(World* world, Shape* shape, const cn_BodyDef* def);

void body_destroy(World* world, int32_t slot);

// For a restore: these make and free a body's own records, with no pose and no link to anything else.
int32_t body_add(World* world, cn_BodyId id, Shape* shape, const cn_BodyOptions* options);
void body_remove(World* world, int32_t slot);
void body_clear_links(World* world, int32_t slot);

// False, with nothing changed, when memory has run out.
bool body_set_options(World* world, int32_t slot, const cn_BodyOptions* options);

// False, with nothing changed, when memory has run out.
bool body_set_shape(World* world, int32_t slot, Shape* shape);

// The same, for a shape that may be another version of its own, with the plan that edits.h has made.
typedef struct EditPlan EditPlan;
bool body_edit_shape(World* world, int32_t slot, Shape* shape, EditPlan* plan);

void body_teleport(World* world, int32_t slot, Position position, Quat rotation);

// Applies locks and speed caps, and wakes the body if it is left moving.
void body_set_velocities(World* world, int32_t slot, Vec3 velocity, Vec3 angular_velocity);

// After a change in what the body may collide with: ends the pairs that are filtered out, has the broad phase look for
// new ones, and wakes the body.
void body_refilter(World* world, int32_t slot);
