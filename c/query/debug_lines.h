#pragma once

#include "world/world.h"

// As cn_world_debug_lines. Returns how many lines there are.
uint64_t debug_lines_draw(const World* world, const cn_DebugOptions* options, float* vertices, float* colors,
                          uint32_t capacity);
