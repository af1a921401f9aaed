#define CN_OPTIMIZE_FOR_SPEED

#include "state/gathering.h"
#include "state/restore.h"
#include "state/stored_bodies.h"
#include "state/stored_checks.h"
#include "state/stored_joints.h"
#include "state/stored_pairs.h"
#include "state/stored_parts.h"
#include "state/stored_scenery.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/broad_phase/exclusions.h"
#include "world/deformables/arguments.h"
#include "world/graph/pairs.h"
#include "world/joints/joints.h"
#include "world/joints/transmissions.h"

typedef struct Planning {
    World* world;
    const SavedWorld* saved;
    bool own; // Its tokens are this world's.
    bool shapes_kept;
    bool scenery_differs;
    cn_BodyId last_id; // Of the bodies that have been read, from the section of bodies or else from the blocks.
    int32_t insertions[MOTION_COUNT];
} Planning;

// The token that a body or joint is to have: `present` if it stays, or zero for a new one.
static double token_for(const Planning* planning, const SavedWorld* from, uint32_t place, double present) {
    if (!planning->own) return present;
    double token;
    READ_CACHE(from->tokens, 1 + place, &token);
    return in_range(token, 1, planning->world->saving.last_token) ? token : 0;
}

static cn_Result find_shape(Planning* planning, uint64_t key, Shape** shape) {
    World* world = planning->world;
    *shape = shape_set_find(&world->saving.shapes, key);
    if (*shape != NULL) return CN_OK;
    if (!planning->shapes_kept) {
        cn_Result result = bodies_keep_shapes(world) ? parts_read_shapes(world, planning->saved) : CN_OUT_OF_MEMORY;
        if (result != CN_OK) return result;
    }
    planning->shapes_kept = true;
    *shape = shape_set_find(&world->saving.shapes, key);
    if (*shape == NULL && !planning->saved->cached) *shape = shape_set_find_former(&world->saving.shapes, key);
    return *shape != NULL ? CN_OK
                          : data_refuse(CN_MISSING_SHAPE,
                                        "it has a shape that nothing holds any more, or that this world never had");
}

// An island is awake or asleep as a whole, and has only dynamic bodies or else just one.
static bool plan_cache(const Planning* planning, const SavedWorld* from, uint32_t place) {
    CachedBody cached;
    READ_CACHE(from->body_caches, place, &cached);
    if (!cached_body_is_valid(&cached) || cached.island > place) return false;
    if (from != planning->saved) return cached.island == place;
    const PlannedBody* bodies = planning->world->saving.restore.bodies.data;
    const PlannedBody* first = &bodies[cached.island];
    return cached.island == place || ((first->traits & bodies[place].traits & PLANNED_DYNAMIC) &&
                                      !((first->traits ^ bodies[place].traits) & PLANNED_AWAKE));
}

// `place` is in `from`, which is the state or one of its blocks.
static cn_Result plan_body(Planning* planning, const SavedWorld* from, uint32_t place, const StoredBody* stored,
                           const cn_BodyOptions* options) {
    World* world = planning->world;
    RestorePlan* plan = &world->saving.restore;
    int32_t slot = id_map_find(&world->bodies.ids, stored->id);
    double token = token_for(planning, from, place, slot == NONE ? 0 : world->bodies.records.data[slot].token);
    if (slot != NONE && token != world->bodies.records.data[slot].token) {
        // It would stay, beside a new body of the same id.
        if (scenery_passes_over(world, planning->scenery_differs, slot))
            return data_corrupt("a body is not the one that its block has");
        slot = NONE;
    }
    Shape* shape = slot == NONE ? NULL : world->bodies.shapes.data[slot];
    if (shape == NULL || shape->content_hash != stored->shape) {
        cn_Result result = find_shape(planning, stored->shape, &shape);
        if (result != CN_OK) return result;
        array_push(plan->lists[slot == NONE ? ARRIVING_BODIES : RESHAPED_BODIES], stored->id);
    }
    if (slot != NONE) world->saving.body_places.data[slot] = plan->bodies.count;
    const cn_BodyOptions* present = slot == NONE ? NULL : &world->bodies.records.data[slot].options;
    planning->insertions[options->motion] +=
        options->enabled && (present == NULL || !present->enabled || present->motion != options->motion);
    uint32_t traits =
        (stored->flags & STORED_AWAKE ? PLANNED_AWAKE : 0) |
        (options->enabled && options->motion == CN_DYNAMIC ? PLANNED_DYNAMIC : 0) |
        (options->sensor ? PLANNED_SENSOR : 0) | (options->sensor || !options->enabled ? PLANNED_FILTERED : 0) |
        (shape_is_complex(shape) ? PLANNED_COMPLEX : 0) | (shape->rest_mesh != NULL ? PLANNED_DEFORMABLE : 0);
    array_push(plan->bodies,
               (PlannedBody){.shape = shape, .traits = traits, .token = token, .slot = slot, .paired_with = NONE});
    if (!shape_suits_motion(shape, options->motion))
        return data_corrupt("a body's shape does not suit its motion type");
    if (shape->rest_mesh != NULL && !deformable_options_suit(options, options->motion != CN_DYNAMIC))
        return data_corrupt("an option of a deformable's body is impossible");
    return !planning->saved->cached || plan_cache(planning, from, place)
               ? CN_OK
               : data_corrupt("a body's bounds or island are impossible");
}

