#define CN_OPTIMIZE_FOR_SIZE

#include "world/deformables/following.h"

#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/deformables/deformable.h"

static bool is_free_to_follow(const World* world, int32_t slot, int32_t leader) {
    for (const GamePart* pin = NULL; (pin = body_next_pin(world, slot, pin)) != NULL;) {
        int32_t other = pin_other_body(world, pin, slot);
        if (other != leader && (other == NONE || !body_is_dynamic(world, other) || body_is_deformable(world, other)))
            return false;
    }
    return true;
}

// From a pin's first point to its target, if the body stood at `frame`.
static float pin_gap(const World* world, const Deformable* deformable, cn_Pin* pin, const BodyState* frame) {
    const cn_PinnedPoint* pinned = pin_points(pin);
    if (pinned->point >= deformable->data->point_count) return 0;
    Vec3 point = vec3_add(position_sub(world->bodies.placements.data[deformable->slot].center, frame->position),
                          deformable->points[pinned->point].position);
    return vec3_length(vec3_sub(point, quat_rotate(frame->rotation, vec3d_round(pinned->target))));
}

static void follow(World* world, const Deformable* deformable, const BodyState* from, const BodyState* to) {
    Quat turn = quat_mul(to->rotation, quat_conjugate(from->rotation));
    for (cn_DeformablePoint* point = deformable->points; point < deformable->points + deformable->data->point_count;
         point++) {
        point->position = vec3_add(quat_rotate(turn, point->position), vec3(0, 0, 0));
        point->velocity = vec3_add(quat_rotate(turn, point->velocity), vec3(0, 0, 0));
    }
    deformable_fit_box(deformable);
    Vec3 arm = position_sub(world->bodies.states.data[deformable->slot].position, from->position);
    body_teleport(world, deformable->slot, position_limited(position_add(to->position, quat_rotate(turn, arm))),
                  QUAT_IDENTITY);
}

// One that is nearer to where the body goes has gone ahead, with another body or by itself.
void body_teleport_with_attached(World* world, int32_t slot, Position position, Quat rotation) {
    BodyState from = world->bodies.states.data[slot];
    BodyState to = {.position = position, .rotation = rotation};
    for (const GamePart* part = NULL;
         !body_is_deformable(world, slot) && (part = body_next_pin(world, slot, part)) != NULL;) {
        cn_Pin* pin = part_store_data(&world->parts, part);
        int32_t other = pin_other_body(world, part, slot);
        Deformable deformable;
        if (other != NONE && deformable_of_body(world, other, &deformable) &&
            pin_gap(world, &deformable, pin, &from) < pin_gap(world, &deformable, pin, &to) &&
            is_free_to_follow(world, other, slot))
            follow(world, &deformable, &from, &to);
    }
    body_teleport(world, slot, position, rotation);
}
