// Makes a recorded call again. It goes through cairn.h, so its arguments are checked as any caller's are.
#pragma once

#include "record/calls.h"
#include "shapes/shape_set.h"

// Key frames and hashes are no calls, and do nothing.
cn_Result call_perform(cn_World* world, const Call* call, const Sizes* sizes, const ShapeSet* shapes);
