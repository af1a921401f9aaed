// Breaks a body, between steps. shapes/cells.h cuts its shape into fragments, bonds.h sorts those into pieces, and this
// makes bodies of them. breakable.c has the part that does so when its body is hit.
#pragma once

#include "include/cairn/forces.h"
#include "include/cairn/fracture.h"
#include "world/world.h"

// What becomes of the body itself.
typedef enum Remains {
    REMAINS_NONE,   // Every piece is a new body, and the caller destroys the old one.
    REMAINS_PIECE,  // Every cell comes loose, and the body lives on as one of them.
    REMAINS_BONDED, // The cells that do not come loose stay bonded to each other.
} Remains;

typedef struct Breakage {
    cn_FractureDef def; // It has been checked.
    Remains remains;
    int32_t loosened; // With REMAINS_BONDED, how many of the nearest cells come loose whatever the radius.
    float reach;      // If positive, those are within this distance, but for the first.
    float strength;   // If positive, the force that a bond of a static body bears of its weight.
    bool in_step;     // Joints that lose their hold are reported as broken, and not only disabled.
} Breakage;

// A failure changes nothing. The result has no parts and no blow. If no cell is to be loosened and the body bears its
// weight, it stays as it is, and the result names no body.
cn_Result body_fracture(World* world, int32_t slot, const Breakage* breakage, cn_Fracture* fracture);

// Notes an explosion in each breakable that it is to break.
void breakables_feel_explosion(World* world, const cn_ExplosionDef* def);

// Breaks the bodies that were loaded too hard in the step that has just ended, or before it, and lists them in
// `events.fractures`. False when memory has run out.
bool breakables_break(World* world);
