// Every enumerator that a logical section holds, with the number that it has there for ever. This file makes no
// code. It fails to compile if one is renumbered, or if a new one has no line here.
#include "include/cairn.h"
#include "record/calls.h"
#include "state/stored_world.h"

#pragma GCC diagnostic error "-Wswitch"

// NOLINTBEGIN(bugprone-branch-clone, bugprone-macro-parentheses)
#define KEEP(name, number) _Static_assert(name == number, "a stored number never changes");

#define PIN(name, number)                                                                                              \
    case name: {                                                                                                       \
        KEEP(name, number)                                                                                             \
    } break;

// A count is never stored, and grows with its enum.
#define COUNT(name)                                                                                                    \
    case name:                                                                                                         \
        break;

#define STORED(Enum, cases)                                                                                            \
    INLINE void pin_##Enum(Enum value) {                                                                               \
        switch (value) { cases }                                                                                       \
    }

// clang-format off
STORED(cn_Motion,
    PIN(CN_STATIC, 0) PIN(CN_KINEMATIC, 1) PIN(CN_DYNAMIC, 2))
STORED(cn_CharacterCommand,
    PIN(CN_CHARACTER_COMMAND_MOVE, 0) PIN(CN_CHARACTER_COMMAND_JUMP, 1) PIN(CN_CHARACTER_COMMAND_SET_POSITION, 2)
    PIN(CN_CHARACTER_COMMAND_SET_VELOCITY, 3) PIN(CN_CHARACTER_COMMAND_SET_HEIGHT, 4)
    PIN(CN_CHARACTER_COMMAND_SET_OPTIONS, 5) PIN(CN_CHARACTER_COMMAND_WALK, 6) PIN(CN_CHARACTER_COMMAND_SET_UP, 7))
STORED(cn_GroundState,
    PIN(CN_GROUND_STATE_ON_GROUND, 0) PIN(CN_GROUND_STATE_ON_STEEP_SLOPE, 1) PIN(CN_GROUND_STATE_IN_AIR, 2))
STORED(cn_ForceType,
    PIN(CN_FORCE_TYPE_DIRECTIONAL, 0) PIN(CN_FORCE_TYPE_GRAVITY, 1) PIN(CN_FORCE_TYPE_VORTEX, 2)
    PIN(CN_FORCE_TYPE_SPRING, 3) PIN(CN_FORCE_TYPE_DRAG, 4) PIN(CN_FORCE_TYPE_WIND, 5) PIN(CN_FORCE_TYPE_WATER, 6))
STORED(cn_Falloff,
    PIN(CN_FALLOFF_NONE, 0) PIN(CN_FALLOFF_LINEAR, 1) PIN(CN_FALLOFF_INVERSE, 2) PIN(CN_FALLOFF_INVERSE_SQUARE, 3))
STORED(cn_Per,
    PIN(CN_PER_BODY, 0) PIN(CN_PER_MASS, 1) PIN(CN_PER_AREA, 2))
STORED(cn_ForceCommand,
    PIN(CN_FORCE_COMMAND_SET, 0))
STORED(cn_FlightCommand,
    PIN(CN_FLIGHT_COMMAND_SET, 0))
STORED(cn_GrabCommand,
    PIN(CN_GRAB_COMMAND_MOVE_TO, 0) PIN(CN_GRAB_COMMAND_TURN_TO, 1))
STORED(cn_JointKind,
    PIN(CN_JOINT_HINGE, 0) PIN(CN_JOINT_SLIDER, 1) PIN(CN_JOINT_FIXED, 2) PIN(CN_JOINT_BALL, 3)
    PIN(CN_JOINT_DISTANCE, 4) PIN(CN_JOINT_WHEEL, 5) PIN(CN_JOINT_SIX_DOF, 6) PIN(CN_JOINT_DRIVE, 7)
    PIN(CN_JOINT_GEAR, 8) PIN(CN_JOINT_PULLEY, 9) PIN(CN_JOINT_PATH, 10) COUNT(CN_JOINT_KIND_COUNT))
STORED(cn_Axis,
    PIN(CN_AXIS_X, 0) PIN(CN_AXIS_Y, 1) PIN(CN_AXIS_Z, 2) PIN(CN_AXIS_ANGLE_X, 3) PIN(CN_AXIS_ANGLE_Y, 4)
    PIN(CN_AXIS_ANGLE_Z, 5) PIN(CN_AXIS_RADIUS_X, 6) PIN(CN_AXIS_RADIUS_Y, 7) PIN(CN_AXIS_RADIUS_Z, 8)
    PIN(CN_AXIS_CONE_X, 9) PIN(CN_AXIS_CONE_Y, 10) PIN(CN_AXIS_CONE_Z, 11) PIN(CN_AXIS_DISTANCE, 12)
    PIN(CN_AXIS_ANGLE, 13) PIN(CN_AXIS_STEER, 14) PIN(CN_AXIS_SPIN, 15) COUNT(CN_AXIS_COUNT))
