// The pairs of ropes, cloth and soft bodies. They have no contacts, and only say which bodies a deformable may touch.
#pragma once

#include "world/world.h"

// After collision: finds which pairs are near, wakes and joins their islands and those of pins, and lists the
// deformables that are awake. False when memory has run out.
bool deformable_pairs_link(World* world);

// After a solve: reports the touches that began, went on or ended. False when memory has run out.
bool deformable_pairs_report(World* world);
