// A mechanism is a set of dynamic bodies that joints connect. In each sub-step all its joints are solved at once, so
// they hold whatever the count of links or the ratio of masses.
//
// A joint acts on u = J v: the velocity of A's frame against B, and their relative spin. Each row that holds gives the
// impulse k (û - u), and each that is at a bound gives that bound, so a joint's whole impulse is p - S u. With v* the
// velocities that the bodies would have without their joints, the change x solves
//     (M + K + Jᵀ S J) x = Jᵀ (p - S J v*) - K v*
// by a sparse factor, in doubles. That takes linear time for a tree (Baraff, "Linear-Time Dynamics using Lagrange
// Multipliers", 1996), and loops only add blocks. A rigid row has a k so great that it acts as a lock, and a finite k
// lets rows repeat each other. No impulse is carried from one solve to the next, so none can wind up.
//
// K is the geometric stiffness: a force F on an arm r swings a body like a pendulum, which in a loaded chain is faster
// than the sub-steps. It is taken implicitly, as an inertia of h² F r across the arm (Tournier, Nesme, Gilles and
// Faure, "Stable Constrained Dynamics", 2015).
//
// Solved like that, a mechanism can only lose energy. A *bias* gives back what it should not have lost: it aims each
// lock at no error when the sub-step ends, as in SHAKE (Ryckaert, Ciccotti and Berendsen, 1977), and lets K keep the
// spin that there was. Bodies always move by the bias, but their velocities keep only as much of it as the energy lost
// so far pays for. So closing an error of any size adds no energy.
#pragma once

#include "math/matrix_double.h"
#include "solver/joints/elements.h"
#include "solver/sparse/cholesky.h"
#include "world/joints/transmissions.h"

// A rigid row's k, as a multiple of the mass or moment of its whole mechanism. The row gives way by h² times the
// acceleration of its load, over this, so with much less a loaded chain would stretch.
// Test: physics/linkages "1,000 times a link stretches".
#define RIGIDITY 1e5

// A guard against rounding, as a multiple of the inertia of either of a row's bodies. The factor adds k to that inertia
// in doubles, and beside this k it keeps five of its sixteen digits.
#define MOST_RIGIDITY 1e11

// The two parts of a motion or an impulse.
enum {
    LINEAR,
    ANGULAR
};

typedef struct MechanismBody {
    Six free;            // v*
    Six last;            // Its velocities after the last solve.
    F4 shares[2];        // What its joints added to them.
    Mat3d inertia;       // With K.
    Mat3d stiffness;     // K
    double kept_spin;    // The share of the last spin that the bias lets K keep.
    double mass;         // This and the fields below are fixed for the step.
    Vec3d moments;       // Principal.
    double swing_moment; // About its farthest joint.
    Quat inertia_rotation;
    int32_t body;   // Its solver body.
    uint32_t locks; // A bit for each locked degree of freedom.
    int32_t joint_count;
} MechanismBody;

// Whether a bounded row or pull reaches its target, or gives the impulse of a bound.
typedef enum RowState {
    ROW_AT_LOW,
    ROW_HOLDS,
    ROW_AT_HIGH,
} RowState;

// See cones.h.
typedef struct ConeLimit {
    const SolverBodies* bodies;
    double straight_bias;
    double angle; // Between the axes. Negative until they are found.
    Vec3d axis_a, axis_b;
} ConeLimit;

// Friction, a spring, a motor or one end of a limit, on one axis.
typedef struct BoundedRow {
    Vec3d direction;
    double stiffness, target, bias; // k, and û = target + bias.
    double low, high, impulse;
    double geometric_stiffness; // What a limit last added to K.
    double most;                // Caps both bounds of a spring.
    double leeway;              // A hard limit that is left out of a guess may be passed at no more than this speed.
    double clearance;           // What is left before a hard limit, or less than zero past it.
    const JointRow* axis;
    const AxisSpring* spring; // Null for a hard limit.
    float limit, sign;        // A hard limit keeps sign x (value - limit) from falling below zero.
    ConeLimit cone;           // Only for the limit of a cone.
    float* stored;
    uint8_t part, state;
    bool rigid;
} BoundedRow;

