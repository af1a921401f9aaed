// What a deformable's body and shape refuse. Each function records its reason for cn_last_error.
#pragma once

#include "world/world.h"

// Whether the body of a deformable, or of a copy of one, may have these options.
bool deformable_options_suit(const cn_BodyOptions* options, bool copy);

// Whether a body may be given a rotation or a spin with this vector part.
bool body_may_turn(const World* world, int32_t slot, const char* field, Vec3 turn);

// Whether a joint or a part may be fixed to the body. NONE stands for the world.
bool body_takes_fixtures(const World* world, int32_t slot, const char* field);

// These refuse the body of a liquid or grains: as something to hold, and as one whose `field` is to change.
bool body_is_not_particles(const World* world, int32_t slot, const char* field);
bool particles_allow(const World* world, int32_t slot, const char* field);
