#include "contacts/deformable_pairs.h"

#include "contacts/narrow_phase.h"
#include "world/deformables/deformable.h"
#include "world/events/events.h"
#include "world/graph/order.h"
#include "world/graph/pairs.h"
#include "world/islands/islands.h"
#include "world/particles/particles.h"

// The enabled parts from ropes to grains, which lie together in the list of batches. Pins are among them.
static const int32_t* deformable_parts(const World* world, int32_t* count) {
    const PartBatches* batches = &world->part_batches;
    *count = world->parts.list.count == 0 ? 0 : batches->ends[CN_PART_GRAINS] - batches->ends[CN_PART_ROPE - 1];
    return *count == 0 ? NULL : batches->indices.data + batches->ends[CN_PART_ROPE - 1];
}

static void end_parted_pairs(World* world) {
    const ActivePairArray* active = &world->graph.active_pairs[PAIR_DEFORMABLE];
    const Proxy* proxies = world->broad_phase.proxies.data;
    for (int32_t i = active->count - 1; i >= 0; i--) {
        ActivePair entry = active->data[i];
        world->graph.pairs.data[entry.pair].apart = false;
        if (!boxes_overlap(&proxies[entry.body_a].box, &proxies[entry.body_b].box)) pair_destroy(world, entry.pair);
    }
}

// Each covers where a patch is going, in the world.
static void box_patches(const World* world, const Deformable* deformable, Box* boxes) {
    const RestMesh* mesh = deformable->mesh;
    const Placement* placement = &world->bodies.placements.data[deformable->slot];
    // Any point may be pulled along as fast as the fastest goes.
    float padding = deformable_radius(deformable) + deformable_margin(deformable) + deformable->data->speed * world->dt;
    for (int32_t i = 0; i < mesh->patches.count; i++) {
        const int32_t* corners = &mesh->patch_corners.data[mesh->patches.data[i].first_corner];
        Box box = EMPTY_BOX;
        for (int32_t k = 0; k < mesh->patches.data[i].corner_count; k++) {
            F4 point = row_from_vec3(deformable->points[corners[k]].position);
            box = box_union(box, (Box){point, point});
        }
        boxes[i] = box_placed(box_swept(box_padded(box, padding), row_from_vec3(placement->travel)), placement->center);
    }
}

// A box alone would tie to a long rope everything that lies under it.
static bool find_apart(World* world, const Deformable* deformable) {
    int32_t count = deformable->mesh->patches.count;
    Box* boxes = NULL;
    for (int32_t edge = world->bodies.records.data[deformable->slot].first_edge; edge != NONE;
         edge = edge_next(world, edge)) {
        Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
        int32_t other = edge_other(world, edge);
        if (pair->kind != PAIR_DEFORMABLE || pair->active_index == NONE || pair->apart ||
            !body_is_dynamic(world, other))
            continue;
        if (boxes == NULL) {
            Arena arena = scratch_arena_for(&world->allocator, &world->scratch, count, sizeof *boxes);
            if ((boxes = arena_take(&arena, count, sizeof *boxes)) == NULL) return false;
            box_patches(world, deformable, boxes);
        }
        pair->apart = true;
        for (int32_t i = 0; i < count && pair->apart; i++)
            pair->apart = !boxes_overlap(&boxes[i], &world->broad_phase.proxies.data[other].box);
    }
    return true;
}

static bool is_free_to_move(const World* world, int32_t slot) {
    return slot != NONE && body_is_dynamic(world, slot) && world->bodies.records.data[slot].options.enabled;
}

// Pairs go in their order, which shows in that of the awake list.
static bool join_pairs(World* world) {
    const ActivePairArray* active = &world->graph.active_pairs[PAIR_DEFORMABLE];
    const int32_t* islands = world->islands.of_body.data;
    SortArray* joins = &world->work.keys;
    if (!array_renew(&world->allocator, *joins, active->count)) return false;
    for (const ActivePair* entry = active->data; entry != active->data + active->count; entry++) {
        if (!is_free_to_move(world, entry->body_a) || !is_free_to_move(world, entry->body_b)) continue;
        bool together = islands[entry->body_a] == islands[entry->body_b];
        if (world->graph.pairs.data[entry->pair].apart) {
            world->islands.records.data[islands[entry->body_a]].may_split |= together;
        } else if (!together) {
            array_push(*joins, pair_order_entry(world, entry->pair, 0));
        }
    }
    pairs_sort(world, joins->data, joins->count);
    for (int32_t i = 0; i < joins->count; i++) {
        const int32_t* bodies = world->graph.pairs.data[joins->data[i].value].bodies;
        islands_join(world, bodies[0], bodies[1]);
    }
    return true;
}

static bool link_once(World* world) {
    int32_t count;
    const int32_t* parts = deformable_parts(world, &count);
    end_parted_pairs(world);
    for (int32_t i = 0; i < count; i++) {
        Deformable deformable;
        Particles particles;
        if (particles_of_part(world, &world->parts.list.data[parts[i]], &particles))
            particles_find_apart(world, &particles);
        if (!deformable_of_part(world, &world->parts.list.data[parts[i]], &deformable)) continue;
        if (!find_apart(world, &deformable)) return false;
        int32_t slot = deformable.slot;
        for (const GamePart* pin = NULL;
             body_is_awake(world, slot) && (pin = body_next_pin(world, slot, pin)) != NULL;) {
            int32_t other = pin_other_body(world, pin, slot);
            if (is_free_to_move(world, other)) islands_join(world, slot, other);
        }
    }
    return join_pairs(world);
}

