#include "state/stored_pairs.h"

#include "shapes/surface.h"
#include "world/activity.h"
#include "world/colliders.h"
#include "world/islands.h"
#include "world/pairs.h"

enum {
    PAIR_REPORTED = 1,
    PAIR_OVERLAPPING = 2,
    PAIR_WATCHED = 4,
    PAIR_HAS_GAP = 8, // A CachedGap follows.
    PAIR_FLAG_BITS = 4,
};

typedef struct CachedPair {
    uint32_t bodies[2];
    uint32_t flags; // Above them, the count of the contacts that follow.
} CachedPair;

typedef struct CachedGap {
    double clearance;
    Vec3 axis;
    float separation;
    uint16_t kind, index_a, index_b, unused;
} CachedGap;

// A contact is this, then rows of four floats.
typedef struct CachedContact {
    int32_t leaves[2], surface_material, order;
    float total_impulse, approach_speed, preload, separation;
    uint16_t kind, index_a, index_b, flags;
    uint8_t point_count, color, muted, one_way_holds, footprints[2];
    uint16_t unused;
} CachedContact;

#define ROW(field) offsetof(Contact, field)
static const uint16_t COMMON_ROWS[] = {ROW(normal),
                                       ROW(tangent),
                                       ROW(anchor_a),
                                       ROW(anchor_b),
                                       ROW(friction_impulse),
                                       ROW(recorded_rotation_a),
                                       ROW(recorded_rotation_b),
                                       ROW(recorded_offset),
                                       ROW(rolling_impulse)};
#define COMMON_ROW_COUNT (sizeof COMMON_ROWS / sizeof *COMMON_ROWS)

// The first four have a lane for each point. With one point, their first lanes make one row, and there are no levers.
enum {
    FEATURES_ROW = 3,
    POINT_ROW_COUNT = 6
};
static const uint16_t POINT_ROWS[POINT_ROW_COUNT] = {
    ROW(separation), ROW(recorded_separation), ROW(normal_impulse), ROW(features), ROW(lever1), ROW(lever2)};

#define UNROLLED_ROWS _Pragma("GCC unroll 9")

INLINE uint32_t contact_size(uint32_t point_count) {
    return (uint32_t)(sizeof(CachedContact) +
                      (COMMON_ROW_COUNT + (point_count == 1 ? 1 : POINT_ROW_COUNT)) * sizeof(F4));
}

INLINE uint8_t* write_contact(const Contact* contact, uint8_t* out) {
    const CollideCache* cache = &contact->cache;
    CachedContact head = {{contact->leaf_a, contact->leaf_b},
                          contact->surface_material,
                          contact->order,
                          contact->total_impulse,
                          contact->approach_speed,
                          contact->preload,
                          cache->separation,
                          cache->kind,
                          cache->index_a,
                          cache->index_b,
                          contact->flags,
                          contact->point_count,
                          contact->color,
                          contact->muted,
                          contact->one_way_holds,
                          {contact->footprints[0], contact->footprints[1]},
                          0};
    memcpy(out, &head, sizeof head);
    uint8_t* rows = out + sizeof head;
    UNROLLED_ROWS
    for (size_t i = 0; i < COMMON_ROW_COUNT; i++)
        f4_store(rows + i * sizeof(F4), f4_load((const char*)contact + COMMON_ROWS[i]));
    rows += COMMON_ROW_COUNT * sizeof(F4);
    if (contact->point_count == 1) {
        UNROLLED
        for (size_t i = 0; i < LANES; i++)
            memcpy(rows + i * sizeof(float), (const char*)contact + POINT_ROWS[i], sizeof(float));
    } else {
        UNROLLED_ROWS
        for (size_t i = 0; i < POINT_ROW_COUNT; i++)
            f4_store(rows + i * sizeof(F4), f4_load((const char*)contact + POINT_ROWS[i]));
    }
    return out + contact_size(contact->point_count);
}

INLINE uint8_t* write_pair(const World* world, const Pair* pair, const int32_t* places, uint8_t* out) {
    bool has_gap = pair->kind == PAIR_COMPLEX || (pair->kind == PAIR_CONVEX && pair->contact == NONE);
    CachedPair head = {{(uint32_t)places[pair->bodies[0]], (uint32_t)places[pair->bodies[1]]},
                       (pair->reported ? PAIR_REPORTED : 0) | (pair->overlapping ? PAIR_OVERLAPPING : 0) |
                           (pair->watch != NONE ? PAIR_WATCHED : 0) | (has_gap ? PAIR_HAS_GAP : 0)};
    uint8_t* next = out + sizeof head;
    if (has_gap) {
        Watch watch = pair->watch != NONE ? world->watches[pair->kind].data[pair->watch] : (Watch){0};
        CachedGap gap = {watch.clearance,     watch.axis, pair->cache.separation, pair->cache.kind, pair->cache.index_a,
                         pair->cache.index_b, 0};
        memcpy(next, &gap, sizeof gap);
        next += sizeof gap;
    }
    for (int32_t i = pair->contact; i != NONE; i = world->contacts.data[i].next) {
        next = write_contact(&world->contacts.data[i], next);
        head.flags += 1U << PAIR_FLAG_BITS;
    }
    memcpy(out, &head, sizeof head);
    return next;
}

