// Writes the state of one thing.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/kind.h"
#include "state/things/riders.h"
#include "world/graph/order.h"

static void write_options(const World* world, Writer* writer) {
    const ThingList* list = &world->saving.thing;
    writer_section(writer, OPTIONS_TAG, sizeof(cn_BodyOptions));
    for (int32_t i = 0; i < list->own_bodies; i++) {
        cn_BodyOptions options = world->bodies.records.data[list->bodies.data[i]].options;
        options_keep_local(&options, &(cn_BodyOptions){0});
        writer_append(writer, &options, sizeof options);
    }
}

static void write_body(Writer* writer, uint32_t tag, uint32_t place, bool contacts, CarriedBody* carried) {
    if (tag == BODIES_TAG) {
        StoredBody* stored = &carried->stored;
        stored->id = 0;
        stored->options = place;
        if (!contacts) {
            stored->flags &= ~(uint32_t)STORED_MOVED;
            stored->previous_position = (Position){0, 0, 0};
            stored->previous_rotation = QUAT_IDENTITY;
        }
        writer_append(writer, stored, sizeof *stored);
    } else if (tag == BODY_CACHES_TAG) {
        carried->cached.flags = 0;
        carried->cached.corners[2] = carried->cached.corners[3] = vec3(0, 0, 0);
        writer_append(writer, &carried->cached, sizeof carried->cached);
    } else if (tag == TRENDS_TAG && carried->trend.samples > 0) {
        writer_append(writer, &(CachedTrend){place, carried->trend}, sizeof(CachedTrend));
    } else if (tag == DEPENETRATIONS_TAG && carried->depenetration.seed != 0) {
        writer_append(writer, &(CachedDrift){place, carried->depenetration}, sizeof(CachedDrift));
    }
}

static void write_joint(Writer* writer, uint32_t tag, CarriedJoint* carried) {
    size_t axes = carried->stored.axis_count;
    carried->stored.id = carried->stored.bodies[0] = 0;
    carried->stored.bodies[1] = STORED_WORLD_BODY;
    if (tag == JOINTS_TAG) writer_append(writer, &carried->stored, sizeof carried->stored);
    if (tag == JOINTS_TAG) writer_append(writer, &carried->options, sizeof carried->options);
    if (tag == AXES_TAG) writer_append(writer, carried->axes, axes * sizeof(cn_AxisDef));
    if (tag == JOINT_CACHES_TAG) writer_append(writer, &carried->cached, sizeof carried->cached);
    if (tag == AXIS_CACHES_TAG) writer_append(writer, carried->axis_caches, axes * sizeof(CachedAxis));
}

typedef struct RecordSection {
    uint32_t tag, stride;
    bool of_joints, is_cache;
} RecordSection;

// Those whose size changes from step to step come last, so that the rest keep their offsets.
static const RecordSection RECORD_SECTIONS[] = {
    {BODIES_TAG, sizeof(StoredBody), false, false},
    {JOINTS_TAG, sizeof(StoredJoint) + sizeof(cn_JointOptions), true, false},
    {AXES_TAG, sizeof(cn_AxisDef), true, false},
    {BODY_CACHES_TAG, sizeof(CachedBody), false, true},
    {JOINT_CACHES_TAG, sizeof(CachedJoint), true, true},
    {AXIS_CACHES_TAG, sizeof(CachedAxis), true, true},
    {TRENDS_TAG, sizeof(CachedTrend), false, true},
    {DEPENETRATIONS_TAG, sizeof(CachedDrift), false, true},
};

static void write_records(const World* world, Writer* writer, const RecordSection* section, bool contacts) {
    const ThingList* list = &world->saving.thing;
    int32_t count = section->of_joints ? list->joints.count : list->own_bodies;
    if (count == 0 || (section->is_cache && !contacts)) return;
    writer_section(writer, section->tag, section->stride);
    for (int32_t i = 0; i < count; i++) {
        CarriedJoint joint;
        CarriedBody body;
        if (section->of_joints) {
            joint_pack(world, list->joints.data[i], &joint);
            write_joint(writer, section->tag, &joint);
        } else {
            body_pack(world, list->bodies.data[i], &body);
            write_body(writer, section->tag, (uint32_t)i, contacts, &body);
        }
    }
}

// In the copy, each id becomes a place plus one.
static void write_part(World* world, Writer* writer, const GamePart* part, bool contacts) {
    const PartTransfer* transfer = &part_kind(part->head.kind)->transfer;
    writer->failed |= !array_renew(&world->allocator, world->work.part_input, part->head.size / 8);
    if (writer->failed) return;
    void* data = memcpy(world->work.part_input.data, part_data(world, part), part->head.size);
    if (!contacts && transfer->abridge != NULL) transfer->abridge(data);
    cn_BodyId* id;
    for (uint32_t i = 0; (id = transfer->named_body(data, i)) != NULL; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, *id);
        bool present =
            slot != NONE && (thing_place_of(world, slot) != NONE || world->bodies.records.data[slot].options.enabled);
        *id = present ? thing_place_for(world, writer, slot) + 1 : 0;
    }
    writer_section(writer, PART_DATA_TAG, sizeof(uint64_t));
    writer_append(writer, data, part->head.size);
}

