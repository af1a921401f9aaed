#include "state/save.h"

#include "state/shape_table.h"
#include "state/stored_pairs.h"
#include "state/stored_parts.h"
#include "world/arguments.h"

// The world's keys list the bodies, and later the joints, by id. `body_places` gives each slot's place in that list.
typedef struct Saving {
    World* world;
    Writer writer;
} Saving;

// Room for a whole section, or null.
static uint8_t* begin_records(Saving* saving, uint32_t tag, size_t stride, int64_t count) {
    writer_section(&saving->writer, tag, (uint32_t)stride);
    return writer_take(&saving->writer, (uint64_t)count * stride);
}

#define WRITE_RECORD(records, index, record)                                                                           \
    memcpy((records) + (size_t)(index) * sizeof *(record), record, sizeof *(record))

static void write_settings(Saving* saving) {
    const World* world = saving->world;
    const cn_WorldDef* def = &world->settings;
    StoredSettings stored = {world->tick,
                             def->gravity,
                             def->length_unit,
                             def->sleep_speed,
                             def->sleep_time,
                             def->min_restitution_speed,
                             def->penetration_slop,
                             def->speculative_distance,
                             def->contact_hertz,
                             def->joint_hertz,
                             world->dt,
                             def->sub_steps,
                             def->solver,
                             def->sleeping,
                             world->last_id,
                             world->last_joint_id,
                             world->last_part_id,
                             {0}};
    memcpy(stored.layer_masks, world->layer_masks, sizeof stored.layer_masks);
    size_t first = FIRST_SIZES.of[STRUCT_cn_WorldDef];
    writer_section(&saving->writer, SETTINGS_TAG, sizeof stored + sizeof *def - first);
    writer_append(&saving->writer, &stored, sizeof stored);
    writer_append(&saving->writer, (const char*)def + first, sizeof *def - first);
}

static void list_bodies(World* world) {
    world->keys.count = 0;
    bool sorted = true;
    for (int32_t slot = 0; slot < world->body_slots.used; slot++) {
        cn_BodyId id = world->bodies.data[slot].id;
        if (id == 0) continue;
        sorted &= world->keys.count == 0 || world->keys.data[world->keys.count - 1].key < id;
        array_push(world->keys, (SortEntry){id, slot, 0});
    }
    if (!sorted) sort_entries(world->keys.data, world->keys.count);
    for (int32_t i = 0; i < world->keys.count; i++) world->body_places.data[world->keys.data[i].value] = i;
}

// Each key's payload becomes the place of its body's options.
static void write_options(Saving* saving) {
    World* world = saving->world;
    writer_section(&saving->writer, OPTIONS_TAG, sizeof(cn_BodyOptions));
    const cn_BodyOptions* last = NULL;
    for (int32_t i = 0, count = 0; i < world->keys.count; i++) {
        const cn_BodyOptions* options = &world->bodies.data[world->keys.data[i].value].options;
        if (last == NULL || !body_options_match(last, options)) {
            uint8_t* stored = writer_take(&saving->writer, sizeof *options);
            if (stored != NULL) memory_fill(stored, options, sizeof *options);
            count++;
        }
        last = options;
        world->keys.data[i].payload = count - 1;
    }
}

static void write_bodies(Saving* saving) {
    const World* world = saving->world;
    uint8_t* records = begin_records(saving, BODIES_TAG, sizeof(StoredBody), world->keys.count);
    for (int32_t i = 0; records != NULL && i < world->keys.count; i++) {
        int32_t slot = world->keys.data[i].value;
        const BodyState* state = &world->states.data[slot];
        const History* history = &world->histories.data[slot];
        bool moved = history->moved_tick == world->tick;
        uint32_t flags = (body_is_awake(world, slot) ? STORED_AWAKE : 0) |
                         (world->dynamics.data[slot].flags & DYNAMICS_LOADED ? STORED_LOADED : 0) |
                         (moved ? STORED_MOVED : 0);
        StoredBody stored = {history->id,
                             flags,
                             world->shapes.data[slot]->content_hash,
                             state->position,
                             state->rotation,
                             state->velocity,
                             state->angular_velocity,
                             moved ? history->position : state->position,
                             moved ? history->rotation : state->rotation,
                             world->loads.data[slot].force,
                             world->loads.data[slot].torque,
                             history->quiet_time,
                             (uint32_t)world->keys.data[i].payload};
        WRITE_RECORD(records, i, &stored);
    }
}