static NOT_INLINED cn_Result plan_records(Planning* planning, const SavedWorld* from) {
    const SavedWorld* saved = planning->saved;
    cn_BodyOptions options = {0};
    StoredBody stored = {0};
    for (uint32_t i = 0; i < from->bodies.count; i++) {
        uint32_t last_options = stored.options;
        READ_RECORD(from->bodies, i, &stored);
        if (stored.id <= planning->last_id || stored.id > saved->settings.last_body_id)
            return data_corrupt("the bodies' ids are out of order");
        planning->last_id = stored.id;
        if (!stored_body_is_valid(&stored)) return data_corrupt("a body's pose, velocity or force is out of range");
        if (i == 0 || stored.options != last_options) {
            if (stored.options >= from->options.count) return data_corrupt("a body's options are missing");
            READ_STRUCT(from, options, stored.options, BODY_OPTIONS_SCHEMA, &options);
            if (!body_options_check(&options)) return data_corrupt("an option of a body is out of range");
        }
        if (from != saved && options.motion != CN_STATIC) return data_corrupt("a body of the scenery is not static");
        if (from != saved && saved_has_body(saved, stored.id)) continue;
        cn_Result result = plan_body(planning, from, i, &stored, &options);
        if (result != CN_OK) return result;
    }
    return CN_OK;
}

// Each block says its digest, which shows one that is sound but comes from another state.
static NOT_INLINED cn_Result plan_blocks(Planning* planning, uint64_t digest) {
    const Scenery* scenery = &planning->world->scenery;
    planning->last_id = 0;
    for (int32_t i = 0; i < scenery->spans.count; i++) {
        SavedWorld block;
        cn_Result result = saved_block_open(planning->saved, scenery->spans.data[i], false, &block);
        if (result == CN_OK) result = plan_records(planning, &block);
        if (result != CN_OK) return result;
        uint64_t own = 0;
        if (block.cached) READ_CACHE(block.tokens, 0, &own);
        digest -= own;
    }
    return digest == 0 || !planning->saved->cached ? CN_OK : data_corrupt("a block is from another state");
}

static cn_Result plan_bodies(Planning* planning, bool passing, SceneryDifference difference) {
    World* world = planning->world;
    int32_t present = bodies_list_replaced(world, passing, difference.any);
    cn_Result result = plan_records(planning, planning->saved);
    if (result == CN_OK) result = plan_blocks(planning, difference.digest);
    for (const SortEntry* body = world->work.keys.data; present > 0; present--, body++) {
        if (world->saving.body_places.data[body->value] == NONE)
            array_push(world->saving.restore.lists[LEAVING_BODIES], (cn_BodyId)body->key);
    }
    return result;
}

// A joint stays only with both of its bodies.
static bool joint_can_stay(const World* world, int32_t index, const StoredJoint* stored) {
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = world->joints.records.data[index].bodies[side];
        if (slot == NONE ? stored->bodies[side] != STORED_WORLD_BODY
                         : stored->bodies[side] == STORED_WORLD_BODY ||
                               world->saving.body_places.data[slot] != (int32_t)stored->bodies[side])
            return false;
    }
    return joint_is_like(world, index, stored);
}

