// Ropes, cloth and soft bodies in the sub-steps. Those that may touch each other form a *cluster*, which takes each
// sub-step as several *micro-steps*, after Macklin and others ("Small Steps in Physics Simulation", 2019). Their number
// follows the error that the last ones left. A micro-step moves each point freely, and then corrects its position:
//
//   cloth, rope, solid   its own forces and constraints
//   ties                 pins, to the world, to bodies and to other deformables
//   obstacles, mutual    find its contacts with bodies, and with deformables
//   point_contacts       solves them
//   partners             moves the bodies meanwhile, and hands them their impulses
//
// No impulse is carried from one micro-step to the next, so none can wind up. A point that bears more than its own mass
// can is given more inertia while that lasts, and transfer.c gives back the momentum that this hides.
#pragma once

#include "math/pose.h"
#include "solver/solver_bodies.h"
#include "world/deformables/deformable.h"

// In micro-steps a second, and in a sub-step: caps on cost. What would need more is made softer, or stretches.
#define MOST_MICRO_RATE 7680.0F
#define MOST_MICRO_STEPS 256

// Shares of the spacing and of the radius. A point that is left deeper than this in something, since something else
// presses it there, gets more inertia. A crate would otherwise sink through a carpet.
// Test: physics/deformable-contacts "a crate on a carpet".
#define SINKING_SHARE 0.015F
#define SINKING_RADII 0.2F

// A share of the time for which forces are held, by which they look further ahead than the middle of it. It damps what
// vibrates too fast for that time to follow.
// Test: physics/soft-bodies "comes to rest".
#define FORCE_LEAD 0.12F

// A point, in one cache line.
typedef struct Particle {
    F4 base;     // Where it began the step, from the cluster's origin. The fourth lane is zero.
    F4 shift;    // How far it has moved since, which keeps its precision. The fourth lane is the inverse mass in use.
    F4 previous; // The shift when this micro-step began. The fourth lane is its need for inertia: see inertia.h.
    F4 velocity; // The fourth lane is its own inverse mass.
} Particle;

// A rigid body as a cluster sees it. Impulses act on it as they do in a sub-step, from that sub-step's start, so the
// body ends exactly where its partner does.
typedef struct Partner {
    F4 velocity, spin;                         // Without the cluster.
    F4 steady_velocity, steady_spin;           // What it is expected to add against gravity and other constraints.
    F4 shift, turn, shift_before, turn_before; // At the end of this micro-step, and at its start.
    F4 start_shift, start_turn;                // When this sub-step began.
    F4 added_velocity, added_spin;             // By the cluster, in this sub-step.
    F4 last_velocity, last_spin;               // The same in the last, which the body repeats unless it is taken back.
    F4 inverse_mass;
    Pose inverse_inertia;
    Box box; // Around its shape as the step began, from the cluster's origin.
    Quat rotation, rotation_before;
    Vec3d center; // As the step began, from the cluster's origin.
    float travel; // A running total of how far its surface can have moved.
    float pull;   // The sum of the lengths of the forces on it, times their arms.
    int32_t slot, index;
    float give;               // In seconds: see partners_begin.
    float reach;              // How many micro-steps' worth an impulse moves it by.
    int32_t firm_ties, ropes; // Those that share its mass.
    bool dynamic, moves;
    bool pushed;
} Partner;

// What lies between one deformable and one body.
typedef struct Link {
    F4 impulse, moment; // On a dynamic partner or another deformable, in this sub-step.
    F4 normal, point;   // Of the hardest touch in this step. The normal is toward the deformable.
    Partner* partner;   // Null for another deformable.
    struct Member* other;
    struct Link* twin;  // That deformable's link to this one, once they have been tried for contacts.
    int32_t slot, edge; // The other body, and the edge of their pair, which is NONE unless they may touch.
    int32_t leaf, material;
    int32_t bearings;              // See bearings.c.
    float pressed, hardest, speed; // The step's impulse along normals, and the greatest single one with its speed.
    float arm;                     // The longest of its ties.
    float pull;                    // The sum of their impulses in this sub-step, each times its arm.
    float travel;                  // The partner's, when it was last seen.
    float touching;                // The mass of the particles that press on it.
    bool tied;
    bool bore; // It had an impulse in the last sub-step.
} Link;

