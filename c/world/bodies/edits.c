#define CN_OPTIMIZE_FOR_SIZE

#include "world/bodies/edits.h"

#include "world/bodies/bodies.h"
#include "world/graph/colliders.h"
#include "world/graph/pairs.h"
#include "world/islands/activity.h"
#include "world/islands/islands.h"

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
    plan->slot = slot;
    plan->shape = shape;
    lifts_begin(world, plan);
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
