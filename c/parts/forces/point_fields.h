// Standing forces and explosions on ropes, cloth and soft bodies, a point at a time.
#pragma once

#include "parts/forces/field.h"

// Whether a force acts on a deformable through its points. Any other is the same on them all, and loads its body.
INLINE bool force_acts_by_point(const cn_ForceDef* def) {
    bool uniform = def->type == CN_FORCE_TYPE_DIRECTIONAL && def->per != CN_PER_AREA &&
                   def->falloff == CN_FALLOFF_NONE && !force_is_bounded(def);
    return !uniform && def->type != CN_FORCE_TYPE_SPRING;
}

// Adds such a force to the media of the awake deformables. False when memory has run out.
bool field_load_points(World* world, const GamePart* part, GravityFields gravity);

void explosion_push_points(World* world, const cn_ExplosionDef* def, int32_t slot);

// As body_exposure, per area.
double deformable_silhouette(const World* world, int32_t slot, Vec3d direction);