STORED(cn_SpringMode,
    PIN(CN_SPRING_NONE, 0) PIN(CN_SPRING_FREQUENCY, 1) PIN(CN_SPRING_FORCE, 2) PIN(CN_SPRING_ACCELERATION, 3)
    PIN(CN_SPRING_RIGID, 4))
STORED(cn_ParticipantCommand,
    PIN(CN_PARTICIPANT_COMMAND_WRITE, 0) PIN(CN_PARTICIPANT_COMMAND_SET_FAULTED, 1))
STORED(cn_PartKind,
    PIN(CN_PART_FORCE, 0) PIN(CN_PART_GRAB, 1) PIN(CN_PART_CHARACTER, 2) PIN(CN_PART_VEHICLE, 3) PIN(CN_PART_RAGDOLL, 4)
    PIN(CN_PART_PARTICIPANT, 5) PIN(CN_PART_ACCELEROMETER, 6) PIN(CN_PART_BREAKABLE, 7) PIN(CN_PART_ROTOR, 8)
    PIN(CN_PART_WING, 9) COUNT(CN_PART_KIND_COUNT))
STORED(cn_RagdollCommand,
    PIN(CN_RAGDOLL_COMMAND_SET_POSE, 0) PIN(CN_RAGDOLL_COMMAND_SET_TARGET_POSE, 1)
    PIN(CN_RAGDOLL_COMMAND_SET_TARGET_ROOT, 2) PIN(CN_RAGDOLL_COMMAND_SET_STRENGTH, 3)
    PIN(CN_RAGDOLL_COMMAND_SET_BONE_STRENGTH, 4))
STORED(cn_DataKind,
    PIN(CN_DATA_STATE, 1) PIN(CN_DATA_WORLD, 2) PIN(CN_DATA_SHAPE, 3) PIN(CN_DATA_RECORDING, 4) PIN(CN_DATA_THING, 5))
STORED(cn_Combine,
    PIN(CN_COMBINE_DEFAULT, 0) PIN(CN_COMBINE_MULTIPLY, 1) PIN(CN_COMBINE_MAXIMUM, 2) PIN(CN_COMBINE_MINIMUM, 3)
    PIN(CN_COMBINE_AVERAGE, 4) PIN(CN_COMBINE_WEAK_AVERAGE, 5))
STORED(cn_Inherit,
    PIN(CN_INHERIT_FRICTION, 1) PIN(CN_INHERIT_STATIC_FRICTION, 2) PIN(CN_INHERIT_RESTITUTION, 4)
    PIN(CN_INHERIT_ROLLING_RESISTANCE, 8) PIN(CN_INHERIT_SURFACE_VELOCITY, 16) PIN(CN_INHERIT_ID, 32)
    PIN(CN_INHERIT_FRICTION_COMBINE, 64) PIN(CN_INHERIT_RESTITUTION_COMBINE, 128))
STORED(cn_VehicleType,
    PIN(CN_VEHICLE_TYPE_CAR, 0) PIN(CN_VEHICLE_TYPE_MOTORBIKE, 1) PIN(CN_VEHICLE_TYPE_TRACKED, 2))
STORED(cn_TireModel,
    PIN(CN_TIRE_MODEL_BRUSH, 0) PIN(CN_TIRE_MODEL_MAGIC_FORMULA, 1))
STORED(cn_Differential,
    PIN(CN_DIFFERENTIAL_OPEN, 0) PIN(CN_DIFFERENTIAL_LOCKED, 1))
STORED(cn_Weather,
    PIN(CN_WEATHER_DRY, 0) PIN(CN_WEATHER_WET, 1) PIN(CN_WEATHER_SNOW, 2) PIN(CN_WEATHER_ICE, 3)
    PIN(CN_WEATHER_FLOODED, 4))
STORED(cn_VehicleCommand,
    PIN(CN_VEHICLE_COMMAND_INPUTS, 0) PIN(CN_VEHICLE_COMMAND_GEAR, 1) PIN(CN_VEHICLE_COMMAND_SET, 2)
    PIN(CN_VEHICLE_COMMAND_SHOW_WHEEL, 3))
STORED(cn_Solver,
    PIN(CN_SOLVER_SOFT, 0) PIN(CN_SOLVER_COUPLED, 1) PIN(CN_SOLVER_AUTO, 2))
