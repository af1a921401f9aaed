// Finds how fast a target moves from the targets that are given one after another. A damper that resisted all motion
// would hold a ragdoll behind a moving target, so the muscles damp only the motion relative to it.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/ragdoll/ragdoll.h"
#include "world/bodies/bodies.h"

// In seconds. Targets that come further apart are separate poses, and to carry on past each would overshoot it.
// Test: physics/ragdoll-following "takes targets that come seldom".
#define LONGEST_INTERVAL 0.15F

// In multiples of the last interval between targets. A target moves on for this long, so that the ragdoll does not
// stumble when the next comes a step late, nor run on far when none comes.
// Test: physics/ragdoll-following "stops at the last target".
#define PATIENCE 1.75F

// In metres and radians per second. A target that gains more speed than this at once has jumped, unless it keeps that
// speed. The root may also gain as much as it had, as a runner does who takes off. A jump that counted as a speed would
// fling the ragdoll. Test: physics/ragdoll-following "is not flung".
#define JUMP_SPEED 2
#define JUMP_SPIN 10

// In radians: a few times the rounding of a rotation. Any speed at all would keep the ragdoll awake.
#define LEAST_TURN 1e-6

// In seconds. A joint's acceleration is averaged over about this long. Keyframes make a rate change in steps, and
// without this each of those would take all of a muscle's torque.
// Test: three/skinned-ragdoll "a driven ragdoll runs".
#define SPIN_SMOOTHING 0.04

// Stores a new rate, and returns the velocity to follow. A rate is that of the interval that has passed, so one that
// changes smoothly is carried on into the next: v = r + a t. The acceleration a moves by `weight` toward its new
// sample.
static Vec3 take_rate(Vec3* rate, Vec3* acceleration, Vec3d change, float interval, float jump, float allowance,
                      double weight) {
    Vec3 before = *rate;
    Vec3d earlier = vec3d_scale(vec3_widen(*acceleration), 1 - weight);
    *acceleration = vec3(0, 0, 0);
    *rate = interval > 0 ? vec3d_round_within(vec3d_scale(change, 1.0 / interval), CN_MAX_RATE) : vec3(0, 0, 0);
    if (vec3_length(*rate) > vec3_length(before) + jump + allowance) return before;
    Vec3d gain = vec3_widen(vec3_sub(*rate, before));
    if (vec3_is_zero(before) || vec3_is_zero(*rate) || vec3d_length(gain) > jump) return *rate;
    *acceleration = vec3d_round_within(vec3d_add_scaled(earlier, gain, weight / interval), CN_MAX_RATE);
    return vec3d_round_within(vec3d_add_scaled(vec3_widen(*rate), vec3_widen(*acceleration), interval), CN_MAX_RATE);
}

static void take_target(Ragdoll* ragdoll, int32_t count, float length_unit) {
    cn_TargetMotion* motion = &ragdoll->head.motion;
    float interval = motion->age;
    Vec3d way = vec3d_sub(ragdoll->head.target, motion->last);
    motion->velocity =
        take_rate(&motion->rate, &(Vec3){0}, way, interval, JUMP_SPEED * length_unit, vec3_length(motion->velocity), 1);
    motion->last = ragdoll->head.target;
    motion->interval = interval;
    motion->age = 0;
    double weight = min_d(1, interval / SPIN_SMOOTHING);
    for (int32_t i = 0; i < count; i++) {
        cn_TargetSpin* spin = &ragdoll->bones[i].spin;
        Quat target = ragdoll->bones[i].target;
        Vec3d turn = vec3_widen(quat_to_rotation_vector(quat_mul(target, quat_conjugate(spin->last))));
        if (vec3d_length(turn) < LEAST_TURN) turn = vec3d(0, 0, 0);
        spin->velocity = take_rate(&spin->rate, &spin->acceleration, turn, interval, JUMP_SPIN, 0, weight);
        spin->last = target;
    }
}

