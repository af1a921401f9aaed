// The mechanisms of one batch, which the soft solver solves exactly. mechanism.h has the method.
#pragma once

#include "solver/joints/joint_solver.h"

typedef struct Mechanisms {
    JointSolver* joints;
    struct Mechanism* items;
    int32_t count;
    int32_t grain;
} Mechanisms;

// Gives each set of joined bodies its method, and finds room for the mechanisms. Passes take a tree that hangs from
// nothing, for as long as all its joints are slack: it gets its loads through contacts, which are springs themselves.
// They also take a *net*, which is too densely linked for a factor to be cheap. All else is a mechanism.
void mechanisms_lay_out(Mechanisms* mechanisms, JointSolver* joints, SolverBodies* bodies, const Batch* batch,
                        Arena* arena);

// Tasks over mechanisms, whose context is a Mechanisms. After the joints are prepared,
void mechanisms_prepare(void* context, int32_t begin, int32_t end);

// before the first pass over contacts, so that these see what the joints will do,
void mechanisms_warm_start(void* context, int32_t begin, int32_t end);

// last of all before poses change,
void mechanisms_push(void* context, int32_t begin, int32_t end);

// and after the last sub-step. This also leaves the impulses in the joints' bundles.
void mechanisms_relax(void* context, int32_t begin, int32_t end);
