// Muscles are critically damped springs of bounded torque, sized by what hangs on each joint.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/gravity.h"
#include "parts/ragdoll/ragdoll.h"
#include "world/bodies/arguments.h"
#include "world/joints/arguments.h"
#include "world/joints/frames.h"
#include "world/joints/joints.h"
#include "world/joints/plans.h"

// In multiples of bone_weight_torque at a strength of 1; the stiffness is per radian. A limb that is held out
// horizontally sags by 1 / 60 rad. With much less of either, a ragdoll would droop out of its pose.
// Test: physics/ragdoll "holds a pose".
#define STIFFNESS 60
#define MOST_TORQUE 10

// In multiples of the whole ragdoll's weight, at a strength of 1. This bounds the force on the root. At 1 or less, a
// ragdoll could not lift itself.
// Test: physics/ragdoll "rises to a distant target without overshooting".
#define MOST_FORCE 5

// The most that k h² may be, as a share of the reduced mass of a joint's two bodies. The solver may take one joint at a
// time and see only those two bodies, and then a chain shakes as the share nears 1.
// Test: physics/ragdoll "does not shake at a strength".
#define STEADY_SHARE 0.5

// In multiples of a ball joint's friction. This is the most viscous torque, which the joint reaches at the limb's
// natural rate of swing. Friction does not damp the flex of a limit, so without viscosity a trunk that slumps on its
// limits would bob for ever.
// Test: physics/ragdoll "lands sitting".
#define VISCOSITY 10.0

// Factors by which the sub-step may grow and shrink before the muscles are resized. Resizing wakes the ragdoll, so an
// uneven step must not cause it, but muscles that were sized for a much shorter step would shake.
// Test: physics/ragdoll "does not shake at a strength", physics/ragdoll-rest "sleeps on when some steps".
#define STEP_GROWTH 1.1F
#define STEP_SHRINKAGE 1.5F

// The largest share of its distance from a moving target that the root makes up in one step. At 1 or more, it would
// overshoot and shake.
// Test: physics/ragdoll-following "at a steady speed".
#define CLOSING_SHARE 0.5

// What a muscle has to move. The inertias are masses for a linear muscle, and moments of inertia for an angular one.
typedef struct MuscleLoad {
    double stiffness, most; // The stiffness and the most force or torque, at a strength of 1.
    double whole;           // The inertia of all that hangs on the joint.
    double inverse_pair;    // The sum of the inverse inertias of the joint's two bodies.
    double swing_time;      // √(reach / g)
} MuscleLoad;

// Sets a pull's spring and its bound. Critical damping is c = 2 √(k m).
static void size_muscle(cn_Pull* pull, const Ragdoll* ragdoll, double strength, MuscleLoad load) {
    double h = ragdoll->head.sub_step;
    double k = min_d(strength * load.stiffness, STEADY_SHARE / max_d(h * h * load.inverse_pair, DBL_MIN));
    double viscous = VISCOSITY * pull->friction;
    double c = max_d(2 * sqrt(k * load.whole), viscous * load.swing_time);
    pull->max_force = bounded_load(strength * load.most + viscous);
    pull->spring = (cn_Spring){CN_SPRING_FORCE, bounded_load(k), bounded_load(c)};
    // A `max_force` of zero means no bound, so the spring is removed instead.
    if (pull->max_force == 0) pull->spring = (cn_Spring){0};
}

static MuscleLoad angular_load(const World* world, int32_t index, const cn_Bone* bone) {
    double torque = bone_weight_torque(world, bone);
    MuscleLoad load = {STIFFNESS * torque, MOST_TORQUE * torque, (double)bone->load * bone->gyration * bone->gyration,
                       0, sqrt((double)bone->load * bone->reach * bone->reach / torque)};
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = world->joints.records.data[index].bodies[side];
        if (slot != NONE) load.inverse_pair += world->bodies.dynamics.data[slot].inverse_inertia.x;
    }
    return load;
}

static MuscleLoad linear_load(const World* world, int32_t index, const cn_Bone* root) {
    double weight = bone_weight_torque(world, root) / root->reach;
    return (MuscleLoad){STIFFNESS * weight / root->reach, MOST_FORCE * weight, root->load,
                        world->bodies.dynamics.data[world->joints.records.data[index].bodies[0]].inverse_mass.y, 0};
}

// A joint's target stands still during a step, so a turning one is put where it will be in the middle of the step.
static Quat target_ahead(const World* world, const Ragdoll* ragdoll, const cn_Bone* bone) {
    if (vec3_is_zero(bone->spin.velocity)) return bone->target;
    Vec3 turn = vec3_scale(bone->spin.velocity, ragdoll->head.motion.age + world->dt / 2);
    return turned_by(quat_from_rotation_vector(turn), bone->target);
}

// The angular velocity for a muscle's damper to pull toward, in the axes of the bone's `parent_frame`. With I α / c
// more than the target's, the damper gives the torque that the target's acceleration takes, and the spring need not
// stretch.
static Vec3 spin_to_follow(const cn_Bone* bone, const cn_Pull* pull, MuscleLoad load) {
    if (vec3_is_zero(bone->spin.velocity) || pull->spring.damping == 0) return vec3(0, 0, 0);
    Vec3d spin = vec3_widen(bone->spin.velocity);
    spin = vec3d_add_scaled(spin, vec3_widen(bone->spin.acceleration), load.whole / pull->spring.damping);
    return vec3d_round_within(spin, CN_MAX_RATE / 2);
}

