// Cairn: 3D rigid-body physics. This header is the whole C API, and the list of what the WebAssembly module exports.
//
// Y is up, angles are radians, and vectors are in world axes unless they are called local. Quaternions are normalised
// on entry. A call that returns anything but CN_OK has changed nothing, apart from a step that runs out of memory.
// Use a world from one thread at a time. Shapes are immutable and may be shared by any worlds on any threads.
// Pointer arguments must not be null unless a function says so.
#ifndef CAIRN_H
#define CAIRN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CN_API __attribute__((visibility("default")))

// Limits. A value beyond one gets CN_INVALID_ARGUMENT, as does every NaN and infinity.

#define CN_MIN_SIZE 1e-6f        ///< Radii, half extents, the width of a hull's cloud, and the length unit.
#define CN_MAX_SIZE 1e9f         ///< The same, and local coordinates and tolerances.
#define CN_MAX_COORDINATE 1e12   ///< World positions.
#define CN_MIN_MASS 1e-18f       ///< A given mass, density or non-zero moment of inertia.
#define CN_MAX_MASS 1e30f        ///< The same.
#define CN_MAX_RATE 1e9f         ///< Velocities, speeds, gravity, frequencies, times and coefficients.
#define CN_MAX_LOAD 1e30f        ///< Forces, torques and impulses.
#define CN_MIN_TIME_STEP 1e-9f   ///< A step's dt, unless it is zero.
#define CN_MAX_TIME_STEP 3600.0f ///< A step's dt.
#define CN_MAX_SUB_STEPS 256     ///< Sub-steps in a collision step, and collision steps in a step.
#define CN_MAX_THREADS 32        ///< Threads of one world, the caller's included.
#define CN_MAX_RESERVE 16777216  ///< Each reservation of cn_WorldDef, and the points of a hull's cloud.
#define CN_LAYER_COUNT 32        ///< Collision layers.

typedef enum cn_Result {
    CN_OK = 0,
    CN_INVALID_ARGUMENT = 1, ///< A value is not finite or is out of range.
    CN_OUT_OF_MEMORY = 2,
    CN_UNKNOWN_BODY = 3,     ///< The id names no live body of this world.
    CN_DEGENERATE_SHAPE = 4, ///< The points of a hull lie on one line.
    CN_WORLD_FAILED = 5,     ///< An earlier step ran out of memory: the world can only be read or destroyed.
    CN_WRONG_MOTION = 6,     ///< The call does not apply to a body of this motion type.
    CN_IDS_EXHAUSTED = 7,    ///< The world has made 2^32 - 1 bodies, and ids are never reused.
} cn_Result;

typedef struct cn_Vec3 {
    float x, y, z;
} cn_Vec3;

/// A point in the world. Only positions are doubles; everything else is relative to one.
typedef struct cn_Position {
    double x, y, z;
} cn_Position;

typedef struct cn_Quat {
    float x, y, z, w;
} cn_Quat;

typedef struct cn_Bounds {
    cn_Position min, max;
} cn_Bounds;

// Shapes

/// Immutable, reference-counted geometry. Makers hand over one reference, and each body holds another.
typedef struct cn_Shape cn_Shape;

CN_API cn_Result cn_shape_sphere(float radius, cn_Shape** shape);

/// A capsule along y. `half` is half the distance between the centres of its caps, and may be zero.
CN_API cn_Result cn_shape_capsule(float half, float radius, cn_Shape** shape);

/// A box from its half extents.
CN_API cn_Result cn_shape_box(float hx, float hy, float hz, cn_Shape** shape);

/// The convex hull of `count` points, given as x, y, z. A hull of more than 256 vertices is simplified, and a flat
/// cloud becomes a thin sheet.
CN_API cn_Result cn_shape_hull(const float* points, uint32_t count, cn_Shape** shape);

/// Drops one reference.
CN_API void cn_shape_release(cn_Shape* shape);

CN_API double cn_shape_volume(const cn_Shape* shape);

/// The tight box around the shape, in its own frame.
CN_API void cn_shape_bounds(const cn_Shape* shape, cn_Bounds* bounds);

/// The room that cn_shape_triangles needs.
CN_API void cn_shape_triangle_counts(const cn_Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);

