#include "state/save.h"

#include "state/shape_table.h"
#include "state/stored_pairs.h"
#include "state/stored_parts.h"
#include "world/bodies/arguments.h"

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
                             world->bodies.last_id,
                             world->joints.last_id,
                             world->last_part_id,
                             {0}};
    memcpy(stored.layer_masks, world->layer_masks, sizeof stored.layer_masks);
    size_t first = FIRST_SIZES.of[STRUCT_cn_WorldDef];
    writer_section(&saving->writer, SETTINGS_TAG, sizeof stored + sizeof *def - first);
    writer_append(&saving->writer, &stored, sizeof stored);
    writer_append(&saving->writer, (const char*)def + first, sizeof *def - first);
}

static void list_bodies(World* world) {
    world->work.keys.count = 0;
    bool sorted = true;
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        cn_BodyId id = world->bodies.records.data[slot].id;
        if (id == 0) continue;
        sorted &= world->work.keys.count == 0 || world->work.keys.data[world->work.keys.count - 1].key < id;
        array_push(world->work.keys, (SortEntry){id, slot, 0});
    }
    if (!sorted) sort_entries(world->work.keys.data, world->work.keys.count);
    for (int32_t i = 0; i < world->work.keys.count; i++)
        world->saving.body_places.data[world->work.keys.data[i].value] = i;
}

// Each key's payload becomes the place of its body's options.
static void write_options(Saving* saving) {
    World* world = saving->world;
    writer_section(&saving->writer, OPTIONS_TAG, sizeof(cn_BodyOptions));
    const cn_BodyOptions* last = NULL;
    for (int32_t i = 0, count = 0; i < world->work.keys.count; i++) {
        const cn_BodyOptions* options = &world->bodies.records.data[world->work.keys.data[i].value].options;
        if (last == NULL || !body_options_match(last, options)) {
            uint8_t* stored = writer_take(&saving->writer, sizeof *options);
            if (stored != NULL) memory_fill(stored, options, sizeof *options);
            count++;
        }
        last = options;
        world->work.keys.data[i].payload = count - 1;
    }
}

static void write_bodies(Saving* saving) {
    const World* world = saving->world;
    uint8_t* records = begin_records(saving, BODIES_TAG, sizeof(StoredBody), world->work.keys.count);
    for (int32_t i = 0; records != NULL && i < world->work.keys.count; i++) {
        int32_t slot = world->work.keys.data[i].value;
        const BodyState* state = &world->bodies.states.data[slot];
        const History* history = &world->bodies.histories.data[slot];
        bool moved = history->moved_tick == world->tick;
        uint32_t flags = (body_is_awake(world, slot) ? STORED_AWAKE : 0) |
                         (world->bodies.dynamics.data[slot].flags & DYNAMICS_LOADED ? STORED_LOADED : 0) |
                         (moved ? STORED_MOVED : 0);
        StoredBody stored = {history->id,
                             flags,
                             world->bodies.shapes.data[slot]->content_hash,
                             state->position,
                             state->rotation,
                             state->velocity,
                             state->angular_velocity,
                             moved ? history->position : state->position,
                             moved ? history->rotation : state->rotation,
                             world->bodies.loads.data[slot].force,
                             world->bodies.loads.data[slot].torque,
                             history->quiet_time,
                             (uint32_t)world->work.keys.data[i].payload};
        WRITE_RECORD(records, i, &stored);
    }
}

static void write_body_caches(Saving* saving) {
    World* world = saving->world;
    uint8_t* records = begin_records(saving, BODY_CACHES_TAG, sizeof(CachedBody), world->work.keys.count);
    int32_t* first_places = world->saving.body_places.data + world->bodies.slots.used;
    for (int32_t i = 0; i < world->islands.slots.used; i++) first_places[i] = NONE;
    for (int32_t i = 0; records != NULL && i < world->work.keys.count; i++) {
        int32_t slot = world->work.keys.data[i].value;
        const Placement* placement = &world->bodies.placements.data[slot];
        CachedBody cached = {placement->center,
                             placement->swung,
                             placement->travel,
                             placement->swing,
                             {{0, 0, 0}},
                             (uint32_t)i,
                             world->broad_phase.box_changed.data[slot] ? CACHED_SHIFTED : 0};
        if (world->bodies.records.data[slot].options.enabled) {
            const Proxy* proxy = &world->broad_phase.proxies.data[slot];
            cached.corners[0] = vec3_from_row(proxy->box.low);
            cached.corners[1] = vec3_from_row(proxy->box.high);
            cached.corners[2] = vec3_from_row(proxy->paired.low);
            cached.corners[3] = vec3_from_row(proxy->paired.high);
        }
        int32_t island = world->islands.of_body.data[slot];
        if (island != NONE) {
            if (first_places[island] == NONE) first_places[island] = i;
            cached.island = (uint32_t)first_places[island];
            cached.flags |= world->islands.records.data[island].may_split ? CACHED_MAY_SPLIT : 0;
        }
        WRITE_RECORD(records, i, &cached);
    }
}