static void write_body_caches(Saving* saving) {
    World* world = saving->world;
    uint8_t* records = begin_records(saving, BODY_CACHES_TAG, sizeof(CachedBody), world->keys.count);
    int32_t* first_places = world->body_places.data + world->body_slots.used;
    for (int32_t i = 0; i < world->island_slots.used; i++) first_places[i] = NONE;
    for (int32_t i = 0; records != NULL && i < world->keys.count; i++) {
        int32_t slot = world->keys.data[i].value;
        const Placement* placement = &world->placements.data[slot];
        CachedBody cached = {placement->center,
                             placement->swung,
                             placement->travel,
                             placement->swing,
                             {{0, 0, 0}},
                             (uint32_t)i,
                             world->box_changed.data[slot] ? CACHED_SHIFTED : 0};
        if (world->bodies.data[slot].options.enabled) {
            const Proxy* proxy = &world->proxies.data[slot];
            cached.corners[0] = vec3_from_row(proxy->box.low);
            cached.corners[1] = vec3_from_row(proxy->box.high);
            cached.corners[2] = vec3_from_row(proxy->paired.low);
            cached.corners[3] = vec3_from_row(proxy->paired.high);
        }
        int32_t island = world->body_islands.data[slot];
        if (island != NONE) {
            if (first_places[island] == NONE) first_places[island] = i;
            cached.island = (uint32_t)first_places[island];
            cached.flags |= world->islands.data[island].may_split ? CACHED_MAY_SPLIT : 0;
        }
        WRITE_RECORD(records, i, &cached);
    }
}

static void write_trends(Saving* saving) {
    const World* world = saving->world;
    writer_section(&saving->writer, TRENDS_TAG, sizeof(CachedTrend));
    for (int32_t i = 0; i < world->keys.count; i++) {
        int32_t slot = world->keys.data[i].value;
        if (body_has_trend(world, slot))
            writer_append(&saving->writer, &(CachedTrend){(uint32_t)i, world->trends.data[slot]}, sizeof(CachedTrend));
    }
}

static void write_drifts(Saving* saving) {
    const World* world = saving->world;
    writer_section(&saving->writer, DRIFTS_TAG, sizeof(CachedDrift));
    for (int32_t i = 0; world->has_drifts && i < world->keys.count; i++) {
        const Drift* drift = &world->drifts.data[world->keys.data[i].value];
        if (drift->seed != 0) writer_append(&saving->writer, &(CachedDrift){(uint64_t)i, *drift}, sizeof(CachedDrift));
    }
}

static void write_couple(Saving* saving, int32_t slot_a, int32_t slot_b) {
    const int32_t* places = saving->world->body_places.data;
    writer_append(&saving->writer, &(StoredCouple){{(uint32_t)places[slot_a], (uint32_t)places[slot_b]}},
                  sizeof(StoredCouple));
}

static void write_relations(Saving* saving) {
    const World* world = saving->world;
    writer_section(&saving->writer, TOUCHES_TAG, sizeof(StoredCouple));
    for (int32_t i = 0; world->reported_pairs > 0 && i < world->pair_slots.used; i++) {
        const Pair* pair = &world->pairs.data[i];
        if (pair->reported) write_couple(saving, pair->bodies[0], pair->bodies[1]);
    }
    writer_section(&saving->writer, PARTINGS_TAG, sizeof(StoredParting));
    for (int32_t i = 0; i < world->pending_events.count; i++) {
        const cn_ContactEvent* event = &world->pending_events.data[i];
        writer_append(&saving->writer,
                      &(StoredParting){event->a, event->b, event->material_a, event->material_b, event->sensor},
                      sizeof(StoredParting));
    }
}

