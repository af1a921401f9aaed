// cn_vehicle_defaults fits to the chassis whatever has no default here.
#include "schema/schema.h"
#include "schema/tables.h"

#define LEAST_RATIO 0.001F
#define MOST_RATIO 1000

static const float CURVE[CN_MAX_CURVE_POINTS] = {0.5F, 0.75F, 0.92F, 1, 1, 0.95F, 0.8F};
static const float RATIOS[CN_MAX_GEARS] = {3.6F, 2.2F, 1.5F, 1.13F, 0.9F};

static const Field TIRE_FIELDS[] = {
    FIELD(cn_Tire, model, CHOICE(cn_TireModel, CN_TIRE_MODEL_MAGIC_FORMULA)),
    FIELD(cn_Tire, grip, RANGE(0, 100), .initial = 1),
    FIELD(cn_Tire, peak, RANGE(1, 2), .initial = 1.25),
    FIELD(cn_Tire, peak_slip, RANGE(0.01, 0.5), .initial = 0.12),
    FIELD(cn_Tire, peak_angle, RANGE(0.01, 0.5), .initial = 0.14),
    FIELD(cn_Tire, curvature, RANGE(-10, 0.95)),
    FIELD(cn_Tire, rolling_resistance, RANGE(0, 1), .initial = 0.015),
    FIELD(cn_Tire, aquaplaning_speed, RANGE(CN_MIN_SIZE, CN_MAX_RATE)),
};
const Schema TIRE_SCHEMA = {ROWS(TIRE_FIELDS), GROWING(cn_Tire)};

static const Field ENGINE_FIELDS[] = {
    FIELD(cn_Engine, torque, RANGE(0, CN_MAX_LOAD)),
    FIELD(cn_Engine, idle_rpm, RANGE(0, CN_MAX_RATE), .initial = 900),
    FIELD(cn_Engine, max_rpm, RANGE(1, CN_MAX_RATE), .initial = 6500),
    FIELD(cn_Engine, braking, RANGE(0, 1), .initial = 0.25),
    FIELD(cn_Engine, curve_count, RANGE(1, CN_MAX_CURVE_POINTS), .initial = 7),
    FIELD(cn_Engine, curve, RANGE(0, 1), .list = CURVE),
};
const Schema ENGINE_SCHEMA = {ROWS(ENGINE_FIELDS), GROWING(cn_Engine)};

static const Field GEARBOX_FIELDS[] = {
    FIELD(cn_Gearbox, final_drive, RANGE(LEAST_RATIO, MOST_RATIO)),
    FIELD(cn_Gearbox, reverse, RANGE(LEAST_RATIO, MOST_RATIO), .initial = 3.4),
    FIELD(cn_Gearbox, ratio_count, RANGE(1, CN_MAX_GEARS), .initial = 5),
    FIELD(cn_Gearbox, ratios, RANGE_OR_DEFAULT(LEAST_RATIO, MOST_RATIO), .list = RATIOS),
    FIELD(cn_Gearbox, shift_time, RANGE(0, CN_MAX_RATE), .initial = 0.15),
    FIELD(cn_Gearbox, automatic, FLAG, .initial = true),
};
const Schema GEARBOX_SCHEMA = {ROWS(GEARBOX_FIELDS), GROWING(cn_Gearbox)};

