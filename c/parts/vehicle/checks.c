#include "parts/vehicle/checks.h"

#include <string.h>

#include "parts/kind.h"
#include "world/arguments.h"

_Static_assert(sizeof(cn_VehicleDef) == 240 && sizeof(cn_WheelDef) == 60 && sizeof(cn_Vehicle) == 288 &&
                   sizeof(cn_WheelState) == 104 && sizeof(cn_Wheel) == 168,
               "the stored form is fixed, and has no padding");

#define LEAST_RATIO 0.001F
#define MOST_RATIO 1000

#define OPTION(first, last, min, max) FLOAT_RULE(cn_VehicleOptions, first, last, min, max)
static const FloatRule OPTION_RULES[] = {
    OPTION(tire.grip, tire.grip, 0, 100),
    OPTION(tire.peak, tire.peak, 1, 2),
    OPTION(tire.peak_slip, tire.peak_angle, 0.01F, 0.5F),
    OPTION(tire.curvature, tire.curvature, -10, 0.95F),
    OPTION(tire.rolling_resistance, tire.rolling_resistance, 0, 1),
    OPTION(tire.aquaplaning_speed, tire.aquaplaning_speed, CN_MIN_SIZE, CN_MAX_RATE),
    OPTION(engine.torque, engine.torque, 0, CN_MAX_LOAD),
    OPTION(engine.idle_rpm, engine.idle_rpm, 0, CN_MAX_RATE),
    OPTION(engine.max_rpm, engine.max_rpm, 1, CN_MAX_RATE),
    OPTION(engine.braking, engine.braking, 0, 1),
    OPTION(engine.curve, engine.curve, 0, 1),
    OPTION(gearbox.final_drive, gearbox.reverse, LEAST_RATIO, MOST_RATIO),
    OPTION(gearbox.ratios, gearbox.ratios, 0, MOST_RATIO),
    OPTION(gearbox.shift_time, gearbox.shift_time, 0, CN_MAX_RATE),
    OPTION(drag, drag, 0, CN_MAX_LOAD),
    OPTION(lift, lift, -CN_MAX_LOAD, CN_MAX_LOAD),
};

static const FloatRule WHEEL_RULES[] = {
    FLOAT_RULE(cn_WheelDef, position, position, -CN_MAX_SIZE, CN_MAX_SIZE),
    FLOAT_RULE(cn_WheelDef, radius, travel, CN_MIN_SIZE, CN_MAX_SIZE),
    FLOAT_RULE(cn_WheelDef, width, width, 0, CN_MAX_SIZE),
    FLOAT_RULE(cn_WheelDef, inertia, inertia, CN_MIN_MASS, CN_MAX_MASS),
    FLOAT_RULE(cn_WheelDef, frequency, drive, 0, CN_MAX_RATE),
    FLOAT_RULE(cn_WheelDef, max_steer, max_steer, -1.5F, 1.5F),
    FLOAT_RULE(cn_WheelDef, side_grip, side_grip, 0.01F, 100),
    FLOAT_RULE(cn_WheelDef, brake_torque, handbrake_torque, 0, CN_MAX_LOAD),
};

static const FloatRule INPUT_RULES[] = {
    FLOAT_RULE(cn_VehicleInputs, throttle, handbrake, 0, 1),
    FLOAT_RULE(cn_VehicleInputs, steer, steer, -1, 1),
};

static const FloatRule RUNNING_RULES[] = {
    FLOAT_RULE(cn_Vehicle, rpm, shift_left, -CN_MAX_LOAD, CN_MAX_LOAD),
    FLOAT_RULE(cn_Vehicle, steering, steering, -1, 1),
};

static const FloatRule STATE_RULES[] = {
    FLOAT_RULE(cn_WheelState, normal, normal, -2, 2),
    FLOAT_RULE(cn_WheelState, load, slip, -CN_MAX_LOAD, CN_MAX_LOAD),
    FLOAT_RULE(cn_WheelState, stretch, last_compression, -CN_MAX_RATE, CN_MAX_RATE),
};

static bool gears_are_valid(const cn_Gearbox* box) {
    if (box->ratio_count < 1 || box->ratio_count > CN_MAX_GEARS) return false;
    for (uint32_t i = 1; i < box->ratio_count; i++) {
        if (box->ratios[i] >= box->ratios[i - 1]) return false;
    }
    return box->ratios[box->ratio_count - 1] >= LEAST_RATIO;
}

static bool head_is_valid(const cn_VehicleDef* def, uint32_t size, uint32_t head_size, uint32_t wheel_size) {
    if (size < head_size || def->wheel_count < 1 || def->wheel_count > CN_MAX_WHEELS) return false;
    const cn_VehicleOptions* options = &def->options;
    uint32_t switches = options->tire.model | options->gearbox.automatic | options->differential | options->abs |
                        options->traction_control | options->steering_assist | options->anti_tip;
    return size == head_size + def->wheel_count * wheel_size && FOLLOWS_RULES(options, OPTION_RULES) && switches <= 1 &&
           options->weather <= CN_WEATHER_FLOODED && options->engine.idle_rpm < options->engine.max_rpm &&
           options->engine.curve_count >= 1 && options->engine.curve_count <= CN_MAX_CURVE_POINTS &&
           gears_are_valid(&options->gearbox);
}

static bool wheel_def_is_valid(const cn_WheelDef* def) {
    return FOLLOWS_RULES(def, WHEEL_RULES) && (def->width == 0 || def->width >= CN_MIN_SIZE);
}

bool vehicle_def_is_valid(const cn_VehicleDef* def, uint32_t size) {
    if (!head_is_valid(def, size, sizeof *def, sizeof(cn_WheelDef))) return false;
    for (uint32_t i = 0; i < def->wheel_count; i++) {
        if (!wheel_def_is_valid((const cn_WheelDef*)(def + 1) + i)) return false;
    }
    return true;
}

bool vehicle_inputs_are_valid(const cn_VehicleInputs* inputs) {
    return FOLLOWS_RULES(inputs, INPUT_RULES);
}

bool wheel_state_is_valid(const cn_WheelState* state) {
    return position_is_valid(&state->point) && FOLLOWS_RULES(state, STATE_RULES);
}

bool vehicle_is_valid(const cn_Vehicle* vehicle, uint32_t size) {
    if (!head_is_valid(&vehicle->def, size, sizeof *vehicle, sizeof(cn_Wheel))) return false;
    int32_t count = (int32_t)vehicle->def.wheel_count;
    for (int32_t i = 0; i < count; i++) {
        const cn_Wheel* wheel = (const cn_Wheel*)(vehicle + 1) + i;
        if (!wheel_def_is_valid(&wheel->def) || !wheel_state_is_valid(&wheel->state) ||
            !in_range(wheel->state.partner, CN_NO_INDEX, count - 1))
            return false;
    }
    return vehicle_inputs_are_valid(&vehicle->inputs) && FOLLOWS_RULES(vehicle, RUNNING_RULES) &&
           in_range(vehicle->gear, -1, vehicle->def.options.gearbox.ratio_count);
}

void vehicle_mend(cn_Vehicle* vehicle) {
    if (!FOLLOWS_RULES(vehicle, RUNNING_RULES))
        memset((char*)vehicle + offsetof(cn_Vehicle, rpm), 0, sizeof *vehicle - offsetof(cn_Vehicle, rpm));
}