/// Writes a closed mesh to draw the shape with: three floats a vertex, and three indices a triangle, counter-clockwise
/// from outside.
CN_API void cn_shape_triangles(const cn_Shape* shape, float* vertices, uint32_t* indices);

// Worlds

typedef struct cn_World cn_World;

/// A body's creation serial: 1 for a world's first body, and never reused.
typedef uint32_t cn_BodyId;

typedef struct cn_WorldDef {
    cn_Vec3 gravity;
    float length_unit;           ///< Units per metre. Scales the engine's own lengths, and no field of this struct.
    float sleep_speed;           ///< A body is quiet while its farthest point is slower than this.
    float sleep_time;            ///< Seconds for which a whole island must be quiet before it sleeps.
    float min_restitution_speed; ///< Slower impacts do not bounce.
    float penetration_slop;      ///< The collision tolerance. Negative: follow the size of the shapes.
    float speculative_distance;  ///< The gap below which resting shapes get a contact. Negative: follow their size.
    float contact_hertz;         ///< Stiffness, held to a sixth of the sub-step rate. Not 0. Negative: 9 a sub-step.
    uint32_t sub_steps;          ///< Solver sub-steps in each collision step, at least 1.
    uint32_t threads;            ///< At least 1. Results never depend on it.
    uint32_t reserve_bodies;     ///< Reservations only save later growth.
    uint32_t reserve_pairs;
    uint32_t reserve_contacts;
    bool sleeping; ///< Whether islands fall asleep by themselves.
    bool profile;  ///< Whether cn_Stats gets times.
} cn_WorldDef;

/// Fills in the defaults for a world with `length_unit` units to the metre.
CN_API void cn_world_defaults(float length_unit, cn_WorldDef* def);

/// Makes a world, and starts whatever workers the shared pool lacks for it. It can step before they have joined.
CN_API cn_Result cn_world_create(const cn_WorldDef* def, cn_World** world);

/// Frees the world and its bodies.
CN_API void cn_world_destroy(cn_World* world);

/// Advances by `dt` seconds, in `collision_steps` equal parts that each collide and solve. A `dt` of 0 does nothing.
CN_API cn_Result cn_world_step(cn_World* world, float dt, uint32_t collision_steps);

/// How many steps have been taken.
CN_API double cn_world_tick(const cn_World* world);

/// Changes gravity, and wakes every body if it differs.
CN_API cn_Result cn_world_set_gravity(cn_World* world, float x, float y, float z);

/// Sets whether two layers collide. All do at first.
CN_API cn_Result cn_world_set_layers_collide(cn_World* world, uint32_t a, uint32_t b, bool collide);

/// Rebuilds the bounding trees from scratch. It can speed up later steps, and never changes their results.
CN_API void cn_world_optimize(cn_World* world);

/// How many bodies are awake.
CN_API uint32_t cn_world_active_count(const cn_World* world);

/// Writes a 64-bit hash of the simulated state, high word first.
CN_API void cn_world_hash(const cn_World* world, uint32_t hash[2]);

typedef struct cn_Stats {
    uint32_t bodies;
    uint32_t awake_bodies;
    uint32_t pairs;    ///< Pairs of bodies whose padded bounds overlap.
    uint32_t contacts; ///< Pairs that touch or are about to, asleep or not.
    uint32_t islands;
    uint32_t colors; ///< Groups of contacts that the last step solved one after another.
    double bytes;    ///< All that the world has allocated, without its shapes.
    /// Milliseconds that the last step spent in each stage and in all; zero without `profile`.
    double pairs_ms, collide_ms, prepare_ms, solve_ms, finalize_ms, sleep_ms, step_ms;
} cn_Stats;

CN_API void cn_world_stats(const cn_World* world, cn_Stats* stats);

// Workers. One pool serves every world, and sleeps between steps. A build without threads has no workers.

/// How many workers have been started.
CN_API uint32_t cn_workers_started(void);

/// How many of them have joined, and so take a share of each step.
CN_API uint32_t cn_workers_joined(void);

// Bodies

typedef enum cn_Motion {
    CN_STATIC = 0,
    CN_KINEMATIC = 1,
    CN_DYNAMIC = 2,
} cn_Motion;

