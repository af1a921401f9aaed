#pragma once

#include "include/cairn/shapes.h"
#include "math/rotation.h"

bool material_is_valid(const cn_Material* material);

uint64_t material_hash(uint64_t hash, const cn_Material* material);

// Points the surface velocity where a linear map takes it, and keeps its speed.
void material_redirect(cn_Material* material, const Mat3* map);