void pairs_write(const World* world, const SortArray* order, const int32_t* places, Writer* writer) {
    uint64_t most = (uint64_t)slots_live(&world->pair_slots) * (sizeof(CachedPair) + sizeof(CachedGap)) +
                    (uint64_t)slots_live(&world->contact_slots) * contact_size(MANIFOLD_MAX_POINTS);
    uint8_t* const start = writer_take(writer, most);
    if (start == NULL) return;
    uint8_t* out = start;
    for (int32_t i = 0; i < order->count; i++) {
        for (int32_t edge = world->bodies.data[order->data[i].value].first_edge; edge != NONE;
             edge = edge_next(world, edge)) {
            if (side_of_edge(edge) == 0) out = write_pair(world, &world->pairs.data[pair_of_edge(edge)], places, out);
        }
    }
    writer_give_back(writer, (uint32_t)(most - (uint64_t)(out - start)));
}

static bool collider_is_valid(const Shape* shape, int32_t leaf, int32_t material) {
    if (shape->kind == SHAPE_COMPOUND ? leaf < 0 || leaf >= shape->compound->leaf_count : leaf != NONE) return false;
    if (leaf != NONE) shape = shape->compound->leaves[leaf].shape;
    return material == NONE || !shape_is_surface(shape) || (material >= 0 && material < surface_material_count(shape));
}

INLINE bool skip_valid_contact(Reader* reader, const PlannedBody* a, const PlannedBody* b) {
    CachedContact head;
    reader_copy(reader, &head, sizeof head);
    return head.point_count >= 1 && head.point_count <= MANIFOLD_MAX_POINTS && head.color < COLOR_COUNT &&
           head.order >= 0 && head.order < INT32_MAX / 2 &&
           reader_take(reader, contact_size(head.point_count) - sizeof head) != NULL &&
           collider_is_valid(a->shape, head.leaves[0], head.surface_material) &&
           collider_is_valid(b->shape, head.leaves[1], head.surface_material);
}

cn_Result pairs_plan(World* world, Section section) {
    PlannedBody* bodies = world->restore.bodies.data;
    int32_t counts[PAIR_KIND_COUNT] = {0};
    int32_t contacts = 0;
    int32_t reported = 0;
    uint32_t last = 0;
    for (Reader reader = reader_of(section); reader.left > 0;) {
        CachedPair head;
        reader_copy(&reader, &head, sizeof head);
        if (head.bodies[0] < last || head.bodies[0] >= head.bodies[1] ||
            head.bodies[1] >= (uint32_t)world->restore.bodies.count)
            return data_corrupt("a pair's bodies are out of range or out of order");
        const PlannedBody* a = &bodies[last = head.bodies[0]];
        PlannedBody* b = &bodies[head.bodies[1]];
        if (b->paired_with == (int32_t)last) return data_corrupt("two bodies have two pairs");
        b->paired_with = (int32_t)last;
        PairKind kind = pair_kind_of(a->sensor || b->sensor, a->shape, b->shape);
        uint32_t count = head.flags >> PAIR_FLAG_BITS;
        if (head.flags & PAIR_HAS_GAP) reader_take(&reader, sizeof(CachedGap));
        bool valid = kind == PAIR_COMPLEX || count <= (kind == PAIR_CONVEX);
        for (uint32_t i = 0; valid && i < count; i++, contacts++) valid = skip_valid_contact(&reader, a, b);
        if (!valid || reader.overrun) return data_corrupt("a pair's contacts do not fit its shapes");
        counts[kind]++;
        reported += (int32_t)(head.flags & PAIR_REPORTED);
    }
    world->restore.touches = reported;
    bool reserved = pair_slots_reserve(world, counts[0] + counts[1] + counts[2] - slots_live(&world->pair_slots)) &&
                    contacts_reserve(world, contacts - slots_live(&world->contact_slots));
    for (int32_t kind = 0; kind < PAIR_KIND_COUNT; kind++)
        reserved = reserved && pairs_reserve(world, kind, counts[kind] - world->pair_counts[kind]);
    return reserved ? CN_OK : CN_OUT_OF_MEMORY;
}