// A pull: three rows, whose impulse has a greatest length. At that length it is linearised about the last u.
typedef struct BoundedPull {
    Mat3d stiffness;
    Vec3d target, impulse;
    Vec3d trial, speed; // The y and u that it is to be linearised about.
    double trial_length;
    Mat3d slope; // At the bound the impulse is offset - slope u.
    Vec3d offset;
    Mat3d inverse_mass; // Of its joint alone.
    double mass;        // The inverse of that one's trace.
    double bound;
    WidePull* source;
    uint8_t part, state;
    bool rigid;
    bool limited; // The bound is the user's, and not the cap from MOST_OPENING.
} BoundedPull;

typedef struct MechanismJoint {
    JointBundle* bundle;
    int32_t lane;
    int32_t place;                           // In the batch's selection of joints.
    int32_t nodes[MOST_TRANSMITTED];         // NONE for a side that it cannot move. Only a gear has more than two.
    const struct Transmission* transmission; // Null for a joint between two frames.
    Block* block;                            // The matrix block between its two nodes, if it has two.
    BoundedRow* rows;
    BoundedPull* pulls;
    int32_t row_count, pull_count;
    uint32_t locks;
    bool is_rod;
    bool is_pivot;       // The linear part of S is its locks' k times the identity.
    double rigidity[2];  // The greatest k of a row: linear, then angular.
    double stiffness[2]; // The k of its locks and hard limits.
    double size;         // Of the lengths that its measures are made from.
    double mass;         // Of its lighter body.
    double reach;        // Turns an angle into a length.

    // For one sub-step.
    Vec3d arms[2], gap;
    Mat3d held[2];            // What its locks give to S.
    Six closing;              // What its locks give to the bias.
    double closing_speeds[2]; // The greatest at which it closes a gap that is not large.
    Six anchor;               // What sides that it cannot move give to u.
    Six last;                 // u of the last solve's velocities.

    // For one solve.
    Mat3d slopes[2];  // S
    Six push, bias;   // p = push + bias.
    Six start, speed; // u before and after.
    Six driving;      // The impulse of all but its locks and hard limits.

    Six impulse, total;
    Vec3d tension; // The force that K comes from, as an impulse.
} MechanismJoint;

typedef struct Mechanism {
    MechanismBody* bodies;
    MechanismJoint* joints;
    struct Prop* props;        // The first, or null.
    Six *change, *bias_change; // x, and the part of it that the bias gave.
    Cholesky matrix;
    int32_t body_count, joint_count;
    double mass, least_inertia;
    double closing_rate; // The share of an error that is closed, per second.
    double fall;         // The speed that the usual gravity adds in a sub-step.
    double credit;       // Energy that its joints have taken, and that the bias may give back.
    bool redundant;      // Some of its rows may repeat others.
    bool touches;        // It has contacts.
    bool aimed, factored;
} Mechanism;

// What turning by φ does to an arm, beyond φ x r. The two fractions follow sin φ / φ - 1 and (1 - cos φ) / φ² within a
// few percent up to a radian, and stay bounded after that.
INLINE Vec3d arm_bend(Vec3d turn, Vec3d arm) {
    double squared = vec3d_length_squared(turn);
    double first = 6 + squared;
    double second = 2 + squared * (1.0 / 6 + squared * (1.0 / 120));
    double inverse = 1 / (first * second);
    Vec3d along = vec3d_cross(turn, arm);
    return vec3d_add_scaled(vec3d_scale(along, -squared * second * inverse), vec3d_cross(turn, along), first * inverse);
}

// x + ω x r
INLINE Vec3d velocity_at_arm(const Six* motion, Vec3d arm) {
    return vec3d_add(motion->parts[LINEAR], vec3d_cross(motion->parts[ANGULAR], arm));
}

// Adds what one side's motion gives to u.
INLINE void add_side_motion(Six* u, const MechanismJoint* joint, int32_t side, const Six* motion) {
    Vec3d linear = velocity_at_arm(motion, joint->arms[side]);
    Vec3d angular = motion->parts[ANGULAR];
    u->parts[LINEAR] = side == 0 ? vec3d_add(u->parts[LINEAR], linear) : vec3d_sub(u->parts[LINEAR], linear);
    u->parts[ANGULAR] = side == 0 ? vec3d_add(u->parts[ANGULAR], angular) : vec3d_sub(u->parts[ANGULAR], angular);
}

INLINE Six six_from_rows(F4 linear, F4 angular) {
    return (Six){.parts = {row_widen(linear), row_widen(angular)}};
}