/// How the coefficients of two materials combine. When they disagree, the later of these wins.
typedef enum cn_Combine {
    CN_COMBINE_DEFAULT = 0, ///< The geometric mean for friction, the maximum for restitution.
    CN_COMBINE_MULTIPLY = 1,
    CN_COMBINE_MAXIMUM = 2,
    CN_COMBINE_MINIMUM = 3,
    CN_COMBINE_AVERAGE = 4,
} cn_Combine;

typedef struct cn_Material {
    float friction;           ///< While sliding. Not negative.
    float static_friction;    ///< While sticking. Negative: the same as `friction`.
    float restitution;        ///< From 0 to 1.
    float rolling_resistance; ///< Resisting torque over normal force times radius. The larger of two counts.
    cn_Vec3 surface_velocity; ///< Local. The surface drags what touches it, as a conveyor belt does.
    uint32_t id;              ///< The caller's own; reported in contact events.
    uint8_t friction_combine; ///< A cn_Combine.
    uint8_t restitution_combine;
} cn_Material;

/// Whatever can be changed about a body besides its pose and velocity.
typedef struct cn_BodyOptions {
    double tag; ///< The caller's own: any finite number.
    cn_Material material;
    float linear_damping; ///< Per second.
    float angular_damping;
    float gravity_factor;
    float max_speed; ///< Caps apply to dynamic bodies.
    float max_angular_speed;
    float density;
    float mass;               ///< Zero: volume times density.
    cn_Vec3 center_of_mass;   ///< Local; used if `has_center_of_mass`. The shape's inertia moves with it.
    cn_Vec3 inertia;          ///< Principal moments, used if `has_inertia`. Zero stands for infinity.
    cn_Quat inertia_rotation; ///< Turns the principal axes of `inertia` into the local frame.
    uint8_t motion;           ///< A cn_Motion.
    uint8_t layer;
    uint8_t lock_position; ///< Bits 0, 1 and 2 stop a dynamic body from moving along world x, y and z.
    uint8_t lock_rotation; ///< The same for turning about them.
    bool has_center_of_mass;
    bool has_inertia;
    bool enabled;          ///< A disabled body keeps its state, and neither moves nor collides.
    bool sleeping;         ///< Whether it may fall asleep.
    bool events;           ///< Report CN_CONTACT_ADDED and CN_CONTACT_REMOVED.
    bool persisted_events; ///< Report CN_CONTACT_PERSISTED as well. Implies `events`.
} cn_BodyOptions;

typedef struct cn_BodyDef {
    cn_Position position;
    cn_Quat rotation;
    cn_Vec3 velocity; ///< Velocities are ignored for a static body.
    cn_Vec3 angular_velocity;
    cn_BodyOptions options;
} cn_BodyDef;

typedef struct cn_BodyState {
    cn_Position position; ///< Of the shape's origin.
    cn_Quat rotation;
    cn_Vec3 velocity; ///< Of the centre of mass.
    cn_Vec3 angular_velocity;
} cn_BodyState;

/// Fills in the defaults for a body of this world.
CN_API void cn_body_defaults(const cn_World* world, cn_BodyDef* def);

CN_API cn_Result cn_body_create(cn_World* world, cn_Shape* shape, const cn_BodyDef* def, cn_BodyId* id);

/// Removes a body and wakes what touched it. Its CN_CONTACT_REMOVED events come with the next step.
CN_API cn_Result cn_body_destroy(cn_World* world, cn_BodyId id);

/// A body's live state, or null for an unknown id. It lies at a fixed offset from cn_world_states.
CN_API const cn_BodyState* cn_body_state(const cn_World* world, cn_BodyId id);

/// The array that holds every body's state. Only cn_body_create moves it, and may do so even when it fails.
CN_API const cn_BodyState* cn_world_states(const cn_World* world);

CN_API cn_Result cn_body_options(const cn_World* world, cn_BodyId id, cn_BodyOptions* options);

/// Applies whatever differs from the present options. Anything but a new tag wakes the body and what it touches.
CN_API cn_Result cn_body_set_options(cn_World* world, cn_BodyId id, const cn_BodyOptions* options);

/// Teleports a body, and wakes it and what it touched. Either of `position` and `rotation` may be null, to keep it.
CN_API cn_Result cn_body_set_transform(cn_World* world, cn_BodyId id, const cn_Position* position,
                                       const cn_Quat* rotation);

