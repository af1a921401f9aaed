// A joint that does more than hold a point is composed of elements: locks, axes and pulls.
//
// Solved one after another, the locks of a door would fight over its inertia, and a motor would see a door that turns
// about its middle. So they are eliminated instead. A lock with direction g takes its share out of K,
//     K' = K - (K g)(K g)ᵀ / (g · K g)
// and what is left is the inverse mass of the motion that the locks allow, on which the bounded elements act. Going
// back through the locks then gives their impulses. The three locks of a point go first, as one block.
//
// A bundle has every element that any lane needs. In the other lanes that element only adds zeros.
#pragma once

#include "math/matrix_double.h"
#include "solver/joints/joint_bundle.h"
#include "world/joints/measures.h"

// K, in blocks.
typedef struct InverseMass {
    WideSym3 linear, angular;
    WideMat3 coupling; // The spin from an impulse.
} InverseMass;

// One measure's row. Its response and mass are what is left after the locks before it are eliminated.
typedef struct JointRow {
    Wide3 direction;
    SpatialVector response; // K g. Its linear part is not set if the joints only turn.
    F4 inverse_mass, mass;
    F4 value;
    F4 middle; // An angle is wrapped to within half a turn of this.
    int32_t measure;
    uint32_t elements; // Of an axis: a bit for each AxisElement.
} JointRow;

typedef struct JointLock {
    JointRow row;
    Mask used;
    F4 target;
} JointLock;

// Force = -stiffness x error - damping x (speed - target speed), within ±bound over a sub-step.
typedef struct WideSpring {
    F4 stiffness, damping;
    Mask per_mass;
    F4 bound; // Zero in a lane that does not have it.
} WideSpring;

// Friction, a spring, a motor or a soft limit. Its error is the distance from a range, and it only pushes toward that.
typedef struct AxisSpring {
    WideSpring spring;
    F4 low, high, speed;
    F4 bias, compliance, least, most; // As the push worked them out.
    F4 unit_compliance;               // For a mass of 1.
} AxisSpring;

typedef struct WideAxis {
    JointRow row;
    F4 impulses[AXIS_ELEMENT_COUNT];
    F4 min, max; // The hard limits.
    I4 records;  // Each lane's JointAxis, or NONE.
    AxisSpring springs[ELEMENT_HARD_LIMIT];
} WideAxis;

typedef struct WidePull {
    WideSpring spring;
    Wide3 local_velocity;
    Wide3 impulse;
    Wide3 bias; // The push works out this and the next three.
    F4 compliance, own_share;
    WideSym3 mass;
    int32_t element;
    uint32_t lanes; // A bit for each that has it.
} WidePull;

INLINE bool pull_is_linear(const WidePull* pull) {
    return pull->element < PULL_ANGULAR_FRICTION;
}

typedef struct JointElements {
    JointPlan plan;
    int32_t lock_count, axis_count, pull_count;
    JointLock* locks;
    WideAxis* axes;
    WidePull* pulls;
    struct Transmission* transmissions; // One for each lane, or null.

    WideQuat frame_a, frame_b; // Local.
    Mask holds_point, at_both_frames;
    Mask restricted;           // Neither body is free to move in every way, so some rows may repeat others.
    Wide3 free_axis;           // Of the tilt locks.
    I4 counted_axis;           // The axis whose whole turns are counted, or NONE.
    F4 angle;                  // Of that axis, less the whole turns that it began with.
    double whole_turns[LANES]; // In radians.
    Wide3 counted_turn;        // How far A had turned against B in this step, when that angle was measured.

    InverseMass k, left; // K and K'.
    bool only_turns;     // Every joint holds its point and has no linear element, so K' has only its angular block.
    Wide3 angular_impulse, total_angular_impulse;

    // Only with pulls.
    WideQuat aim;
    Mask upright;
    Wide3 aim_error;
    Wide3 spin_axis; // The angular pull leaves spin about this free. Zero for none.
} JointElements;

INLINE Mat3d sym3_lane(const WideSym3* m, int32_t lane) {
    return (Mat3d){{m->xx[lane], m->xy[lane], m->xz[lane]},
                   {m->xy[lane], m->yy[lane], m->yz[lane]},
                   {m->xz[lane], m->yz[lane], m->zz[lane]}};
}

INLINE SpatialVector respond_to_impulse(const InverseMass* k, Wide3 impulse) {
    return (SpatialVector){wide_sym3_mul(&k->linear, impulse), wide_mat3_mul(&k->coupling, impulse)};
}

INLINE SpatialVector respond_to_torque(const InverseMass* k, Wide3 torque) {
    return (SpatialVector){wide_mat3_transpose_mul(&k->coupling, torque), wide_sym3_mul(&k->angular, torque)};
}

INLINE void add_along(SpatialVector* impulse, const JointRow* row, F4 amount) {
    if (measure_is_linear(row->measure)) {
        impulse->linear = wide3_add_scaled(impulse->linear, row->direction, amount);
    } else {
        impulse->angular = wide3_add_scaled(impulse->angular, row->direction, amount);
    }
}

// Returns the impulse along a lock that would change the lock's speed by as much as `impulse` does.
INLINE F4 undoing_share(const JointElements* elements, const JointRow* lock, const SpatialVector* impulse) {
    F4 speed = wide3_dot(lock->response.angular, impulse->angular);
    if (!elements->only_turns) speed += wide3_dot(lock->response.linear, impulse->linear);
    return lock->mass * speed;
}

// As undoing_share, for the three locks of the point, whose K⁻¹ is the bundle's mass.
INLINE Wide3 undoing_at_point(const JointBundle* bundle, const SpatialVector* impulse) {
    const InverseMass* k = &bundle->elements->k;
    Wide3 velocity = wide_mat3_transpose_mul(&k->coupling, impulse->angular);
    if (!bundle->elements->only_turns) velocity = wide3_add(velocity, wide_sym3_mul(&k->linear, impulse->linear));
    return wide_sym3_mul(&bundle->mass, velocity);
}

// Returns how many cache lines a bundle's elements take and, unless `block` is null, lays them out there.
int64_t elements_lay_out(CacheLine* block, JointPlan plan);

// Moves the joints' elements into lanes, and back.
void elements_prepare(const SolverBodies* bodies, const JointLayout* layout, JointElements* elements);
void elements_store(World* world, const JointLayout* layout, const JointElements* elements);

// How much of a bundle to bring up to date with its bodies' poses. Each level includes those before it.
typedef enum Following {
    FOLLOW_MEASURES,    // Arms, directions and values.
    FOLLOW_MASSES,      // K and the rows' masses too.
    FOLLOW_WARM_STARTS, // And the bodies' warm starts, for the change of arms.
} Following;

void elements_follow_bodies(const SolverBodies* bodies, JointBundle* bundle, Following following);

// Which rows of springs to work out. Each level includes those before it.
typedef enum Aiming {
    AIM_SPRINGS,       // Those that follow the measures.
    AIM_AXIS_FRICTION, // And those that follow only the masses.
    AIM_ALL,           // And the friction of pulls, which stays the same through a step.
} Aiming;

// Works out rows of springs and pulls for the coming sub-step.
void elements_aim_springs(const SolverBodies* bodies, JointBundle* bundle, Aiming aiming);

// Returns a pull's compliance R, after elements_aim_springs.
Mat3d pull_compliance(const JointElements* elements, const WidePull* pull, int32_t lane);

void elements_push(const JointSolver* solver, JointBundle* bundle);
void elements_relax(const JointSolver* solver, JointBundle* bundle);
