// What the files of this folder share. Each function is false when memory has run out. `work` is for arrays that the
// caller releases.
#pragma once

#include "base/sort.h"
#include "shapes/deformable/rest_mesh.h"

// Lists the edges of triangles, in the order of their ends. An edge with over two triangles is listed for each two.
bool edges_of_faces(const int32_t* faces, int32_t face_count, Allocator* allocator, EdgeArray* edges);

// A mesh with its seams welded, without slivers or repeats, and with each connected piece wound one way.
typedef struct CleanMesh {
    VectorArray points;
    IndexArray faces;
    IndexArray point_of_vertex, face_of_triangle; // NONE for those that were left out.
    double volume;                                // Not negative.
    bool closed;
    Allocator allocator;
} CleanMesh;

// The caller releases the allocator, whatever the result.
bool clean_mesh_make(const GivenMesh* given, CleanMesh* clean);

// Keeps the given triangles for drawing, and makes room for the bindings of their vertices.
bool rest_mesh_keep_drawn(RestMesh* mesh, const GivenMesh* given);

bool patches_derive(RestMesh* mesh, const int32_t* face_elements);
bool cloth_derive(RestMesh* mesh);
bool threads_derive(RestMesh* mesh, const float* widths);
bool solid_derive(RestMesh* mesh);

INLINE Vec3 face_area_vector(const Vec3* points, const int32_t* face) {
    return vec3_scale(
        vec3_cross(vec3_sub(points[face[1]], points[face[0]]), vec3_sub(points[face[2]], points[face[0]])), 0.5F);
}

// Within closed faces.
double faces_volume(const Vec3* points, const int32_t* faces, int32_t face_count);

// A cell's position is the sum of these, weighted by 1, x, y, xy, z, xz, yz and xyz, each from -1 to 1.
void cell_modes(const int32_t* corners, const void* points, size_t stride, Vec3 modes[CELL_CORNERS]);

INLINE Mat3 cell_axes(const Vec3 modes[CELL_CORNERS]) {
    return (Mat3){modes[1], modes[2], modes[4]};
}

// Where a place is in a cell.
Vec3 cell_position(const Vec3 modes[CELL_CORNERS], Vec3 place);

// A⁻¹ v
Vec3 cell_axes_solve(const Mat3* axes, Vec3 v);