static int32_t cluster_root(ActiveDeformable* active, int32_t index) {
    while (active[index].cluster != index) index = active[index].cluster = active[active[index].cluster].cluster;
    return index;
}

static void join_clusters(const World* world, int32_t index, int32_t other_slot) {
    ActiveDeformable* active = world->work.deformables.active.data;
    if (other_slot == NONE || !body_is_deformable(world, other_slot)) return;
    const ActiveDeformable* other = deformable_find_active(world, other_slot);
    if (other == NULL) return;
    int32_t a = cluster_root(active, index);
    int32_t b = cluster_root(active, (int32_t)(other - active));
    active[a > b ? a : b].cluster = a > b ? b : a;
}

static void find_clusters(const World* world) {
    ActiveDeformable* active = world->work.deformables.active.data;
    for (int32_t i = 0; i < world->work.deformables.active.count; i++) {
        int32_t slot = active[i].slot;
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
            if (pair_is_near_deformable(&world->graph.pairs.data[pair_of_edge(edge)]))
                join_clusters(world, i, edge_other(world, edge));
        }
        for (const GamePart* pin = NULL; (pin = body_next_pin(world, slot, pin)) != NULL;)
            join_clusters(world, i, pin_other_body(world, pin, slot));
    }
    for (int32_t i = 0; i < world->work.deformables.active.count; i++) active[i].cluster = cluster_root(active, i);
}

static bool list_active(World* world) {
    DeformableWork* work = &world->work.deformables;
    SortArray* order = &world->work.keys;
    int32_t count;
    const int32_t* parts = deformable_parts(world, &count);
    if (!array_renew(&world->allocator, *order, count) || !array_renew(&world->allocator, work->active, count) ||
        !array_zeroed(&world->allocator, work->touches, world->graph.active_pairs[PAIR_DEFORMABLE].count))
        return false;
    for (int32_t i = 0; i < count; i++) {
        Deformable deformable;
        Particles particles;
        const GamePart* part = &world->parts.list.data[parts[i]];
        int32_t slot = deformable_of_part(world, part, &deformable) ? deformable.slot
                       : particles_of_part(world, part, &particles) ? particles.slot
                                                                    : NONE;
        if (slot != NONE && body_is_awake(world, slot))
            array_push(*order, (SortEntry){world->bodies.records.data[slot].id, parts[i], slot});
    }
    sort_entries(order->data, order->count);
    for (int32_t i = 0; i < order->count; i++)
        array_push(work->active, (ActiveDeformable){order->data[i].payload, order->data[i].value, i, NONE});
    find_clusters(world);
    return true;
}

bool deformable_pairs_link(World* world) {
    int32_t count;
    deformable_parts(world, &count);
    world->work.deformables.active.count = world->work.deformables.media.count = 0;
    if (count == 0 && world->graph.active_pairs[PAIR_DEFORMABLE].count == 0) return true;
    // What is woken is collided in the same step, and may wake more.
    for (;;) {
        ListPlaces ends = narrow_phase_list_ends(world);
        int32_t awake = world->awake.bodies.count;
        if (!link_once(world)) return false;
        if (awake == world->awake.bodies.count) return list_active(world);
        if (!narrow_phase_collide(world, ends)) return false;
    }
}

static bool report_touch(World* world, int32_t index, const DeformableTouch* touch) {
    const Pair* pair = &world->graph.pairs.data[index];
    int32_t leaves[2];
    for (int32_t side = 0; side < 2; side++)
        leaves[side] = body_is_deformable(world, pair->bodies[side]) ? NONE : touch->leaf;
    cn_ContactEvent event = pair_describe(world, pair, leaves, touch->material);
    bool reversed = event.a != world->bodies.records.data[pair->bodies[0]].id;
    // Adding zero turns -0 into 0.
    event.normal = vec3_add(reversed ? vec3_neg(touch->normal) : touch->normal, vec3(0, 0, 0));
    event.point = touch->point;
    event.speed = touch->speed;
    event.impulse = touch->impulse;
    return events_report_touch(world, index, &event);
}

bool deformable_pairs_report(World* world) {
    const ActivePairArray* active = &world->graph.active_pairs[PAIR_DEFORMABLE];
    for (int32_t i = 0; i < active->count; i++) {
        const ActivePair* entry = &active->data[i];
        const DeformableTouch* touch = &world->work.deformables.touches.data[i];
        // A kinematic body at rest is awake for a while beside a sleeping deformable that lies on it.
        bool solved = (body_is_dynamic(world, entry->body_a) && body_is_awake(world, entry->body_a)) ||
                      (body_is_dynamic(world, entry->body_b) && body_is_awake(world, entry->body_b));
        if (touch->impulse > 0 && !report_touch(world, entry->pair, touch)) return false;
        if (touch->impulse == 0 && solved) events_end_touch(world, entry->pair);
    }
    return true;
}
