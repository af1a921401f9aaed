// A character's step is in two passes, around the solver. The solver sees an ordinary dynamic body, and so works out
// what the character does to others: pushes, weight, impacts. The mover then works out where the character itself goes,
// among the others as they have ended up, and that replaces the solver's answer.
#pragma once

#include "parts/character/mover.h"

// What the first pass leaves for the second.
typedef struct Passing {
    cn_Character* character;
    int32_t slot;   // NONE if it takes no part in this step.
    int32_t ground; // NONE unless it sets out on foot.
    Position position, center;
    float quiet_time;
    Vec3 acceleration; // By gravity and loads.
    Vec3 velocity;     // As it sets out, and then as it ends.
    Vec3 shift;        // Where it ends.
} Passing;

// Speeds it toward the wanted velocity, and readies its body and contacts for the solver.
void legs_drive(World* world, Passing* passing);

// Finds where it ends, and its velocity and ground there. It writes only to the character and the passing.
void travel_find(const World* world, Passing* passing);

// What is left of a walk after something else has changed the velocity: a change against it takes it away first.
Vec3 walk_after_change(Vec3 walk, Vec3 change);
