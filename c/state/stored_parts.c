#define CN_OPTIMIZE_FOR_SIZE

#include "state/stored_parts.h"

#include "parts/kind.h"
#include "state/restore.h"
#include "state/shape_table.h"
#include "world/particles/particles.h"
#include "world/parts/part_store.h"

void parts_write(const World* world, Writer* writer) {
    const PartStore* store = &world->parts;
    if (store->list.count == 0) return;
    writer_section(writer, PART_HEADERS_TAG, sizeof(PartHeader));
    for (const GamePart* part = NULL; (part = part_store_next(store, part)) != NULL;)
        writer_append(writer, &part->head, sizeof(PartHeader));
    writer_section(writer, PART_DATA_TAG, sizeof(uint64_t));
    for (const GamePart* part = NULL; (part = part_store_next(store, part)) != NULL;)
        writer_append(writer, part_store_data(store, part), part->head.size);
}

static bool is_made_from_sizes(const Shape* shape) {
    return shape_is_convex(shape) && shape_class(shape)->from_sizes != NULL;
}

// The body of a liquid or of grains has the least rest mesh that there is.
static bool is_stand_in(const Shape* shape) {
    return shape->rest_mesh != NULL && shape->rest_mesh->points.count == 2;
}

void parts_write_shapes(const World* world, Writer* writer) {
    if (world->parts.list.count == 0) return;
    Allocator allocator = {0};
    ShapeSet written = {0};
    writer_section(writer, SHAPES_TAG, 1);
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        for (uint32_t k = 0; k < part->head.bodies.count; k++) {
            int32_t slot = part_body(world, part, k);
            Shape* shape = slot == NONE ? NULL : world->bodies.shapes.data[slot];
            if (shape != NULL && (part_is_particles(part) ? is_stand_in(shape) : is_made_from_sizes(shape)))
                shape_write(writer, &allocator, &written, shape);
        }
    }
    shape_set_clear(&written);
    allocator_release(&allocator);
}

// They are kept by their true hashes, so that a forged key cannot mislead a later restore.
cn_Result parts_read_shapes(World* world, const SavedWorld* saved) {
    Allocator allocator = {0};
    ShapeSet read = {0};
    cn_Result result = CN_OK;
    for (Reader reader = reader_of(saved->shapes); result == CN_OK && reader.left > 0;) {
        Shape* shape;
        result = shape_read(&reader, CN_SIMULATION_ID, &saved->sizes, &allocator, &read, &shape);
        if (result == CN_OK && (is_made_from_sizes(shape) || is_stand_in(shape)) &&
            !shape_set_add(&world->allocator, &world->saving.shapes, shape->content_hash, shape))
            result = CN_OUT_OF_MEMORY;
    }
    shape_set_clear(&read);
    allocator_release(&allocator);
    return result;
}

// No two parts made the same thing. `taken` is the last id that an older part made.
static bool take_range(IdRange range, uint32_t* taken, uint32_t last_id) {
    if (range.count == 0) return range.first == 0;
    bool valid =
        range.count <= PART_MOST_MEMBERS && range.first > *taken && (uint64_t)range.first + range.count - 1 <= last_id;
    *taken = range.first + range.count - 1;
    return valid;
}

static bool header_is_valid(const SavedWorld* saved, const PartHeader* head, uint32_t taken[2]) {
    for (int32_t side = 0; side < 2; side++) {
        cn_BodyId host = head->hosts[side];
        if (host != 0 &&
            (!saved_has_body(saved, host) || (head->bodies.count > 0 && !id_range_has(head->bodies, host))))
            return false;
    }
    return part_kind(head->kind) != NULL && head->enabled <= 1 && head->size > 0 && head->size % 8 == 0 &&
           in_range(head->tag, -DBL_MAX, DBL_MAX) &&
           take_range(head->bodies, &taken[0], saved->settings.last_body_id) &&
           take_range(head->joints, &taken[1], saved->settings.last_joint_id);
}

