#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/explosion.h"

#include "parts/forces/exposure.h"
#include "parts/forces/field.h"
#include "parts/forces/point_fields.h"
#include "query/body_tests.h"
#include "world/bodies/loads.h"
#include "world/deformables/deformable.h"

// The direction of the impulse is midway between the directions to the body's nearest point and to its centre. With the
// first alone, a crate would only slide away from a blast on the floor. With the second alone, a plank would fly
// lengthwise. A body that is centred on the blast goes up.
Vec3d explosion_direction(const World* world, Position from, Position nearest, Position center) {
    Vec3d sum = vec3d_add(vec3d_normalize(vec3d_sub(nearest, from)), vec3d_normalize(vec3d_sub(center, from)));
    return vec3d_length_squared(sum) > 0 ? vec3d_normalize(sum) : world_up(world);
}

bool explosion_push(const World* world, int32_t slot, const cn_ExplosionDef* def, ExplosionPush* push) {
    cn_Hit hit;
    if (!(world->bodies.records.data[slot].layers & def->mask) ||
        !body_nearest(world, slot, EVERY_LEAF, def->position, def->radius, &hit))
        return false;
    Vec3d direction = explosion_direction(world, def->position, hit.point, world->bodies.placements.data[slot].center);
    double share = def->falloff == CN_FALLOFF_LINEAR ? max_d(1 - hit.fraction / def->radius, 0) : 1;
    *push =
        (ExplosionPush){hit.point, direction, share * def->impulse * body_exposure(world, slot, def->per, direction)};
    return true;
}

void explosion_act(World* world, const cn_ExplosionDef* def) {
    const SortArray* near = dynamic_bodies_near(world, def->position, def->radius);
    for (int32_t i = 0; i < near->count; i++) {
        int32_t slot = near->data[i].value;
        if (body_is_deformable(world, slot)) {
            if (world->bodies.records.data[slot].layers & def->mask) explosion_push_points(world, def, slot);
            continue;
        }
        ExplosionPush push;
        if (!explosion_push(world, slot, def, &push)) continue;
        body_apply_impulse(world, slot, vec3d_round_within(vec3d_scale(push.direction, push.impulse), CN_MAX_LOAD),
                           position_sub(push.point, world->bodies.placements.data[slot].center), vec3(0, 0, 0));
    }
}
