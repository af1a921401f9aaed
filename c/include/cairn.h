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

/// Builds with the same id compute the same bits, and go on from each other's saved data bit for bit.
#define CN_SIMULATION_ID 1

/// Of the saved data that this release writes. It reads every version up to this.
#define CN_FORMAT_VERSION 1

// Limits. A value beyond one gets CN_INVALID_ARGUMENT, as does every NaN and infinity.

#define CN_MIN_SIZE 1e-6f         ///< Radii, half extents, the width of a hull's cloud, and the length unit.
#define CN_MAX_SIZE 1e9f          ///< The same, and local coordinates and tolerances.
#define CN_MAX_COORDINATE 1e12    ///< World positions.
#define CN_MIN_MASS 1e-18f        ///< A given mass, density or non-zero moment of inertia.
#define CN_MAX_MASS 1e30f         ///< The same.
#define CN_MAX_RATE 1e9f          ///< Velocities, speeds, gravity, frequencies, times and coefficients.
#define CN_MAX_LOAD 1e30f         ///< Forces, torques and impulses.
#define CN_MIN_TIME_STEP 1e-9f    ///< A step's dt, unless it is zero.
#define CN_MAX_TIME_STEP 3600.0f  ///< A step's dt.
#define CN_MAX_SUB_STEPS 256      ///< Sub-steps in a collision step, and collision steps in a step.
#define CN_MAX_THREADS 32         ///< Threads of one world, the caller's included.
#define CN_MAX_RESERVE 16777216   ///< Each reservation of cn_WorldDef, and the points of a hull's cloud.
#define CN_MAX_TRIANGLES 33554432 ///< Of a mesh or height field, and the vertices of a mesh.
#define CN_MAX_CHILDREN 1048576   ///< Of a compound, counting those of the compounds in it.
#define CN_MAX_MATERIALS 65535    ///< Of one mesh or height field.
#define CN_LAYER_COUNT 32         ///< Collision layers.

typedef enum cn_Result {
    CN_OK = 0,
    CN_INVALID_ARGUMENT = 1, ///< A value is not finite or is out of range.
    CN_OUT_OF_MEMORY = 2,
    CN_UNKNOWN_BODY = 3,     ///< The id names no live body of this world.
    CN_DEGENERATE_SHAPE = 4, ///< A hull's points lie on one line, or a mesh has no triangle with an area.
    CN_WORLD_FAILED = 5,     ///< An earlier step ran out of memory: the world can only be read or destroyed.
    CN_WRONG_MOTION = 6,     ///< The call does not apply to a body of this motion type.
    CN_IDS_EXHAUSTED = 7,    ///< The world has made 2^32 - 1 bodies or joints, and ids are never reused.
    CN_WRONG_SHAPE = 8,  ///< The shape cannot be used there: a mesh on a dynamic body, say, or as the shape of a cast.
    CN_WORLD_LOCKED = 9, ///< The world is in the middle of a step, and can only be read.
    CN_PRE_SOLVE = 10,   ///< Not a failure: the step has paused. See cn_world_pre_solve_contacts.
    CN_UNKNOWN_JOINT = 11,  ///< The id names no live joint of this world.
    CN_NOT_SAVED_DATA = 12, ///< The bytes are not Cairn's, or are another kind of its data than the call takes.
    CN_DATA_CUT_SHORT = 13,
    CN_DATA_CORRUPT = 14,    ///< The checksum is wrong, or the contents are impossible.
    CN_DATA_TOO_NEW = 15,    ///< A later release wrote it, in a format that this one does not know.
    CN_DATA_OVER_LIMIT = 16, ///< It passes one of the caller's cn_Limits.
    CN_MISSING_SHAPE = 17,   ///< A state names a shape that the world does not have.
    CN_NOT_EXACT = 18,       ///< It was asked to go on bit for bit, and comes from another CN_SIMULATION_ID.
} cn_Result;

/// The index of a child or a triangle where there is none.
#define CN_NO_INDEX (-1)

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

// Materials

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

/// Fills in a body's default material.
CN_API void cn_material_defaults(cn_Material* material);

// Shapes

/// Immutable, reference-counted geometry. Makers hand over one reference, and each body holds another.
typedef struct cn_Shape cn_Shape;

CN_API cn_Result cn_shape_sphere(float radius, cn_Shape** shape);

/// A capsule along y. `half` is half the distance between the centres of its caps, and may be zero.
CN_API cn_Result cn_shape_capsule(float half, float radius, cn_Shape** shape);

/// A box from its half extents. Here and below, `round` rounds the edges within the same outer size. It is zero, or at
/// most the smallest half extent.
CN_API cn_Result cn_shape_box(float hx, float hy, float hz, float round, cn_Shape** shape);

/// A truly round cylinder along y.
CN_API cn_Result cn_shape_cylinder(float half, float radius, float round, cn_Shape** shape);

