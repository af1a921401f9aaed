// The records of bodies. A body's fields are split by the stage that reads them, and all of its records share one slot.
#pragma once

#include "base/id_map.h"
#include "include/cairn/parts.h"
#include "shapes/shape.h"

// The motion types: static, kinematic and dynamic.
#define MOTION_COUNT 3

// No position that stepping can reach is greater, so saved data that has one is refused.
#define MOST_COORDINATE 1e30

typedef ARRAY(cn_BodyId) IdArray;
typedef cn_BodyState BodyState;

// What the narrow phase reads of a body: one cache line.
typedef struct Placement {
    Position center; // The centre of mass.
    double swung;    // A running total of how far turning can have carried any point of its core.
    Quat rotation;
    Vec3 travel; // How far its centre is expected to move in the coming step.
    float swing; // How far turning is expected to carry any point of its core in that step.
} Placement;

// How a body's shape sits about its centre of mass.
typedef struct Fit {
    Vec3 local_center;  // The centre of mass, from the shape's origin.
    float swing_radius; // From the centre of mass to the farthest point of the core.
    Vec3 offset;        // The shape's centroid, from the centre of mass.
    float outer_radius; // From the centre of mass to the farthest point.
} Fit;

enum {
    DYNAMICS_LOCKED_ROTATION = 7, // A bit for each world axis.
    DYNAMICS_GYROSCOPIC = 8,      // Its moments differ, and it turns freely.
    DYNAMICS_LOADED = 16,         // It has a force or torque.
    DYNAMICS_KINEMATIC = 32,
    DYNAMICS_SLEEPLESS = 64,
    DYNAMICS_CONTINUOUS = 128,
    DYNAMICS_SENSOR = 256,
    DYNAMICS_IMPACT_TURN = 512,   // During a solve: an impact left a turn in its displacement, to be added.
    DYNAMICS_PARTLY_FIXED = 1024, // Some of its moments are infinite, and some are not.
    DYNAMICS_OWN_SLEEP_SPEED = 2048,
    DYNAMICS_DEFORMABLE = 4096, // Its shape is a rest mesh.
};

// How a body responds, in rows of four for the solver. For a body that is not dynamic nothing here has any effect.
typedef struct Dynamics {
    Vec3 inverse_mass; // Along each world axis; zero if locked.
    float gravity_factor;
    Vec3 inverse_inertia; // About each principal axis.
    uint32_t flags;
    Quat inertia_rotation;
    float linear_damping, angular_damping, max_speed, max_angular_speed;
} Dynamics;

// What acts on a body for the whole of the next step.
typedef struct Load {
    Vec3 force, torque;
} Load;

#define NEVER (-1.0)

// What the last steps did to a body.
typedef struct History {
    Position position; // The pose before step `moved_tick`, the last in which it moved.
    Quat rotation;
    double moved_tick;
    float quiet_time;
    cn_BodyId id;
} History;

// How the velocity of a quiet body has been changing: see islands/sleep.h. It means nothing while the body sleeps.
typedef struct Trend {
    Vec3 motion;       // Velocity plus spin times radius, at the last sample.
    Vec3 acceleration; // Between the last two samples.
    float sampled_at;  // The quiet time at the last sample.
    uint16_t samples;  // Up to TREND_SAMPLES. With none, the rest is zero.
    uint16_t gaining;  // It was found to be heading past the sleep speed, and has sped up ever since.
} Trend;

// In samples of velocity. It takes three to see an acceleration change. With fewer, a body would fall asleep at the
// turning point of a slow swing.
// Test: physics/slow-motion "a pendulum of %d m swings through its turning points".
#define TREND_SAMPLES 3

// How a body is leaving a clump: see contacts/clumps.h. It is all zero for a body that is in none.
typedef struct Depenetration {
    uint64_t seed; // Bodies that are joined share one.
    Vec3 velocity;
    uint32_t rising; // It is hemmed in, and so leaves upward.
} Depenetration;

// The fields of a body that a step seldom reads, and the heads of its lists.
typedef struct Body {
    cn_BodyId id;       // Zero in a free slot.
    int32_t first_edge; // Of its pairs; see pair_of_edge.
    int32_t pair_count;
    uint32_t colors; // A bit for each colour that its contacts use. Dynamic bodies only.

    int32_t next_in_island, previous_in_island;
    int32_t queue_index;      // Its place in the move buffer, while it has one.
    uint32_t layers;          // A bit for each layer that any of its colliders is in.
    cn_BodyId first_excluded; // The head of its list of exclusions, or zero.
    cn_PartId first_hosted;   // The head of the list of parts that it hosts, or zero.
    int32_t joint_count;
    uint32_t joint_colors; // Joints have colours of their own.
    double mass;
    double token; // Identifies it across restores, which rewind ids.
    cn_BodyOptions options;
} Body;

// Every array is indexed by slot.
typedef struct BodyStore {
    SlotPool slots;
    IdMap ids;
    cn_BodyId last_id;
    ARRAY(Body) records;
    ARRAY(BodyState) states;
    ARRAY(Placement) placements;
    ARRAY(Fit) fits;
    ARRAY(Dynamics) dynamics;
    ARRAY(Load) loads;
    ARRAY(History) histories;
    ARRAY(Trend) trends;
    ARRAY(Depenetration) depenetrations;
    ARRAY(Shape*) shapes; // The only pointers: each holds a reference.
    int32_t sensor_count; // Counts only enabled sensors.
    bool has_loads;
    bool has_depenetrations; // If false, no body is leaving a clump.
} BodyStore;
