#define CN_OPTIMIZE_FOR_SIZE

#include "world/deformables/arguments.h"

#include "base/errors.h"
#include "world/deformables/deformable.h"

static bool is_unchanged(bool unchanged, const char* field) {
    return arg_holds(unchanged, field, "cannot be changed on the body of a rope, a cloth or a soft body");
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

bool body_may_turn(const World* world, int32_t slot, const char* field, Vec3 turn) {
    return arg_holds(
        !body_is_deformable(world, slot) || vec3_is_zero(turn), field,
        "cannot be changed on the body of a rope, a cloth or a soft body: set the positions of its points");
}

bool body_takes_fixtures(const World* world, int32_t slot, const char* field) {
    return arg_holds(slot == NONE || !body_is_deformable(world, slot), field,
                     "is the body of a rope, a cloth or a soft body: use attach to fix that to a rigid body");
}