/// A cone along y, with `radius` at y = -half and `top_radius` at y = half. One of the two may be zero.
CN_API cn_Result cn_shape_cone(float half, float radius, float top_radius, cn_Shape** shape);

/// The convex hull of `count` points, given as x, y, z. A hull of more than 256 vertices is simplified, and a flat
/// cloud becomes a thin sheet. A `round` that the hull has no room for is reduced.
CN_API cn_Result cn_shape_hull(const float* points, uint32_t count, float round, cn_Shape** shape);

/// The half-space y <= 0, for static bodies.
CN_API cn_Result cn_shape_plane(cn_Shape** shape);

/// Materials for the triangles of a mesh or the cells of a height field. With none, the body's own is used.
typedef struct cn_SurfaceMaterials {
    const cn_Material* materials;
    uint32_t count;
    const uint16_t* indices; ///< One for each triangle or cell, below `count`. May be null if `count` is 0 or 1.
} cn_SurfaceMaterials;

typedef struct cn_MeshDef {
    const float* vertices; ///< x, y, z.
    uint32_t vertex_count;
    const uint32_t* indices; ///< Three a triangle, counter-clockwise from the front. Null: the vertices in order.
    uint32_t triangle_count;
    cn_SurfaceMaterials materials;
    bool double_sided; ///< Otherwise bodies and casts pass through from behind.
} cn_MeshDef;

/// A triangle mesh, for static and kinematic bodies. Vertices are welded and triangles without area dropped; the others
/// keep their indices. The arrays are copied.
CN_API cn_Result cn_shape_mesh(const cn_MeshDef* def, cn_Shape** shape);

/// Sample (i, j) is heights[j * columns + i], at offset + scale * (i, height, j). Cell (i, j) lies between it and
/// sample (i + 1, j + 1), has the index c = j * (columns - 1) + i, and holds triangles 2 c and 2 c + 1.
typedef struct cn_HeightFieldDef {
    const float* heights;
    uint32_t columns, rows; ///< At least two of each.
    cn_Vec3 offset, scale;
    const uint8_t* holes; ///< One for each cell, not zero for a hole. May be null.
    cn_SurfaceMaterials materials;
} cn_HeightFieldDef;

/// Terrain, solid from above, for static and kinematic bodies. The arrays are copied.
CN_API cn_Result cn_shape_height_field(const cn_HeightFieldDef* def, cn_Shape** shape);

typedef struct cn_ChildDef {
    cn_Shape* shape;
    cn_Vec3 position;
    cn_Quat rotation;
    cn_Material material; ///< Used if `has_material`; otherwise the body's.
    float density;        ///< Zero: the body's.
    int32_t layer;        ///< Negative: the body's.
    bool has_material;
} cn_ChildDef;

/// One or more shapes as one, holding a reference to each. A child may be a compound, whose own children's materials,
/// densities and layers come first, as do the materials of a mesh.
CN_API cn_Result cn_shape_compound(const cn_ChildDef* children, uint32_t count, cn_Shape** shape);

/// A shape stretched along its axes, about its origin. A negative factor mirrors. Meshes share their geometry.
CN_API cn_Result cn_shape_scaled(cn_Shape* source, float sx, float sy, float sz, cn_Shape** shape);

/// Drops one reference.
CN_API void cn_shape_release(cn_Shape* shape);

/// Zero for a mesh, a height field or a plane.
CN_API double cn_shape_volume(const cn_Shape* shape);

/// Writes a 64-bit hash of what the shape is, high word first. States name shapes by it.
CN_API void cn_shape_hash(const cn_Shape* shape, uint32_t hash[2]);

/// The tight box around the shape, in its own frame.
CN_API void cn_shape_bounds(const cn_Shape* shape, cn_Bounds* bounds);

/// The room that cn_shape_triangles needs. A count of UINT32_MAX means a compound too large for it to write anything.
CN_API void cn_shape_triangle_counts(const cn_Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);

/// Writes a mesh to draw the shape with: three floats a vertex, and three indices a triangle, counter-clockwise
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
    float joint_hertz;           ///< The same for joints, held to 3/8 of the rate. Negative: 22.5 a sub-step.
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

/// A contact of a body with `pre_solve`. The caller may change the last five members, for this collision step.
typedef struct cn_PreSolveContact {
    cn_Position point; ///< On the surface of `a`.
    cn_Vec3 normal;    ///< From `a` to `b`.
    float separation;  ///< Negative in overlap. Contacts exist a little ahead of touching.
    float speed;       ///< Of approach.
    cn_BodyId a, b;    ///< `a` is the older.
    int32_t child_a, child_b;
    uint32_t material_a, material_b;
    cn_Vec3 surface_velocity; ///< Of the surface of `b` against that of `a`, besides the bodies' own.
    float friction, static_friction, restitution;
    bool enabled;
} cn_PreSolveContact;

