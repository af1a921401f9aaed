// Lifts the bodies that an edit buries, and all that those carry.
#define CN_OPTIMIZE_FOR_SIZE

#include "collide/casts.h"
#include "world/bodies/bodies.h"
#include "world/bodies/edits.h"
#include "world/deformables/point_loads.h"
#include "world/graph/colliders.h"
#include "world/graph/pairs.h"
#include "world/joints/plans.h"
#include "world/tolerances.h"

// A sine. A joint to the ground holds a body down if it locks an axis that is this far from level. Rounding tilts a
// level one by far less.
#define PINNED_SINE 0.01F

// A share of a body's size. A solid has buried it if it overlaps even when it is this much smaller. Otherwise a body
// that only leans on a wall would be lifted to the top of it.
// Test: physics/edits "lifts a crate that leans on the wall of a pit".
#define SHRUNK 0.9F

// A cap on cost: the search for room above a buried body takes at most this many steps, each longer by this factor.
#define CLIMB_STEPS 128
#define CLIMB_GROWTH 1.05F

// A cosine. A body that touches a lifted one from within 60 degrees of above is lifted too, or the lower would be put
// inside it.
// Test: physics/edits "lifts a whole stack".
#define CARRIED_COSINE 0.5F

// A cap on cost: at most this many of a deformable's points are tried, evenly spread.
#define MOST_TRIED_POINTS 1024

// A body beside an edit, in the frame of the edited shape.
typedef struct Burial {
    const Shape *before, *after;
    LeafFilter filter;
    const Shape* body;
    Transform pose;
    Vec3 up;
} Burial;

static Transform moved(const Burial* burial, Vec3 direction, float distance) {
    return (Transform){burial->pose.rotation, vec3_add_scaled(burial->pose.origin, direction, distance)};
}

// How far above its place the body lands if it is dropped from `height` above it. Zero if it gets back there.
static float landing(const Burial* burial, const Shape* ground, float height) {
    ShapeCast cast = {
        ground, burial->filter, burial->body, moved(burial, burial->up, height), vec3_scale(burial->up, -height), 1,
        true};
    ShapeHit hit;
    return height > 0 && shape_cast(&cast, &hit) ? height * (1 - hit.fraction) : 0;
}

// All that is under a height field is buried, unless it was under it before, in a cave.
static float lift_from_field(const Burial* burial) {
    const Shape* fields[] = {burial->before, burial->after};
    float depths[2];
    for (int32_t i = 0; i < 2; i++) {
        float top = fields[i]->box_center.y + fields[i]->half_extents.y;
        depths[i] = landing(burial, fields[i],
                            top - burial->pose.origin.y + 2 * (burial->body->core_radius + burial->body->radius));
    }
    return depths[0] < burial->body->inner_radius ? depths[1] - depths[0] : 0;
}

static bool overlaps(const Burial* burial, const Shape* ground, Vec3 direction, float distance) {
    Transform pose = moved(burial, direction, distance);
    return shapes_overlap(ground, burial->filter, burial->body, &pose, NULL);
}

// A body that has a shorter way out to a side, or downward, is left to its contacts.
static float lift_from_solid(const Burial* burial, const Burial* shrunk) {
    const Shape* body = burial->body;
    if (!overlaps(shrunk, burial->after, burial->up, 0) || overlaps(shrunk, burial->before, burial->up, 0)) return 0;
    float outer = body->core_radius + body->radius;
    float step = body->inner_radius;
    float height = step;
    for (int32_t i = 0; overlaps(shrunk, burial->after, burial->up, height); i++, step *= CLIMB_GROWTH) {
        if (i == CLIMB_STEPS) return 0;
        height += step;
    }
    float lift = landing(burial, burial->after, height + 2 * (1 - SHRUNK) * outer);
    for (int32_t face = 0; face < 6; face++) {
        F4 row = f4(0);
        row[face / 2] = face % 2 ? 1 : -1;
        Vec3 way = vec3_from_row(row);
        if (vec3_dot(way, burial->up) < CARRIED_COSINE &&
            !overlaps(shrunk, burial->after, way, min_f(lift, body->inner_radius)))
            return 0;
    }
    return lift;
}

// Whether a solid has come down on a body, as a lower ceiling does, and left its middle free. Lifting the body would
// put it on the roof.
static bool is_pressed_from_above(const Burial* shrunk, EditPlan* plan) {
    ShapeHit hit;
    if (!shapes_overlap(shrunk->after, shrunk->filter, shrunk->body, &shrunk->pose, &hit) ||
        vec3_dot(vec3_sub(hit.point, shrunk->pose.origin), shrunk->up) <= 0)
        return false;
    Shape* middle;
    cn_Result result = cn_shape_sphere(CN_MIN_SIZE, &middle);
    plan->changes.failed |= result == CN_OUT_OF_MEMORY;
    if (result != CN_OK) return false;
    bool is_free = !shapes_overlap(shrunk->after, shrunk->filter, middle, &shrunk->pose, NULL);
    cn_shape_release(middle);
    return is_free;
}

