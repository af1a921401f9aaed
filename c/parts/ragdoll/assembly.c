// Makes a ragdoll's bodies and joints.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/ragdoll/ragdoll.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/broad_phase/filters.h"
#include "world/joints/frames.h"
#include "world/joints/joints.h"

// Scratch memory for making one ragdoll. `states` and `slots` are those of the bones' bodies.
typedef struct Assembly {
    cn_BoneDef human[CN_HUMAN_BONES];
    cn_BonePose pose[CN_MAX_BONES];
    BodyState states[CN_MAX_BONES];
    int32_t slots[CN_MAX_BONES];
} Assembly;

void cn_ragdoll_defaults(const cn_World* world, cn_RagdollDef* def) {
    schema_defaults(&RAGDOLL_DEF_SCHEMA, world->settings.length_unit, def);
}

static float half_length(const cn_BoneDef* bone) {
    return vec3_length(vec3_sub(bone->to, bone->from)) / 2;
}

static double mass_of(const cn_BoneDef* bone, double density) {
    double radius = bone->radius;
    return bone->mass > 0 ? bone->mass : density * PI * radius * radius * (2 * half_length(bone) + 4 * radius / 3);
}

// Gives every bone a mass, scaled so that they sum to `total` if that is positive. Returns false if a mass is out of
// range.
static bool share_mass(cn_BoneDef* bones, int32_t count, double total, double density) {
    double sum = 0;
    for (int32_t i = 0; i < count; i++) sum += mass_of(&bones[i], density);
    for (int32_t i = 0; i < count; i++) {
        double mass = mass_of(&bones[i], density) * (total > 0 ? total / sum : 1);
        if (!arg_in_range("mass", mass, CN_MIN_MASS, CN_MAX_MASS)) return arg_inside(false, "bones", i);
        bones[i].mass = (float)mass;
    }
    return true;
}

// The joints' targets are found before the pose is moved to the def's position and rotation, so that these do not
// affect the targets' rounding.
static bool aim_at_start(Ragdoll* ragdoll, const cn_RagdollDef* def, cn_BonePose* pose, int32_t count) {
    if (!pose_check(pose, count)) return false;
    pose_aim(ragdoll, pose, count);
    Mat3 turn = mat3_from_quat(def->rotation);
    ragdoll->head = (cn_Ragdoll){.target = vec3d_add(def->position, mat3_mul_wide(&turn, pose->position)),
                                 .strength = {def->strength, def->strength, def->strength},
                                 .height = def->bone_count == 0 ? def->height : 0,
                                 .joint_friction = def->joint_friction};
    ragdoll->bones[0].target = turned_by(def->rotation, ragdoll->bones[0].target);
    return arg_position("position", &ragdoll->head.target);
}

static cn_Result add_body(World* world, const cn_BoneDef* bone, cn_BodyDef* body, int32_t* slot) {
    // The inertia is the same about every axis, and more than a short capsule's true inertia, since joints cannot hold
    // a body that spins too easily.
    double half = half_length(bone);
    float inertia =
        (float)clamp_d(bone->mass * (half * half / 3 + 1.2 * bone->radius * bone->radius), CN_MIN_MASS, CN_MAX_MASS);
    body->options.inertia = vec3(inertia, inertia, inertia);
    body->options.has_inertia = true;
    body->options.mass = bone->mass;
    if (!arg_holds(body_def_check(body), "position", "and velocity must be in range for each bone"))
        return CN_INVALID_ARGUMENT;
    Shape* shape;
    cn_Result result = cn_shape_capsule(half_length(bone), bone->radius, &shape);
    if (result != CN_OK) return result;
    *slot = body_create(world, shape, body);
    cn_shape_release(shape);
    return *slot == NONE ? CN_OUT_OF_MEMORY : CN_OK;
}

static bool add_joint(World* world, const cn_Bone* bone, int32_t slot, int32_t parent, float friction_share) {
    float friction = bounded_load(friction_share * bone_weight_torque(world, bone));
    cn_AxisDef axes[] = {
        {.axis = CN_AXIS_ANGLE_X, .min = bone->min, .max = bone->max, .friction = bone->hinge ? friction : 0},
        {.axis = CN_AXIS_CONE_X, .min = -INFINITY, .max = bone->swing},
    };
    cn_JointDef def = {.point_a = vec3_widen(bone->pivot),
                       .point_b = vec3_widen(bone->parent_pivot),
                       .rotation_a = bone->frame,
                       .rotation_b = bone->parent_frame,
                       .kind = CN_JOINT_DRIVE,
                       .axes = axes};
    schema_defaults(&JOINT_OPTIONS_SCHEMA, world->settings.length_unit, &def.options);
    def.options.enabled = parent != NONE;
    if (parent != NONE) {
        def.kind = bone->hinge ? CN_JOINT_HINGE : CN_JOINT_BALL;
        def.axis_count = bone->hinge ? 1 : 2;
        def.options.angular.friction = bone->hinge ? 0 : friction;
    }
    return joint_create_framed(world, slot, parent, &def) != NONE;
}

