// How much of a force a body takes, and where.
#pragma once

#include "include/cairn/forces.h"
#include "math/vector_double.h"
#include "world/world.h"

// Returns 1, the body's mass, or the area of its silhouette along `direction`, as the cn_Per `per` selects. The
// direction may have any length.
double body_exposure(const World* world, int32_t slot, uint32_t per, Vec3d direction);

// A body's silhouette. Each child of a compound counts by its own, at its centroid.
typedef struct Silhouette {
    double area;
    Vec3d lever; // From the centre of mass to the centre of pressure.
} Silhouette;

// As seen along a direction of any length.
Silhouette body_silhouette(const World* world, int32_t slot, Vec3d direction);

// The torque of drag on a compound's children as they turn about its centre of pressure, over the size of the spin.
// `speed` is that of the flow at the centre of pressure.
double body_spin_drag(const World* world, int32_t slot, Vec3d lever, Vec3d spin, double speed, double linear,
                      double quadratic);