// Puts a collider of one body in the frame of another, and gives the leaves of that which it meets.
static LeafFilter place_in(const World* world, int32_t slot, const Collider* body, Transform* placed) {
    *placed = collider_in_body(world, slot, body);
    uint32_t mask = body_reached_layers(world, body->slot);
    return (LeafFilter){mask, mask >> world->bodies.records.data[slot].options.layer & 1};
}

static bool blocks(const World* world, int32_t slot, int32_t other) {
    return !world->bodies.records.data[slot].options.sensor && !world->bodies.records.data[other].options.sensor &&
           bodies_may_collide(world, slot, other);
}

static float lift_of(const World* world, const Collider* body, EditPlan* plan) {
    if (!blocks(world, plan->slot, body->slot)) return 0;
    Burial burial = {
        .before = world->bodies.shapes.data[plan->slot], .after = plan->shape, .body = body->shape, .up = plan->own_up};
    burial.filter = place_in(world, plan->slot, body, &burial.pose);
    if (burial.after->kind == SHAPE_HEIGHT_FIELD) return lift_from_field(&burial);
    if (!overlaps(&burial, burial.after, burial.up, 0)) return 0;
    Shape* probe;
    cn_Result result = cn_shape_scaled((Shape*)body->shape, SHRUNK, SHRUNK, SHRUNK, &probe);
    plan->changes.failed |= result == CN_OUT_OF_MEMORY;
    if (result != CN_OK) return 0;
    // Scaling puts the centroid of a paged compound at its centre of mass.
    Burial shrunk = burial;
    shrunk.body = probe;
    shrunk.pose.origin =
        transform_point(&burial.pose, vec3_sub(vec3_scale(probe->centroid, 1 / SHRUNK), body->shape->centroid));
    float lift = is_pressed_from_above(&shrunk, plan) ? 0 : lift_from_solid(&burial, &shrunk);
    cn_shape_release(probe);
    return lift;
}

static Lift* find_lift(const World* world, int32_t slot, const EditPlan* plan) {
    int32_t index = id_map_find(&plan->lifted, world->bodies.records.data[slot].id);
    return index == NONE ? NULL : &plan->lifts.data[index];
}

float lifts_height(const World* world, int32_t slot, const EditPlan* plan) {
    const Lift* lift = find_lift(world, slot, plan);
    return lift != NULL ? lift->height : 0;
}

// A deformable rises as a whole, which a pin to something fixed would snatch back.
static bool is_moored(const World* world, int32_t slot) {
    for (const GamePart* pin = NULL;
         body_is_deformable(world, slot) && (pin = body_next_pin(world, slot, pin)) != NULL;) {
        int32_t other = pin_other_body(world, pin, slot);
        if (other == NONE || !body_is_dynamic(world, other)) return true;
    }
    return false;
}

void lifts_raise(const World* world, int32_t slot, float height, EditPlan* plan) {
    if (!body_is_dynamic(world, slot) || height <= lifts_height(world, slot, plan) || is_moored(world, slot)) return;
    Allocator* allocator = &plan->changes.allocator;
    plan->changes.failed |= !array_reserve(allocator, plan->lifts, plan->lifts.count + 1) ||
                            !id_map_reserve(allocator, &plan->lifted, plan->lifts.count + 1) ||
                            !array_reserve(allocator, plan->raised, plan->raised.count + plan->lifts.count + 1);
    if (plan->changes.failed || plan->lifts.data == NULL) return;
    cn_BodyId id = world->bodies.records.data[slot].id;
    if (find_lift(world, slot, plan) == NULL) {
        id_map_add(&plan->lifted, id, plan->lifts.count);
        array_push(plan->lifts, (Lift){.slot = slot});
    }
    Lift* lift = find_lift(world, slot, plan);
    lift->height = height;
    if (!lift->waits) array_push(plan->raised, (SortEntry){id, slot, 0});
    lift->waits = true;
}

static void unbury(const World* world, const Collider* body, EditPlan* plan) {
    float height = lift_of(world, body, plan);
    if (height > pair_slop(world, plan->shape, body->shape)) lifts_raise(world, body->slot, height, plan);
}

void lifts_unbury_ball(const World* world, int32_t slot, Vec3 center, float radius, EditPlan* plan) {
    Shape* ball;
    cn_Result result = cn_shape_sphere(radius, &ball);
    plan->changes.failed |= result == CN_OUT_OF_MEMORY;
    if (result != CN_OK) return;
    Collider body = body_collider(world, slot);
    body.pose.origin = pose_point(&body.pose, row_from_vec3(vec3_sub(center, body.shape->centroid)));
    body.shape = ball;
    unbury(world, &body, plan);
    cn_shape_release(ball);
}