void target_forget_motion(Ragdoll* ragdoll, int32_t count) {
    ragdoll->head.motion = (cn_TargetMotion){0};
    for (int32_t i = 0; i < count; i++) ragdoll->bones[i].spin = (cn_TargetSpin){0};
}

// The dynamic body of a bone whose joint still holds, or NONE.
static int32_t held_body(const World* world, const GamePart* part, int32_t bone) {
    int32_t slot = part_body(world, part, (uint32_t)bone);
    int32_t index = part_joint(world, part, (uint32_t)bone);
    bool held = index != NONE && world->joints.setups.data[index].options.enabled;
    return held && slot != NONE && body_is_dynamic(world, slot) ? slot : NONE;
}

// A character gains speed faster than the root's drive could pull the rest along, and the pull would whip the head
// back. So each firm bone takes the change in the target's velocity directly. That goes only as far as it brings the
// root's velocity nearer to the target's, or a ragdoll that a wall has stopped would leap back when its target stops.
static void carry(World* world, const GamePart* part, Vec3 change) {
    const Ragdoll* ragdoll = part_data(world, part);
    float firmness = min_f(1, min_f(ragdoll->head.strength.follow, ragdoll->head.strength.joints));
    float squared = vec3_dot(change, change);
    int32_t root = held_body(world, part, 0);
    if (firmness == 0 || squared == 0 || root == NONE) return;
    Vec3 lack = vec3_sub(ragdoll->head.motion.velocity, world->bodies.states.data[root].velocity);
    float useful = clamp_f(vec3_dot(lack, change) / squared, 0, firmness);
    float shares[CN_MAX_BONES];
    for (int32_t i = 0; i < bone_count(part); i++) {
        const cn_Bone* bone = &ragdoll->bones[i];
        int32_t slot = held_body(world, part, i);
        shares[i] = slot == NONE ? 0 : i == 0 ? useful : min_f(shares[bone->parent], useful * bone->share);
        if (shares[i] == 0) continue;
        const BodyState* state = &world->bodies.states.data[slot];
        body_set_velocities(world, slot, vec3_add(state->velocity, vec3_scale(change, shares[i])),
                            state->angular_velocity);
    }
}

static bool target_moves(const Ragdoll* ragdoll, int32_t count) {
    bool moves = !vec3_is_zero(ragdoll->head.motion.velocity);
    for (int32_t i = 0; i < count && !moves; i++) moves = !vec3_is_zero(ragdoll->bones[i].spin.velocity);
    return moves;
}

bool target_track(World* world, const GamePart* part) {
    Ragdoll* ragdoll = part_data(world, part);
    cn_TargetMotion* motion = &ragdoll->head.motion;
    Vec3 before = motion->velocity;
    bool moved = target_moves(ragdoll, bone_count(part));
    uint32_t is_fresh = motion->is_fresh;
    bool measured = motion->interval > 0;
    bool overdue = !is_fresh && motion->age > PATIENCE * (measured ? motion->interval : world->dt);
    if (motion->age > LONGEST_INTERVAL) {
        target_forget_motion(ragdoll, bone_count(part));
        motion->is_fresh = is_fresh;
    } else if (overdue) {
        motion->velocity = vec3(0, 0, 0);
        for (int32_t i = 0; i < bone_count(part); i++) ragdoll->bones[i].spin.velocity = vec3(0, 0, 0);
    }
    if (is_fresh) take_target(ragdoll, bone_count(part), world->settings.length_unit);
    // One target tells no speed. It is taken to have a fast root's, so that a ragdoll that starts at a run is not
    // braked.
    int32_t root = is_fresh && motion->interval == 0 ? held_body(world, part, 0) : NONE;
    Vec3 own = root == NONE ? vec3(0, 0, 0) : world->bodies.states.data[root].velocity;
    if (vec3_length(own) > JUMP_SPEED * world->settings.length_unit) {
        motion->rate = motion->velocity = vec3d_round_within(vec3_widen(own), CN_MAX_RATE);
    } else if (measured) {
        carry(world, part, vec3_sub(motion->velocity, before));
    }
    return moved || target_moves(ragdoll, bone_count(part));
}