// In the order of their bodies, which the table does not keep.
static void write_exclusions(Saving* saving) {
    World* world = saving->world;
    world->keys.count = 0;
    for (int32_t i = 0; world->keys.count < world->excluded_pairs; i++) {
        const Exclusion* entry = &world->exclusions.data[i];
        if (entry->body == 0 || entry->body > entry->other) continue;
        array_push(world->keys,
                   (SortEntry){sort_key(entry->body, entry->other), id_map_find(&world->body_ids, entry->body),
                               id_map_find(&world->body_ids, entry->other)});
    }
    sort_entries(world->keys.data, world->keys.count);
    writer_section(&saving->writer, EXCLUSIONS_TAG, sizeof(StoredCouple));
    for (int32_t i = 0; i < world->keys.count; i++)
        write_couple(saving, world->keys.data[i].value, world->keys.data[i].payload);
}

static void list_joints(World* world) {
    world->keys.count = 0;
    for (int32_t i = 0; i < world->joint_slots.used; i++) {
        if (world->joints.data[i].id != 0) array_push(world->keys, (SortEntry){world->joints.data[i].id, i, 0});
    }
    sort_entries(world->keys.data, world->keys.count);
}

static void write_joints(Saving* saving) {
    const World* world = saving->world;
    size_t stride = sizeof(StoredJoint) + sizeof(cn_JointOptions);
    uint8_t* records = begin_records(saving, JOINTS_TAG, stride, world->keys.count);
    for (int32_t i = 0; records != NULL && i < world->keys.count; i++) {
        const Joint* joint = &world->joints.data[world->keys.data[i].value];
        const JointSetup* setup = &world->joint_setups.data[world->keys.data[i].value];
        StoredJoint stored = {.id = joint->id,
                              .kind = setup->kind,
                              .angle = setup->angle,
                              .force = joint->force,
                              .torque = joint->torque,
                              .flags = (joint->flags & JOINT_BROKEN ? STORED_BROKEN : 0) |
                                       (joint->flags & JOINT_JUMPED ? STORED_JUMPED : 0)};
        for (int32_t side = 0; side < 2; side++) {
            stored.bodies[side] = joint->bodies[side] == NONE ? STORED_WORLD_BODY
                                                              : (uint32_t)world->body_places.data[joint->bodies[side]];
            stored.points[side] = setup->points[side];
            stored.rotations[side] = setup->rotations[side];
        }
        for (int32_t axis = setup->first_axis; axis != NONE; axis = world->joint_axes.data[axis].next)
            stored.axis_count++;
        memcpy(records + i * stride, &stored, sizeof stored);
        memcpy(records + i * stride + sizeof stored, &setup->options, sizeof setup->options);
    }
    records = begin_records(saving, JOINT_CACHES_TAG, sizeof(CachedJoint), world->keys.count);
    for (int32_t i = 0; records != NULL && i < world->keys.count; i++) {
        const Joint* joint = &world->joints.data[world->keys.data[i].value];
        const JointSetup* setup = &world->joint_setups.data[world->keys.data[i].value];
        CachedJoint cached = {{joint->arms[0].length, joint->arms[1].length},
                              joint->impulse,
                              joint->impulse_length,
                              joint->angular_impulse,
                              {{0, 0, 0}},
                              setup->tension,
                              setup->credit,
                              joint->flags,
                              joint->color};
        memcpy(cached.pull_impulses, setup->pull_impulses, sizeof cached.pull_impulses);
        WRITE_RECORD(records, i, &cached);
    }
}

