#pragma once

#include "shapes/wireframes.h"
#include "world/world.h"

void pen_set(Pen* pen, Position origin, Quat rotation, Vec3 color);

// The twelve edges of a box.
void pen_box(Pen* pen, Vec3 low, Vec3 high);

// Draws all that cn_world_debug_lines does, except for game parts.
void debug_lines_draw(Pen* pen, const World* world, const cn_DebugOptions* options);
