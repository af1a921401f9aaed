// Decides when islands sleep. The sleep measure is from Erin Catto's Box3D: a body is *quiet* while the speed of its
// farthest point, and half the speed at which that point was actually moved, are both within the sleep speed.
// solver/finalize.c takes that measure and counts the quiet time. An island sleeps once all its bodies have been quiet
// for long enough, and the *trend* of each, three samples of its velocity, shows that it will stay slow.
#pragma once

#include "world/world.h"

// Wakes, and keeps awake, whatever a moving kinematic body has a contact or a joint with.
void sleep_wake_around_kinematic_bodies(World* world);

// Puts islands to sleep that are quiet and will stay so, and lists their bodies in `slept`. False when memory has run
// out.
bool sleep_quiet_islands(World* world);

// Wakes whatever has a contact or a joint with the body.
void body_wake_neighbors(World* world, int32_t slot);

// Wakes the dynamic bodies near a static one that has just arrived, since a pair with no awake body is never tested.
void body_wake_nearby(World* world, int32_t slot);

// Whether every awake body was quiet in the last step.
bool world_is_at_rest(const World* world);