// One point of a pin. It is *firm* if it allows no distance, has no bound on force, and does not lead to another point.
typedef struct Tie {
    F4 offset;      // From the point's base to its target, as the partner stood when the step began.
    F4 local, move; // In the partner's axes: the target from its centre, and how far that moves in the whole step.
    F4 target, arm; // In this micro-step. The target is a shift.
    F4 shortfall, closing; // How far short of its pin the target begins the step, and how fast it makes that up.
    Particle *particle, *other;
    Link* link;
    struct Tie* next; // The next firm tie of the same point of a rope.
    float distance, most_force;
    float compliance;   // Of a clamp's hold on the next point.
    float inverse_mass; // Of its share of the partner.
    float own;          // The point's inverse mass without that share.
    bool firm;
} Tie;

typedef struct Clamp {
    F4 torque; // On its body in this micro-step, times h².
    cn_Pin* pin;
    Link* link;
    cn_PartId id;
    int32_t point;
} Clamp;

// Its separation is offset + normal · (Σ weight shift - the partner's displacement at `arm`).
typedef struct PointContact {
    F4 normal, weights, arm;
    F4 seen; // The term in brackets as it last left it, from which friction measures the slip.
    Particle* points[4];
    Link* link;       // Null within one deformable.
    Partner* partner; // Null unless it moves.
    int32_t count;
    float offset;
    float overlap; // It was found this deep, and is let out slowly.
    float friction, static_friction;
    int32_t leaf, material;
    bool rocks;            // An edge or a face of a cloth or solid, on a body.
    bool between_surfaces; // Both sides are cloth or solid.
} PointContact;

// The room that a patch has for contacts.
#define CONTACTS_PER_CORNER 3

// A patch's contacts with rigid bodies hold until it has moved by `reach` against them.
typedef struct PatchState {
    PointContact* contacts;
    int32_t count, capacity;
    float reach;
    float travel; // The member's `partner_travel` when they were found.
    float due;    // They cannot have lapsed until the member's `travel` passes this.
    bool rocks;   // One such contact touches, so they are found anew in each sub-step.
} PatchState;

// One deformable of a cluster. That of a cloud has only its links, its loads and its body.
typedef struct Member {
    Deformable own;
    struct Cluster* cluster;
    struct Cloud* cloud; // Null for a deformable.
    const struct Behavior* behavior;
    void* work;          // The behaviour's.
    Particle* particles; // A spare one follows the last.
    F4* forces;          // Held from one refresh to the next.
    F4* normals;         // A share of the area vectors of the faces at each point. Null if nothing asks.
    F4* air;             // What the medium does in this sub-step. Null without one.
    const Medium* medium;
    Link* links;
    Tie* ties;
    Clamp* clamps;
    PatchState* patches; // Null if it can touch no body.
    F4* checked;         // By a patch's corner: its shift when the patch's contacts were found.
    Box *tree, *cones;   // See mutual.c. Null if it can touch no deformable.
    F4* forecast;
    Box* patch_boxes; // For clouds. The last is around all the rest.
    int32_t count, link_count, tie_count, clamp_count, load_count;
    int32_t index;  // Its body's, in the solver.
    int32_t stride; // The micro-steps from one refresh of forces to the next.
    float mass, spacing, radius, margin;
    F4 acceleration;  // What its body was given in this sub-step, which all its points share.
    F4 body_velocity; // As it was last seen.
    float travel, partner_travel;
    _Atomic uint32_t error, fastest; // The bits of floats, of which threads keep the greatest.
    bool shared;                     // All threads share its work.
} Member;

// What differs between ropes, cloth and solids. Only `lay_out`, `find_forces`, `constrain` and `release` are needed.
typedef struct Behavior {
    void (*lay_out)(Member* member, Arena* arena);
    void (*prepare)(Member* member);
    // The micro-steps a second that its stiffness needs.
    float (*rate)(const Member* member);
    // Before a sub-step whose micro-step has been chosen. It may set `stride`.
    void (*begin)(Member* member);
    // After one: raises the needs of the points of each edge that is strained, and has it yield.
    void (*adapt)(Member* member);
    // Writes `forces`, at the start of each stride.
    void (*find_forces)(Member* member);
    // Corrects the shifts, with the firm ties. It raises `error` to the strain that is left, over what is allowed.
    void (*constrain)(Member* member);
    // Then, on the calling thread: hands on the impulses of the firm ties.
    void (*release)(Member* member);
    void (*store)(Member* member);
} Behavior;

