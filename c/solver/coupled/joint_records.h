// What is kept beside each term of a joint, from its making to the storing of its impulse.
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
    const F4* value;     // The measure that a lock or limit follows...
    double sign;         // ...as its row sees it.
    double start, bend;  // That at the start, and the speed at which it leaves the row's straight line.
    float bound;
    double start_speed; // Of its first row.
    double size;        // Of the lengths in its measure. For a steadying term, its inertia for each unit of impulse.
} JointTerm;

// The sum of the impulses of one joint's terms, from `record` on. Returns the record after them.
const JointTerm* joint_terms_sum(const JointTerms* joints, const JointTerm* record, Vec3d sums[2]);

// Measures the joints as the bodies would stand after their shifts and turns.
void joint_terms_measure_ahead(const JointTerms* joints);
