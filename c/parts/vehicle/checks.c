#define CN_OPTIMIZE_FOR_SIZE

#include "parts/vehicle/checks.h"

#include <string.h>

#include "parts/axes.h"
#include "parts/kind.h"
#include "world/bodies/arguments.h"

static const FloatRule RUNNING_RULES[] = {
    FLOAT_RULE(cn_Vehicle, rpm, support, -CN_MAX_LOAD, CN_MAX_LOAD),
    FLOAT_RULE(cn_Vehicle, steering, steering, -1, 1),
};

static const FloatRule STATE_RULES[] = {
    FLOAT_RULE(cn_WheelState, normal, normal, -2, 2),
    FLOAT_RULE(cn_WheelState, load, slip, -CN_MAX_LOAD, CN_MAX_LOAD),
    FLOAT_RULE(cn_WheelState, stretch, last_compression, -CN_MAX_RATE, CN_MAX_RATE),
};

static bool gears_are_valid(const cn_Gearbox* box) {
    for (uint32_t i = 0; i < box->ratio_count; i++) {
        if (!arg_holds(box->ratios[i] > 0, "", "must not be zero") ||
            !arg_holds(i == 0 || box->ratios[i] < box->ratios[i - 1], "", "must be below the one before"))
            return arg_inside(false, "options.gearbox.ratios", (int32_t)i);
    }
    return true;
}

static bool head_is_valid(const cn_VehicleDef* def, uint32_t size, uint32_t head_size, uint32_t wheel_size) {
    if (!arg_in_range("size", size, head_size, INT32_MAX)) return false;
    cn_VehicleDef copy = *def;
    const cn_Engine* engine = &def->options.engine;
    return schema_check(&VEHICLE_DEF_SCHEMA, &copy) && part_size_is(size, head_size + def->wheel_count * wheel_size) &&
           arg_holds(engine->idle_rpm < engine->max_rpm, "options.engine.idle_rpm", "must be below engine.max_rpm") &&
           gears_are_valid(&def->options.gearbox) && axes_are_square(copy.options.up, copy.options.forward);
}

static bool wheel_def_is_valid(const cn_WheelDef* def) {
    cn_WheelDef copy = *def;
    return schema_check(&WHEEL_DEF_SCHEMA, &copy);
}

bool vehicle_def_is_valid(const cn_VehicleDef* def, uint32_t size) {
    if (!head_is_valid(def, size, sizeof *def, sizeof(cn_WheelDef))) return false;
    for (int32_t i = 0; i < (int32_t)def->wheel_count; i++) {
        if (!arg_inside(wheel_def_is_valid((const cn_WheelDef*)(def + 1) + i), "wheels", i)) return false;
    }
    return true;
}

bool vehicle_inputs_are_valid(const cn_VehicleInputs* inputs) {
    cn_VehicleInputs copy = *inputs;
    return schema_check(&VEHICLE_INPUTS_SCHEMA, &copy);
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
    return vec3_within(vehicle->def.options.up, 2) && vec3_within(vehicle->def.options.forward, 2) &&
           vehicle_inputs_are_valid(&vehicle->inputs) && FOLLOWS_RULES(vehicle, RUNNING_RULES) &&
           in_range(vehicle->gear, -1, vehicle->def.options.gearbox.ratio_count);
}

void vehicle_clear_overflow(cn_Vehicle* vehicle) {
    if (!FOLLOWS_RULES(vehicle, RUNNING_RULES))
        memset((char*)vehicle + offsetof(cn_Vehicle, rpm), 0, sizeof *vehicle - offsetof(cn_Vehicle, rpm));
}
