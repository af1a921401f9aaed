// Meshes as they come from anywhere.
#pragma once

#include "include/cairn/shapes.h"
#include "support/random.h"

// A soup, a strip, a fan or a closed torus, with or without indices, of about `most` triangles at most.
cn_MeshDef awkward_mesh(Random* random, int32_t most);
void free_mesh(const cn_MeshDef* def);

// Whether its coordinates and indices are in range.
bool mesh_is_valid(const cn_MeshDef* def);

void mesh_corners(const cn_MeshDef* def, int32_t triangle, Vec3d corners[3]);

// Twice the area, along the normal.
Vec3d area_of(const Vec3d corners[3]);

// The least height, or zero.
double width_of(const Vec3d corners[3]);
