#define CN_OPTIMIZE_FOR_SPEED

#include "world/graph/colliders.h"

#include "collide/surface_contacts.h"
#include "world/tolerances.h"

// A ratio of radii. Sweeps follow even the slow turn of a body that is this much larger than the other.
// Test: physics/passing "swings over".
// Benchmark: hulls.
#define SWEEPING_RATIO 3.0F

float collider_pace(const Collider* collider, Vec3 turn) {
    const Shape* shape = collider->shape;
    Vec3 origin = vec3_from_row(collider->pose.origin);
    float orbit = vec3_length(vec3_cross(turn, origin));
    // A shape that is round about its axis stays where it is when it turns about that.
    if (shape_has(shape, TRAIT_REVOLVED))
        return orbit + vec3_length(vec3_cross(turn, vec3_from_row(collider->pose.y))) * shape->core_radius;
    // The fastest corner of the shape's box bounds the rest. The eight corners are tried four at a time.
    const Pose* pose = &collider->pose;
    Vec3 half = shape->half_extents;
    Wide3 middles = wide3(vec3_from_row(pose_point(pose, row_from_vec3(shape->box_center))));
    middles = wide3_add_scaled(middles, wide3(vec3_from_row(pose->x)), (F4){1, -1, 1, -1} * half.x);
    middles = wide3_add_scaled(middles, wide3(vec3_from_row(pose->y)), (F4){1, 1, -1, -1} * half.y);
    Wide3 moves = wide3_cross(wide3(turn), middles);
    Wide3 ends = wide3(vec3_cross(turn, vec3_from_row(pose->z * half.z)));
    float pace = -f4_least(-(wide3_dot(moves, moves) + 2 * f4_abs(wide3_dot(moves, ends)) + wide3_dot(ends, ends)));
    return min_f(sqrtf(pace), orbit + vec3_length(turn) * shape->core_radius);
}

INLINE Vec3 turn_of(const World* world, const Collider* collider) {
    return vec3_scale(world->bodies.states.data[collider->slot].angular_velocity, world->dt);
}

static void set_turns(const World* world, const Collider* primary, const Collider* secondary, Frame* frame) {
    Approach* approach = &frame->approach;
    Pose back = pose_turned_back(&frame->pose);
    approach->swings = true;
    approach->turning_a.turn = pose_rotate_vec3(&back, turn_of(world, primary));
    approach->turning_a.pivot = vec3_from_row(-pose_rotate(&back, frame->pose.origin));
    approach->turning_b.turn = pose_rotate_vec3(&back, turn_of(world, secondary));
    approach->turning_b.pivot = vec3_from_row(frame->secondary_center);
}

// `radius` bounds the part of the collider that matters.
static void set_pace(const World* world, const Collider* collider, float radius, Turning* turning) {
    Vec3 turn = turn_of(world, collider);
    turning->radius = min_f(radius, vec3_length(vec3_from_row(collider->pose.origin)) + collider->shape->core_radius);
    turning->pace = min_f(collider_pace(collider, turn), vec3_length(turn) * turning->radius);
}

// The solver moves a turning point along a straight line. For a turn of θ, that misses by θ / 2 of the distance moved.
static float straying_of(const Turning* turning) {
    return turning->pace * min_f(0.5F * vec3_length(turning->turn), 1);
}

// The error that the margin already covers: its slops, and what gravity adds in a step.
INLINE float straying_allowed(const World* world, const Approach* approach) {
    return MARGIN_SLOPS * approach->slop + world->broad_phase.fall_margin;
}

// Sweeps follow rotation if the solver's straight lines would be off by more than the margin. With a continuous body
// they do so whenever rotation can close the margin at all.
__attribute__((noinline)) static void set_turning(const World* world, const Collider* primary,
                                                  const Collider* secondary, float radius_a, bool continuous,
                                                  Frame* frame) {
    Approach* approach = &frame->approach;
    Turning* a = &approach->turning_a;
    Turning* b = &approach->turning_b;
    if (!approach->swings) set_turns(world, primary, secondary, frame);
    set_pace(world, primary, radius_a, a);
    set_pace(world, secondary, FLT_MAX, b);
    approach->input.margin = min_f(approach->input.margin, approach->resting_margin + a->pace + b->pace);
    approach->turning = continuous ? a->pace + b->pace > MARGIN_SLOPS * approach->slop
                                   : straying_of(a) + straying_of(b) > straying_allowed(world, approach);
}