static void unbury_points(const World* world, const Deformable* deformable, EditPlan* plan) {
    int32_t count = is_moored(world, deformable->slot) ? 0 : deformable->mesh->points.count;
    float radius = max_f(deformable_radius(deformable), CN_MIN_SIZE);
    for (int32_t i = 0; i < count && !plan->changes.failed; i += 1 + count / MOST_TRIED_POINTS)
        lifts_unbury_ball(world, deformable->slot, deformable->points[i].position, radius, plan);
}

static Position joint_point(const World* world, int32_t index, int32_t side) {
    int32_t slot = world->joints.records.data[index].bodies[side];
    Position point = world->joints.setups.data[index].points[side];
    if (slot == NONE) return point;
    Mat3 rotation = mat3_from_quat(world->bodies.states.data[slot].rotation);
    return vec3d_add(world->bodies.states.data[slot].position, mat3_mul_wide(&rotation, point));
}

// Whether the far body of a joint's edge has to go along with a lift. A rope with enough slack takes nothing along.
static bool ties(const World* world, int32_t edge, Vec3 lift) {
    int32_t index = joint_of_edge(edge);
    uint32_t kind = world->joints.setups.data[index].kind;
    if (!joint_edge_moves_other(world, edge) || kind == CN_JOINT_GEAR || kind == CN_JOINT_PULLEY) return false;
    if (kind != CN_JOINT_DISTANCE) return true;
    cn_AxisDef limits = joint_axis_def(world, index, CN_AXIS_DISTANCE);
    Position lifted = position_add(joint_point(world, index, side_of_edge(edge)), lift);
    return !in_range(vec3d_length(vec3d_sub(lifted, joint_point(world, index, 1 - side_of_edge(edge)))), limits.min,
                     limits.max);
}

// Bodies that have yet to be stepped have no contacts, and one that hovers has none either. So this also sweeps the
// body upward, and lifts what it runs into by the rest of its way.
static void push_up(const World* world, Lift lift, EditPlan* plan) {
    Collider body = body_collider(world, lift.slot);
    Transform pose;
    pose_to_transform(&body.pose, &pose);
    Box box = box_placed(box_swept(shape_box_at(body.shape, &pose), row_from_vec3(vec3_scale(plan->up, lift.height))),
                         world->bodies.placements.data[lift.slot].center);
    TreeWalk walk;
    tree_walk_begin(&walk, &world->broad_phase.trees[CN_DYNAMIC], &box);
    for (int32_t other; (other = tree_walk_next(&walk)) != NONE;) {
        if (lifts_height(world, other, plan) >= lift.height || !blocks(world, other, lift.slot)) continue;
        Vec3 up = quat_unrotate(world->bodies.states.data[other].rotation, plan->up);
        ShapeCast cast = {.target = world->bodies.shapes.data[other],
                          .moving = body.shape,
                          .travel = vec3_scale(up, lift.height),
                          .limit = 1};
        cast.filter = place_in(world, other, &body, &cast.start);
        ShapeHit hit;
        if (shape_cast(&cast, &hit) && -vec3_dot(hit.normal, up) > CARRIED_COSINE)
            lifts_raise(world, other, lift.height * (1 - hit.fraction), plan);
    }
}

// Whether one body bears another, where either is a deformable, which has no contacts to tell by.
static bool bears(const World* world, int32_t lower, int32_t upper, Vec3 up) {
    Deformable deformable;
    bool under = body_is_deformable(world, lower);
    if (!deformable_of_body(world, under ? lower : upper, &deformable)) return false;
    Vec3 force = deformable_load_on(world, &deformable, under ? upper : lower);
    return (under ? 1.0F : -1.0F) * vec3_dot(force, up) > CARRIED_COSINE * vec3_length(force);
}