extern const Behavior ROPE_BEHAVIOR, CLOTH_BEHAVIOR, SOLID_BEHAVIOR;

typedef struct Cluster {
    SolverBodies* bodies;
    World* world;
    Member* members; // Those of deformables, and then those of clouds. Each run is in the order of ids.
    struct Cloud* clouds;
    Partner* partners;
    SortEntry* order; // Room for an entry for each link.
    PointContact* mutual;
    Position origin;
    Vec3d momentum; // What the points would have if none had been given more inertia.
    int32_t member_count, partner_count, mutual_count, mutual_capacity;
    int32_t cloud_count;
    int32_t kick_stride; // The micro-steps from one kick of its clouds to the next.
    float listed_until;  // When their lists of neighbours lapse. Zero before the first.
    int32_t island;
    int32_t steps, step;                    // The micro-steps of this sub-step, and which this is, from 1.
    float h;                                // Their length.
    float elapsed;                          // From the start of the collision step to the end of this micro-step.
    float found_at, horizon, mutual_margin; // When the mutual contacts were found, and for how long and how far.
    float stiffened; // The square of how much shorter the micro-step is than in the last sub-step, or 1.
    float sinking;   // The least of its members' allowances.
    bool anchored;   // Something that does not give way has acted on it.
    bool unhindered; // It can have no mutual contact in this step.
    bool shared;
} Cluster;

// The end of all its members, with those of clouds.
INLINE Member* cluster_end(const Cluster* cluster) {
    return cluster->members + cluster->member_count + cluster->cloud_count;
}

#define XYZ ((F4){1, 1, 1, 0})

// At least one of the two must have zero in its fourth lane.
INLINE float row_dot(F4 a, F4 b) {
    return f4_sum(a * b);
}

INLINE F4 row_cross(F4 a, F4 b) {
    return row_yzx(a) * row_zxy(b) - row_zxy(a) * row_yzx(b);
}

INLINE float row_length(F4 row) {
    return sqrtf(row_dot(row, row));
}

INLINE F4 particle_position(const Particle* particle) {
    return particle->base + particle->shift * XYZ;
}

// Raises a float that is not negative, and is held as bits. A NaN is ignored.
INLINE void raise_to(_Atomic uint32_t* greatest, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (uint32_t seen = *greatest; value > 0 && seen < bits && !atomic_compare_exchange_weak(greatest, &seen, bits);)
        continue;
}

INLINE float take_greatest(_Atomic uint32_t* greatest) {
    uint32_t bits = *greatest;
    float value;
    *greatest = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE void member_run(Member* member, Task* task, void* context, int32_t count, int32_t grain) {
    if (member->shared) {
        batch_run(member->cluster->bodies, task, context, count, grain);
    } else {
        task(context, 0, count);
    }
}

// How much of the whole step is still to come, after this micro-step.
INLINE float cluster_remaining(const Cluster* cluster) {
    const World* world = cluster->world;
    return max_f(0,
                 ((float)world->collision_steps_left - cluster->elapsed / world->dt) / (float)world->collision_steps);
}

// How many seconds ahead a force is taken, if it is to be held for `stride` micro-steps from this one.
INLINE float force_lead(const Cluster* cluster, int32_t stride) {
    int32_t left = cluster->steps - cluster->step + 1;
    float held = cluster->h * (float)(stride < left ? stride : left);
    return 0.5F * (held - cluster->h) + FORCE_LEAD * held;
}

// Whether a member can meet itself.
INLINE bool collides_with_itself(const Deformable* own) {
    return own->mesh->kind == DEFORMABLE_ROPE ||
           (own->mesh->kind == DEFORMABLE_CLOTH && own->data->cloth.self_collision);
}