/// These two do nothing to a static body, and wake any other unless the velocity is zero.
CN_API cn_Result cn_body_set_velocity(cn_World* world, cn_BodyId id, float x, float y, float z);
CN_API cn_Result cn_body_set_angular_velocity(cn_World* world, cn_BodyId id, float x, float y, float z);

/// Sets the velocities that take a body to a pose in `dt` seconds. They persist. A static body gets CN_WRONG_MOTION.
CN_API cn_Result cn_body_move_to(cn_World* world, cn_BodyId id, const cn_Position* position, const cn_Quat* rotation,
                                 float dt);

/// Impulses change the velocity at once; forces and torques act for the whole of the next step. Unless zero, each wakes
/// a dynamic body, and none does anything to another kind. `point` is in the world, or null for the centre of mass.
CN_API cn_Result cn_body_apply_impulse(cn_World* world, cn_BodyId id, float x, float y, float z,
                                       const cn_Position* point);
CN_API cn_Result cn_body_apply_angular_impulse(cn_World* world, cn_BodyId id, float x, float y, float z);
CN_API cn_Result cn_body_apply_force(cn_World* world, cn_BodyId id, float x, float y, float z,
                                     const cn_Position* point);
CN_API cn_Result cn_body_apply_torque(cn_World* world, cn_BodyId id, float x, float y, float z);

/// Wakes the body's island: every dynamic body that it touches, directly or through others.
CN_API cn_Result cn_body_wake(cn_World* world, cn_BodyId id);

/// Stops the body's island and puts it to sleep.
CN_API cn_Result cn_body_sleep(cn_World* world, cn_BodyId id);

/// False for a static, disabled or unknown body.
CN_API bool cn_body_awake(const cn_World* world, cn_BodyId id);

/// Zero for a static or unknown body.
CN_API double cn_body_mass(const cn_World* world, cn_BodyId id);

/// The velocity of the body's material at a point in the world.
CN_API cn_Result cn_body_velocity_at(const cn_World* world, cn_BodyId id, const cn_Position* point, cn_Vec3* velocity);

/// The tight box around the body, in the world.
CN_API cn_Result cn_body_bounds(const cn_World* world, cn_BodyId id, cn_Bounds* bounds);

/// Writes a 64-bit hash of the body's pose and velocities, high word first. Its id is no part of it.
CN_API cn_Result cn_body_hash(const cn_World* world, cn_BodyId id, uint32_t hash[2]);

// Reading many bodies. `alpha`, from 0 to 1, blends from the pose before the last step to the present one; a teleport
// is not blended. The place of an unknown id is left as it was.

/// Writes seven doubles a body: its position, then its rotation.
CN_API void cn_bodies_read_poses(const cn_World* world, const cn_BodyId* ids, uint32_t count, float alpha,
                                 double* poses);

/// Writes a column-major 4 x 4 matrix a body, with `origin` taken from its position before rounding.
CN_API void cn_bodies_read_matrices(const cn_World* world, const cn_BodyId* ids, uint32_t count, float alpha,
                                    const cn_Position* origin, float* matrices);

// What the last step did. These arrays hold until the next step, so they may name bodies destroyed since.

typedef enum cn_ContactKind {
    CN_CONTACT_ADDED = 0,
    CN_CONTACT_PERSISTED = 1,
    CN_CONTACT_REMOVED = 2,
} cn_ContactKind;

/// A removal has zero for its point, normal, speed and impulse.
typedef struct cn_ContactEvent {
    cn_Position point; ///< On the surface of `a`.
    cn_Vec3 normal;    ///< From `a` to `b`.
    float speed;       ///< Of approach, before the solve.
    float impulse;     ///< Along the normal, over the step.
    uint32_t kind;     ///< A cn_ContactKind.
    cn_BodyId a, b;    ///< `a` is the older.
    uint32_t material_a, material_b;
} cn_ContactEvent;

/// Contact events, ordered by `a`, then `b`, then time.
CN_API const cn_ContactEvent* cn_world_contact_events(const cn_World* world, uint32_t* count);

/// The bodies whose pose changed.
CN_API const cn_BodyId* cn_world_moved(const cn_World* world, uint32_t* count);

/// The bodies that fell asleep.
CN_API const cn_BodyId* cn_world_slept(const cn_World* world, uint32_t* count);

#ifdef __cplusplus
}
#endif

#endif
