// Meshes to draw shapes with.
#include "shapes/assemblies.h"
#include "shapes/kinds.h"

// NOLINTNEXTLINE(misc-no-recursion): a leaf is never a compound
void cn_shape_triangle_counts(const cn_Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    if (shape_is_assembly(shape)) {
        assembly_triangle_counts(shape, vertex_count, triangle_count);
    } else {
        convex_triangle_counts(shape, vertex_count, triangle_count);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): a leaf is never a compound
void cn_shape_triangles(const cn_Shape* shape, float* vertices, uint32_t* indices) {
    if (shape_is_assembly(shape)) {
        assembly_triangles(shape, vertices, indices);
    } else {
        convex_triangles(shape, vertices, indices);
    }
}