static void update_hinge(World* world, int32_t index, const cn_Bone* bone, cn_Pull pull, float speed) {
    cn_AxisDef present = joint_axis_def(world, index, CN_AXIS_ANGLE_X);
    cn_AxisDef def = present;
    def.motor = pull.spring;
    def.max_force = pull.max_force;
    if (pull.max_force > 0) def.target = bone_twist(bone, bone->target);
    def.target_speed = speed;
    if (axis_defs_differ(&def, &present)) joint_set_axis(world, index, &def);
}

void muscles_update(World* world, const GamePart* part, int32_t count) {
    const Ragdoll* ragdoll = part_data(world, part);
    cn_RagdollStrength all = ragdoll->head.strength;
    for (int32_t i = 0; i < count; i++) {
        int32_t index = part_joint(world, part, (uint32_t)i);
        if (index == NONE) continue;
        cn_Bone aimed = ragdoll->bones[i];
        const cn_Bone* bone = &aimed;
        const JointSetup* setup = &world->joints.setups.data[index];
        double strength = (double)(i == 0 ? all.upright : all.joints) * bone->share;
        if (strength == 0) aimed.spin.velocity = vec3(0, 0, 0);
        aimed.target = target_ahead(world, ragdoll, bone);
        cn_JointOptions options = setup->options;
        MuscleLoad load = angular_load(world, index, bone);
        size_muscle(&options.angular, ragdoll, strength, load);
        Vec3 spin = spin_to_follow(bone, &options.angular, load);
        if (setup->kind == CN_JOINT_HINGE) {
            update_hinge(world, index, bone, options.angular, spin.x);
            continue;
        }
        if (strength > 0) options.target_rotation = bone_target_in_parent(bone);
        options.angular.velocity = quat_rotate(bone->parent_frame, spin);
        if (i == 0) {
            options.linear.velocity = vec3(0, 0, 0);
            size_muscle(&options.linear, ragdoll, all.follow, linear_load(world, index, bone));
            options.enabled = strength > 0 || all.follow > 0;
        }
        if (joint_options_differ(&options, &setup->options)) joint_set_options(world, index, &options);
    }
}

// A spring that is stretched by e closes at the speed ω e / 2. To arrive from a distance d without overshooting, the
// stretch is limited to what gives the speed √(a d), where a is half of the acceleration that the force allows. The
// target is also raised so that the spring carries the weight, or the feet would drag.
//
// A moving target would stretch the spring back and forth in each step, since the joint's target stands still. So the
// damper alone then gives the same force: k e + c (v - u) = c (v + e k / c - u), where u is the root's velocity.
static void aim_root(World* world, const Ragdoll* ragdoll, int32_t index, GravityFields fields) {
    cn_JointOptions* options = &world->joints.setups.data[index].options;
    cn_Spring spring = options->linear.spring;
    Vec3d velocity = vec3_widen(ragdoll->head.motion.velocity);
    bool moving = !vec3_is_zero(ragdoll->head.motion.velocity);
    if (spring.stiffness == 0 || (!moving && world->joints.records.data[index].active_index == NONE)) return;
    Position pivot = joint_point(world, index, 0);
    Position target = vec3d_add_scaled(ragdoll->head.target, velocity, ragdoll->head.motion.age);
    Vec3d way = vec3d_sub(target, pivot);
    double distance = vec3d_length(way);
    double stretch = sqrt(2 * distance * options->linear.max_force / spring.stiffness);
    Position aim = distance > stretch ? vec3d_add_scaled(pivot, way, stretch / distance) : target;
    int32_t root = world->joints.records.data[index].bodies[0];
    double carried = min_d(1, ragdoll->head.strength.follow) * ragdoll->bones[0].load;
    Vec3d gravity = gravity_on_body(world, fields, root);
    options->target_position = position_limited(vec3d_add_scaled(aim, gravity, -carried / spring.stiffness));
    if (!moving || spring.damping == 0) {
        joint_refit(world, index);
        return;
    }
    double closing = min_d((double)spring.stiffness / spring.damping, CLOSING_SHARE / world->dt);
    velocity = vec3d_add_scaled(velocity, vec3d_sub(aim, pivot), closing);
    options->linear.velocity =
        vec3d_round_within(vec3d_add_scaled(velocity, gravity, -carried / spring.damping), CN_MAX_RATE);
    options->linear.spring.stiffness = 0;
    joint_set_options(world, index, options);
}

bool muscles_prepare(World* world, PartBatch batch) {
    float h = world->dt / (float)world->settings.sub_steps;
    GravityFields fields = gravity_fields(world);
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        Ragdoll* ragdoll = part_data(world, part);
        bool resized = !in_range(ragdoll->head.sub_step, h / STEP_GROWTH, h * STEP_SHRINKAGE);
        if (resized || target_is_recent(ragdoll)) {
            if (!joints_reserve(world, 0, bone_count(part))) return false;
            if (resized) ragdoll->head.sub_step = h;
            if (target_track(world, part) || resized) muscles_update(world, part, bone_count(part));
        }
        int32_t index = ragdoll->head.strength.follow > 0 ? part_joint(world, part, 0) : NONE;
        if (index != NONE) aim_root(world, ragdoll, index, fields);
        if (target_is_recent(ragdoll)) ragdoll->head.motion.age += world->dt;
        ragdoll->head.motion.is_fresh = false;
    }
    return true;
}
