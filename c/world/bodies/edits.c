#define CN_OPTIMIZE_FOR_SIZE

#include "world/bodies/edits.h"

#include "collide/casts.h"
#include "world/bodies/bodies.h"
#include "world/graph/colliders.h"
#include "world/graph/pairs.h"
#include "world/islands/activity.h"
#include "world/islands/islands.h"
#include "world/tolerances.h"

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

static float lift_of(const World* world, int32_t slot, int32_t other, Burial* burial, EditPlan* plan) {
    if (world->bodies.records.data[other].options.sensor || !bodies_may_collide(world, slot, other)) return 0;
    Collider ground = body_collider(world, slot);
    Collider body = body_collider(world, other);
    Vec3d offset = vec3d_sub(world->bodies.placements.data[other].center, world->bodies.placements.data[slot].center);
    Pose pose = collider_relative_pose(&ground.pose, ground.shape->kind, &body.pose, offset);
    pose_to_transform(&pose, &burial->pose);
    uint32_t mask = body_reached_layers(world, other);
    burial->filter = (LeafFilter){mask, mask >> world->bodies.records.data[slot].options.layer & 1};
    burial->body = body.shape;
    if (burial->after->surface != NULL) return lift_from_field(burial);
    if (!overlaps(burial, burial->after, burial->up, 0)) return 0;
    Shape* probe;
    cn_Result result = cn_shape_scaled((Shape*)body.shape, SHRUNK, SHRUNK, SHRUNK, &probe);
    plan->changes.failed |= result == CN_OUT_OF_MEMORY;
    if (result != CN_OK) return 0;
    // Scaling puts the centroid of a paged compound at its centre of mass.
    Burial shrunk = *burial;
    shrunk.body = probe;
    shrunk.pose.origin =
        transform_point(&burial->pose, vec3_sub(vec3_scale(probe->centroid, 1 / SHRUNK), body.shape->centroid));
    float lift = lift_from_solid(burial, &shrunk);
    cn_shape_release(probe);
    return lift;
}

static void add_lift(const World* world, int32_t slot, float height, EditPlan* plan) {
    cn_BodyId id = world->bodies.records.data[slot].id;
    if (!body_is_dynamic(world, slot) || id_map_find(&plan->lifted, id) != NONE) return;
    Allocator* allocator = &plan->changes.allocator;
    plan->changes.failed |= !array_reserve(allocator, plan->lifts, plan->lifts.count + 1) ||
                            !id_map_reserve(allocator, &plan->lifted, plan->lifts.count + 1);
    if (plan->changes.failed) return;
    id_map_add(&plan->lifted, id, plan->lifts.count);
    array_push(plan->lifts, (Lift){slot, height});
}