/// A step that finds contacts of bodies with `pre_solve` pauses between collision and solving, and returns
/// CN_PRE_SOLVE. These are the contacts, ordered by `a`, then `b`. Until the step ends, the world can be read but not
/// changed.
CN_API cn_PreSolveContact* cn_world_pre_solve_contacts(cn_World* world, uint32_t* count);

/// Goes on with a paused step, and returns as cn_world_step does. Changes that are out of range are held within it.
CN_API cn_Result cn_world_resume(cn_World* world);

/// How many steps have been taken.
CN_API double cn_world_tick(const cn_World* world);

/// Changes gravity, and wakes every body if it differs.
CN_API cn_Result cn_world_set_gravity(cn_World* world, float x, float y, float z);

/// Sets whether two layers collide. All do at first.
CN_API cn_Result cn_world_set_layers_collide(cn_World* world, uint32_t a, uint32_t b, bool collide);

/// Sets whether two different bodies collide, if their layers do. All do at first.
CN_API cn_Result cn_world_set_bodies_collide(cn_World* world, cn_BodyId a, cn_BodyId b, bool collide);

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
    uint32_t joints;
    uint32_t colors; ///< Groups of contacts that the last step solved one after another.
    double bytes;    ///< All that the world has allocated, without its shapes.
    /// Milliseconds that the last step spent in each stage and in all; zero without `profile`. Small islands are
    /// prepared, solved and finalised in one go, which counts as solving.
    double pairs_ms, collide_ms, prepare_ms, solve_ms, finalize_ms, sleep_ms, step_ms;
    double serial_ms; ///< The part of the step that more threads could not share.
} cn_Stats;

CN_API void cn_world_stats(const cn_World* world, cn_Stats* stats);

// Workers. One pool serves every world, and sleeps between steps. A build without threads has no workers.

/// Says how many cores there are. No more threads than that work at once, since they would only wait for each other.
/// Zero, as at first, sets no bound.
CN_API void cn_workers_set_cores(uint32_t cores);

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
    cn_Vec3 one_way;          ///< Local. Unless it is zero, the body is solid only to things on that side.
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
    bool
        sensor; ///< It has no contacts, and sees the dynamic and kinematic bodies that overlap it, but no other sensor.
    bool continuous; ///< Sweep it with rotation, and against kinematic and dynamic bodies as well as static ones.
    bool pre_solve;  ///< Its contacts pause the step; see cn_world_pre_solve_contacts.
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

/// A mesh or height field on a dynamic body, or a plane on any but a static one, gets CN_WRONG_SHAPE. So does a later
/// change that would make one.
CN_API cn_Result cn_body_create(cn_World* world, cn_Shape* shape, const cn_BodyDef* def, cn_BodyId* id);

/// Removes a body and its joints, and wakes what touched it. Its CN_CONTACT_REMOVED events come with the next step.
CN_API cn_Result cn_body_destroy(cn_World* world, cn_BodyId id);

/// A body's live state, or null for an unknown id. It lies at a fixed offset from cn_world_states.
CN_API const cn_BodyState* cn_body_state(const cn_World* world, cn_BodyId id);

/// The array that holds every body's state. Only cn_body_create moves it, and may do so even when it fails.
CN_API const cn_BodyState* cn_world_states(const cn_World* world);

CN_API cn_Result cn_body_options(const cn_World* world, cn_BodyId id, cn_BodyOptions* options);

/// Applies whatever differs from the present options. Anything but a new tag wakes the body and what it touches.
CN_API cn_Result cn_body_set_options(cn_World* world, cn_BodyId id, const cn_BodyOptions* options);

/// Gives the body another shape, and the mass that follows from it. Its origin stays where it is.
CN_API cn_Result cn_body_set_shape(cn_World* world, cn_BodyId id, cn_Shape* shape);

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

/// Wakes the body's island: every dynamic body that it touches or is joined to, directly or through others.
CN_API cn_Result cn_body_wake(cn_World* world, cn_BodyId id);

/// Stops the body's island and puts it to sleep.
CN_API cn_Result cn_body_sleep(cn_World* world, cn_BodyId id);

/// False for a static, disabled or unknown body.
CN_API bool cn_body_awake(const cn_World* world, cn_BodyId id);

/// Zero for a static or unknown body.
CN_API double cn_body_mass(const cn_World* world, cn_BodyId id);

/// The velocity of the body's material at a point in the world.
CN_API cn_Result cn_body_velocity_at(const cn_World* world, cn_BodyId id, const cn_Position* point, cn_Vec3* velocity);

/// The box around the body, in the world. It is tight for a convex shape, and may be loose for a turned mesh, height
/// field or compound.
CN_API cn_Result cn_body_bounds(const cn_World* world, cn_BodyId id, cn_Bounds* bounds);

