// Bodies that stay keep their slots and their places in the trees, neither of which has a part in any result. All that
// links them is made anew.
#define CN_OPTIMIZE_FOR_SPEED

#include "state/restore.h"

#include "contacts/broad_phase.h"
#include "contacts/narrow_phase.h"
#include "state/gathering.h"
#include "state/stored_bodies.h"
#include "state/stored_joints.h"
#include "state/stored_pairs.h"
#include "state/stored_parts.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/exclusions.h"
#include "world/broad_phase/proxies.h"
#include "world/graph/pairs.h"
#include "world/islands/activity.h"
#include "world/islands/islands.h"
#include "world/joints/joints.h"
#include "world/joints/transmissions.h"
#include "world/scenery/scenery.h"

void world_clear_links(World* world) {
    slots_clear(&world->graph.pair_slots);
    slots_clear(&world->graph.contact_slots);
    slots_clear(&world->islands.slots);
    slots_clear(&world->joints.slots);
    slots_clear(&world->joints.axis_slots);
    id_map_clear(&world->joints.ids);
    for (int32_t kind = 0; kind < PAIR_KIND_COUNT; kind++)
        world->graph.active_pairs[kind].count = world->graph.pair_counts[kind] = 0;
    world->awake.bodies.count = world->awake.islands.count = world->graph.active_contacts.count =
        world->joints.active.count = world->joints.numbers.count = 0;
    exclusions_clear(world);
    world->broad_phase.move_buffer.count = world->events.pending.count = world->work.pre_solve_contacts.count = 0;
    world->events.published.count = world->events.moved.count = world->events.slept.count = world->events.broken.count =
        world->events.fractures.count = 0;
    world->graph.bodies_near_seams = world->events.reported_pairs = 0;
    world->bodies.has_loads = world->failed = false;
    world->pause = PAUSE_NONE;
    world->stats = (cn_Stats){0};
}

static void drop_links(World* world) {
    // Scenery that the restore passes over would keep its ends of them.
    world->work.keys.count = 0;
    if (world->scenery.passed) bodies_list_linked(world);
    for (int32_t i = 0; i < world->work.keys.count; i++) body_clear_links(world, world->work.keys.data[i].value);
    world_clear_links(world);
}

static void restore_settings(World* world, const SavedWorld* saved) {
    world->settings = saved_world_settings(saved, &world->settings);
    schema_check(&WORLD_DEF_SCHEMA, &world->settings);
    memcpy(world->layer_masks, saved->settings.layer_masks, sizeof world->layer_masks);
    world->tick = saved->settings.tick;
    world->bodies.last_id = saved->settings.last_body_id;
    world->joints.last_id = saved->settings.last_joint_id;
    world->last_part_id = saved->settings.last_part_id;
    proxies_set_time_step(world, saved->settings.dt);
}

INLINE bool senses(const cn_BodyOptions* options) {
    return options->enabled && options->sensor;
}

static void leave_tree(World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    if (options->enabled) tree_remove(&world->broad_phase.trees[options->motion], slot);
}

// Gives the planned body a slot, with its shape and options and no links. Returns whether it is in the right tree.
static bool settle_in(World* world, PlannedBody* planned, cn_BodyId id, const cn_BodyOptions* options) {
    if (planned->slot == NONE) {
        planned->slot = body_add(world, id, planned->shape, options);
        if (planned->token != 0) world->bodies.records.data[planned->slot].token = planned->token;
        return false;
    }
    int32_t slot = planned->slot;
    Body* body = &world->bodies.records.data[slot];
    body_loosen(world, slot);
    world->bodies.sensor_count -= senses(&body->options);
    if (world->bodies.has_depenetrations) world->bodies.depenetrations.data[slot] = (Depenetration){0};
    bool in_tree = body->options.enabled && options->enabled && body->options.motion == options->motion;
    if (!in_tree) leave_tree(world, slot);
    if (planned->shape != world->bodies.shapes.data[slot] || !body_options_match(&body->options, options)) {
        cn_shape_retain(planned->shape);
        cn_shape_release(world->bodies.shapes.data[slot]);
        world->bodies.shapes.data[slot] = planned->shape;
        body->options = *options;
        body->layers = body_layers(world, slot);
        body_update_mass(world, slot);
    }
    body_clear_links(world, slot);
    return in_tree;
}

static void restore_body_cache(World* world, int32_t slot, const CachedBody* cached, bool in_tree) {
    Placement* placement = &world->bodies.placements.data[slot];
    *placement = (Placement){cached->center, cached->swung, placement->rotation, cached->travel, cached->swing};
    if (!world->bodies.records.data[slot].options.enabled) return;
    proxy_restore(world, slot, &(Proxy){box_from(cached->corners), box_from(cached->corners + 2)}, in_tree,
                  cached->flags & CACHED_SHIFTED);
}