// Lifts what rests on a body, and what is joined to it, by as much.
static void carry(const World* world, Lift lift, EditPlan* plan) {
    for (int32_t edge = world->bodies.records.data[lift.slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            float rise = vec3_dot(world->graph.contacts.data[i].normal, plan->up);
            if ((side_of_edge(edge) == 0 ? rise : -rise) > CARRIED_COSINE)
                add_lift(world, edge_other(world, edge), lift.height, plan);
        }
    }
    for (int32_t edge = world->joints.first_edges.data[lift.slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (joint_edge_moves_other(world, edge)) add_lift(world, joint_edge_other(world, edge), lift.height, plan);
    }
}

// Up is a height field's own, and otherwise against gravity. The deepest bodies go first, so each gets its highest
// lift.
static void plan_lifts(const World* world, int32_t slot, const Shape* shape, EditPlan* plan) {
    Quat rotation = world->bodies.states.data[slot].rotation;
    Vec3 gravity = world->settings.gravity;
    Burial burial = {.before = world->bodies.shapes.data[slot], .after = shape, .up = {0, 1, 0}};
    if (shape->surface == NULL && !vec3_is_zero(gravity))
        burial.up = quat_unrotate(rotation, vec3d_round(vec3d_normalize(vec3_widen(vec3_neg(gravity)))));
    plan->up = quat_rotate(rotation, burial.up);
    SortArray* buried = &plan->buried;
    plan->changes.failed |= !array_reserve(&plan->changes.allocator, *buried, plan->near.count);
    for (int32_t i = 0; i < plan->near.count && !plan->changes.failed; i++) {
        const SortEntry* entry = &plan->near.data[i];
        if (i > 0 && entry->key == entry[-1].key) continue;
        float height = lift_of(world, slot, entry->value, &burial, plan);
        // The bits of positive floats are in the order of their values.
        int32_t bits;
        memcpy(&bits, &height, sizeof bits);
        if (height > pair_slop(world, shape, world->bodies.shapes.data[entry->value]))
            array_push(*buried, (SortEntry){sort_key(~(uint32_t)bits, (uint32_t)entry->key), entry->value, bits});
    }
    sort_entries(buried->data, buried->count);
    for (int32_t i = 0, carried = 0; i < buried->count; i++) {
        float height;
        memcpy(&height, &buried->data[i].payload, sizeof height);
        add_lift(world, buried->data[i].value, height, plan);
        while (carried < plan->lifts.count) carry(world, plan->lifts.data[carried++], plan);
    }
    plan->changes.failed |= !array_reserve(&plan->changes.allocator, *buried, plan->lifts.count);
}

static void find_near(World* world, int32_t slot, EditPlan* plan) {
    Tree* tree = &world->broad_phase.trees[CN_DYNAMIC];
    tree_refit(tree);
    Pose pose = body_collider(world, slot).pose;
    Pose sizes = {f4_abs(pose.x), f4_abs(pose.y), f4_abs(pose.z), f4(0)};
    Changes* changes = &plan->changes;
    for (int32_t i = 0; i < changes->list.count; i++) {
        Box box = changes->list.data[i].box;
        if (box.low[0] > box.high[0]) continue;
        F4 center = pose_point(&pose, (box.low + box.high) * 0.5F);
        F4 half = pose_rotate(&sizes, (box.high - box.low) * 0.5F);
        box = box_placed((Box){center - half, center + half}, world->bodies.placements.data[slot].center);
        changes->list.data[i].box = box;
        TreeWalk walk;
        tree_walk_begin(&walk, tree, &box);
        for (int32_t other; !changes->failed && (other = tree_walk_next(&walk)) != NONE;) {
            changes->failed = !array_reserve(&changes->allocator, plan->near, plan->near.count + 1);
            if (!changes->failed) array_push(plan->near, (SortEntry){world->bodies.records.data[other].id, other, 0});
        }
    }
    sort_entries(plan->near.data, plan->near.count);
}

// Contacts are measured from the centre of mass, and their kinds and filters follow the shape as a whole.
static bool keeps_contacts(const World* world, int32_t slot, const Shape* shape) {
    const Compound* before = world->bodies.shapes.data[slot]->compound;
    const Compound* after = shape->compound;
    if (after == NULL) return true;
    bool keeps_center =
        world->bodies.records.data[slot].options.has_center_of_mass ||
        (vec3_is_zero(world->bodies.fits.data[slot].offset) && (compound_is_paged(after) || !after->has_densities));
    return keeps_center && before->has_surface == after->has_surface && before->has_plane == after->has_plane &&
           before->own_layers == after->own_layers && before->uses_body_layer == after->uses_body_layer;
}

bool edit_plan(World* world, int32_t slot, const Shape* shape, EditPlan* plan) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    if (options->motion == CN_DYNAMIC || !options->enabled || options->sensor ||
        !shape_find_changes(world->bodies.shapes.data[slot], shape, &plan->changes))
        return true;
    plan->is_local = keeps_contacts(world, slot, shape);
    find_near(world, slot, plan);
    if (plan->near.count > 0) plan_lifts(world, slot, shape, plan);
    // The bodies that edit_disturb wakes are added to those that are near.
    return !plan->changes.failed && array_reserve(&plan->changes.allocator, plan->near,
                                                  plan->near.count + world->bodies.records.data[slot].pair_count);
}

static bool leaf_stays(const Compound* before, const Compound* after, int32_t number) {
    const Leaf* is = compound_find_leaf(after, number);
    const Leaf* was = compound_leaf(before, number);
    return is == was || (is != NULL && leaf_hash(is) == leaf_hash(was));
}

// Marks the contacts of the leaves that go, as ones with no points.
static bool mark_lost_contacts(World* world, int32_t edge, const Compound* before, const Compound* after) {
    bool lost = false;
    for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
         i = world->graph.contacts.data[i].next) {
        Contact* contact = &world->graph.contacts.data[i];
        if (leaf_stays(before, after, side_of_edge(edge) == 0 ? contact->leaf_a : contact->leaf_b)) continue;
        contact->point_count = 0;
        lost = true;
    }
    return lost;
}

void edit_disturb(World* world, int32_t slot, const Shape* shape, EditPlan* plan) {
    const Compound* before = world->bodies.shapes.data[slot]->compound;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t other = edge_other(world, edge);
        // A gap that was measured to the old shape says nothing of the new one.
        pair_forget_gap(world, pair_of_edge(edge));
        if (before != NULL && mark_lost_contacts(world, edge, before, shape->compound)) {
            pair_end_contacts(world, pair_of_edge(edge), false);
        } else if (world->graph.pairs.data[pair_of_edge(edge)].kind != PAIR_SENSOR) {
            continue;
        }
        array_push(plan->near, (SortEntry){world->bodies.records.data[other].id, other, 0});
    }
    sort_entries(plan->near.data, plan->near.count);
    for (int32_t i = 0; i < plan->near.count; i++) {
        int32_t other = plan->near.data[i].value;
        int32_t pair = pair_find(world, slot, other);
        if (pair == NONE || world->graph.pairs.data[pair].kind != PAIR_SENSOR) body_wake(world, other);
        if (pair != NONE) pair_refresh(world, pair);
    }
}

void edit_lift(World* world, EditPlan* plan) {
    // The order in which they were found follows the bodies' lists of pairs, which a restore does not keep.
    SortEntry* entries = plan->buried.data;
    for (int32_t i = 0; i < plan->lifts.count; i++)
        entries[i] = (SortEntry){world->bodies.records.data[plan->lifts.data[i].slot].id, i, 0};
    sort_entries(entries, plan->lifts.count);
    for (int32_t i = 0; i < plan->lifts.count; i++) {
        Lift lift = plan->lifts.data[entries[i].value];
        const BodyState* state = &world->bodies.states.data[lift.slot];
        body_teleport(world, lift.slot, position_add(state->position, vec3_scale(plan->up, lift.height)),
                      state->rotation);
    }
}