// The workspace's solve flags, which are idle between steps, mark the joints that stay.
static cn_Result plan_joints(const Planning* planning) {
    World* world = planning->world;
    const SavedWorld* saved = planning->saved;
    RestorePlan* plan = &world->saving.restore;
    for (int32_t i = 0; i < world->joints.slots.used; i++) world->work.solve_flags.data[i] = false;
    StoredJoint stored = {0};
    for (uint32_t i = 0, first_axis = 0, first_number = 0; i < saved->joints.count;
         i++, first_axis += stored.axis_count) {
        cn_JointId last_id = stored.id;
        READ_RECORD(saved->joints, i, &stored);
        if (stored.id <= last_id || stored.id > saved->settings.last_joint_id)
            return data_corrupt("the joints' ids are out of order");
        if (!stored_joint_is_valid(saved, i, &stored, first_axis))
            return data_corrupt("a joint's bodies, frames or settings are out of range");
        if (kind_transmits(stored.kind)) {
            uint32_t count;
            const uint8_t* numbers = stored_numbers_next(saved, &first_number, &count);
            if (numbers == NULL || !joint_numbers_are_valid(stored.kind, numbers, count))
                return data_corrupt("a gear, a pulley or a path is out of range");
        }
        int32_t index = id_map_find(&world->joints.ids, stored.id);
        double present =
            index != NONE && joint_can_stay(world, index, &stored) ? world->joints.setups.data[index].token : 0;
        double token = token_for(planning, saved, saved->bodies.count + i, present);
        array_push(plan->joint_tokens, token);
        if (present != 0 && token == present) {
            world->work.solve_flags.data[index] = true;
        } else {
            array_push(plan->lists[ARRIVING_JOINTS], stored.id);
        }
    }
    for (int32_t i = 0; i < world->joints.slots.used; i++) {
        if (world->joints.records.data[i].id != 0 && !world->work.solve_flags.data[i])
            array_push(plan->lists[LEAVING_JOINTS], world->joints.records.data[i].id);
    }
    return CN_OK;
}

static bool couples_are_valid(const SavedWorld* saved, Section couples) {
    for (uint32_t i = 0; i < couples.count; i++) {
        StoredCouple couple;
        READ_RECORD(couples, i, &couple);
        if (couple.bodies[0] >= couple.bodies[1] || couple.bodies[1] >= saved->bodies.count) return false;
    }
    return true;
}

static bool partings_are_valid(const SavedWorld* saved) {
    for (uint32_t i = 0; i < saved->partings.count; i++) {
        StoredParting parting;
        READ_RECORD(saved->partings, i, &parting);
        if (parting.a == 0 || parting.a >= parting.b || parting.b > saved->settings.last_body_id) return false;
    }
    return true;
}

static bool trends_are_valid(const SavedWorld* saved) {
    for (uint32_t i = 0; i < saved->trends.count; i++) {
        CachedTrend cached;
        READ_CACHE(saved->trends, i, &cached);
        if (cached.body >= saved->bodies.count || !trend_is_valid(&cached.trend)) return false;
    }
    return true;
}

// Only an enabled dynamic body can have one.
static cn_Result plan_depenetrations(const World* world, const SavedWorld* saved) {
    for (uint32_t i = 0; i < saved->depenetrations.count; i++) {
        CachedDrift cached;
        READ_CACHE(saved->depenetrations, i, &cached);
        if (cached.body >= saved->bodies.count ||
            !(world->saving.restore.bodies.data[cached.body].traits & PLANNED_DYNAMIC) ||
            !vec3_within(cached.depenetration.velocity, MOST_SPEED))
            return data_corrupt("a body's way out of a clump is impossible");
    }
    return CN_OK;
}

