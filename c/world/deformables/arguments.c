#define CN_OPTIMIZE_FOR_SIZE

#include "world/deformables/arguments.h"

#include "base/errors.h"
#include "world/particles/particles.h"

static bool is_unchanged(bool unchanged, const char* field) {
    return arg_holds(unchanged, field,
                     "cannot be changed on the body of a rope, a cloth, a soft body, a liquid or grains");
}

bool deformable_options_suit(const cn_BodyOptions* options, bool copy) {
    return arg_holds(
               options->motion == (copy ? CN_KINEMATIC : CN_DYNAMIC), "motion",
               copy ? "must stay kinematic on the body of a deformable's copy"
                    : "must stay dynamic on the body of a rope, a cloth or a soft body: use pin to hold it still") &&
           arg_holds(options->mass > 0, "mass", "cannot be left out on the body of a rope, a cloth or a soft body") &&
           is_unchanged(!options->sensor, "sensor") && is_unchanged(options->lock_position == 0, "lock_position") &&
           is_unchanged(options->lock_rotation == 7, "lock_rotation") &&
           is_unchanged(!options->has_center_of_mass, "center_of_mass") &&
           is_unchanged(!options->has_inertia, "inertia") && is_unchanged(vec3_is_zero(options->one_way), "one_way") &&
           is_unchanged(!options->continuous, "continuous") && is_unchanged(!options->pre_solve, "pre_solve");
}

static bool has_particles(const World* world, int32_t slot) {
    return slot != NONE && particles_of_body(world, slot, &(Particles){0});
}

bool body_is_not_particles(const World* world, int32_t slot, const char* field) {
    return arg_holds(!has_particles(world, slot), field,
                     "is the body of a liquid or grains, to which nothing can be fixed");
}

bool particles_allow(const World* world, int32_t slot, const char* field) {
    return arg_holds(!has_particles(world, slot), field, "cannot be changed on the body of a liquid or grains");
}

bool body_may_turn(const World* world, int32_t slot, const char* field, Vec3 turn) {
    return (vec3_is_zero(turn) || particles_allow(world, slot, field)) &&
           arg_holds(
               !body_is_deformable(world, slot) || vec3_is_zero(turn), field,
               "cannot be changed on the body of a rope, a cloth or a soft body: set the positions of its points");
}

bool body_takes_fixtures(const World* world, int32_t slot, const char* field) {
    return body_is_not_particles(world, slot, field) &&
           arg_holds(slot == NONE || !body_is_deformable(world, slot), field,
                     "is the body of a rope, a cloth or a soft body: use attach to fix that to a rigid body");
}
