// The record that is kept beside each term of a joint, from when the term is made until its impulse is stored.
#pragma once

#include "solver/coupled/joint_terms.h"
#include "solver/joints/joint_bundle.h"

typedef enum Role {
    ROLE_LOCK,
    ROLE_LIMIT,
    ROLE_SPRING,
    ROLE_STEADYING,
} Role;

typedef struct JointTerm {
    JointBundle* bundle;
    int32_t lane;
    Role role;
    bool linear;
    Vec3d directions[3]; // Of its rows.
    F4* stored;          // Where the impulse of each row is kept, or null.
    const F4* value;     // The measure that a lock or limit follows.
    double sign;         // The sign of that measure in the term's row.
    double start, bend;  // The measure's first value, and the speed at which it leaves the row's linear prediction.
    float bound;
    double start_speed; // Of its first row.
    double size;        // The scale of its measure. For a steadying term, its inertia for each unit of impulse.
} JointTerm;

// Sums the linear and the angular impulses of one joint's terms, from `record` on. Returns the record after them.
const JointTerm* joint_terms_sum(const JointTerms* joints, const JointTerm* record, Vec3d sums[2]);

// Measures the joints as the bodies would stand after their shifts and turns.
void joint_terms_measure_ahead(const JointTerms* joints);
