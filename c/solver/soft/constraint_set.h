// What the sub-steps ask of one kind of constraint. Each stage goes through the sets in the order of CONSTRAINT_SETS,
// so where two conflict, the later one wins.
//
// A set keeps its own data in the SoftStep, and acts on bodies only through their SolverBody. Each sub-step begins by
// adding again whatever constraints added in the last. So a set must keep its impulses, and apply only their changes.
#pragma once

#include "solver/soft/soft_step.h"

typedef enum SolveStage {
    STAGE_PREPARE,    // After the bodies have been prepared.
    STAGE_WARM_START, // Applies the impulses of the last step, in the first sub-step only.
    STAGE_PUSH,       // Solves with the bias that takes errors out, before bodies move.
    STAGE_RELAX,      // Solves without the bias, after bodies have moved.
    STAGE_FINISH,     // After the last sub-step. It is the last stage that may change a velocity.
    STAGE_STORE,      // Moves impulses back to the world.
    SOLVE_STAGE_COUNT,
} SolveStage;

typedef struct ConstraintSet {
    // Allocates the batch's constraints. It is called again if the arena was too small for any set, so it must leave
    // the world as that call needs it.
    void (*lay_out)(SoftStep* step, const Batch* batch, Arena* arena);
    void (*stages[SOLVE_STAGE_COUNT])(SoftStep* step); // Any may be null.
} ConstraintSet;

extern const ConstraintSet JOINT_SET, CONTACT_SET, DEFORMABLE_SET, MECHANISM_SET;
