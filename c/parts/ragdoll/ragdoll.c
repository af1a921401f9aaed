// The commands of a ragdoll, and the check of its data.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/ragdoll/ragdoll.h"

#include "base/hash.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/deformables/following.h"
#include "world/islands/islands.h"
#include "world/joints/joints.h"

static const FloatRule BONE_RULES[] = {
    FLOAT_RULE(cn_Bone, pivot, parent_pivot, -CN_MAX_SIZE, CN_MAX_SIZE),
    FLOAT_RULE(cn_Bone, swing, swing, 0, (float)PI),
    FLOAT_RULE(cn_Bone, min, max, -(float)PI, (float)PI),
    FLOAT_RULE(cn_Bone, reach, gyration, CN_MIN_SIZE / 2, 2 * CN_MAX_SIZE),
    FLOAT_RULE(cn_Bone, load, load, CN_MIN_MASS, CN_MAX_MASS),
    FLOAT_RULE(cn_Bone, share, share, 0, CN_MAX_STRENGTH),
    FLOAT_RULE(cn_Bone, spin.last, spin.last, -2, 2),
    FLOAT_RULE(cn_Bone, spin.rate, spin.acceleration, -CN_MAX_RATE, CN_MAX_RATE),
};

static const FloatRule MOTION_RULES[] = {
    FLOAT_RULE(cn_TargetMotion, rate, velocity, -CN_MAX_RATE, CN_MAX_RATE),
    FLOAT_RULE(cn_TargetMotion, age, interval, 0, 2 * CN_MAX_TIME_STEP),
};

static bool is_unit(Quat q) {
    return in_range(quat_dot(q, q), 0.999, 1.001);
}

static bool check(const PartHeader* head, const void* data) {
    const Ragdoll* ragdoll = data;
    uint32_t count = head->bodies.count;
    if (count < 1 || count > CN_MAX_BONES || head->size != sizeof *ragdoll + count * sizeof(cn_Bone)) return false;
    for (int32_t i = 0; i < (int32_t)count; i++) {
        const cn_Bone* bone = &ragdoll->bones[i];
        if (!FOLLOWS_RULES(bone, BONE_RULES) || !in_range(bone->parent, i == 0 ? NONE : 0, i - 1) ||
            !is_unit(bone->frame) || !is_unit(bone->parent_frame) || !is_unit(bone->orientation) ||
            !is_unit(bone->target))
            return false;
        if (ragdoll->bones[0].def.radius == 0) continue;
        cn_BoneDef def = bone->def;
        if (!schema_check(&BONE_DEF_SCHEMA, &def)) return false;
    }
    cn_Ragdoll own = ragdoll->head;
    return position_is_valid(&own.target) && in_range(own.sub_step, 0, CN_MAX_TIME_STEP) &&
           position_is_valid(&own.motion.last) && FOLLOWS_RULES(&own.motion, MOTION_RULES) &&
           schema_check(&RAGDOLL_STRENGTH_SCHEMA, &own.strength) && schema_check(&RAGDOLL_SCHEMA, &own);
}

// Data of an earlier release lacks the options that are kept to be read back, and the target's motion, and must
// hash as it did.
static uint64_t hash(PartHeader head, const void* data) {
    const Ragdoll* ragdoll = data;
    head.size = (uint32_t)(offsetof(cn_Ragdoll, height) + head.bodies.count * offsetof(cn_Bone, def));
    uint64_t sum = hash_words(hash_words(HASH_SEED, &head, sizeof head / 4), ragdoll, offsetof(cn_Ragdoll, height) / 4);
    for (uint32_t i = 0; i < head.bodies.count; i++)
        sum = hash_words(sum, &ragdoll->bones[i], offsetof(cn_Bone, def) / 4);
    if (!target_is_recent(ragdoll)) return sum;
    for (uint32_t i = 0; i < head.bodies.count; i++)
        sum = hash_words(sum, &ragdoll->bones[i].spin, sizeof(cn_TargetSpin) / 4);
    return hash_words(sum, &ragdoll->head.motion, sizeof(cn_TargetMotion) / 4);
}

// The pose is first tried on a copy of the ragdoll, since a pose at the edge of the world may put a bone out of range.
static cn_Result teleport(World* world, const GamePart* part, const cn_BonePose* pose) {
    int32_t count = bone_count(part);
    Ragdoll* copy = part_scratch(world, part->head.size + (size_t)count * sizeof(BodyState));
    if (copy == NULL) return CN_OUT_OF_MEMORY;
    BodyState* states = (BodyState*)&copy->bones[count];
    pose_aim(memcpy(copy, part_data(world, part), part->head.size), pose, count);
    if (!arg_holds(pose_bodies(copy, count, states), "pose", "takes the position of a bone out of range"))
        return CN_INVALID_ARGUMENT;
    for (int32_t i = 0; i < count; i++) {
        int32_t slot = part_body(world, part, (uint32_t)i);
        if (slot == NONE) continue;
        body_teleport_with_attached(world, slot, states[i].position, states[i].rotation);
        body_set_velocities(world, slot, vec3(0, 0, 0), vec3(0, 0, 0));
        body_forget_joint_impulses(world, slot);
    }
    return CN_OK;
}