static void write_trends(Saving* saving) {
    const World* world = saving->world;
    writer_section(&saving->writer, TRENDS_TAG, sizeof(CachedTrend));
    for (int32_t i = 0; i < world->work.keys.count; i++) {
        int32_t slot = world->work.keys.data[i].value;
        if (body_has_trend(world, slot))
            writer_append(&saving->writer, &(CachedTrend){(uint32_t)i, world->bodies.trends.data[slot]},
                          sizeof(CachedTrend));
    }
}

static void write_depenetrations(Saving* saving) {
    const World* world = saving->world;
    writer_section(&saving->writer, DEPENETRATIONS_TAG, sizeof(CachedDrift));
    for (int32_t i = 0; world->bodies.has_depenetrations && i < world->work.keys.count; i++) {
        const Depenetration* depenetration = &world->bodies.depenetrations.data[world->work.keys.data[i].value];
        if (depenetration->seed != 0)
            writer_append(&saving->writer, &(CachedDrift){(uint64_t)i, *depenetration}, sizeof(CachedDrift));
    }
}

static void write_couple(Saving* saving, int32_t slot_a, int32_t slot_b) {
    const int32_t* places = saving->world->saving.body_places.data;
    writer_append(&saving->writer, &(StoredCouple){{(uint32_t)places[slot_a], (uint32_t)places[slot_b]}},
                  sizeof(StoredCouple));
}

static void write_relations(Saving* saving) {
    const World* world = saving->world;
    writer_section(&saving->writer, TOUCHES_TAG, sizeof(StoredCouple));
    for (int32_t i = 0; world->events.reported_pairs > 0 && i < world->graph.pair_slots.used; i++) {
        const Pair* pair = &world->graph.pairs.data[i];
        if (pair->reported) write_couple(saving, pair->bodies[0], pair->bodies[1]);
    }
    writer_section(&saving->writer, PARTINGS_TAG, sizeof(StoredParting));
    for (int32_t i = 0; i < world->events.pending.count; i++) {
        const cn_ContactEvent* event = &world->events.pending.data[i];
        writer_append(&saving->writer,
                      &(StoredParting){event->a, event->b, event->material_a, event->material_b, event->sensor},
                      sizeof(StoredParting));
    }
}

// In the order of their bodies, which the table does not keep.
static void write_exclusions(Saving* saving) {
    World* world = saving->world;
    world->work.keys.count = 0;
    for (int32_t i = 0; world->work.keys.count < world->exclusions.pair_count; i++) {
        const Exclusion* entry = &world->exclusions.entries.data[i];
        if (entry->body == 0 || entry->body > entry->other) continue;
        array_push(world->work.keys,
                   (SortEntry){sort_key(entry->body, entry->other), id_map_find(&world->bodies.ids, entry->body),
                               id_map_find(&world->bodies.ids, entry->other)});
    }
    sort_entries(world->work.keys.data, world->work.keys.count);
    writer_section(&saving->writer, EXCLUSIONS_TAG, sizeof(StoredCouple));
    for (int32_t i = 0; i < world->work.keys.count; i++)
        write_couple(saving, world->work.keys.data[i].value, world->work.keys.data[i].payload);
}

static void list_joints(World* world) {
    world->work.keys.count = 0;
    for (int32_t i = 0; i < world->joints.slots.used; i++) {
        if (world->joints.records.data[i].id != 0)
            array_push(world->work.keys, (SortEntry){world->joints.records.data[i].id, i, 0});
    }
    sort_entries(world->work.keys.data, world->work.keys.count);
}

