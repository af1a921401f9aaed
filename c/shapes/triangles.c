// Meshes to draw shapes with.
#include "shapes/kinds.h"

void cn_shape_triangle_counts(const cn_Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    convex_triangle_counts(shape, vertex_count, triangle_count);
}

void cn_shape_triangles(const cn_Shape* shape, float* vertices, uint32_t* indices) {
    convex_triangles(shape, vertices, indices);
}