static void write_axes(Saving* saving, bool caches) {
    const World* world = saving->world;
    size_t stride = caches ? sizeof(CachedAxis) : sizeof(cn_AxisDef);
    uint8_t* record =
        begin_records(saving, caches ? AXIS_CACHES_TAG : AXES_TAG, stride, slots_live(&world->axis_slots));
    for (int32_t i = 0; record != NULL && i < world->keys.count; i++) {
        for (int32_t axis = world->joint_setups.data[world->keys.data[i].value].first_axis; axis != NONE;
             axis = world->joint_axes.data[axis].next, record += stride) {
            const JointAxis* own = &world->joint_axes.data[axis];
            if (caches) memcpy(record, own->impulses, sizeof(CachedAxis));
            if (!caches) memcpy(record, &own->def, sizeof own->def);
        }
    }
}

static void write_tokens(Saving* saving) {
    const World* world = saving->world;
    int32_t bodies = slots_live(&world->body_slots);
    int64_t first_part = 1 + (int64_t)bodies + world->keys.count;
    uint8_t* records = begin_records(saving, TOKENS_TAG, sizeof(double), first_part + part_store_count(&world->parts));
    if (records == NULL) return;
    WRITE_RECORD(records, 0, &world->identity);
    for (int32_t slot = 0; slot < world->body_slots.used; slot++) {
        if (world->bodies.data[slot].id != 0)
            WRITE_RECORD(records, 1 + world->body_places.data[slot], &world->bodies.data[slot].token);
    }
    for (int32_t i = 0; i < world->keys.count; i++)
        WRITE_RECORD(records, 1 + bodies + i, &world->joint_setups.data[world->keys.data[i].value].token);
    int64_t place = first_part;
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;)
        WRITE_RECORD(records, place++, &part->token);
}

static void write_shapes(Saving* saving) {
    const World* world = saving->world;
    Allocator allocator = {0};
    ShapeSet written = {0};
    writer_section(&saving->writer, SHAPES_TAG, 1);
    for (int32_t i = 0; i < world->keys.count; i++)
        shape_write(&saving->writer, &allocator, &written, world->shapes.data[world->keys.data[i].value]);
    shape_set_clear(&written);
    allocator_release(&allocator);
}

bool world_keep_shapes(World* world) {
    for (int32_t slot = 0; slot < world->body_slots.used; slot++) {
        if (world->bodies.data[slot].id == 0) continue;
        const Shape* shape = world->shapes.data[slot];
        if (!shape_set_add(&world->allocator, &world->saved_shapes, shape->content_hash, shape)) return false;
    }
    return true;
}

cn_Result world_save(World* world, cn_DataKind kind, cn_Buffer* buffer) {
    // The keys always have room for the bodies.
    if (!array_renew(&world->allocator, world->keys,
                     (int64_t)slots_live(&world->joint_slots) + world->excluded_pairs) ||
        !array_renew(&world->allocator, world->body_places,
                     (int64_t)world->body_slots.used + world->island_slots.used + 1))
        return CN_OUT_OF_MEMORY;
    Saving saving = {world, writer_begin(buffer, kind)};
    write_settings(&saving);
    list_bodies(world);
    if (kind == CN_DATA_WORLD) write_shapes(&saving);
    if (kind == CN_DATA_STATE) parts_write_shapes(world, &saving.writer);
    write_options(&saving);
    write_bodies(&saving);
    write_relations(&saving);
    write_body_caches(&saving);
    write_trends(&saving);
    write_drifts(&saving);
    writer_section(&saving.writer, PAIRS_TAG, 1);
    pairs_write(world, &world->keys, world->body_places.data, &saving.writer);
    write_exclusions(&saving);
    list_joints(world);
    write_joints(&saving);
    write_axes(&saving, false);
    write_axes(&saving, true);
    parts_write(world, &saving.writer);
    if (kind == CN_DATA_STATE && world->identity != 0) write_tokens(&saving);
    return writer_finish(&saving.writer);
}
