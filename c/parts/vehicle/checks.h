// Checks of a vehicle's def and data, beyond what the tables of c/schema can say.
#pragma once

#include "include/cairn/vehicle.h"

// `size` is the number of bytes in the def and the wheel defs that follow it.
bool vehicle_def_is_valid(const cn_VehicleDef* def, uint32_t size);

// `size` is the number of bytes in the vehicle and the wheels that follow it.
bool vehicle_is_valid(const cn_Vehicle* vehicle, uint32_t size);

bool vehicle_inputs_are_valid(const cn_VehicleInputs* inputs);
bool wheel_state_is_valid(const cn_WheelState* state);

// Zeroes the values that a step computes, from `rpm` onward, if any of them is out of range.
void vehicle_clear_overflow(cn_Vehicle* vehicle);