/// Writes a 64-bit hash of the body's pose and velocities, high word first. Its id is no part of it.
CN_API cn_Result cn_body_hash(const cn_World* world, cn_BodyId id, uint32_t hash[2]);

// Joints. A joint has a frame on each of two bodies, `a` and `b`, and acts on axes: measures of frame a as seen from
// frame b. Each axis is free, locked or limited, and may have friction, a spring and a motor. The kinds differ in where
// their frames are put and in which axes start locked.

/// A joint's creation serial: 1 for a world's first joint, and never reused.
typedef uint32_t cn_JointId;

/// Frames have x along the def's `axis`. The axes listed are the ones that a kind lets the caller set.
typedef enum cn_JointKind {
    CN_JOINT_HINGE = 0,    ///< ANGLE_X.
    CN_JOINT_SLIDER = 1,   ///< X.
    CN_JOINT_FIXED = 2,    ///< None. A linear or an angular pull with a spring takes the place of that lock.
    CN_JOINT_BALL = 3,     ///< CONE_X and ANGLE_X, and the angular pull.
    CN_JOINT_DISTANCE = 4, ///< DISTANCE, which starts locked at its present value.
    CN_JOINT_WHEEL = 5,    ///< Y, SPIN and STEER, which starts locked. `a` is the wheel, and `b` what it carries.
    CN_JOINT_SIX_DOF = 6,  ///< All but SPIN and STEER. All start free.
    CN_JOINT_DRIVE = 7,    ///< None. It has both pulls.
} cn_JointKind;

typedef enum cn_Axis {
    CN_AXIS_X = 0, ///< The offset of frame a along an axis of frame b.
    CN_AXIS_Y = 1,
    CN_AXIS_Z = 2,
    CN_AXIS_ANGLE_X = 3, ///< Twist about an axis. If the other two are locked, it counts whole turns.
    CN_AXIS_ANGLE_Y = 4,
    CN_AXIS_ANGLE_Z = 5,
    CN_AXIS_RADIUS_X = 6, ///< The distance of frame a from an axis of frame b.
    CN_AXIS_RADIUS_Y = 7,
    CN_AXIS_RADIUS_Z = 8,
    CN_AXIS_CONE_X = 9, ///< The angle between an axis of frame a and the same of frame b, from 0 to pi.
    CN_AXIS_CONE_Y = 10,
    CN_AXIS_CONE_Z = 11,
    CN_AXIS_DISTANCE = 12, ///< Between the frames.
    CN_AXIS_ANGLE = 13,    ///< The whole angle between the frames, from 0 to pi.
    CN_AXIS_STEER = 14,    ///< Of a wheel's axle, about y of frame b.
    CN_AXIS_SPIN = 15,     ///< Of a wheel about its axle. It counts whole turns.
    CN_AXIS_COUNT = 16,
} cn_Axis;

typedef enum cn_SpringMode {
    CN_SPRING_NONE = 0,
    CN_SPRING_FREQUENCY = 1,    ///< `stiffness` is in hertz, and `damping` is a ratio: 1 is critical.
    CN_SPRING_FORCE = 2,        ///< Force = stiffness x error + damping x error in speed.
    CN_SPRING_ACCELERATION = 3, ///< The same, times the mass that the axis moves.
    CN_SPRING_RIGID = 4,        ///< Keeps to the target speed with any force allowed. For motors and pulls only.
} cn_SpringMode;

/// The mass that an axis moves is that of the two bodies, as the joint's locks let them move. On a wheel's Y it is the
/// wheel's share of a dynamic `b`. Numbers are at most CN_MAX_LOAD with CN_SPRING_FORCE, and otherwise CN_MAX_RATE.
typedef struct cn_Spring {
    uint32_t mode; ///< A cn_SpringMode.
    float stiffness, damping;
} cn_Spring;

/// All zeros, but for infinite limits, is a free axis. Values are within CN_MAX_SIZE. For an angle, forces are torques.
typedef struct cn_AxisDef {
    uint32_t axis;          ///< A cn_Axis.
    float min, max;         ///< May be infinite. Equal ones lock. `max` is not negative on an axis that never is.
    cn_Spring limit_spring; ///< With none, the limits are hard.
    float friction;         ///< The most force that resists motion.
    cn_Spring spring;       ///< Toward `rest`.
    float rest;
    cn_Spring motor; ///< Toward `target` and `target_speed`. While that speed is not zero, the bodies stay awake.
    float target, target_speed;
    float max_force; ///< Of the motor. Zero: unbounded.
} cn_AxisDef;

/// Acts on all three linear or all three angular axes as one.
typedef struct cn_Pull {
    cn_Spring spring; ///< Toward the target and `velocity`.
    cn_Vec3 velocity; ///< Of `a` against `b`, in the local axes of `b`. While it is not zero, the bodies stay awake.
    float max_force;  ///< Of the spring. Zero: unbounded.
    float friction;
} cn_Pull;

