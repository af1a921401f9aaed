#define CN_OPTIMIZE_FOR_SIZE

#include "state/things/riders.h"

#include "parts/stepping.h"
#include "query/search.h"
#include "state/hash.h"
#include "world/parts/part_store.h"

// One for each foot or wheel.
typedef struct StoredRider {
    uint64_t motion;       // The hash of its host's.
    uint32_t host, ground; // Places.
    uint32_t kind;
    uint32_t name;                 // Which of the part's named bodies the ground is.
    uint8_t footing[MOST_FOOTING]; // With zero for the ground's id.
} StoredRider;

// Lists the hosts whose parts may reach a body of the thing, in the order of their ids. A payload is that body's place.
static bool list_hosts(World* world) {
    const ThingList* list = &world->saving.thing;
    SortArray* keys = &world->work.keys;
    keys->count = 0;
    if (!parts_make_batches(world)) return false;
    if (world->part_batches.most_reach == 0) return true;
    query_prepare(world, 1);
    for (int32_t i = 0; i < list->own_bodies; i++) {
        int32_t own = list->bodies.data[i];
        if (!body_is_dynamic(world, own) || !world->bodies.records.data[own].options.enabled) continue;
        Box box = box_padded(world->broad_phase.proxies.data[own].box, world->part_batches.most_reach);
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[CN_DYNAMIC], &box);
        for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) {
            const Body* body = &world->bodies.records.data[slot];
            if (body->first_hosted == 0 || thing_owns(world, slot)) continue;
            if (!array_reserve(&world->allocator, *keys, keys->count + 1)) return false;
            array_push(*keys, (SortEntry){sort_key(body->id, (uint32_t)i), slot, i});
        }
    }
    sort_entries(keys->data, keys->count);
    return true;
}

// The search is as wide as the farthest reach of any part, which must not show in the bytes.
static bool reaches(const World* world, const GamePart* part, int32_t host, int32_t ground) {
    const Proxy* proxies = world->broad_phase.proxies.data;
    Box box = box_padded(proxies[ground].box, part_kind(part->head.kind)->reach(world, part));
    return boxes_overlap(&box, &proxies[host].box);
}

static void write_part(World* world, Writer* writer, const GamePart* part, int32_t host, int32_t ground, bool* begun) {
    const PartTransfer* transfer = &part_kind(part->head.kind)->transfer;
    uint8_t* data = part_data(world, part);
    cn_BodyId* id;
    for (uint32_t i = 0; (id = transfer->named_body(data, i)) != NULL; i++) {
        if (*id != world->bodies.records.data[ground].id || !reaches(world, part, host, ground)) continue;
        StoredRider rider = {.motion = hash_body_motion(world, host),
                             .host = thing_place_for(world, writer, host),
                             .ground = (uint32_t)thing_place_of(world, ground),
                             .kind = part->head.kind,
                             .name = i};
        memcpy(rider.footing, data + transfer->footing, transfer->footing_size);
        size_t offset = (size_t)((uint8_t*)id - data) - transfer->footing;
        if (offset < transfer->footing_size) memset(rider.footing + offset, 0, sizeof *id);
        if (!*begun) writer_section(writer, THING_RIDERS_TAG, sizeof rider);
        *begun = true;
        writer_append(writer, &rider, sizeof rider);
    }
}

void riders_write(World* world, Writer* writer) {
    writer->failed |= !list_hosts(world);
    bool begun = false;
    for (int32_t i = 0; i < world->work.keys.count; i++) {
        SortEntry entry = world->work.keys.data[i];
        for (const GamePart* part = NULL; (part = body_next_hosted_part(world, entry.value, part)) != NULL;) {
            const PartKind* kind = part_kind(part->head.kind);
            if (part->head.enabled && kind->reach != NULL && kind->transfer.named_body != NULL)
                write_part(world, writer, part, entry.value, world->saving.thing.bodies.data[entry.payload], &begun);
        }
    }
}

cn_Result riders_check(Section riders, uint32_t bodies, uint32_t neighbors) {
    if (riders.bytes == NULL) return CN_OK;
    bool valid = riders.stride == sizeof(StoredRider);
    for (uint32_t i = 0; valid && i < riders.count; i++) {
        StoredRider rider;
        READ_CACHE(riders, i, &rider);
        valid = rider.ground < bodies && rider.host >= bodies && rider.host - bodies < neighbors;
    }
    return valid ? CN_OK : data_corrupt("a rider's bodies are impossible");
}

static void give_ground(World* world, const GamePart* part, const StoredRider* rider) {
    const PartKind* kind = part_kind(part->head.kind);
    uint8_t* data = part_data(world, part);
    cn_BodyId* id = kind->transfer.named_body == NULL ? NULL : kind->transfer.named_body(data, rider->name);
    if (id == NULL) return;
    uint8_t* footing = data + kind->transfer.footing;
    uint8_t old_footing[MOST_FOOTING];
    cn_BodyId old_id = *id;
    memcpy(old_footing, footing, kind->transfer.footing_size);
    memcpy(footing, rider->footing, kind->transfer.footing_size);
    *id = world->bodies.records.data[world->saving.thing.bodies.data[rider->ground]].id;
    // Only forged bytes make data that fails its check.
    if (kind->check(&part->head, data)) return;
    memcpy(footing, old_footing, kind->transfer.footing_size);
    *id = old_id;
}

void riders_restore(World* world, Section riders) {
    for (uint32_t i = 0; i < riders.count; i++) {
        StoredRider rider;
        READ_CACHE(riders, i, &rider);
        int32_t host = world->saving.thing.bodies.data[rider.host];
        if (host == NONE || hash_body_motion(world, host) != rider.motion) continue;
        for (const GamePart* part = NULL; (part = body_next_hosted_part(world, host, part)) != NULL;) {
            if (part->head.kind == rider.kind && part->head.enabled) give_ground(world, part, &rider);
        }
    }
}