static bool reserve_plan(World* world, const SavedWorld* saved) {
    Allocator* allocator = &world->allocator;
    RestorePlan* plan = &world->saving.restore;
    int64_t bodies = saved->bodies.count + (int64_t)world->scenery.spans.count * BLOCK_IDS;
    const int64_t sizes[RESTORE_LIST_COUNT] = {slots_live(&world->bodies.slots),
                                               bodies,
                                               bodies,
                                               slots_live(&world->joints.slots),
                                               saved->joints.count,
                                               world->parts.list.count,
                                               saved->part_headers.count};
    for (int32_t i = 0; i < RESTORE_LIST_COUNT; i++) {
        if (!array_renew(allocator, plan->lists[i], sizes[i])) return false;
    }
    return array_renew(allocator, plan->bodies, bodies) &&
           array_renew(allocator, plan->joint_tokens, saved->joints.count) &&
           array_renew(allocator, world->saving.body_places, world->bodies.slots.used) &&
           array_renew(allocator, world->work.solve_flags, world->joints.slots.used);
}

static bool reserve_world(const Planning* planning) {
    World* world = planning->world;
    const SavedWorld* saved = planning->saved;
    Allocator* allocator = &world->allocator;
    int32_t arriving = world->saving.restore.lists[ARRIVING_BODIES].count;
    int32_t touches = world->saving.restore.touches;
    bool reserved = bodies_reserve(world, arriving) &&
                    joints_reserve(world, (int32_t)saved->joints.count - slots_live(&world->joints.slots),
                                   (int32_t)saved->axes.count - slots_live(&world->joints.axis_slots)) &&
                    array_reserve(allocator, world->joints.numbers, RUN_HEAD * (int64_t)saved->joint_numbers.count) &&
                    array_reserve(allocator, world->events.moved, world->saving.restore.bodies.count) &&
                    exclusions_reserve(world, saved->exclusions.count) &&
                    array_reserve(allocator, world->events.pending, (int64_t)saved->partings.count + touches);
    for (int32_t motion = 0; reserved && motion < MOTION_COUNT; motion++) {

        Tree* tree = &world->broad_phase.trees[motion];
        if (planning->insertions[motion] > 0)
            reserved = tree_reserve_more(allocator, tree, planning->insertions[motion],
                                         (int32_t)slots_needed(&world->bodies.slots, arriving));
    }
    for (int32_t kind = 0; reserved && !saved->cached && kind < PAIR_KIND_COUNT; kind++)
        reserved = pair_slots_reserve(world, touches) && pairs_reserve(world, kind, touches);
    return reserved;
}

cn_Result restore_plan(World* world, const SavedWorld* saved, bool passing) {
    Planning planning = {.world = world, .saved = saved};
    if (world->saving.identity != 0 &&
        saved->tokens.count == 1 + saved->bodies.count + saved->joints.count + saved->part_headers.count) {
        planning.own = memcmp(saved->tokens.bytes, &world->saving.identity, sizeof world->saving.identity) == 0;
    }
    if (!couples_are_valid(saved, saved->exclusions) || !couples_are_valid(saved, saved->touches) ||
        !partings_are_valid(saved))
        return data_corrupt("a filter, a touch or an event names bodies that cannot be");
    if (!trends_are_valid(saved)) return data_corrupt("a quiet body's motion is out of range");
    passing = passing && saved->cached && saved->scenery.bytes != NULL;
    // What it has no room for stays loose, and is restored as any other body is.
    if (passing) scenery_gather(world);
    SceneryDifference difference;
    cn_Result result = scenery_compare(world, saved->bytes, saved->scenery, passing, &difference);
    if (result != CN_OK) return result;
    // Scenery that is passed over stays, so its ids must not be given out again.
    if (passing && scenery_outruns(world, difference.any, saved->settings.last_body_id))
        return data_corrupt("the bodies' ids are out of order");
    if (!reserve_plan(world, saved)) return CN_OUT_OF_MEMORY;
    world->saving.restore.touches = (int32_t)saved->touches.count;
    world->scenery.passed = passing;
    planning.scenery_differs = difference.any;
    result = plan_bodies(&planning, passing, difference);
    if (result == CN_OK) result = plan_depenetrations(world, saved);
    if (result == CN_OK) result = plan_joints(&planning);
    if (result == CN_OK) result = parts_plan(world, saved, planning.own);
    if (result == CN_OK && saved->cached) result = pairs_plan(world, saved->pairs);
    return result == CN_OK && !reserve_world(&planning) ? CN_OUT_OF_MEMORY : result;
}
