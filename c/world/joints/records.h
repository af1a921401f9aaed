// The records of joints. A joint's fields are split between Joint and JointSetup, which share one slot.
#pragma once

#include "base/id_map.h"
#include "include/cairn/joints.h"
#include "math/wide.h"

// What a joint can hold or drive: the axes of cairn.h, and these, which are only ever locked.
enum {
    MEASURE_TILT_X = CN_AXIS_COUNT, // The rotation vector between the frames, less any twist about the free axis.
    MEASURE_TILT_Y,
    MEASURE_TILT_Z,
    MEASURE_CAMBER,      // Of a wheel's axle, toward y of frame b.
    MEASURE_WHOLE_POINT, // X, Y and Z at once, at zero. It has no row of its own.
};

// Sets of measures.
#define MEASURES_POINT (7U << CN_AXIS_X)
#define MEASURES_WHOLE_POINT (1U << MEASURE_WHOLE_POINT)
#define MEASURES_TWIST (7U << CN_AXIS_ANGLE_X)
#define MEASURES_CONE (7U << CN_AXIS_CONE_X)
#define MEASURES_TILT (7U << MEASURE_TILT_X)
#define MEASURES_LINEAR (MEASURES_POINT | 7U << CN_AXIS_RADIUS_X | 1U << CN_AXIS_DISTANCE)
#define MEASURES_UNSIGNED (7U << CN_AXIS_RADIUS_X | 7U << CN_AXIS_CONE_X | 1U << CN_AXIS_DISTANCE | 1U << CN_AXIS_ANGLE)
#define MEASURES_PERIODIC (MEASURES_TWIST | 1U << CN_AXIS_STEER | 1U << CN_AXIS_SPIN)

// The elements that can act on an axis, in the order in which they are solved.
typedef enum AxisElement {
    ELEMENT_FRICTION,
    ELEMENT_SPRING,
    ELEMENT_MOTOR,
    ELEMENT_SOFT_LIMIT,
    ELEMENT_HARD_LIMIT,
    AXIS_ELEMENT_COUNT,
} AxisElement;

// The elements that act on three axes as one.
typedef enum PullElement {
    PULL_LINEAR_FRICTION,
    PULL_LINEAR_SPRING,
    PULL_ANGULAR_FRICTION,
    PULL_ANGULAR_SPRING,
    PULL_COUNT,
} PullElement;

// An axis that has been set.
typedef struct JointAxis {
    cn_AxisDef def;
    float impulses[AXIS_ELEMENT_COUNT];
    int32_t next; // The next axis of its joint, or NONE.
} JointAxis;

// Joints that are alike share bundles: a group for each kind, and this one, for those that only hold a point.
#define GROUP_POINT CN_JOINT_KIND_COUNT
#define GROUP_COUNT (GROUP_POINT + 1)

// What the solver has to do for a joint, as sets.
typedef struct JointPlan {
    uint32_t locks; // Measures that are held at one value.
    uint16_t axes;  // Axes that have elements, or count turns.
    uint8_t pulls;
    uint8_t group;
} JointPlan;

enum {
    JOINT_A_DYNAMIC = 1, // These two are clear unless the joint acts, and then it has a colour.
    JOINT_B_DYNAMIC = 2,
    JOINT_EXCLUDES_BODIES = 4, // Its bodies do not collide.
    JOINT_DRIVEN = 8,          // It has a target speed.
    JOINT_BREAKABLE = 16,
    JOINT_JUMPED = 32, // Its bodies may have moved by any amount since it was last solved.
    JOINT_BROKEN = 64,
    JOINT_IN_MECHANISM = 128, // It was last solved in a mechanism.
    JOINT_EXACT = 256,        // It was last solved by the coupled solver.
    JOINT_SLACK = 512, // It bears so little that as a spring it would not be seen to give, and nothing has jerked it.
    JOINT_SAGS = 1024, // It is in a net that stays open, and asks for the coupled solver.
};

#define JOINT_HISTORY (JOINT_IN_MECHANISM | JOINT_EXACT | JOINT_SLACK | JOINT_SAGS)
#define JOINT_ACTS (JOINT_A_DYNAMIC | JOINT_B_DYNAMIC)

typedef struct JointArm {
    Vec3 local;   // From the centre of mass to the frame.
    float length; // From the centre of mass to where the joint's force acts.
} JointArm;

// What every step reads. Each body's joints form a list of edges, as its pairs do, newest first.
typedef struct Joint {
    _Alignas(CACHE_LINE) JointArm arms[2];
    Vec3 impulse; // On A over one sub-step, with which the next step starts.
    float impulse_length;
    int32_t next_edge[2];
    uint16_t flags, color;
    cn_JointId id; // Zero in a free slot.

    int32_t bodies[2];    // B is NONE for the world.
    Vec3 angular_impulse; // About A's frame.
    Vec3 force, torque;   // The means over the last collision step.
    int32_t active_index; // NONE while it is asleep or does not act.
    JointPlan plan;
    int32_t previous_edge[2];
} Joint;

INLINE bool joint_has_others(const Joint* joint, int32_t side) {
    return joint->next_edge[side] != NONE || joint->previous_edge[side] != NONE;
}

// The fields of a joint that the sub-steps do not read.
typedef struct JointSetup {
    Position points[2]; // The frames, local to each body's origin or in the world.
    Quat rotations[2];
    Quat aim;     // Local to B: where the angular pull turns frame A.
    double angle; // Of the axis that counts turns, as last solved.
    double token;
    cn_JointOptions options;
    Vec3 pull_impulses[PULL_COUNT];
    Vec3 tension; // Only with JOINT_IN_MECHANISM: see mechanism.h.
    float credit; // Its share of its mechanism's credit, or with JOINT_EXACT of its island's.
    int32_t first_axis;
    int32_t first_number; // Of a transmission: see transmissions.h. Zero for any other joint.
    int32_t counted_axis; // The axis that counts whole turns, or NONE.
    uint32_t kind;
    uint32_t row_count; // Of the elements of its axes, with two for a hard limit.
} JointSetup;

// A joint that is awake, with enough to sort it without reading it.
typedef struct ActiveJoint {
    int32_t joint;
    cn_JointId id;
    int32_t body;              // One of its bodies that is dynamic.
    int32_t bodies[2];         // NONE for a body that is not dynamic.
    uint16_t flags, row_count; // Only the flags of JOINT_HISTORY are kept up to date here.
    uint8_t color;
    JointPlan plan;
} ActiveJoint;

typedef struct JointStore {
    SlotPool slots;
    IdMap ids;
    cn_JointId last_id;
    ARRAY(Joint) records;
    ARRAY(JointSetup) setups;
    SlotPool axis_slots;
    ARRAY(JointAxis) axes;
    ARRAY(double) numbers;
    IndexArray first_edges;    // By a body's slot.
    ARRAY(ActiveJoint) active; // It has space for all to be awake, so waking never allocates.
} JointStore;
