// Gears, pulleys and paths are joints with *numbers*: a run of doubles in the store, of a length that depends on the
// kind. Their main axis is no measure of one frame against another, so it has rows of its own.
#pragma once

#include "math/spline.h"
#include "world/world.h"

// Its value is first - ratio x second - offset. It counts the turns of one axis, whose value is the setup's angle. If
// both are angles, the first is taken within half a turn of what the second asks for.
typedef struct Gear {
    double joints[2], axes[2];
    double ratio, offset;
} Gear;

INLINE int32_t gear_counted_side(const Gear* gear) {
    return MEASURES_PERIODIC >> (int32_t)gear->axes[1] & 1;
}

typedef struct Pulley {
    Position over[2];
    double ratio;
} Pulley;

// The knots are local to B's origin. The setup's angle is the distance along the curve, at which frame B is.
typedef struct Track {
    double closed;
    Knot knots[];
} Track;

// Before each run come its length and its joint's slot.
#define RUN_HEAD 2

INLINE bool kind_transmits(uint32_t kind) {
    return kind >= CN_JOINT_GEAR && kind <= CN_JOINT_PATH;
}

INLINE int32_t kind_main_axis(uint32_t kind) {
    return kind == CN_JOINT_PULLEY ? CN_AXIS_DISTANCE : CN_AXIS_X;
}

INLINE void* joint_numbers(const World* world, int32_t index) {
    return &world->joints.numbers.data[world->joints.setups.data[index].first_number];
}

INLINE int32_t joint_number_count(const World* world, int32_t index) {
    int32_t first = world->joints.setups.data[index].first_number;
    return first == 0 ? 0 : (int32_t)world->joints.numbers.data[first - RUN_HEAD];
}

// Makes room for a run, or returns false.
bool joints_reserve_numbers(World* world, int32_t count);

// Returns the joint's new run, which is for the caller to fill.
void* joint_add_numbers(World* world, int32_t index, int32_t count);

// For the numbers of saved data, at any address.
bool joint_numbers_are_valid(uint32_t kind, const uint8_t* bytes, uint32_t count);

bool gear_takes_axis(uint32_t axis);

Spline path_spline(const World* world, int32_t index);

// A gear moves both bodies of both of its joints.
#define MOST_TRANSMITTED 4

// Lists a transmission's bodies once each, its own two first, and returns how many there are. NONE is the world.
int32_t transmission_bodies(const World* world, int32_t index, int32_t slots[MOST_TRANSMITTED]);

typedef struct BodyPose {
    Position center;
    Quat rotation;
    Vec3d turn; // Since a gear last counted its turns.
} BodyPose;

BodyPose body_pose_now(const World* world, int32_t slot);

// Where a point that is local to a body's origin is, from the body's centre of mass.
Vec3d body_pose_arm(const World* world, int32_t slot, const BodyPose* pose, Position local);

// An axis of a gear or a pulley. Its speed is Σ linear · v + angular · ω over the bodies.
typedef struct TransmittedAxis {
    Vec3d linear[MOST_TRANSMITTED], angular[MOST_TRANSMITTED];
    double value;
    double size;    // Of the numbers that the value is made from.
    double counted; // The value of the axis whose turns a gear counts.
    bool turns;     // The value is an angle.
    bool idle;      // A gear's joints do not both act. All else is zero.
} TransmittedAxis;

// `counted` is as it last was. A pulley's X and Y are the lengths of the parts from A and from B.
void transmission_measure(const World* world, int32_t index, int32_t measure, const int32_t slots[MOST_TRANSMITTED],
                          int32_t count, const BodyPose* poses, double counted, TransmittedAxis* axis);

// The same between steps. Returns how many bodies there are.
int32_t transmission_measure_now(const World* world, int32_t index, int32_t measure, int32_t slots[MOST_TRANSMITTED],
                                 TransmittedAxis* axis);