STORED(CallKind,
    PIN(CALL_KEY_FRAME, 0) PIN(CALL_HASH, 1) PIN(CALL_STEP, 2) PIN(CALL_RESUME, 3) PIN(CALL_RESTORE, 4)
    PIN(CALL_SET_GRAVITY, 5) PIN(CALL_SET_LAYERS_COLLIDE, 6) PIN(CALL_SET_BODIES_COLLIDE, 7) PIN(CALL_BODY_CREATE, 8)
    PIN(CALL_BODY_DESTROY, 9) PIN(CALL_BODY_SET_OPTIONS, 10) PIN(CALL_BODY_SET_SHAPE, 11)
    PIN(CALL_BODY_SET_TRANSFORM, 12) PIN(CALL_BODY_SET_VELOCITY, 13) PIN(CALL_BODY_SET_ANGULAR_VELOCITY, 14)
    PIN(CALL_BODY_MOVE_TO, 15) PIN(CALL_BODY_APPLY_IMPULSE, 16) PIN(CALL_BODY_APPLY_ANGULAR_IMPULSE, 17)
    PIN(CALL_BODY_APPLY_FORCE, 18) PIN(CALL_BODY_APPLY_TORQUE, 19) PIN(CALL_BODY_WAKE, 20) PIN(CALL_BODY_SLEEP, 21)
    PIN(CALL_JOINT_CREATE, 22) PIN(CALL_JOINT_DESTROY, 23) PIN(CALL_JOINT_SET_OPTIONS, 24) PIN(CALL_JOINT_SET_AXIS, 25)
    PIN(CALL_PART_CREATE, 26) PIN(CALL_PART_DESTROY, 27) PIN(CALL_PART_COMMAND, 28) PIN(CALL_PART_SET_ENABLED, 29)
    PIN(CALL_PART_SET_TAG, 30) PIN(CALL_EXPLODE, 31) PIN(CALL_GO_ON, 32) PIN(CALL_STEP_ONLY, 33)
    PIN(CALL_THING_RESTORE, 34) PIN(CALL_JOINTS_APPLY_EFFORTS, 35) PIN(CALL_BODY_FRACTURE, 36)
    PIN(CALL_TRANSMISSION_CREATE, 37) COUNT(CALL_KIND_COUNT))

// The flags of records.
KEEP(STORED_AWAKE, 1) KEEP(STORED_LOADED, 2) KEEP(STORED_MOVED, 4) KEEP(STORED_BROKEN, 1) KEEP(STORED_JUMPED, 2)
KEEP(CALL_HAS_POSITION, 1) KEEP(CALL_HAS_ROTATION, 2)

// A struct's number is its place in the section of sizes.
STORED(StructId,
    PIN(STRUCT_cn_Material, 0) PIN(STRUCT_cn_WorldDef, 1) PIN(STRUCT_cn_BodyOptions, 2) PIN(STRUCT_cn_AxisDef, 3)
    PIN(STRUCT_cn_JointOptions, 4) PIN(STRUCT_cn_ForceDef, 5) PIN(STRUCT_cn_Force, 6) PIN(STRUCT_cn_ExplosionDef, 7)
    PIN(STRUCT_cn_GrabDef, 8) PIN(STRUCT_cn_Grab, 9) PIN(STRUCT_cn_CharacterOptions, 10) PIN(STRUCT_cn_CharacterDef, 11)
    PIN(STRUCT_cn_Character, 12) PIN(STRUCT_cn_Tire, 13) PIN(STRUCT_cn_Engine, 14) PIN(STRUCT_cn_Gearbox, 15)
    PIN(STRUCT_cn_VehicleOptions, 16) PIN(STRUCT_cn_WheelDef, 17) PIN(STRUCT_cn_Wheel, 18) PIN(STRUCT_cn_Vehicle, 19)
    PIN(STRUCT_cn_BoneDef, 20) PIN(STRUCT_cn_RagdollDef, 21) PIN(STRUCT_cn_Bone, 22) PIN(STRUCT_cn_Ragdoll, 23)
    PIN(STRUCT_cn_ParticipantDef, 24) PIN(STRUCT_cn_Participant, 25) PIN(STRUCT_cn_AccelerometerDef, 26)
    PIN(STRUCT_cn_Accelerometer, 27) PIN(STRUCT_cn_FractureDef, 28) PIN(STRUCT_cn_BreakableDef, 29)
    PIN(STRUCT_cn_Breakable, 30) PIN(STRUCT_cn_RotorDef, 31) PIN(STRUCT_cn_Rotor, 32) PIN(STRUCT_cn_WingDef, 33)
    PIN(STRUCT_cn_Wing, 34) COUNT(STRUCT_COUNT))
    // clang-format on
    // NOLINTEND(bugprone-branch-clone, bugprone-macro-parentheses)