typedef struct cn_JointOptions {
    cn_Position target_position; ///< Of a drive: where the point of `a` should be, local to `b`.
    cn_Quat target_rotation;     ///< Of a drive or a ball: the rotation that `a` should have, local to `b`.
    cn_Pull linear, angular;     ///< Ignored by a kind that does not have them.
    float break_force;           ///< It breaks when the mean over a collision step is greater. Zero: never.
    float break_torque;
    bool enabled; ///< Breaking clears it. Bodies that a disabled joint joins collide as any do.
    bool collide; ///< Whether its bodies collide with each other.
    bool upright; ///< Of a drive: the angular pull aligns `axis` only, and lets `a` turn about it.
} cn_JointOptions;

/// Points and axes are in the world, as the bodies stand now; but the frames of CN_JOINT_SIX_DOF are local.
typedef struct cn_JointDef {
    cn_Position point_a;
    cn_Position point_b;            ///< Only for CN_JOINT_DISTANCE and CN_JOINT_SIX_DOF.
    cn_Quat rotation_a, rotation_b; ///< Only for CN_JOINT_SIX_DOF.
    cn_Vec3 axis;                   ///< Not zero. For a wheel, its axle, which is made square to `suspension_axis`.
    cn_Vec3 suspension_axis;        ///< Only for CN_JOINT_WHEEL, whose y it is. Not parallel to `axis`.
    uint32_t kind;                  ///< A cn_JointKind.
    cn_BodyId a, b;                 ///< Different bodies. `b` is zero for the world.
    uint32_t axis_count;
    const cn_AxisDef* axes; ///< Applied in order. May be null if `axis_count` is 0.
    cn_JointOptions options;
    bool has_target_position; ///< Otherwise the target position is `point_a`.
} cn_JointDef;

/// Fills in a def between two bodies as they stand now. Both points are the centre of mass of `a`, or of `b` if only
/// that is dynamic, but for a drive the origin of `a`, and for CN_JOINT_SIX_DOF zero. `axis` is x and `suspension_axis`
/// y. The target rotation is the present one.
CN_API cn_Result cn_joint_defaults(const cn_World* world, uint32_t kind, cn_BodyId a, cn_BodyId b, cn_JointDef* def);

/// Makes a joint and wakes its bodies. One with no dynamic body, or with a disabled one, does nothing meanwhile.
CN_API cn_Result cn_joint_create(cn_World* world, const cn_JointDef* def, cn_JointId* id);

/// This and every change below wakes the joint's bodies, unless it changes nothing.
CN_API cn_Result cn_joint_destroy(cn_World* world, cn_JointId id);

CN_API cn_Result cn_joint_options(const cn_World* world, cn_JointId id, cn_JointOptions* options);
CN_API cn_Result cn_joint_set_options(cn_World* world, cn_JointId id, const cn_JointOptions* options);

/// An axis that the kind does not let the caller set gets CN_INVALID_ARGUMENT from both.
CN_API cn_Result cn_joint_axis(const cn_World* world, cn_JointId id, uint32_t axis, cn_AxisDef* def);
CN_API cn_Result cn_joint_set_axis(cn_World* world, cn_JointId id, const cn_AxisDef* def);

/// Writes the present value of any axis of any kind, then how fast it changes.
CN_API cn_Result cn_joint_measure(const cn_World* world, cn_JointId id, uint32_t axis, double value_and_speed[2]);

typedef struct cn_JointState {
    cn_Position point_a, point_b; ///< Where the frames are now.
    cn_Vec3 force, torque; ///< On `a`, at its point: the mean over the last collision step in which it was awake.
    uint32_t kind;
    cn_BodyId a, b;
    bool broken;   ///< Until it is enabled again. It keeps the force and torque that broke it.
    bool has_axes; ///< Whether any axis has been set, even as a free one.
} cn_JointState;

CN_API cn_Result cn_joint_state(const cn_World* world, cn_JointId id, cn_JointState* state);

/// Writes the ids of at most `capacity` of a body's joints, newest first, and returns how many it has.
CN_API uint32_t cn_body_joints(const cn_World* world, cn_BodyId id, cn_JointId* joints, uint32_t capacity);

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

/// Where two bodies touch in several places, the event tells of the one pressed hardest, with the impulse of all. A
/// removal has zero for its point, normal, speed and impulse, no children, and the bodies' own materials.
typedef struct cn_ContactEvent {
    cn_Position point; ///< On the surface of `a`.
    cn_Vec3 normal;    ///< From `a` to `b`.
    float speed;       ///< Of approach, before the solve.
    float impulse;     ///< Along the normal, over the step.
    uint32_t kind;     ///< A cn_ContactKind.
    cn_BodyId a, b;    ///< `a` is the older.
    uint32_t material_a, material_b;
    int32_t child_a, child_b; ///< Of a compound, or CN_NO_INDEX.
    uint32_t sensor;          ///< 1 if either body is a sensor; then there is no impulse.
} cn_ContactEvent;

