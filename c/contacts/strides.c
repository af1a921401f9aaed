#include "contacts/strides.h"

static Pose pose_before(const Collider* collider, Stride stride) {
    if (vec3_is_zero(stride.turn)) return collider->pose;
    Quat back = quat_from_rotation_vector(vec3_neg(stride.turn));
    Pose undo = pose_from_quat(f4_load(&back));
    return pose_mul(&undo, &collider->pose);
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
    passage.start = passage.end;
    if (!moving) return passage;

    Stride of_target = body_stride(world, target->slot);
    Stride of_collider = body_stride(world, collider->slot);
    Pose target_before = pose_before(target, of_target);
    Pose collider_before = pose_before(collider, of_collider);
    offset = vec3d_add(offset, vec3_widen(vec3_sub(of_target.shift, of_collider.shift)));
    pose = collider_relative_pose(&target_before, target->shape->kind, &collider_before, offset);
    pose_to_transform(&pose, &passage.start);
    return passage;
}