INLINE const uint8_t* read_contact(const uint8_t* in, Contact* contact) {
    CachedContact head;
    memcpy(&head, in, sizeof head);
    const uint8_t* rows = in + sizeof head;
    UNROLLED_ROWS
    for (size_t i = 0; i < COMMON_ROW_COUNT; i++)
        f4_store((char*)contact + COMMON_ROWS[i], f4_finite(f4_load(rows + i * sizeof(F4))));
    rows += COMMON_ROW_COUNT * sizeof(F4);
    if (head.point_count == 1) {
        F4 first = f4_finite(f4_load(rows));
        contact->separation = __builtin_shufflevector(first, f4(UNUSED_SEPARATION), 0, 5, 6, 7);
        contact->recorded_separation = __builtin_shufflevector(first, f4(UNUSED_SEPARATION), 1, 5, 6, 7);
        contact->normal_impulse = __builtin_shufflevector(first, f4(0), 2, 5, 6, 7);
        f4_store(contact->features, __builtin_shufflevector(f4_load(rows), f4(0), FEATURES_ROW, 5, 6, 7));
        contact->lever1 = contact->lever2 = f4(0);
    } else {
        UNROLLED_ROWS
        for (size_t i = 0; i < POINT_ROW_COUNT; i++) {
            F4 row = f4_load(rows + i * sizeof(F4));
            f4_store((char*)contact + POINT_ROWS[i], i == FEATURES_ROW ? row : f4_finite(row));
        }
    }
    contact->leaf_a = head.leaves[0];
    contact->leaf_b = head.leaves[1];
    contact->surface_material = head.surface_material;
    contact->order = head.order;
    contact->total_impulse = f4_finite(f4(head.total_impulse))[0];
    contact->approach_speed = f4_finite(f4(head.approach_speed))[0];
    contact->preload = f4_finite(f4(head.preload))[0];
    contact->cache = (CollideCache){head.kind, head.index_a, head.index_b, head.separation};
    contact->flags = head.flags;
    contact->point_count = head.point_count;
    contact->color = head.color;
    contact->muted = head.muted;
    contact->one_way_holds = head.one_way_holds;
    memcpy(contact->footprints, head.footprints, sizeof contact->footprints);
    contact->surface_velocity = vec3(0, 0, 0);
    return in + contact_size(head.point_count);
}

// Returns the bytes after the pair's contacts.
INLINE const uint8_t* restore_contacts(World* world, int32_t index, uint32_t count, const uint8_t* in) {
    Pair* pair = &world->pairs.data[index];
    int32_t a = pair->bodies[0];
    int32_t b = pair->bodies[1];
    uint32_t flags = (body_is_dynamic(world, a) ? CONTACT_A_DYNAMIC : 0) |
                     (body_is_dynamic(world, b) ? CONTACT_B_DYNAMIC : 0) |
                     (bodies_have_surface(world, a, b) ? CONTACT_ON_SURFACE : 0);
    if ((flags & CONTACT_A_DYNAMIC) && (flags & CONTACT_B_DYNAMIC)) islands_join(world, a, b);
    int32_t* link = &pair->contact;
    for (uint32_t i = 0; i < count; i++) {
        Contact* contact = &world->contacts.data[*link = slots_take(&world->contact_slots)];
        in = read_contact(in, contact);
        contact->flags =
            (uint16_t)((contact->flags & ~(CONTACT_A_DYNAMIC | CONTACT_B_DYNAMIC | CONTACT_ON_SURFACE)) | flags);
        contact->body_a = a;
        contact->body_b = b;
        contact->pair = index;
        contact->active_index = contact->next = NONE;
        contact_take_color(world, contact, contact->color);
        link = &contact->next;
    }
    return in;
}

void pairs_restore(World* world, Section section) {
    const PlannedBody* bodies = world->restore.bodies.data;
    for (const uint8_t* in = section.bytes; in != NULL && in < section.bytes + section.size;) {
        CachedPair head;
        CachedGap gap = {.clearance = -DBL_MAX};
        memcpy(&head, in, sizeof head);
        in += sizeof head;
        if (head.flags & PAIR_HAS_GAP) memcpy(&gap, in, sizeof gap);
        in += head.flags & PAIR_HAS_GAP ? sizeof gap : 0;
        const PlannedBody* first = &bodies[head.bodies[0]];
        const PlannedBody* second = &bodies[head.bodies[1]];
        int32_t a = first->slot;
        int32_t b = second->slot;
        uint32_t count = head.flags >> PAIR_FLAG_BITS;
        // Only forged bytes have a pair that may not be.
        if (!bodies_may_collide(world, a, b)) {
            for (; count > 0; count--) in += contact_size(in[offsetof(CachedContact, point_count)]);
            continue;
        }

        int32_t index =
            pair_link(world, a, b, pair_kind_of(first->sensor || second->sensor, first->shape, second->shape));
        Pair* pair = &world->pairs.data[index];
        pair->cache = (CollideCache){gap.kind, gap.index_a, gap.index_b, gap.separation};
        pair->reported = (head.flags & PAIR_REPORTED) != 0;
        pair->overlapping = pair->kind == PAIR_SENSOR && (head.flags & (PAIR_OVERLAPPING | PAIR_REPORTED));
        world->reported_pairs += pair->reported;
        if (count > 0) in = restore_contacts(world, index, count, in);
        bool awake = body_is_awake(world, a) || body_is_awake(world, b);
        Watch watch = {a, b, gap.axis, index, pair->reported && count == 0 ? -DBL_MAX : gap.clearance};
        if (count == 0 && awake) {
            pair->watch = world->watches[pair->kind].count;
            array_push(world->watches[pair->kind], watch);
        } else if (awake || (head.flags & PAIR_WATCHED)) {
            pair_update_activity(world, index);
            if (pair->watch != NONE) world->watches[pair->kind].data[pair->watch] = watch;
        }
    }
}