/// Contact events, ordered by `a`, then `b`, then time.
CN_API const cn_ContactEvent* cn_world_contact_events(const cn_World* world, uint32_t* count);

/// The bodies whose pose changed, oldest first.
CN_API const cn_BodyId* cn_world_moved(cn_World* world, uint32_t* count);

/// The bodies that fell asleep, oldest first.
CN_API const cn_BodyId* cn_world_slept(cn_World* world, uint32_t* count);

/// The joints that broke, oldest first within each collision step.
CN_API const cn_JointId* cn_world_broken(const cn_World* world, uint32_t* count);

// What a body touches now.

typedef struct cn_TouchPoint {
    cn_Position point; ///< On the surface of `a`.
    float separation;  ///< Negative in overlap.
    float impulse;     ///< Its share of the contact's.
} cn_TouchPoint;

typedef struct cn_Touch {
    cn_ContactEvent contact; ///< Its kind is CN_CONTACT_PERSISTED, its impulse that of the last collision step, and its
                             ///< speed 0 without `events`.
    cn_TouchPoint points[4];
    uint32_t point_count; ///< Zero for a sensor.
} cn_Touch;

/// The body's contacts and sensor overlaps as the last step left them, ordered by `a`, then `b`, whether or not it asks
/// for events. The array holds until the next call of this function.
CN_API cn_Result cn_body_touching(cn_World* world, cn_BodyId id, const cn_Touch** touches, uint32_t* count);

// Queries. They see every change at once, may be made while a step is paused, and never affect the simulation. Of two
// bodies that are equally near, the older comes first.
//
// Where a function takes a `shape`, null stands for a point, which makes a cast a ray; `rotation` is then not read. Any
// other must be convex, or a compound of convex shapes, or the call gets CN_WRONG_SHAPE. A list that a query gives
// holds until the world's next query.

/// Which bodies a query finds; disabled ones never. A null filter stands for every layer, without sensors.
typedef struct cn_QueryFilter {
    const cn_BodyId* ignore; ///< May be null if `ignore_count` is 0.
    uint32_t ignore_count;
    uint32_t mask; ///< A bit for each layer. A child of a compound that has a layer of its own goes by that.
    bool sensors;
} cn_QueryFilter;

/// The path of a cast. Each component is within CN_MAX_COORDINATE.
typedef struct cn_Ray {
    cn_Position origin;
    cn_Position travel; ///< From the origin to the end.
} cn_Ray;

/// A cast that starts inside a solid hits it at fraction 0. A ray's normal then points back along it, and a shape's
/// the shortest way out. A miss has no body, fraction 1, the end of the path for its point and zero for its normal.
typedef struct cn_Hit {
    cn_Position point; ///< On the body.
    double fraction;   ///< Of the travel. For cn_world_closest_point, the distance.
    cn_Vec3 normal;    ///< Out of the body.
    cn_BodyId body;    ///< Zero for none.
    int32_t child;     ///< Of a compound, or CN_NO_INDEX.
    int32_t triangle;  ///< Of a mesh or height field, or CN_NO_INDEX.
    uint32_t material; ///< The id of the triangle's material, else the child's, else the body's.
} cn_Hit;

/// The first hit of a shape whose origin moves along a path. A one-sided triangle is hit only from the front.
CN_API cn_Result cn_world_cast(cn_World* world, const cn_Ray* path, const cn_Shape* shape, const cn_Quat* rotation,
                               const cn_QueryFilter* filter, cn_Hit* hit);

/// The first hit on each body along the path, nearest first.
CN_API cn_Result cn_world_cast_all(cn_World* world, const cn_Ray* path, const cn_Shape* shape, const cn_Quat* rotation,
                                   const cn_QueryFilter* filter, const cn_Hit** hits, uint32_t* count);

/// The first hit on one body, whatever its layer, and even if it is a sensor or disabled.
CN_API cn_Result cn_body_cast(const cn_World* world, cn_BodyId id, const cn_Ray* path, const cn_Shape* shape,
                              const cn_Quat* rotation, cn_Hit* hit);

/// The first hit of each of at most CN_MAX_RESERVE rays, found on the world's threads.
CN_API cn_Result cn_world_cast_rays(cn_World* world, const cn_Ray* rays, uint32_t count, const cn_QueryFilter* filter,
                                    cn_Hit* hits);

/// The bodies that overlap a shape, oldest first. A mesh or height field is its triangles, and has no inside.
CN_API cn_Result cn_world_overlap(cn_World* world, const cn_Position* position, const cn_Shape* shape,
                                  const cn_Quat* rotation, const cn_QueryFilter* filter, const cn_BodyId** bodies,
                                  uint32_t* count);

