// Joints. A joint has a frame on each of two bodies, `a` and `b`, and acts on axes: measures of frame a as seen from
// frame b. Each axis is free, locked or limited, and may have friction, a spring and a motor. The kinds differ in where
// their frames are put and in which axes start locked.
#ifndef CAIRN_JOINTS_H
#define CAIRN_JOINTS_H

#include "bodies.h"

CN_BEGIN

/// A joint's creation serial: 1 for a world's first joint. Only a restore makes one come again.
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
    CN_JOINT_GEAR = 8, ///< X, which is how far it has slipped, and starts locked. See transmissions.h for these three.
    CN_JOINT_PULLEY = 9, ///< DISTANCE, which is the length of its rope, and X and Y, which are those of its parts.
    CN_JOINT_PATH = 10,  ///< X, which is the distance along its curve, and ANGLE. Locking that makes `a` turn with it.
    CN_JOINT_KIND_COUNT = 11,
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
    uint8_t padding[5];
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

/// An axis of a joint, and a number for it.
typedef struct cn_Effort {
    cn_JointId joint;
    uint32_t axis; ///< A cn_Axis.
    float value;   ///< A force, or for an angle a torque. Positive raises the axis's value.
} cn_Effort;

/// Loads both bodies of each joint, equally and oppositely, as cn_body_apply_force and cn_body_apply_torque would.
/// Unknown and disabled joints are passed over. One bad axis or value stops all.
CN_API cn_Result cn_joints_apply_efforts(cn_World* world, const cn_Effort* efforts, uint32_t count);

/// Writes the value of each axis, or else its speed. The `value` of each is not read, and the place of an unknown joint
/// or axis is left as it was.
CN_API void cn_joints_measure(const cn_World* world, const cn_Effort* axes, uint32_t count, bool speeds, double* out);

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

CN_END

#endif