// Lifts what rests on a body, and what is joined to it, by as much.
static void carry(const World* world, Lift lift, EditPlan* plan) {
    for (int32_t edge = world->bodies.records.data[lift.slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (world->graph.pairs.data[pair_of_edge(edge)].kind == PAIR_DEFORMABLE &&
            bears(world, lift.slot, edge_other(world, edge), plan->up))
            lifts_raise(world, edge_other(world, edge), lift.height, plan);
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            float rise = vec3_dot(world->graph.contacts.data[i].normal, plan->up);
            if ((side_of_edge(edge) == 0 ? rise : -rise) > CARRIED_COSINE)
                lifts_raise(world, edge_other(world, edge), lift.height, plan);
        }
    }
    for (int32_t edge = world->joints.first_edges.data[lift.slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (ties(world, edge, vec3_scale(plan->up, lift.height)))
            lifts_raise(world, joint_edge_other(world, edge), lift.height, plan);
    }
    if (!body_is_deformable(world, lift.slot)) push_up(world, lift, plan);
}

// Each round goes by ids, since the order in which bodies are found follows lists and trees that a restore does not
// keep.
bool lifts_spread(const World* world, EditPlan* plan) {
    bool any = plan->raised.count > 0;
    while (plan->raised.count > 0 && !plan->changes.failed) {
        int32_t count = plan->raised.count;
        sort_entries(plan->raised.data, count);
        for (int32_t i = 0; i < count; i++) {
            Lift* lift = find_lift(world, plan->raised.data[i].value, plan);
            lift->waits = false;
            carry(world, *lift, plan);
        }
        plan->raised.count -= count;
        memmove(plan->raised.data, plan->raised.data + count, (size_t)plan->raised.count * sizeof(SortEntry));
    }
    return any && !plan->changes.failed;
}

// Up is a height field's own, and otherwise against gravity.
void lifts_begin(const World* world, EditPlan* plan) {
    Quat rotation = world->bodies.states.data[plan->slot].rotation;
    Vec3 gravity = world->settings.gravity;
    plan->own_up = plan->shape->kind == SHAPE_HEIGHT_FIELD || vec3_is_zero(gravity)
                       ? vec3(0, 1, 0)
                       : quat_unrotate(rotation, vec3d_round(vec3d_normalize(vec3_widen(vec3_neg(gravity)))));
    plan->up = quat_rotate(rotation, plan->own_up);
    for (int32_t i = 0; i < plan->near.count && !plan->changes.failed; i++) {
        const SortEntry* entry = &plan->near.data[i];
        if (i > 0 && entry->key == entry[-1].key) continue;
        Collider body = body_collider(world, entry->value);
        Deformable deformable;
        if (!body_is_deformable(world, body.slot)) {
            unbury(world, &body, plan);
        } else if (deformable_of_body(world, body.slot, &deformable)) {
            unbury_points(world, &deformable, plan);
        }
    }
}

// Whether a joint to something that is not dynamic keeps a body from rising.
static bool is_pinned(const World* world, int32_t slot, Vec3 up) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        const JointSetup* setup = &world->joints.setups.data[joint_of_edge(edge)];
        if (!(joint->flags & JOINT_ACTS) || joint_edge_moves_other(world, edge)) continue;
        if (setup->kind == CN_JOINT_PATH || (joint->plan.locks & MEASURES_WHOLE_POINT)) return true;
        Quat frame = quat_mul(world->bodies.states.data[slot].rotation, setup->rotations[side_of_edge(edge)]);
        uint32_t steep = mask_bits(f4_abs(row_from_vec3(quat_unrotate(frame, up))) > f4(PINNED_SINE)) & 7;
        if (setup->first_number == 0 && (joint->plan.locks & steep << CN_AXIS_X)) return true;
    }
    return false;
}

// Leaves each pinned body where it is, with all that is joined to it.
static void hold_down(const World* world, EditPlan* plan) {
    SortEntry* stack = plan->raised.data;
    int32_t count = 0;
    for (Lift* lift = plan->lifts.data; lift < plan->lifts.data + plan->lifts.count; lift++) {
        lift->stays = is_pinned(world, lift->slot, plan->up);
        if (lift->stays) stack[count++].value = lift->slot;
    }
    while (count > 0) {
        const Lift* lift = find_lift(world, stack[--count].value, plan);
        for (int32_t edge = world->joints.first_edges.data[lift->slot]; edge != NONE;
             edge = joint_edge_next(world, edge)) {
            if (!ties(world, edge, vec3_scale(plan->up, -lift->height))) continue;
            Lift* other = find_lift(world, joint_edge_other(world, edge), plan);
            if (other == NULL || other->stays) continue;
            other->stays = true;
            stack[count++].value = other->slot;
        }
    }
}

void lifts_apply(World* world, EditPlan* plan) {
    if (plan->lifts.count == 0) return;
    hold_down(world, plan);
    SortEntry* entries = plan->raised.data;
    for (int32_t i = 0; i < plan->lifts.count; i++)
        entries[i] = (SortEntry){world->bodies.records.data[plan->lifts.data[i].slot].id, i, 0};
    sort_entries(entries, plan->lifts.count);
    for (int32_t i = 0; i < plan->lifts.count; i++) {
        Lift lift = plan->lifts.data[entries[i].value];
        const BodyState* state = &world->bodies.states.data[lift.slot];
        if (!lift.stays)
            body_teleport(world, lift.slot, position_add(state->position, vec3_scale(plan->up, lift.height)),
                          state->rotation);
    }
}
