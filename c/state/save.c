#include "state/save.h"

#include "state/gathering.h"
#include "state/shape_table.h"
#include "state/stored_bodies.h"
#include "state/stored_joints.h"
#include "state/stored_pairs.h"
#include "state/stored_parts.h"
#include "state/stored_scenery.h"
#include "world/joints/transmissions.h"

// The world's keys list the bodies, and later the joints, by id. `body_places` gives each slot's place in that list.
typedef struct Saving {
    World* world;
    Writer writer;
} Saving;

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

// Scenery that other sections refer to needs a place, and so is listed as well as being in its block.
static void list_bodies(World* world, bool all) {
    bodies_list(world, all);
    if (!all) bodies_list_linked(world);
    sort_if_needed(&world->work.keys);
    for (int32_t i = 0; i < world->work.keys.count; i++)
        world->saving.body_places.data[world->work.keys.data[i].value] = i;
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
    int32_t older = places[slot_a] < places[slot_b] ? slot_a : slot_b;
    StoredCouple couple = {{(uint32_t)places[older], (uint32_t)places[slot_a + slot_b - older]}};
    writer_append(&saving->writer, &couple, sizeof couple);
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
    uint8_t* records = writer_records(&saving->writer, JOINTS_TAG, stride, world->work.keys.count);
    for (int32_t i = 0; records != NULL && i < world->work.keys.count; i++) {
        int32_t index = world->work.keys.data[i].value;
        StoredJoint stored = stored_joint(world, index);
        for (int32_t side = 0; side < 2; side++) {
            int32_t slot = world->joints.records.data[index].bodies[side];
            stored.bodies[side] = slot == NONE ? STORED_WORLD_BODY : (uint32_t)world->saving.body_places.data[slot];
        }
        memcpy(records + i * stride, &stored, sizeof stored);
        memcpy(records + i * stride + sizeof stored, &world->joints.setups.data[index].options,
               sizeof(cn_JointOptions));
    }
    records = writer_records(&saving->writer, JOINT_CACHES_TAG, sizeof(CachedJoint), world->work.keys.count);
    for (int32_t i = 0; records != NULL && i < world->work.keys.count; i++) {
        CachedJoint cached = cached_joint(world, world->work.keys.data[i].value);
        WRITE_RECORD(records, i, &cached);
    }
}

static void write_joint_numbers(Saving* saving) {
    const World* world = saving->world;
    bool begun = false;
    for (int32_t i = 0; i < world->work.keys.count && world->joints.numbers.count > 0; i++) {
        int32_t index = world->work.keys.data[i].value;
        double count = joint_number_count(world, index);
        if (count == 0) continue;
        if (!begun) writer_section(&saving->writer, JOINT_NUMBERS_TAG, sizeof count);
        begun = true;
        writer_append(&saving->writer, &count, sizeof count);
        writer_append(&saving->writer, joint_numbers(world, index), (size_t)count * sizeof count);
    }
}

static void write_axes(Saving* saving, bool caches) {
    const World* world = saving->world;
    size_t stride = caches ? sizeof(CachedAxis) : sizeof(cn_AxisDef);
    uint8_t* record = writer_records(&saving->writer, caches ? AXIS_CACHES_TAG : AXES_TAG, stride,
                                     slots_live(&world->joints.axis_slots));
    for (int32_t i = 0; record != NULL && i < world->work.keys.count; i++) {
        for (int32_t axis = world->joints.setups.data[world->work.keys.data[i].value].first_axis; axis != NONE;
             axis = world->joints.axes.data[axis].next, record += stride) {
            const JointAxis* own = &world->joints.axes.data[axis];
            if (caches) memcpy(record, own->impulses, sizeof(CachedAxis));
            if (!caches) memcpy(record, &own->def, sizeof own->def);
        }
    }
}

// The bodies' tokens are written while the keys list those, and the rest when they list the joints.
static uint32_t write_body_tokens(Saving* saving) {
    const World* world = saving->world;
    int64_t others = (int64_t)slots_live(&world->joints.slots) + part_store_count(&world->parts);
    uint8_t* records = writer_records(&saving->writer, TOKENS_TAG, sizeof(double), 1 + world->work.keys.count + others);
    if (records == NULL) return 0;
    WRITE_RECORD(records, 0, &world->saving.identity);
    for (int32_t i = 0; i < world->work.keys.count; i++)
        WRITE_RECORD(records, 1 + i, &world->bodies.records.data[world->work.keys.data[i].value].token);
    return saving->writer.buffer->size - (uint32_t)(others * sizeof(double));
}

static void write_other_tokens(Saving* saving, uint32_t start) {
    const World* world = saving->world;
    uint8_t* records = saving->writer.buffer->data + start;
    for (int32_t i = 0; i < world->work.keys.count; i++)
        WRITE_RECORD(records, i, &world->joints.setups.data[world->work.keys.data[i].value].token);
    int64_t place = world->work.keys.count;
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

cn_Result world_save(World* world, uint32_t flags, cn_Buffer* buffer) {
    // The keys always have room for the bodies.
    if (!scenery_gather(world) ||
        !array_renew(&world->allocator, world->work.keys,
                     (int64_t)slots_live(&world->joints.slots) + world->exclusions.pair_count) ||
        !array_renew(&world->allocator, world->saving.body_places,
                     (int64_t)world->bodies.slots.used + world->islands.slots.used + 1))
        return CN_OUT_OF_MEMORY;
    Scenery* scenery = &world->scenery;
    cn_DataKind kind = flags & SAVE_SHAPES ? CN_DATA_WORLD : CN_DATA_STATE;
    bool in_blocks = kind == CN_DATA_STATE && scenery->count >= LEAST_STORED_SCENERY;
    Section former = scenery_find(buffer->data, in_blocks && (flags & SAVE_AGAIN) ? buffer->size : 0);
    Saving saving = {world, writer_begin(buffer, kind)};
    scenery->spans.count = 0;
    if (in_blocks) scenery_write(world, &saving.writer, former, flags & SAVE_KEEPING);
    write_settings(&saving);
    list_bodies(world, !in_blocks);
    saving.writer.failed |= (flags & SAVE_KEEPING) && !bodies_keep_shapes(world);
    if (kind == CN_DATA_WORLD) write_shapes(&saving);
    if (kind == CN_DATA_STATE) parts_write_shapes(world, &saving.writer);
    bodies_write(world, &saving.writer);
    uint32_t other_tokens = kind == CN_DATA_STATE && world->saving.identity != 0 ? write_body_tokens(&saving) : 0;
    write_relations(&saving);
    write_trends(&saving);
    write_depenetrations(&saving);
    writer_section(&saving.writer, PAIRS_TAG, 1);
    pairs_write(world, &world->work.keys, world->saving.body_places.data, &saving.writer);
    write_exclusions(&saving);
    list_joints(world);
    write_joints(&saving);
    write_joint_numbers(&saving);
    write_axes(&saving, false);
    write_axes(&saving, true);
    parts_write(world, &saving.writer);
    if (other_tokens != 0) write_other_tokens(&saving, other_tokens);
    cn_Result result = writer_finish(&saving.writer);
    if (result != CN_OK) scenery->spans.count = 0;
    if (scenery->spans.count > 0) scenery->spans.data[scenery->spans.count - 1].end = buffer->size;
    return result;
}