static void write_joints(Saving* saving) {
    const World* world = saving->world;
    size_t stride = sizeof(StoredJoint) + sizeof(cn_JointOptions);
    uint8_t* records = begin_records(saving, JOINTS_TAG, stride, world->work.keys.count);
    for (int32_t i = 0; records != NULL && i < world->work.keys.count; i++) {
        const Joint* joint = &world->joints.records.data[world->work.keys.data[i].value];
        const JointSetup* setup = &world->joints.setups.data[world->work.keys.data[i].value];
        StoredJoint stored = {.id = joint->id,
                              .kind = setup->kind,
                              .angle = setup->angle,
                              .force = joint->force,
                              .torque = joint->torque,
                              .flags = (joint->flags & JOINT_BROKEN ? STORED_BROKEN : 0) |
                                       (joint->flags & JOINT_JUMPED ? STORED_JUMPED : 0)};
        for (int32_t side = 0; side < 2; side++) {
            stored.bodies[side] = joint->bodies[side] == NONE
                                      ? STORED_WORLD_BODY
                                      : (uint32_t)world->saving.body_places.data[joint->bodies[side]];
            stored.points[side] = setup->points[side];
            stored.rotations[side] = setup->rotations[side];
        }
        for (int32_t axis = setup->first_axis; axis != NONE; axis = world->joints.axes.data[axis].next)
            stored.axis_count++;
        memcpy(records + i * stride, &stored, sizeof stored);
        memcpy(records + i * stride + sizeof stored, &setup->options, sizeof setup->options);
    }
    records = begin_records(saving, JOINT_CACHES_TAG, sizeof(CachedJoint), world->work.keys.count);
    for (int32_t i = 0; records != NULL && i < world->work.keys.count; i++) {
        const Joint* joint = &world->joints.records.data[world->work.keys.data[i].value];
        const JointSetup* setup = &world->joints.setups.data[world->work.keys.data[i].value];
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
        begin_records(saving, caches ? AXIS_CACHES_TAG : AXES_TAG, stride, slots_live(&world->joints.axis_slots));
    for (int32_t i = 0; record != NULL && i < world->work.keys.count; i++) {
        for (int32_t axis = world->joints.setups.data[world->work.keys.data[i].value].first_axis; axis != NONE;
             axis = world->joints.axes.data[axis].next, record += stride) {
            const JointAxis* own = &world->joints.axes.data[axis];
            if (caches) memcpy(record, own->impulses, sizeof(CachedAxis));
            if (!caches) memcpy(record, &own->def, sizeof own->def);
        }
    }
}

static void write_tokens(Saving* saving) {
    const World* world = saving->world;
    int32_t bodies = slots_live(&world->bodies.slots);
    int64_t first_part = 1 + (int64_t)bodies + world->work.keys.count;
    uint8_t* records = begin_records(saving, TOKENS_TAG, sizeof(double), first_part + part_store_count(&world->parts));
    if (records == NULL) return;
    WRITE_RECORD(records, 0, &world->saving.identity);
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        if (world->bodies.records.data[slot].id != 0)
            WRITE_RECORD(records, 1 + world->saving.body_places.data[slot], &world->bodies.records.data[slot].token);
    }
    for (int32_t i = 0; i < world->work.keys.count; i++)
        WRITE_RECORD(records, 1 + bodies + i, &world->joints.setups.data[world->work.keys.data[i].value].token);
    int64_t place = first_part;
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;)
        WRITE_RECORD(records, place++, &part->token);
}

static void write_shapes(Saving* saving) {
    const World* world = saving->world;
    Allocator allocator = {0};
    ShapeSet written = {0};
    writer_section(&saving->writer, SHAPES_TAG, 1);
    for (int32_t i = 0; i < world->work.keys.count; i++)
        shape_write(&saving->writer, &allocator, &written, world->bodies.shapes.data[world->work.keys.data[i].value]);
    shape_set_clear(&written);
    allocator_release(&allocator);
}

bool world_keep_shapes(World* world) {
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        if (world->bodies.records.data[slot].id == 0) continue;
        const Shape* shape = world->bodies.shapes.data[slot];
        if (!shape_set_add(&world->allocator, &world->saving.shapes, shape->content_hash, shape)) return false;
    }
    return true;
}

cn_Result world_save(World* world, cn_DataKind kind, cn_Buffer* buffer) {
    // The keys always have room for the bodies.
    if (!array_renew(&world->allocator, world->work.keys,
                     (int64_t)slots_live(&world->joints.slots) + world->exclusions.pair_count) ||
        !array_renew(&world->allocator, world->saving.body_places,
                     (int64_t)world->bodies.slots.used + world->islands.slots.used + 1))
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
    write_depenetrations(&saving);
    writer_section(&saving.writer, PAIRS_TAG, 1);
    pairs_write(world, &world->work.keys, world->saving.body_places.data, &saving.writer);
    write_exclusions(&saving);
    list_joints(world);
    write_joints(&saving);
    write_axes(&saving, false);
    write_axes(&saving, true);
    parts_write(world, &saving.writer);
    if (kind == CN_DATA_STATE && world->saving.identity != 0) write_tokens(&saving);
    return writer_finish(&saving.writer);
}