/// The bodies whose cn_body_bounds overlap a box, oldest first.
CN_API cn_Result cn_world_overlap_bounds(cn_World* world, const cn_Bounds* bounds, const cn_QueryFilter* filter,
                                         const cn_BodyId** bodies, uint32_t* count);

/// The nearest point of any body within `max_distance`, which may be infinite. A point inside a solid is its own
/// nearest, and has zero for its normal.
CN_API cn_Result cn_world_closest_point(cn_World* world, const cn_Position* point, double max_distance,
                                        const cn_QueryFilter* filter, cn_Hit* hit);

typedef struct cn_DebugOptions {
    cn_Position origin; ///< Taken from each vertex before it is rounded.
    bool shapes, contacts, bounds, joints;
} cn_DebugOptions;

/// Lines that draw the enabled bodies. Each has six floats in `vertices`, for its two ends, and six in `colors`, for
/// their red, green and blue. `count` gets the number of lines that there are, of which at most `capacity` are written.
CN_API cn_Result cn_world_debug_lines(const cn_World* world, const cn_DebugOptions* options, float* vertices,
                                      float* colors, uint32_t capacity, uint32_t* count);

// Maths that gives the same bits on every platform, which a C library's does not. Special cases are JavaScript's.

CN_API double cn_exact_sin(double angle);
CN_API double cn_exact_cos(double angle);
CN_API double cn_exact_atan2(double y, double x);
CN_API double cn_exact_exp(double x);
CN_API double cn_exact_log(double x);
CN_API double cn_exact_pow(double base, double exponent);

/// From 0 up to 1, and a function of its two finite arguments alone.
CN_API double cn_exact_random(double seed, double index);

// Saved data. Bytes may lie at any address, and need not be trusted: they are checked before anything changes.

/// Bytes that the engine writes and the caller owns. Start with all zeros. Writing to it again reuses its room.
typedef struct cn_Buffer {
    uint8_t* data;
    uint32_t size, capacity;
} cn_Buffer;

CN_API void cn_buffer_free(cn_Buffer* buffer);

/// Why the last call on this thread that read saved data refused it, in words. The text is a constant.
CN_API const char* cn_data_fault(void);

typedef enum cn_DataKind {
    CN_DATA_STATE = 1,
    CN_DATA_WORLD = 2,
    CN_DATA_SHAPE = 3,
    CN_DATA_RECORDING = 4,
} cn_DataKind;

/// Writes all that changes in a world. Shapes are only named, and the world keeps them until cn_world_forget_saves.
CN_API cn_Result cn_world_save(cn_World* world, cn_Buffer* state);

/// Takes the world to a state that it or any other world saved, settings included, but for its threads and `profile`.
/// It also mends a world that has failed. There are then no events, and cn_world_moved lists the bodies that were put
/// elsewhere or brought back. It may move cn_world_states, even when it fails; a body that stays keeps its offset.
CN_API cn_Result cn_world_restore(cn_World* world, const uint8_t* state, uint32_t size);

/// Lets go of the shapes that no body has.
CN_API void cn_world_forget_saves(cn_World* world);

/// Ids are rewound by a restore, so two bodies or joints of different pasts can have the same one. Each also has a
/// token, which is never rewound and has no part in any hash. Zero for an unknown id.
CN_API double cn_body_token(const cn_World* world, cn_BodyId id);
CN_API double cn_joint_token(const cn_World* world, cn_JointId id);

/// Tells the states of this world from those of others: give each world a number of its own, other than zero. In its
/// own states tokens are restored too. In any other, what has the id of a live body or joint is taken to be that one,
/// and the rest get new tokens.
CN_API void cn_world_set_identity(cn_World* world, uint32_t high, uint32_t low);

/// A shape that stays valid for as long as the body has it, or null for an unknown id.
CN_API cn_Shape* cn_body_shape(const cn_World* world, cn_BodyId id);

/// Adds one reference.
CN_API void cn_shape_retain(cn_Shape* shape);

/// Writes the ids of at most `capacity` live bodies or joints, in no particular order, and returns how many there are.
CN_API uint32_t cn_world_bodies(const cn_World* world, cn_BodyId* ids, uint32_t capacity);
CN_API uint32_t cn_world_joints(const cn_World* world, cn_JointId* ids, uint32_t capacity);

CN_API void cn_world_settings(const cn_World* world, cn_WorldDef* def);

typedef struct cn_IdList {
    const uint32_t* ids;
    uint32_t count;
} cn_IdList;

/// What a restore will do, for callers that keep an object for each body. An id may both leave and arrive.
typedef struct cn_RestorePlan {
    cn_IdList leaving_bodies, arriving_bodies;
    cn_IdList reshaped_bodies; ///< They stay, with a shape of other content.
    cn_IdList leaving_joints, arriving_joints;
} cn_RestorePlan;

