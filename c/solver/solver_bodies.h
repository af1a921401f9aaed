// The bodies of a batch as a solver sees them, for one collision step. Its body i is solver body i + 1; body 0 stands
// for everything that is at rest.
#pragma once

#include "math/vector_double.h"
#include "math/wide.h"
#include "solver/batches.h"
#include "world/stages.h"

// What constraints gather and scatter: one cache line. The fourth lane of each row means nothing.
typedef struct SolverBody {
    F4 velocity, spin;
    F4 shift, turn; // Translation and rotation vector since the step began.
} SolverBody;

// What integration needs.
typedef struct Forcing {
    F4 velocity_gain, spin_gain; // From gravity and loads, in one sub-step.
    F4 free_velocity, free_spin; // The velocities without what this sub-step's contact impulses have added.
    F4 factors;                  // Linear and angular damping as multipliers, then the two speed caps.
} Forcing;

// What constraints need to be prepared.
typedef struct Response {
    F4 inverse_mass;                       // Ends with the body's outer radius.
    F4 inertia_diagonal, inertia_products; // Of the inverse inertia in world axes: xx, yy, zz, then xy, xz, yz.
} Response;

// What solving and finalising found.
enum {
    SOLVE_ESCAPED = 1,     // Its box was renewed.
    SOLVE_STRAYED = 2,     // It is continuous, or did not go where it was expected to.
    SOLVE_CRUSHED = 4,     // It is deep in a body that cannot give way.
    SOLVE_JOINTED = 8,     // Its rotation is the one in `rotations`.
    SOLVE_DRIVEN = 16,     // By a joint with a target speed.
    SOLVE_WILD = 32,       // It is jointed, and the solver left it far beyond its speed caps.
    SOLVE_STEADIED = 64,   // Its joints, or else its spin, would swing it faster than the solver can follow.
    SOLVE_DEFLECTED = 128, // An impact sent it along a path that has no contacts.
    SOLVE_TUMBLES = 256,   // See tumbling.h.
};

// A body that strays by less than this share of its inner radius from where it was expected needs no guard.
#define GUARDED_SHARE 0.25F

// How the soft solver takes a set of joined bodies.
typedef enum JointMethod {
    JOINTS_BY_PASSES,      // As springs, one joint after another.
    JOINTS_BY_MORE_PASSES, // The same for a net.
    JOINTS_DIRECTLY,       // Exactly and at once, as a mechanism.
} JointMethod;

typedef struct SolverBodies {
    World* world;
    SolverBody* states;
    Forcing* forcings;
    Response* responses;
    // These four are there only with `has_joints`.
    Response* steadied; // As joint bundles see them: see steadying.h.
    F4* rotations;      // Quaternions, since joints follow turning exactly.
    uint8_t* methods;   // A JointMethod for each. Null unless the soft solver has the batch.
    bool* outweighed;   // Likewise, and null without contacts. sag.h says what it means.
    uint16_t* notes;
    int32_t* slots;
    Selection awake;
    int32_t count;
    int32_t kinematic_count; // Kinematic bodies of another batch. They come after the others.
    float dt, h;             // The collision step and the sub-step.
    bool has_joints;
    bool shared; // Between the threads.
} SolverBodies;

// The solver body of a guest, or NONE.
INLINE int32_t kinematic_index(const SolverBodies* bodies, int32_t slot) {
    for (int32_t i = bodies->count; i < bodies->count + bodies->kinematic_count; i++) {
        if (bodies->slots[i] == slot) return i + 1;
    }
    return NONE;
}

INLINE Vec3d row_widen(F4 row) {
    return vec3d(row[0], row[1], row[2]);
}

INLINE F4 capped_row(F4 velocity, float limit) {
    return velocity * f4_limit_factor(f4(vec3_length_squared(vec3_from_row(velocity))), f4(limit));
}

// Finds room for the bodies and for at most this many guests, and sets body 0. False if the room does not suffice.
bool bodies_lay_out(SolverBodies* bodies, int32_t kinematics, Arena* arena);

// Runs one stage of a batch.
INLINE void batch_run(const SolverBodies* bodies, Task* task, void* context, int32_t count, int32_t grain) {
    if (count == 0) return;
    if (bodies->shared) {
        world_run(bodies->world, task, context, count, grain);
    } else {
        task(context, 0, count);
    }
}

// Bodies are prepared and finalised a group of four at a time. A last group that is short repeats its last body.
INLINE int32_t body_group_count(const SolverBodies* bodies) {
    return (bodies->count + LANES - 1) / LANES;
}

INLINE int32_t body_in_group(const SolverBodies* bodies, int32_t group, int32_t lane) {
    int32_t index = group * LANES + lane;
    return index < bodies->count ? index : bodies->count - 1;
}

// There is room for a last group that is short.
INLINE WideQuat bodies_group_rotations(const SolverBodies* bodies, int32_t group) {
    const F4* rows = &bodies->rotations[group * LANES + 1];
    return wide_quat_from(f4_transpose(rows[0], rows[1], rows[2], rows[3]));
}

ASSERT_LANE(BodyState, velocity.z, 1, angular_velocity.x);

// The spin ends its record, so the row that holds it starts a float early.
INLINE Wide3 bodies_gather_spins(const BodyState* const states[LANES]) {
    F4x4 last_fields = f4_gather(states, velocity.z);
    return (Wide3){last_fields.row[1], last_fields.row[2], last_fields.row[3]};
}

// Tasks whose context is a SolverBodies: over groups,
void bodies_prepare(void* context, int32_t begin, int32_t end);
void bodies_precess(void* context, int32_t begin, int32_t end); // Those of mechanisms, in each sub-step.
void bodies_integrate_rotations(void* context, int32_t begin, int32_t end);
void bodies_finalize(void* context, int32_t begin, int32_t end);

// and over bodies.
void bodies_integrate_velocities(void* context, int32_t begin, int32_t end);
void bodies_integrate_positions(void* context, int32_t begin, int32_t end);

// The calling thread's part of finalising, after every batch.
void bodies_commit(World* world);