static const Field VEHICLE_OPTIONS_FIELDS[] = {
    FIELD(cn_VehicleOptions, tire, NESTED(TIRE_SCHEMA)),
    FIELD(cn_VehicleOptions, engine, NESTED(ENGINE_SCHEMA)),
    FIELD(cn_VehicleOptions, gearbox, NESTED(GEARBOX_SCHEMA)),
    FIELD(cn_VehicleOptions, differential, CHOICE(cn_Differential, CN_DIFFERENTIAL_LOCKED)),
    FIELD(cn_VehicleOptions, weather, CHOICE(cn_Weather, CN_WEATHER_FLOODED)),
    FIELD(cn_VehicleOptions, drag, RANGE(0, CN_MAX_LOAD)),
    FIELD(cn_VehicleOptions, lift, WITHIN(CN_MAX_LOAD)),
    FIELD(cn_VehicleOptions, abs, FLAG, .initial = true),
    FIELD(cn_VehicleOptions, traction_control, FLAG, .initial = true),
    FIELD(cn_VehicleOptions, steering_assist, FLAG, .initial = true),
    FIELD(cn_VehicleOptions, anti_tip, FLAG, .initial = true),
    FIELD(cn_VehicleOptions, balance, FLAG, .initial = true),
    FIELD(cn_VehicleOptions, type, CHOICE(cn_VehicleType, CN_VEHICLE_TYPE_TRACKED)),
    FIELD(cn_VehicleOptions, up, DIRECTION, .initial = 1, .component = 1),
    FIELD(cn_VehicleOptions, forward, DIRECTION, .initial = 1, .component = 2),
    FIELD(cn_VehicleOptions, max_lean, RANGE(0, 1.2), .initial = 0.8),
    FIELD(cn_VehicleOptions, turn_rate, RANGE(0, CN_MAX_RATE), .initial = 1),
};
const Schema VEHICLE_OPTIONS_SCHEMA = {ROWS(VEHICLE_OPTIONS_FIELDS), GROWING(cn_VehicleOptions)};

static const Field WHEEL_DEF_FIELDS[] = {
    FIELD(cn_WheelDef, position, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_WheelDef, radius, RANGE(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_WheelDef, travel, RANGE(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_WheelDef, width, RANGE_OR_DEFAULT(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_WheelDef, inertia, RANGE(CN_MIN_MASS, CN_MAX_MASS)),
    FIELD(cn_WheelDef, frequency, RANGE(0, CN_MAX_RATE)),
    FIELD(cn_WheelDef, damping, RANGE(0, CN_MAX_RATE), .initial = 0.5),
    FIELD(cn_WheelDef, anti_roll, RANGE(0, CN_MAX_RATE), .initial = 0.5),
    FIELD(cn_WheelDef, drive, RANGE(0, CN_MAX_RATE), .initial = 1),
    FIELD(cn_WheelDef, max_steer, WITHIN(1.5)),
    FIELD(cn_WheelDef, side_grip, RANGE(0.01, 100)),
    FIELD(cn_WheelDef, brake_torque, RANGE(0, CN_MAX_LOAD)),
    FIELD(cn_WheelDef, handbrake_torque, RANGE(0, CN_MAX_LOAD)),
};
const Schema WHEEL_DEF_SCHEMA = {ROWS(WHEEL_DEF_FIELDS), GROWING(cn_WheelDef)};

static const Field VEHICLE_DEF_FIELDS[] = {
    FIELD(cn_VehicleDef, chassis, ANY_WORD),
    FIELD(cn_VehicleDef, wheel_count, RANGE(1, CN_MAX_WHEELS)),
    FIELD(cn_VehicleDef, options, NESTED(VEHICLE_OPTIONS_SCHEMA)),
};
const Schema VEHICLE_DEF_SCHEMA = {ROWS(VEHICLE_DEF_FIELDS), FIXED(cn_VehicleDef)};

static const Field VEHICLE_INPUTS_FIELDS[] = {
    FIELD(cn_VehicleInputs, throttle, RANGE(0, 1)),
    FIELD(cn_VehicleInputs, brake, RANGE(0, 1)),
    FIELD(cn_VehicleInputs, handbrake, RANGE(0, 1)),
    FIELD(cn_VehicleInputs, steer, WITHIN(1)),
};
const Schema VEHICLE_INPUTS_SCHEMA = {ROWS(VEHICLE_INPUTS_FIELDS), FIXED(cn_VehicleInputs)};

static const Field WHEEL_FIELDS[] = {
    FIELD(cn_Wheel, def, NESTED(WHEEL_DEF_SCHEMA)),
};
const Schema WHEEL_SCHEMA = {ROWS(WHEEL_FIELDS), GROWING(cn_Wheel)};

static const Field VEHICLE_FIELDS[] = {
    FIELD(cn_Vehicle, def, NESTED(VEHICLE_DEF_SCHEMA)),
    FIELD(cn_Vehicle, inputs, NESTED(VEHICLE_INPUTS_SCHEMA)),
};
const Schema VEHICLE_SCHEMA = {ROWS(VEHICLE_FIELDS), GROWING(cn_Vehicle)};
