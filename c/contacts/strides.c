#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/strides.h"

Quat stride_undo_turn(const Stride* stride, float share) {
    Quat back = quat_from_rotation_vector(vec3_scale(stride->turn, -share));
    return vec3_is_zero(stride->sway) ? back
                                      : quat_mul(back, quat_from_rotation_vector(vec3_scale(stride->sway, -share)));
}

static Pose pose_before(const Collider* collider, Stride stride, float share) {
    if (vec3_is_zero(stride.turn)) return collider->pose;
    Quat back = stride_undo_turn(&stride, share);
    Pose undo = pose_from_quat(f4_load(&back));
    return pose_mul(&undo, &collider->pose);
}

Transform passage_pose(const World* world, const Collider* target, const Collider* collider, float share) {
    Stride of_target = body_stride(world, target->slot);
    Stride of_collider = body_stride(world, collider->slot);
    Pose target_before = pose_before(target, of_target, share);
    Pose collider_before = pose_before(collider, of_collider, share);
    Vec3d offset =
        vec3d_sub(world->placements.data[collider->slot].center, world->placements.data[target->slot].center);
    offset = position_add(offset, vec3_scale(vec3_sub(of_target.shift, of_collider.shift), share));
    Pose pose = collider_relative_pose(&target_before, target->shape->kind, &collider_before, offset);
    Transform before;
    pose_to_transform(&pose, &before);
    return before;
}

Passage passage_of(const World* world, const Collider* target, const Collider* collider, bool moving) {
    Vec3d offset =
        vec3d_sub(world->placements.data[collider->slot].center, world->placements.data[target->slot].center);
    Passage passage;
    Pose frame = target->pose;
    Pose pose = collider_relative_pose(&frame, target->shape->kind, &collider->pose, offset);
    pose_to_transform(&frame, &passage.frame);
    pose_to_transform(&pose, &passage.end);

    uint32_t mask = world->layer_masks[collider_layer(world, collider)];
    passage.filter = (LeafFilter){mask, mask >> world->bodies.data[target->slot].options.layer & 1};
    passage.start = moving ? passage_pose(world, target, collider, 1) : passage.end;
    return passage;
}