// Lists the pairs of the thing's dynamic bodies in the world's keys, sorted. The order of a
// body's own list follows slots, which would show in the bytes.
static bool list_pairs(World* world) {
    const ThingList* list = &world->saving.thing;
    SortArray* keys = &world->work.keys;
    keys->count = 0;
    for (int32_t i = 0; i < list->own_bodies; i++) {
        int32_t slot = list->bodies.data[i];
        const Body* body = &world->bodies.records.data[slot];
        if (!body_is_dynamic(world, slot)) continue;
        if (!array_reserve(&world->allocator, *keys, (int64_t)keys->count + body->pair_count)) return false;
        for (int32_t edge = body->first_edge; edge != NONE; edge = edge_next(world, edge)) {
            const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
            int32_t other = edge_other(world, edge);
            bool listed = side_of_edge(edge) == 1 && body_is_dynamic(world, other) && thing_owns(world, other);
            if (pair->kind != PAIR_SENSOR && !listed) array_push(*keys, pair_order_entry(world, pair_of_edge(edge), 0));
        }
    }
    pairs_sort(world, keys->data, keys->count);
    return true;
}

static void write_pairs(World* world, Writer* writer) {
    const SortArray* keys = &world->work.keys;
    writer->failed |= !list_pairs(world);
    writer_section(writer, THING_PAIRS_TAG, sizeof(ThingPair));
    for (int32_t i = 0; i < keys->count; i++) {
        const Pair* pair = &world->graph.pairs.data[keys->data[i].value];
        ThingPair stored = {.carried = pair_pack(world, keys->data[i].value)};
        for (int32_t side = 0; side < 2; side++)
            stored.bodies[side] = thing_place_for(world, writer, pair->bodies[side]);
        for (int32_t k = pair->contact; k != NONE; k = world->graph.contacts.data[k].next) stored.contact_count++;
        writer_append(writer, &stored, sizeof stored);
    }
    writer_section(writer, THING_CONTACTS_TAG, 1);
    for (int32_t i = 0; i < keys->count; i++) {
        for (int32_t k = world->graph.pairs.data[keys->data[i].value].contact; k != NONE;
             k = world->graph.contacts.data[k].next) {
            uint8_t bytes[MOST_CONTACT_BYTES];
            writer_append(writer, bytes,
                          (size_t)(write_contact(&world->graph.contacts.data[k], world->dt, bytes) - bytes));
        }
    }
}

static void write_neighbors(const World* world, Writer* writer) {
    const ThingList* list = &world->saving.thing;
    writer_section(writer, NEIGHBORS_TAG, sizeof(StoredNeighbor));
    for (int32_t i = list->own_bodies; i < list->bodies.count; i++) {
        int32_t slot = list->bodies.data[i];
        const BodyState* state = &world->bodies.states.data[slot];
        Position centroid =
            position_add(state->position, quat_rotate(state->rotation, world->bodies.shapes.data[slot]->centroid));
        const Box* box = &world->broad_phase.proxies.data[slot].box;
        F4 inside = f4_max(box->low, f4_min(box->high, row_from_vec3(vec3d_round(centroid))));
        StoredNeighbor stored = {world->bodies.shapes.data[slot]->content_hash, state->position, state->rotation,
                                 vec3_from_row(inside), 0};
        writer_append(writer, &stored, sizeof stored);
    }
}

cn_Result thing_save(World* world, const cn_Thing* thing, bool contacts, cn_Buffer* state) {
    if (!thing_list(world, thing)) return CN_OUT_OF_MEMORY;
    const GamePart* part = part_store_find(&world->parts, thing->part);
    StoredThing stored = {part == NULL ? THING_IS_BODY : part->head.kind, part == NULL || part->head.enabled,
                          (uint32_t)world->saving.thing.own_joints, world->dt, world->settings.length_unit};
    Writer writer = writer_begin(state, CN_DATA_THING);
    writer_section(&writer, THING_TAG, sizeof stored);
    writer_append(&writer, &stored, sizeof stored);
    write_options(world, &writer);
    if (part != NULL) write_part(world, &writer, part, contacts);
    for (size_t i = 0; i < sizeof RECORD_SECTIONS / sizeof *RECORD_SECTIONS; i++)
        write_records(world, &writer, &RECORD_SECTIONS[i], contacts);
    if (contacts) write_pairs(world, &writer);
    if (contacts) riders_write(world, &writer);
    write_neighbors(world, &writer);
    return writer_finish(&writer);
}
