// What the files of this folder share.
#pragma once

#include "parts/kind.h"
#include "world/deformables/deformable.h"

cn_Result rope_create(World* world, GamePart* part, void* bytes, uint32_t size);
cn_Result cloth_create(World* world, GamePart* part, void* bytes, uint32_t size);
cn_Result soft_body_create(World* world, GamePart* part, void* bytes, uint32_t size);

// Gives a part its data, from options in `head`, and a body whose shape is a rest mesh.
cn_Result deformable_make(World* world, GamePart* part, cn_Deformable* head, Shape* shape, Position position);

// The def of a copy is a pointer to its shape, which must be a rest mesh of the part's kind.
cn_Result deformable_copy_create(World* world, GamePart* part, void* def, uint32_t size);
cn_Result deformable_copy_show(World* world, const Deformable* copy, uint32_t command, const void* arguments,
                               uint32_t size);

// Of a bit for each element, as callers have them.
INLINE uint32_t broken_bytes(const cn_Deformable* data) {
    return (data->element_count + 31) / 32 * 4;
}

// Replaces each of the options that is negative by what follows from the others, and gives the mass.
float deformable_derive_options(const World* world, cn_Deformable* data, DeformableKind kind, const RestMesh* mesh);

// The point that a caller's index names. The index must be below the data's `count`.
INLINE int32_t deformable_point(const Deformable* deformable, uint32_t index) {
    return deformable->mesh->kind == DEFORMABLE_CLOTH ? deformable->mesh->vertices.data[index].index : (int32_t)index;
}

// Writes `segments + 1` points, from the first that was given: hanging between two, or evenly along more.
void rope_lay(const World* world, const Position* given, uint32_t count, double length, int32_t segments, Vec3* points);

// The length of a line through points.
double polyline_length(const Position* points, uint32_t count);
