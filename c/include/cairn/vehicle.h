// Vehicles: parts of kind CN_PART_VEHICLE, which put wheels under a dynamic body. In a vehicle's axes +z is forward, +y
// is up and +x is to the left. They are the chassis's own unless `up` and `forward` say otherwise. Numbers that have no
// stated range are from zero to CN_MAX_LOAD.
#ifndef CAIRN_VEHICLE_H
#define CAIRN_VEHICLE_H

#include "parts.h"

CN_BEGIN

#define CN_MAX_WHEELS 1024
#define CN_USUAL_WHEELS 4      ///< What cn_vehicle_defaults lays out.
#define CN_TRACK_WHEELS 10     ///< The most that cn_vehicle_defaults_for lays out.
#define CN_MAX_GEARS 16        ///< Forward ones.
#define CN_MAX_CURVE_POINTS 16 ///< Of a torque curve.

typedef enum cn_VehicleType {
    CN_VEHICLE_TYPE_CAR = 0,
    CN_VEHICLE_TYPE_MOTORBIKE = 1, ///< A rider keeps it up, and leans it into bends.
    CN_VEHICLE_TYPE_TRACKED = 2,   ///< The wheels of each side run in one track, and it steers by their speeds.
} cn_VehicleType;

typedef enum cn_TireModel {
    CN_TIRE_MODEL_BRUSH = 0,
    CN_TIRE_MODEL_MAGIC_FORMULA = 1,
} cn_TireModel;

typedef enum cn_Differential {
    CN_DIFFERENTIAL_OPEN = 0,   ///< Each driven wheel gets its share of the torque.
    CN_DIFFERENTIAL_LOCKED = 1, ///< All driven wheels turn as one.
} cn_Differential;

/// Grip is multiplied by 1, 0.7, 0.3 and 0.1. A flooded road is a wet one on which tyres lift as they gain speed.
typedef enum cn_Weather {
    CN_WEATHER_DRY = 0,
    CN_WEATHER_WET = 1,
    CN_WEATHER_SNOW = 2,
    CN_WEATHER_ICE = 3,
    CN_WEATHER_FLOODED = 4,
} cn_Weather;

typedef struct cn_Tire {
    uint32_t model;           ///< A cn_TireModel.
    float grip;               ///< Multiplies the ground's friction. At most 100.
    float peak;               ///< A rolling tyre's best grip over a standing one's: from 1 to 2.
    float peak_slip;          ///< The slip ratio that gives it: from 0.01 to 0.5.
    float peak_angle;         ///< The same for the slip angle.
    float curvature;          ///< E of the Magic Formula: from -10 to 0.95.
    float rolling_resistance; ///< At most 1. The ground's counts if it is larger.
    float aquaplaning_speed;  ///< From CN_MIN_SIZE to CN_MAX_RATE.
} cn_Tire;

typedef struct cn_Engine {
    float torque;
    float idle_rpm, max_rpm;          ///< At most CN_MAX_RATE. `max_rpm` is the greater, and at least 1.
    float braking;                    ///< The share of `torque` that resists at `max_rpm` with no throttle. At most 1.
    uint32_t curve_count;             ///< At least 1.
    float curve[CN_MAX_CURVE_POINTS]; ///< Shares of `torque`, at most 1, at even steps from 0 to `max_rpm`.
} cn_Engine;

/// Ratios are from 0.001 to 1000.
typedef struct cn_Gearbox {
    float final_drive, reverse;
    uint32_t ratio_count;       ///< At least 1.
    float ratios[CN_MAX_GEARS]; ///< Each is below the one before.
    float shift_time;           ///< For which a change of gear cuts the drive. At most CN_MAX_RATE.
    uint32_t automatic;         ///< 0 or 1.
} cn_Gearbox;

