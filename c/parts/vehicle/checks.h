// Checks of a vehicle's def and data, beyond what the tables of c/schema can say.
#pragma once

#include "include/cairn/vehicle.h"

// Of `size` bytes: a def and its wheels.
bool vehicle_def_is_valid(const cn_VehicleDef* def, uint32_t size);

// Of `size` bytes: a vehicle and its wheels.
bool vehicle_is_valid(const cn_Vehicle* vehicle, uint32_t size);

bool vehicle_inputs_are_valid(const cn_VehicleInputs* inputs);
bool wheel_state_is_valid(const cn_WheelState* state);

// Zeroes the numbers that a step works out, if any has overflowed.
void vehicle_mend(cn_Vehicle* vehicle);