static void rebuild_body_cache(World* world, int32_t slot, bool in_tree) {
    const BodyState* state = &world->bodies.states.data[slot];
    world->bodies.placements.data[slot] =
        (Placement){.center = position_add(state->position,
                                           quat_rotate(state->rotation, world->bodies.fits.data[slot].local_center)),
                    .rotation = state->rotation};
    if (in_tree) leave_tree(world, slot);
    if (world->bodies.records.data[slot].options.enabled) proxy_create(world, slot);
}

INLINE bool is_elsewhere(const BodyState* state, const StoredBody* stored) {
    return state->position.x != stored->position.x || state->position.y != stored->position.y ||
           state->position.z != stored->position.z ||
           mask_bits(f4_load(&state->rotation) != f4_load(&stored->rotation)) != 0;
}

// Without caches, every body is awake in an island of its own for now. `saved` is `whole` or one of its blocks, and
// `next` is the plan of its first body. Returns the plan after its last.
static NOT_INLINED PlannedBody* restore_bodies(World* world, const SavedWorld* whole, const SavedWorld* saved,
                                               PlannedBody* next) {
    cn_BodyOptions options = {0};
    for (uint32_t i = 0, loaded = UINT32_MAX; i < saved->bodies.count; i++) {
        StoredBody stored;
        CachedBody cached = {.island = i};
        READ_RECORD(saved->bodies, i, &stored);
        if (saved != whole && saved_has_body(whole, stored.id)) continue;
        PlannedBody* planned = next++;
        if (saved->cached) READ_CACHE(saved->body_caches, i, &cached);
        if (stored.options != loaded) {
            loaded = stored.options;
            READ_STRUCT(saved, options, loaded, BODY_OPTIONS_SCHEMA, &options);
            body_options_check(&options);
        }
        if (planned->slot == NONE || is_elsewhere(&world->bodies.states.data[planned->slot], &stored))
            array_push(world->events.moved, stored.id);
        bool in_tree = settle_in(world, planned, stored.id, &options);
        int32_t slot = planned->slot;
        planned->layers = world->bodies.records.data[slot].layers;
        world->bodies.sensor_count += senses(&options);
        if (options.enabled && options.motion != CN_STATIC) {
            island_restore(world, slot, world->saving.restore.bodies.data[cached.island].slot,
                           (planned->traits & PLANNED_AWAKE) || !saved->cached, cached.flags & CACHED_MAY_SPLIT);
        }
        body_take_motion(world, slot, &stored);
        if (saved->cached) restore_body_cache(world, slot, &cached, in_tree);
        if (!saved->cached) rebuild_body_cache(world, slot, in_tree);
    }
    return next;
}

INLINE int32_t slot_at(const World* world, uint32_t place) {
    return place == STORED_WORLD_BODY ? NONE : world->saving.restore.bodies.data[place].slot;
}

// For a body of an exclusion or a joint, whose pairs must then be asked whether they may be.
static int32_t filtered_slot_at(World* world, uint32_t place) {
    if (place != STORED_WORLD_BODY) world->saving.restore.bodies.data[place].traits |= PLANNED_FILTERED;
    return slot_at(world, place);
}

static void restore_trends(World* world, Section trends) {
    for (uint32_t i = 0; i < trends.count; i++) {
        CachedTrend cached;
        READ_CACHE(trends, i, &cached);
        world->bodies.trends.data[slot_at(world, cached.body)] = cached.trend;
    }
}

static void restore_depenetrations(World* world, Section depenetrations) {
    world->bodies.has_depenetrations = depenetrations.count > 0;
    for (uint32_t i = 0; i < depenetrations.count; i++) {
        CachedDrift cached;
        READ_CACHE(depenetrations, i, &cached);
        world->bodies.depenetrations.data[slot_at(world, (uint32_t)cached.body)] = cached.depenetration;
    }
}

static void restore_exclusions(World* world, Section exclusions) {
    for (uint32_t i = 0; i < exclusions.count; i++) {
        StoredCouple couple;
        READ_RECORD(exclusions, i, &couple);
        int32_t a = filtered_slot_at(world, couple.bodies[0]);
        int32_t b = filtered_slot_at(world, couple.bodies[1]);
        if (!bodies_are_excluded(world, a, b)) bodies_set_excluded(world, a, b, true);
    }
}