typedef struct cn_VehicleOptions {
    cn_Tire tire;
    cn_Engine engine;
    cn_Gearbox gearbox;
    uint32_t differential; ///< A cn_Differential.
    uint32_t weather;      ///< A cn_Weather.
    float drag;            ///< Force over speed². It takes the place of the chassis's linear damping.
    float lift;            ///< The same along the vehicle's y, by its forward speed. Negative for downforce.
    // Each of these is 0 or 1.
    uint32_t abs;              ///< Brakes ease before a wheel locks.
    uint32_t traction_control; ///< The drive eases before a wheel spins.
    uint32_t steering_assist;  ///< Steering moves gradually, no farther than the tyres can follow, and into a slide.
    uint32_t anti_tip;         ///< Tyres slide before they would tip the vehicle over.
    uint32_t balance;          ///< A motorbike's rider keeps it up. Without this it falls over.
    uint32_t type;             ///< A cn_VehicleType.
    cn_Vec3 up, forward;       ///< Local to the chassis, and at right angles.
    float max_lean;            ///< Of a motorbike, from the ground's normal. At most 1.2.
    float turn_rate;           ///< Of a tracked vehicle on the spot, in radians a second. At most CN_MAX_RATE.
} cn_VehicleOptions;

typedef struct cn_WheelDef {
    cn_Vec3 position; ///< Of its centre, local to the chassis, when it carries its share of that alone.
    float radius;     ///< A size.
    float travel;     ///< A size: half of it above `position`, and half below.
    float width;      ///< Zero feels for the ground with a ray, and a size with a rounded cylinder.
    float inertia;    ///< About its axle: from CN_MIN_MASS to CN_MAX_MASS.
    float frequency;  ///< Of its spring under that share, in hertz. This and the next three are at most CN_MAX_RATE.
    float damping;    ///< A ratio: 1 is critical.
    float anti_roll;  ///< The stiffness of a bar to its mirror image, over that of its spring.
    float drive;      ///< Its share of the engine's torque is this over the sum for all wheels.
    float max_steer;  ///< Its angle at full lock, for a wheel on the centre line. Within 1.5; negative steers the other
                      ///< way.
    float side_grip;  ///< Grip across the tyre over grip along it: from 0.01 to 100.
    float brake_torque; ///< At full brake.
    float handbrake_torque;
} cn_WheelDef;

/// `wheel_count` cn_WheelDefs follow it.
typedef struct cn_VehicleDef {
    cn_BodyId chassis;    ///< One that is not dynamic gets CN_WRONG_MOTION. It may have only one vehicle.
    uint32_t wheel_count; ///< At least 1.
    cn_VehicleOptions options;
} cn_VehicleDef;

typedef struct cn_VehicleInputs {
    float throttle, brake, handbrake; ///< From 0 to 1.
    float steer;                      ///< From -1, to the left, to 1.
} cn_VehicleInputs;

/// How a wheel looks, for the copy of a vehicle that is simulated elsewhere. It lasts while the chassis is not dynamic.
typedef struct cn_ShownWheel {
    uint32_t wheel; ///< Its index. The rest are as in cn_WheelState, and within CN_MAX_RATE either way.
    float spin, angle, steer_angle, compression;
} cn_ShownWheel;

/// Each but the last wakes the chassis, unless it changes nothing.
typedef enum cn_VehicleCommand {
    CN_VEHICLE_COMMAND_INPUTS = 0, ///< Takes a cn_VehicleInputs.
    CN_VEHICLE_COMMAND_GEAR = 1,   ///< An int32_t: -1 is reverse and 0 neutral. Above that, an automatic box chooses.
    CN_VEHICLE_COMMAND_SET = 2,    ///< A cn_VehicleDef and its wheels, with the same chassis and count as before.
    CN_VEHICLE_COMMAND_SHOW_WHEEL = 3, ///< A cn_ShownWheel.
} cn_VehicleCommand;