// A part stays only as the same kind, on the same bodies and joints. Only particles may have another size.
static double present_token(const World* world, const PartHeader* head) {
    const GamePart* part = part_store_find(&world->parts, head->id);
    bool stays = part != NULL && part->head.kind == head->kind &&
                 (part->head.size == head->size || part_is_particles(part)) &&
                 memcmp(part->head.hosts, head->hosts, sizeof *head - offsetof(PartHeader, hosts)) == 0;
    return stays ? part->token : 0;
}

static bool reserve_store(World* world, PartStore* store, const SavedWorld* saved) {
    return array_reserve(&world->allocator, store->list, saved->part_headers.count) &&
           array_reserve(&world->allocator, store->words, saved->part_data.count);
}

// Puts the part's data into the plan, as this release lays it out, and checks it.
static cn_Result take_data(World* world, const SavedWorld* saved, Reader* data, GamePart* part) {
    const PartKind* kind = part_kind(part->head.kind);
    const uint8_t* bytes = reader_take(data, part->head.size);
    if (bytes == NULL) return CN_DATA_CORRUPT;
    float unit = saved->settings.length_unit;
    uint64_t size = layout_widen(&kind->data, &saved->sizes, unit, bytes, part->head.size, NULL);
    if (size > INT32_MAX || size % 8 != 0) return CN_DATA_CORRUPT;
    PartStore* next = &world->saving.restore.parts;
    int64_t words = part->start + (int64_t)size / 8;
    if (!array_reserve(&world->allocator, next->words, words) ||
        !array_reserve(&world->allocator, world->parts.words, words))
        return CN_OUT_OF_MEMORY;
    layout_widen(&kind->data, &saved->sizes, unit, bytes, part->head.size, part_store_data(next, part));
    part->head.size = (uint32_t)size;
    return kind->check(&part->head, part_store_data(next, part)) ? CN_OK : CN_DATA_CORRUPT;
}

cn_Result parts_plan(World* world, const SavedWorld* saved, bool own) {
    RestorePlan* plan = &world->saving.restore;
    PartStore* next = &plan->parts;
    next->list.count = next->words.count = 0;
    if (!reserve_store(world, next, saved) || !reserve_store(world, &world->parts, saved)) return CN_OUT_OF_MEMORY;
    Reader data = reader_of(saved->part_data);
    uint32_t taken[2] = {0, 0};
    for (uint32_t i = 0, last_id = 0; i < saved->part_headers.count; i++) {
        GamePart part = {.start = next->words.count};
        const PartHeader* head = &part.head;
        READ_RECORD(saved->part_headers, i, &part.head);
        if (head->id <= last_id || head->id > saved->settings.last_part_id)
            return data_corrupt("the parts' ids are out of order");
        cn_Result result =
            header_is_valid(saved, head, taken) ? take_data(world, saved, &data, &part) : CN_DATA_CORRUPT;
        if (result == CN_DATA_CORRUPT) return data_corrupt("a part's bodies, settings or state are out of range");
        if (result != CN_OK) return result;
        last_id = head->id;
        double present = part.token = present_token(world, head);
        if (own) READ_CACHE(saved->tokens, 1 + saved->bodies.count + saved->joints.count + i, &part.token);
        if (!in_range(part.token, 1, world->saving.last_token)) part.token = 0;
        if (present == 0 || part.token != present) array_push(plan->lists[ARRIVING_PARTS], head->id);
        array_push(next->list, part);
        next->words.count += (int32_t)(head->size / 8);
    }
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        const GamePart* heir = part_store_find(next, part->head.id);
        if (heir == NULL || heir->token != part->token || present_token(world, &heir->head) == 0)
            array_push(plan->lists[LEAVING_PARTS], part->head.id);
    }
    return CN_OK;
}

void parts_restore(World* world) {
    const PartStore* next = &world->saving.restore.parts;
    PartStore* store = &world->parts;
    store->list.count = store->words.count = store->gaps = store->gap_words = 0;
    for (GamePart* part = NULL; (part = part_store_next(next, part)) != NULL;) {
        if (part->token == 0) part->token = ++world->saving.last_token;
        part_store_add(world, part);
    }
    if (next->words.count > 0)
        memcpy(store->words.data, next->words.data, (size_t)next->words.count * sizeof(uint64_t));
    world->part_batches.current = false;
}