static void restore_joints(World* world, const SavedWorld* saved) {
    StoredJoint stored = {0};
    for (uint32_t i = 0, first_axis = 0, first_number = 0; i < saved->joints.count;
         i++, first_axis += stored.axis_count) {
        CachedJoint cached = {.color = COLOR_COUNT};
        READ_RECORD(saved->joints, i, &stored);
        if (saved->cached) READ_CACHE(saved->joint_caches, i, &cached);
        cn_JointOptions options;
        READ_STRUCT(saved, joints, i, JOINT_OPTIONS_SCHEMA, &options);
        joint_options_follow_table(&options); // Only to normalise them: the plan has checked them.
        int32_t index = joint_add(world, stored.id, filtered_slot_at(world, stored.bodies[0]),
                                  filtered_slot_at(world, stored.bodies[1]), stored.kind, &options);
        JointSetup* setup = &world->joints.setups.data[index];
        if (world->saving.restore.joint_tokens.data[i] != 0) setup->token = world->saving.restore.joint_tokens.data[i];
        memcpy(setup->points, stored.points, sizeof setup->points);
        memcpy(setup->rotations, stored.rotations, sizeof setup->rotations);
        setup->angle = stored.angle;
        if (kind_transmits(stored.kind)) {
            uint32_t count;
            const uint8_t* numbers = stored_numbers_next(saved, &first_number, &count);
            memcpy(joint_add_numbers(world, index, (int32_t)count), numbers, count * sizeof(double));
        }
        world->joints.records.data[index].force = stored.force;
        world->joints.records.data[index].torque = stored.torque;
        // Each goes to the front of the joint's list.
        for (uint32_t k = first_axis + stored.axis_count; k-- > first_axis;) {
            cn_AxisDef def;
            READ_STRUCT(saved, axes, k, AXIS_DEF_SCHEMA, &def);
            JointAxis* axis = joint_store_axis(world, index, &def);
            if (saved->cached) axis_take_cache(axis, saved->axis_caches.bytes + k * sizeof(CachedAxis));
        }
        joint_restore(world, index, stored_joint_flags(&stored, &cached, options.enabled), cached.color);
        if (saved->cached) joint_take_cache(world, index, &cached);
    }
}

static void restore_partings(World* world, Section partings) {
    for (uint32_t i = 0; i < partings.count; i++) {
        StoredParting parting;
        READ_RECORD(partings, i, &parting);
        array_push(world->events.pending, (cn_ContactEvent){.kind = CN_CONTACT_REMOVED,
                                                            .a = parting.a,
                                                            .b = parting.b,
                                                            .material_a = parting.material_a,
                                                            .material_b = parting.material_b,
                                                            .child_a = CN_NO_INDEX,
                                                            .child_b = CN_NO_INDEX,
                                                            .sensor = parting.sensor != 0});
    }
}

// A stack must have its contacts before it goes back to sleep, or it would not wake when its support is taken away.
static bool rebuild_pairs(World* world, Section touches) {
    for (uint32_t i = 0; i < touches.count; i++) {
        StoredCouple couple;
        READ_RECORD(touches, i, &couple);
        int32_t a = slot_at(world, couple.bodies[0]);
        int32_t b = slot_at(world, couple.bodies[1]);
        if (!bodies_may_collide(world, a, b) || pair_find(world, a, b) != NONE) continue;
        int32_t index = pair_create(world, a, b);
        world->graph.pairs.data[index].reported = true;
        world->graph.pairs.data[index].overlapping = world->graph.pairs.data[index].kind == PAIR_SENSOR;
        world->events.reported_pairs++;
    }
    if (!broad_phase_find_pairs(world) || !narrow_phase_collide(world, (ListPlaces){0})) return false;
    broad_phase_finish(world);
    for (int32_t i = 0; i < world->graph.active_contacts.count; i++)
        world->graph.contacts.data[world->graph.active_contacts.data[i].contact].muted = false;

    const PlannedBody* bodies = world->saving.restore.bodies.data;
    Island* islands = world->islands.records.data;
    for (int32_t i = 0; i < world->awake.islands.count; i++) islands[world->awake.islands.data[i]].was_awake = false;
    for (int32_t i = 0; i < world->saving.restore.bodies.count; i++) {
        if ((bodies[i].traits & PLANNED_AWAKE) && body_is_awake(world, bodies[i].slot))
            islands[world->islands.of_body.data[bodies[i].slot]].was_awake = true;
    }
    for (int32_t i = world->awake.islands.count - 1; i >= 0; i--) {
        if (!islands[world->awake.islands.data[i]].was_awake) island_sleep(world, world->awake.islands.data[i]);
    }
    return true;
}

bool restore_finish(World* world, const SavedWorld* saved) {
    drop_links(world);
    restore_settings(world, saved);
    const IdArray* leaving = &world->saving.restore.lists[LEAVING_BODIES];
    for (int32_t i = 0; i < leaving->count; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, leaving->data[i]);
        leave_tree(world, slot);
        world->bodies.sensor_count -= senses(&world->bodies.records.data[slot].options);
        world->bodies.depenetrations.data[slot] = (Depenetration){0};
        body_remove(world, slot);
    }
    PlannedBody* next = restore_bodies(world, saved, saved, world->saving.restore.bodies.data);
    for (int32_t i = 0; i < world->scenery.spans.count; i++) {
        SavedWorld block;
        saved_block_open(saved, world->scenery.spans.data[i], true, &block);
        next = restore_bodies(world, saved, &block, next);
    }
    restore_trends(world, saved->trends);
    restore_depenetrations(world, saved->depenetrations);
    restore_exclusions(world, saved->exclusions);
    restore_joints(world, saved);
    restore_partings(world, saved->partings);
    parts_restore(world);
    if (!saved->cached) return rebuild_pairs(world, saved->touches);
    pairs_restore(world, saved->pairs);
    return true;
}