static cn_Result assemble(World* world, GamePart* part, const cn_RagdollDef* def, const cn_BoneDef* bones,
                          int32_t count, Assembly* assembly) {
    const Ragdoll* ragdoll = part_data(world, part);
    cn_BodyDef body;
    body_def_defaults(world->settings.length_unit, &body);
    body.angular_velocity = def->angular_velocity;
    body.options.material.friction = def->friction;
    body.options.layer = (uint8_t)def->layer;
    body.options.events = def->events;
    // part_create sets this range later, but muscles_update needs it below to find the joints.
    part->head.joints = (IdRange){world->joints.last_id + 1, (uint32_t)count};
    for (int32_t i = 0; i < count; i++) {
        body.position = assembly->states[i].position;
        body.rotation = assembly->states[i].rotation;
        Vec3 lever = position_sub(body.position, ragdoll->head.target);
        body.velocity = vec3_add(def->velocity, vec3_cross(def->angular_velocity, lever));
        cn_Result result = add_body(world, &bones[i], &body, &assembly->slots[i]);
        if (result != CN_OK) return result;
        int32_t slot = assembly->slots[i];
        int32_t parent = bones[i].parent;
        if (!add_joint(world, &ragdoll->bones[i], slot, i == 0 ? NONE : assembly->slots[parent], def->joint_friction))
            return CN_OUT_OF_MEMORY;
        for (int32_t other = 0; other < i; other++) {
            if (other != parent && bones_nearly_touch(&bones[i], &bones[other]) &&
                !bodies_set_excluded(world, slot, assembly->slots[other], true))
                return CN_OUT_OF_MEMORY;
        }
    }
    if (!joints_reserve(world, 0, count)) return CN_OUT_OF_MEMORY;
    muscles_update(world, part, count);
    return CN_OK;
}

cn_Result ragdoll_create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_RagdollDef* def = bytes;
    if (!arg_in_range("size", size, sizeof *def, INT32_MAX) || !schema_check(&RAGDOLL_DEF_SCHEMA, def))
        return CN_INVALID_ARGUMENT;
    int32_t count = def->bone_count > 0 ? (int32_t)def->bone_count : CN_HUMAN_BONES;
    if (!part_size_is(size, sizeof *def + def->bone_count * sizeof(cn_BoneDef) +
                                def->has_pose * (size_t)count * sizeof(cn_BonePose)))
        return CN_INVALID_ARGUMENT;
    Assembly* assembly = part_scratch(world, sizeof *assembly);
    Ragdoll* ragdoll = part_allocate(world, part, (uint32_t)(sizeof *ragdoll + (size_t)count * sizeof(cn_Bone)));
    if (assembly == NULL || ragdoll == NULL) return CN_OUT_OF_MEMORY;

    cn_BoneDef* bones = (cn_BoneDef*)(def + 1);
    cn_BonePose* pose = def->has_pose ? (cn_BonePose*)(bones + def->bone_count) : assembly->pose;
    if (def->bone_count == 0) human_bones(def->height, bones = assembly->human);
    cn_BodyDef usual;
    body_def_defaults(world->settings.length_unit, &usual);
    if (!skeleton_check(bones, count)) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < def->bone_count; i++) ragdoll->bones[i].def = bones[i];
    if (!share_mass(bones, count, def->mass, usual.options.density)) return CN_INVALID_ARGUMENT;
    skeleton_derive(bones, count, ragdoll);
    for (int32_t i = 0; i < count; i++) assembly->pose[i] = bone_pose(vec3_widen(bones[i].pivot), bones[i].rotation);
    if (!aim_at_start(ragdoll, def, pose, count) || !arg_holds(pose_bodies(ragdoll, count, assembly->states),
                                                               "position", "takes the position of a bone out of range"))
        return CN_INVALID_ARGUMENT;
    return assemble(world, part, def, bones, count, assembly);
}
