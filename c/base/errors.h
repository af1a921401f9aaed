// Records which argument was refused, for cn_last_error. Only the thread that called the API may use these.
#pragma once

#include "base/memory.h"

// Each returns whether the argument is good, and records the reason if it is not. `reason` must be a constant.
bool arg_holds(bool good, const char* field, const char* reason);
bool arg_in_range(const char* field, double value, double min, double max);

// Wraps the check of a nested value. If that check failed, this prefixes the recorded name with `field`, and with
// `index` unless the index is NONE.
bool arg_inside(bool good, const char* field, int32_t index);