// Whether a body has contacts besides that of the pair in hand and one to stand on. Its velocity then says too little
// of its path to tell a near miss from a hit.
INLINE bool is_crowded(const World* world, const Collider* collider) {
    return __builtin_popcount(world->bodies.records.data[collider->slot].colors) > 2;
}

// A contact that is made without the turn may land in the wrong place. That cannot be seen among bodies that
// tumble together, where following it would cost most. It is plain when a door, a paddle or a long beam swings at
// something.
INLINE bool follows_slow_turn(const World* world, const Collider* own, float swing, const Collider* other) {
    uint32_t flags = world->bodies.dynamics.data[own->slot].flags;
    if (flags & DYNAMICS_CONTINUOUS) return true;
    if (!(swing > 0) || shape_is_surface(other->shape)) return false;
    return (flags & DYNAMICS_KINEMATIC) ||
           world->bodies.fits.data[own->slot].swing_radius >
               SWEEPING_RATIO * world->bodies.fits.data[other->slot].outer_radius ||
           (world->joints.first_edges.data[own->slot] != NONE && world->joints.first_edges.data[other->slot] == NONE);
}

void frame_make(const World* world, const Collider* primary, const Collider* secondary, float overlap, Frame* frame) {
    const Placement* a = &world->bodies.placements.data[primary->slot];
    const Placement* b = &world->bodies.placements.data[secondary->slot];
    Approach* approach = &frame->approach;
    Pose primary_pose = primary->pose;
    Pose back = pose_turned_back(&primary_pose);
    Pose pose =
        collider_relative_pose(&primary_pose, primary->shape->kind, &secondary->pose, vec3d_sub(b->center, a->center));
    frame->pose = primary_pose;
    frame->secondary_center = pose.origin - pose_rotate(&back, secondary->pose.origin);
    pose_to_transform(&pose, &approach->input.b_in_a);
    approach->input.a = primary->shape;
    approach->input.b = secondary->shape;

    approach->slop = pair_slop(world, primary->shape, secondary->shape);
    approach->resting_margin = resting_margin(world, approach->slop);
    approach->size = min_f(primary->shape->inner_radius, secondary->shape->inner_radius);
    approach->overlapped = overlap > 0;
    approach->travel_a = pose_rotate_vec3(&back, a->travel);
    approach->travel_b = pose_rotate_vec3(&back, b->travel);

    // Of a large primary that turns, only the part beside the secondary matters.
    float swing_a = a->swing;
    float radius_a = world->bodies.fits.data[primary->slot].swing_radius;
    if (swing_a > approach->slop) {
        Vec3 travel = vec3_sub(b->travel, a->travel);
        float near = vec3_length(position_sub(b->center, a->center)) +
                     world->bodies.fits.data[secondary->slot].outer_radius + vec3_length(travel);
        swing_a *= min_f(near / radius_a, 1);
        radius_a = min_f(near, radius_a);
    }
    approach->input.margin = approach->resting_margin + swing_a + b->swing;
    approach->input.slop = approach->slop + TOLERANCE_PER_OVERLAP * clamp_f(overlap, 0, 0.5F * approach->size);

    if (primary->shape->sdf != NULL || secondary->shape->sdf != NULL) set_turns(world, primary, secondary, frame);
    approach->swings = approach->turning = false;
    if (swing_a + b->swing <= GRAZING_SLOPS * approach->slop) return;
    if (!approach->overlapped && !(is_crowded(world, primary) && is_crowded(world, secondary)))
        set_turns(world, primary, secondary, frame);
    if (swing_a + b->swing <= MARGIN_SLOPS * approach->slop) return;
    bool continuous =
        follows_slow_turn(world, primary, swing_a, secondary) || follows_slow_turn(world, secondary, b->swing, primary);
    float straying = (swing_a > 0 ? swing_a * swing_a / radius_a : 0) +
                     (b->swing > 0 ? b->swing * b->swing / world->bodies.fits.data[secondary->slot].swing_radius : 0);
    if (continuous || 0.5F * straying > straying_allowed(world, approach))
        set_turning(world, primary, secondary, radius_a, continuous, frame);
}

void collider_walk_near(const World* world, const Collider* compound, const Collider* other, float padding,
                        LeafWalk* walk) {
    Frame frame;
    frame_make(world, compound, other, 0, &frame);
    Box box = box_padded(approach_box(&frame.approach), padding);
    leaf_walk_begin(walk, compound->shape->compound, &box);
}