/// What a wheel did in the last collision step for which the chassis was awake.
typedef struct cn_WheelState {
    cn_Position point; ///< Where it touched the ground. In the air, everything from here to `stretch` is zero.
    cn_Vec3 normal;
    cn_BodyId ground;
    uint32_t material; ///< The id of the ground's material.
    float load;        ///< The force along the normal.
    float traction;    ///< The force along the tyre, forward.
    float side_force;  ///< The force across it, to the right.
    float slip_ratio;  ///< Rim speed less ground speed, over the greater: -1 when it is locked and going forward.
    float slip_angle;  ///< Positive when it slides to the right.
    float slip;        ///< The speed of sliding in any direction, over the greater of the rim's and the ground's.
    uint32_t stamp;    ///< A hash of how the ground was, by which a sleeping vehicle notices a change.
    float stretch[2];  ///< Of the tread, along and across, which holds a standing tyre in place.
    float spin;        ///< Positive forward.
    float angle;       ///< Through which it has rolled, within a turn.
    float steer_angle; ///< Positive to the right.
    float compression; ///< How far above `position` its centre is.
    float last_compression;
    int32_t partner; ///< The wheel at the other end of its anti-roll bar, or CN_NO_INDEX.
} cn_WheelState;

typedef struct cn_Wheel {
    cn_WheelState state;
    cn_WheelDef def;
    uint32_t unused;
} cn_Wheel;

/// A vehicle's data. `def.wheel_count` cn_Wheels follow it.
typedef struct cn_Vehicle {
    cn_VehicleDef def;
    cn_VehicleInputs inputs;
    int32_t gear;
    float rpm;
    float ground_speed;      ///< Of what the wheels stand on, along the vehicle's z,
    float ground_side_speed; ///< and along its x.
    float steering;          ///< The steering input, as far as it has been followed.
    float side_grip;         ///< The mean coefficient of friction across the tyres, when they last touched.
    float demand;            ///< The throttle of late, by which an automatic box chooses.
    float shift_left;        ///< The time until the drive is back.
    float lean;    ///< A motorbike's angle from the ground's normal, when it last touched. Positive to the right.
    float support; ///< The load on a motorbike's wheels of late, over its mass.
} cn_Vehicle;

/// Fills in a def that suits the chassis as it is now, and the cn_WheelDefs that follow it. It reads `chassis`,
/// `wheel_count` and each wheel's `position` and `radius`, for which zero means a fitting one. With a count of zero it
/// lays out four wheels, for which there must be room: front left, front right, rear left and rear right.
CN_API cn_Result cn_vehicle_defaults(const cn_World* world, cn_VehicleDef* def);

/// The same for any cn_VehicleType, with the given axes. A null `up` is the chassis's +y, unless gravity is more than
/// 80° from the world's -y: then it is the axis of the chassis that is most nearly against gravity. A null `forward` is
/// +z where up is along y, and otherwise the chassis's longer level axis. With a count of zero there must be room for
/// CN_USUAL_WHEELS, or CN_TRACK_WHEELS for a tracked vehicle. They are laid out from front to rear, left before right.
CN_API cn_Result cn_vehicle_defaults_for(const cn_World* world, uint32_t type, const cn_Vec3* up,
                                         const cn_Vec3* forward, cn_VehicleDef* def);

/// How near a vehicle's chassis is to meeting a body, by their true shapes and without turning. Each is zero if they
/// overlap, and infinite if they would never meet.
typedef struct cn_Spacing {
    double gap;               ///< How far it can go straight on, or straight back while it moves backward.
    double headway;           ///< The time that this would take at its speed, if the body stood still.
    double time_to_collision; ///< If both kept their velocities.
} cn_Spacing;

/// It changes nothing, as a query does. A chassis that could not be cast gets CN_WRONG_SHAPE.
CN_API cn_Result cn_vehicle_spacing(const cn_World* world, cn_PartId id, cn_BodyId other, cn_Spacing* spacing);

/// Writes a wheel's position and rotation in the world, as cn_bodies_read_poses does. Its axle is its local x.
CN_API cn_Result cn_vehicle_wheel_pose(const cn_World* world, cn_PartId id, uint32_t wheel, float alpha,
                                       double pose[7]);

CN_END

#endif
