// A character's step is in two passes, around the solver. The solver sees an ordinary dynamic body, and so works out
// what the character does to others: pushes, weight, impacts. The mover then works out where the character itself goes,
// among the others as they have ended up, and that replaces the solver's answer.
//
// legs.c is the first pass and travel.c the second, and stepping.c runs both. The second pass is built on slide.h
// (collide and slide), ground_contact.h (ground and stairs) and escape.h, which all query the world through mover.h.
#pragma once

#include "parts/character/mover.h"

// What the first pass leaves for the second. Vectors are in the character's own axes.
typedef struct CharacterStep {
    cn_Character character; // A copy, with its ground in those axes too. It is stored after the second pass.
    int32_t slot;           // NONE if the character is not simulated in this step.
    int32_t ground;         // NONE unless the character starts the step on the ground.
    Position position, center;
    float quiet_time;
    bool blocked;      // It has a joint or stands on a deformable, and is walking into a wall or a stair.
    Vec3 acceleration; // From gravity and loads.
    Vec3 velocity;     // At the start of the step, and after the second pass at its end.
    Vec3 shift;        // From `position` to where the character ends.
} CharacterStep;

// Accelerates the character toward its wanted velocity, and prepares its body and contacts for the solver.
void legs_drive(World* world, CharacterStep* step);

// Finds where the character ends the step, and its velocity and ground there. This writes only to `step`, so
// characters can run in parallel.
void travel_find(const World* world, CharacterStep* step);

// Returns what is left of the walking velocity after something else has changed the character's velocity. A change that
// opposes the walk is taken from the walk first.
Vec3 walk_after_change(Vec3 walk, Vec3 change);