static cn_Result take_pose(World* world, const GamePart* part, uint32_t which, cn_BonePose* pose, uint32_t size) {
    Ragdoll* ragdoll = part_data(world, part);
    int32_t count = which == CN_RAGDOLL_COMMAND_SET_TARGET_ROOT ? 1 : bone_count(part);
    if (!part_size_is(size, (size_t)count * sizeof *pose) || !pose_check(pose, count)) return CN_INVALID_ARGUMENT;
    cn_Result result = which == CN_RAGDOLL_COMMAND_SET_POSE ? teleport(world, part, pose) : CN_OK;
    if (result != CN_OK) return result;
    int32_t root = part_body(world, part, 0);
    bool moved = vec3d_length_squared(vec3d_sub(pose->position, ragdoll->head.target)) > 0;
    if (moved && ragdoll->head.strength.follow > 0 && root != NONE && body_is_dynamic(world, root))
        body_wake(world, root);
    pose_aim(ragdoll, pose, count);
    if (which == CN_RAGDOLL_COMMAND_SET_POSE) target_forget_motion(ragdoll, count);
    ragdoll->head.motion.is_fresh = true;
    return CN_OK;
}

static cn_Result take_strength(Ragdoll* ragdoll, uint32_t count, uint32_t which, void* arguments, uint32_t size) {
    const cn_BoneStrength* one = arguments;
    if (which == CN_RAGDOLL_COMMAND_SET_STRENGTH && part_size_is(size, sizeof(cn_RagdollStrength)) &&
        schema_check(&RAGDOLL_STRENGTH_SCHEMA, arguments)) {
        ragdoll->head.strength = *(cn_RagdollStrength*)arguments;
    } else if (which == CN_RAGDOLL_COMMAND_SET_BONE_STRENGTH && part_size_is(size, sizeof *one) &&
               arg_in_range("bone", one->bone, 0, count - 1) && arg_in_range("share", one->share, 0, CN_MAX_STRENGTH)) {
        ragdoll->bones[one->bone].share = one->share;
    } else {
        return CN_INVALID_ARGUMENT;
    }
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    if (!part_command_is_below(which, CN_RAGDOLL_COMMAND_SET_BONE_STRENGTH + 1)) return CN_INVALID_ARGUMENT;
    if (!joints_reserve(world, 0, bone_count(part))) return CN_OUT_OF_MEMORY;
    cn_Result result = which <= CN_RAGDOLL_COMMAND_SET_TARGET_ROOT
                           ? take_pose(world, part, which, arguments, size)
                           : take_strength(part_data(world, part), part->head.bodies.count, which, arguments, size);
    if (result == CN_OK) muscles_update(world, part, bone_count(part));
    return result;
}

static bool switched(World* world, GamePart* part) {
    if (!joints_reserve(world, 0, bone_count(part))) return false;
    // The first pass reserves all the memory, so that no body is switched unless all can be.
    for (int32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < part->head.bodies.count; i++) {
            int32_t slot = part_body(world, part, i);
            if (slot == NONE) continue;
            cn_BodyOptions options = world->bodies.records.data[slot].options;
            options.enabled = part->head.enabled;
            if (pass == 0 ? !tree_reserve(&world->allocator, &world->broad_phase.trees[options.motion],
                                          world->bodies.slots.used)
                          : !body_set_options(world, slot, &options))
                return false;
        }
    }
    // No hook runs while it is disabled, so what it knows of its target's motion would go out of date unseen.
    if (target_is_recent(part_data(world, part))) {
        target_forget_motion(part_data(world, part), bone_count(part));
        muscles_update(world, part, bone_count(part));
    }
    return true;
}

static cn_BodyId* named_body(void* data, uint32_t i) {
    (void)data;
    (void)i;
    return NULL;
}

const PartKind RAGDOLL_KIND = {.create = ragdoll_create,
                               .command = command,
                               .check = check,
                               .hash = hash,
                               .switched = switched,
                               .transfer = {.named_body = named_body},
                               .hooks = {[PARTS_BEFORE_COLLISION] = muscles_prepare},
                               .def = {&RAGDOLL_DEF_SCHEMA, &BONE_DEF_SCHEMA, offsetof(cn_RagdollDef, bone_count)},
                               .data = {.head = &RAGDOLL_SCHEMA, .item = &BONE_SCHEMA}};
