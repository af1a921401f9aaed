// Joints as terms. Their rows and springs are worked out by the bundles of solver/joints, as for one long sub-step.
#pragma once

#include "solver/coupled/problem.h"
#include "solver/joints/joint_solver.h"

typedef struct JointTerms {
    JointSolver solver;
    Problem* problem;
    struct JointTerm* records; // One for each of the terms from `first` on.
    Term* first;
    int32_t count;
    int32_t joint_count;
    int32_t followings; // Calls of joint_terms_follow in this step.
    double credit;      // See joint_energy.h.
} JointTerms;

// Adds the most terms and rows that the joints can have to the two counts.
void joint_terms_count(const World* world, Selection joints, int32_t* terms, int32_t* rows);

// The joints must be in the order of their ids.
void joint_terms_lay_out(JointTerms* joints, Problem* problem, Selection selection);

void joint_terms_prepare(JointTerms* joints);

// Aims locks and limits at where the present velocities would really take the bodies, and steadies loaded links.
// Returns the greatest change, as a speed.
double joint_terms_follow(JointTerms* joints);

// Whether an arm swings too fast for one step to follow.
bool joint_terms_swing_too_fast(const JointTerms* joints);

// Call this after the solver bodies have their shifts and turns.
void joint_terms_store(JointTerms* joints, bool unchanged);

// Whether the bodies' shifts and turns leave a joint visibly open, and wider than at the start of the step.
bool joint_terms_come_apart(const JointTerms* joints);