/// cn_world_restore in two halves. The first checks the bytes and finds room, and changes nothing. If it succeeds, the
/// world can only be read until the second, which takes the same bytes at the same address. The lists hold until the
/// next restore. The second half can only fail, for lack of memory, on a state of another CN_SIMULATION_ID; then the
/// world has failed.
CN_API cn_Result cn_world_plan_restore(cn_World* world, const uint8_t* state, uint32_t size, cn_RestorePlan* plan);
CN_API cn_Result cn_world_finish_restore(cn_World* world, const uint8_t* state, uint32_t size);

/// Bounds on what saved data may ask for. Zero sets none.
typedef struct cn_Limits {
    uint32_t bytes, bodies;
    uint32_t sub_steps; ///< In a step: those of a collision step, times the collision steps of a recording.
    uint32_t ticks;     ///< Of a recording.
} cn_Limits;

typedef struct cn_LoadOptions {
    cn_Limits limits;
    uint32_t threads; ///< At least 1.
    bool profile;
    bool exact; ///< Refuse data that cannot go on bit for bit.
} cn_LoadOptions;

/// Writes a state together with its shapes.
CN_API cn_Result cn_world_serialize(cn_World* world, cn_Buffer* file);
CN_API cn_Result cn_world_deserialize(const uint8_t* file, uint32_t size, const cn_LoadOptions* options,
                                      cn_World** world);

/// Writes a shape with all that was built for it.
CN_API cn_Result cn_shape_serialize(const cn_Shape* shape, cn_Buffer* file);
CN_API cn_Result cn_shape_deserialize(const uint8_t* file, uint32_t size, cn_Shape** shape);

// Recordings: a world's first state, every call that changed it, and its hash after each step.

typedef struct cn_Recording cn_Recording;

/// Starts a recording, which lasts until it is finished or the world is destroyed. A world may be making several.
/// `key_frame_interval` is the steps between saved states: zero for none after the first, negative for automatic.
CN_API cn_Result cn_world_record(cn_World* world, int32_t key_frame_interval, cn_Recording** recording);

/// Writes the file and, unless it returns CN_WORLD_LOCKED, frees the recording. If memory ran out at any time while
/// recording, it returns CN_OUT_OF_MEMORY.
CN_API cn_Result cn_recording_finish(cn_Recording* recording, cn_Buffer* file);

/// Plays a recording. Its tick t is the world just after the t-th recorded step, but its last tick is the world as the
/// recording ended.
typedef struct cn_Replay cn_Replay;

/// Makes a replay at tick 0, and the world that it plays in. The caller destroys both, and may use the replay only for
/// as long as the world lives. Whatever else changes that world is undone when the replay is next played.
CN_API cn_Result cn_replay_open(const uint8_t* file, uint32_t size, const cn_LoadOptions* options, cn_Replay** replay,
                                cn_World** world);
CN_API void cn_replay_destroy(cn_Replay* replay);

typedef struct cn_ReplayStatus {
    double time; ///< The seconds that the steps up to `tick` add up to.
    uint32_t tick, length;
    int32_t mismatch; ///< The earliest tick played whose hash was not the recorded one, or -1.
    bool exact;       ///< Whether it was recorded under this CN_SIMULATION_ID.
} cn_ReplayStatus;

CN_API void cn_replay_status(const cn_Replay* replay, cn_ReplayStatus* status);

/// Sets the tick that cn_replay_play goes to.
CN_API cn_Result cn_replay_aim(cn_Replay* replay, uint32_t tick);

typedef enum cn_ReplayChangeKind {
    CN_REPLAY_DONE = 0,
    CN_REPLAY_STEPPED = 1, ///< This and the next three have happened.
    CN_REPLAY_BODY_MADE = 2,
    CN_REPLAY_BODY_RESHAPED = 3,
    CN_REPLAY_JOINT_MADE = 4,
    CN_REPLAY_DESTROY_BODY = 5, ///< This and the next two are for the caller to do.
    CN_REPLAY_DESTROY_JOINT = 6,
    CN_REPLAY_RESTORE = 7,
} cn_ReplayChangeKind;

typedef struct cn_ReplayChange {
    uint32_t kind; ///< A cn_ReplayChangeKind.
    uint32_t id;
    const uint8_t* state;
    uint32_t state_size;
} cn_ReplayChange;

/// Plays to that tick, from a key frame if that is nearer. `change` may be null. It is for callers that keep an object
/// for each body: playing then stops at each change, and is to be called again until that is CN_REPLAY_DONE. After a
/// failure the world is somewhere on the way.
CN_API cn_Result cn_replay_play(cn_Replay* replay, cn_ReplayChange* change);

/// Plays from the start in a world of its own, and writes the first tick whose hash or key frame differs, or -1. From
/// then on, the replay uses states of that run in place of the file's key frames.
CN_API cn_Result cn_replay_verify(cn_Replay* replay, int32_t* mismatch);

#ifdef __cplusplus
}
#endif

#endif
