// The mechanisms of one batch, which the soft solver solves exactly. mechanism.h has the method.
#pragma once

#include "solver/joints/joint_solver.h"

typedef struct Mechanisms {
    JointSolver* joints;
    struct Mechanism* items;
    int32_t count;
    int32_t grain;
} Mechanisms;

// Gives each set of jointed bodies its method, and allocates the mechanisms. An unanchored tree is solved by passes
// while all its joints are slack, since it gets its loads through contacts, which are springs themselves. So is a
// *net*, which is too densely linked for a factor to be cheap. Any other set is a mechanism.
void mechanisms_lay_out(Mechanisms* mechanisms, JointSolver* joints, SolverBodies* bodies, const Batch* batch,
                        Arena* arena);

// These are tasks over mechanisms, whose context is a Mechanisms. The first runs after the joints are prepared.
void mechanisms_prepare(void* context, int32_t begin, int32_t end);

// Runs before the first pass over contacts, so that they see what the joints will do.
void mechanisms_warm_start(void* context, int32_t begin, int32_t end);

// Runs in each sub-step, last of all before poses change.
void mechanisms_push(void* context, int32_t begin, int32_t end);

// Runs after the last sub-step. It also leaves the impulses in the joints' bundles.
void mechanisms_relax(void* context, int32_t begin, int32_t end);
