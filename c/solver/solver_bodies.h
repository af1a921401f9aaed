// The bodies of a batch as a solver sees them, for one collision step. The batch's body i is solver body i + 1. Solver
// body 0 stands for every body that is not awake.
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

// A body's inverse mass and inertia, from which constraints are prepared.
typedef struct Response {
    F4 inverse_mass;                       // Along each axis. The fourth lane is the outer radius.
    F4 inertia_diagonal, inertia_products; // Of the inverse inertia in world axes: xx, yy, zz, then xy, xz, yz.
} Response;

// A body's solve flags: what solving and finalising found out about it.
enum {
    SOLVE_ESCAPED = 1,     // It left its box in the broad phase, and has a new one.
    SOLVE_STRAYED = 2,     // It is continuous, or did not go where it was expected to.
    SOLVE_CRUSHED = 4,     // It is deep in a body that cannot give way.
    SOLVE_JOINTED = 8,     // Its rotation is the one in `rotations`.
    SOLVE_DRIVEN = 16,     // It has a joint with a target speed, or is a deformable whose points move.
    SOLVE_WILD = 32,       // It is jointed, and the solver left it far beyond its speed caps.
    SOLVE_STEADIED = 64,   // It would swing too fast for its own inertia: see steadying.h and gyroscopic.h.
    SOLVE_DEFLECTED = 128, // An impact sent it along a path that has no contacts.
    SOLVE_TUMBLES = 256,   // See tumbling.h.
    SOLVE_ENCLOSED = 512,  // It is guarded against the hollow bodies about it: see hollows.h.
};

// A share of the inner radius. A body that ends nearer than this to where it was expected needs no guard. Near 1, a
// body could stray through a thin wall unswept.
// Test: physics/guard "a ball that strays".
#define GUARDED_SHARE 0.25F

// How the soft solver takes a set of joined bodies.
typedef enum JointMethod {
    JOINTS_BY_PASSES,      // As springs, one joint after another.
    JOINTS_BY_MORE_PASSES, // As springs with more passes, for a net.
    JOINTS_DIRECTLY,       // Exactly and at once, as a mechanism.
} JointMethod;

// What joints put behind a body, which its contacts do not see: see mechanisms/props.h.
typedef struct Backing {
    float mass;
    float load;        // The mass with which it can press on another body.
    int32_t set;       // The same for bodies that joints connect. NONE where props between bodies would cost too much.
    bool taut;         // It is part of a mechanism, or passes on the load of one.
    bool anchored;     // Its mechanism has a joint to something that cannot move.
    bool welded;       // Its mechanism has a joint that holds every angle.
    bool outweighed;   // See sag.h.
    bool ground_props; // In a mechanism, its contacts with static and kinematic bodies are props.
} Backing;

typedef struct SolverBodies {
    World* world;
    SolverBody* states;
    Forcing* forcings;
    Response* responses;
    // These four are there only with `has_joints`.
    Response* steadied;    // As joint bundles see them: see steadying.h.
    F4* rotations;         // Quaternions, since joints follow turning exactly.
    uint8_t* methods;      // A JointMethod for each. Null unless the soft solver has the batch.
    Backing* backings;     // For each solver body. Null when `methods` is, and without contacts.
    uint16_t* solve_flags; // The SOLVE_ flags of each.
    int32_t* slots;
    Selection awake;
    int32_t count;
    int32_t kinematic_count; // Kinematic bodies of another batch. They come after the others.
    float dt, h;             // The collision step and the sub-step.
    bool has_joints;
    bool shared; // All threads share each stage of the batch.
} SolverBodies;

// Returns the solver body of a kinematic body that was copied from another batch, or NONE.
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

// Allocates the bodies and up to `max_kinematic` kinematic ones, and sets body 0. False if the arena is too small.
bool bodies_lay_out(SolverBodies* bodies, int32_t max_kinematic, Arena* arena);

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

// `rotations` is padded, so a short last group can be read whole.
INLINE WideQuat bodies_group_rotations(const SolverBodies* bodies, int32_t group) {
    const F4* rows = &bodies->rotations[group * LANES + 1];
    return wide_quat_from(f4_transpose(rows[0], rows[1], rows[2], rows[3]));
}

ASSERT_LANE(BodyState, velocity.z, 1, angular_velocity.x);

// The spin is the last field of a BodyState, so the load starts a float early to stay within the record.
INLINE Wide3 bodies_gather_spins(const BodyState* const states[LANES]) {
    F4x4 last_fields = f4_gather(states, velocity.z);
    return (Wide3){last_fields.row[1], last_fields.row[2], last_fields.row[3]};
}

// Tasks over groups of bodies, whose context is a SolverBodies.
void bodies_prepare(void* context, int32_t begin, int32_t end);
void bodies_precess(void* context, int32_t begin, int32_t end); // The gyroscopic term of mechanisms' bodies.
void bodies_integrate_rotations(void* context, int32_t begin, int32_t end);
void bodies_finalize(void* context, int32_t begin, int32_t end);

// Tasks over single bodies, with the same context.
void bodies_integrate_velocities(void* context, int32_t begin, int32_t end);
void bodies_integrate_positions(void* context, int32_t begin, int32_t end);

// The calling thread's part of finalising, after every batch.
void bodies_commit(World* world);
