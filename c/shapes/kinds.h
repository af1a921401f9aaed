// What the files of this folder share.
#pragma once

#include "base/errors.h"
#include "base/hash.h"
#include "shapes/methods.h"

// Refusals are recorded for cn_last_error.
INLINE bool size_is_valid(const char* name, float size) {
    return arg_in_range(name, size, CN_MIN_SIZE, CN_MAX_SIZE);
}

// For one number of a list, which may be long.
INLINE bool coordinate_is_valid(const char* list, uint32_t index, float value) {
    return in_range(value, -CN_MAX_SIZE, CN_MAX_SIZE) ||
           arg_inside(arg_in_range("", value, -CN_MAX_SIZE, CN_MAX_SIZE), list, (int32_t)index);
}

// For arguments that are each in range, but would together make a shape beyond the limits.
cn_Result refuse_shape(void);

// Moves a finished draft to the heap, with its hash and one reference. Its hull is freed if that fails.
cn_Result shape_publish(const Shape* draft, Shape** shape);

// The moments of inertia at a mass of 1, from the mean squares of the coordinates along the principal axes.
Vec3 inertia_from_spread(Vec3d spread);

// The integrals of 1, p and p pᵀ over a solid.
typedef struct Moments {
    double volume;
    Vec3d first;
    double second[3][3];
} Moments;

// Adds weight (a bᵀ + b aᵀ) / 2 to the second moments.
void moments_add_product(Moments* moments, Vec3d a, Vec3d b, double weight);

// The moments of a hull that is swollen by a radius.
Moments hull_moments(const Hull* hull, double radius);

// Sets the volume, the moments of inertia and the principal axes, from moments about the centroid.
void shape_weigh(Shape* shape, Moments moments);

INLINE bool mat3_is_diagonal(const Mat3* m) {
    return m->x.y == 0 && m->x.z == 0 && m->y.x == 0 && m->y.z == 0 && m->z.x == 0 && m->z.y == 0;
}

// The least and the greatest factor by which a map changes a length.
void map_stretches(const Mat3* map, double* least, double* greatest);

// A shape with a hull for its core, which it takes over. `center` is the hull's centroid.
cn_Result shape_from_core(Hull* core, Vec3 center, float radius, Shape** shape);

// The same, where `centroid` is that of the swollen shape, and the core is placed from it.
cn_Result shape_from_centered_core(Hull* core, Vec3 centroid, float radius, Shape** shape);

// Makes a stretched shape. The source must be curved and not itself stretched, and the map must be invertible.
cn_Result shape_stretched(Shape* source, const Mat3* map, Shape** result);

// The normals that a swollen hull has along an edge: middle cos t + across sin t, for t within half the angle of zero,
// from the left face's to the right's.
typedef struct EdgeArc {
    Vec3d along, middle, across;
    double angle;
} EdgeArc;

EdgeArc hull_edge_arc(const Hull* hull, HullEdge edge);

void hull_extent(const Hull* hull, const Mat3* rotation, Vec3* low, Vec3* high);

INLINE uint64_t hash_vector(uint64_t hash, Vec3 v) {
    return hash_number(hash_number(hash_number(hash, v.x), v.y), v.z);
}
