// Notes which argument was refused, for cn_last_error. Only the thread that called the API may use these.
#pragma once

#include "base/memory.h"

// Each gives whether the argument is good, and notes why if it is not. `reason` must be a constant.
bool arg_holds(bool good, const char* field, const char* reason);
bool arg_in_range(const char* field, double value, double min, double max);

// For a check of what is inside `field`, or inside its item `index` unless that is NONE: puts that before the name.
bool arg_inside(bool good, const char* field, int32_t index);
