// The bytes of one contact, which are a cache: they are read only under the same CN_SIMULATION_ID.
#pragma once

#include <string.h>

#include "shapes/compound.h"
#include "shapes/surface.h"
#include "world/graph/records.h"

typedef struct CachedFeatures {
    float separation;
    uint16_t kind, index_a, index_b, unused;
} CachedFeatures;

// A contact is this, then rows of four floats, then its extras if it has any.
typedef struct CachedContact {
    float total_impulse;
    uint32_t flags;
    uint8_t point_count, color, footprints[2];
} CachedContact;

// These come above the contact's own flags.
enum {
    CONTACT_HAS_EXTRAS = 1 << 16,
    CONTACT_IS_MUTED = 1 << 17,
    CONTACT_ONE_WAY_HOLDS = 1 << 18,
    CONTACT_WAITED_SHIFT = 19,
};

// What most contacts have none of.
typedef struct CachedExtras {
    int32_t leaves[2], surface_material, order;
    Vec3 rolling_impulse;
    float rolling_radius, approach_speed, preload;
    CachedFeatures features;
    Vec3 brief_friction;
    float other_dt; // Zero if the contact's impulses are those of a step as long as the world's.
} CachedExtras;

static const CachedExtras NO_EXTRAS = {.leaves = {NONE, NONE}, .surface_material = NONE};

// A stored row is a vector and the number that follows it.
ASSERT_LANE(Contact, normal, 3, friction);
ASSERT_LANE(Contact, tangent, 3, static_friction);
ASSERT_LANE(Contact, anchor_a, 3, restitution);
ASSERT_LANE(Contact, anchor_b, 3, slop);
ASSERT_LANE(Contact, friction_impulse, 3, twist_impulse);
ASSERT_LANE(Contact, recorded_offset, 3, drift_limit);
ASSERT_LANE(Contact, rolling_impulse, 3, rolling_radius);

#define ROW(field) offsetof(Contact, field)
static const uint16_t COMMON_ROWS[] = {ROW(normal),
                                       ROW(tangent),
                                       ROW(anchor_a),
                                       ROW(anchor_b),
                                       ROW(friction_impulse),
                                       ROW(recorded_rotation_a),
                                       ROW(recorded_rotation_b),
                                       ROW(recorded_offset)};
#define COMMON_ROW_COUNT (sizeof COMMON_ROWS / sizeof *COMMON_ROWS)

// The first four have a lane for each point. With one point, their first lanes make one row, and there are no levers.
enum {
    FEATURES_ROW = 3,
    POINT_ROW_COUNT = 6
};
static const uint16_t POINT_ROWS[POINT_ROW_COUNT] = {
    ROW(separation), ROW(recorded_separation), ROW(normal_impulse), ROW(features), ROW(lever1), ROW(lever2)};

#define UNROLLED_ROWS _Pragma("GCC unroll 9")

#define MOST_CONTACT_BYTES                                                                                             \
    (sizeof(CachedContact) + (COMMON_ROW_COUNT + POINT_ROW_COUNT) * sizeof(F4) + sizeof(CachedExtras))

INLINE uint32_t rows_size(uint32_t point_count) {
    return (uint32_t)((COMMON_ROW_COUNT + (point_count == 1 ? 1 : POINT_ROW_COUNT)) * sizeof(F4));
}

INLINE uint32_t contact_size(const CachedContact* head) {
    return (uint32_t)(sizeof *head + rows_size(head->point_count) +
                      (head->flags & CONTACT_HAS_EXTRAS ? sizeof(CachedExtras) : 0));
}

INLINE CachedFeatures features_of(const CollideCache* cache) {
    return (CachedFeatures){cache->separation, cache->kind, cache->index_a, cache->index_b, 0};
}

INLINE CollideCache cache_of(const CachedFeatures* features) {
    return (CollideCache){features->kind, features->index_a, features->index_b, features->separation};
}

INLINE bool has_features(const CollideCache* cache) {
    return (cache->kind | cache->index_a | cache->index_b) != 0;
}

INLINE float other_dt(const Contact* contact, float dt) {
    return contact->total_impulse != 0 && contact->dt != dt ? contact->dt : 0;
}

INLINE bool has_extras(const Contact* contact, float dt) {
    return ((contact->leaf_a & contact->leaf_b & contact->surface_material) != NONE) | (contact->order != 0) |
               has_features(&contact->cache) | (contact->rolling_radius != 0) | (contact->approach_speed != 0) |
               (contact->preload != 0) ||
           !vec3_is_zero(contact->brief_friction) || other_dt(contact, dt) != 0;
}

INLINE uint8_t* write_contact(const Contact* contact, float dt, uint8_t* out) {
    CachedContact head = {
        contact->total_impulse,
        contact->flags | (has_extras(contact, dt) ? CONTACT_HAS_EXTRAS : 0) | (contact->muted ? CONTACT_IS_MUTED : 0) |
            (contact->one_way_holds ? CONTACT_ONE_WAY_HOLDS : 0) | (uint32_t)contact->waited << CONTACT_WAITED_SHIFT,
        contact->point_count,
        contact->color,
        {contact->footprints[0], contact->footprints[1]}};
    memcpy(out, &head, sizeof head);
    if (head.flags & CONTACT_HAS_EXTRAS) {
        CachedExtras extras = {{contact->leaf_a, contact->leaf_b},
                               contact->surface_material,
                               contact->order,
                               contact->rolling_impulse,
                               contact->rolling_radius,
                               contact->approach_speed,
                               contact->preload,
                               features_of(&contact->cache),
                               contact->brief_friction,
                               other_dt(contact, dt)};
        memcpy(out + sizeof head + rows_size(head.point_count), &extras, sizeof extras);
    }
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
    return out + contact_size(&head);
}

INLINE bool collider_is_valid(const Shape* shape, int32_t leaf, int32_t material) {
    if (shape->kind == SHAPE_COMPOUND ? compound_find_leaf(shape->compound, leaf) == NULL : leaf != NONE) return false;
    if (leaf != NONE) shape = compound_leaf(shape->compound, leaf)->shape;
    return material == NONE || shape->surface == NULL || (material >= 0 && material < surface_material_count(shape));
}

INLINE CachedExtras extras_of(const CachedContact* head, const uint8_t* contact) {
    CachedExtras extras = NO_EXTRAS;
    if (head->flags & CONTACT_HAS_EXTRAS) memcpy(&extras, contact + contact_size(head) - sizeof extras, sizeof extras);
    return extras;
}

// The bytes after a contact, or null if it is cut short or impossible.
INLINE const uint8_t* skip_contact(const uint8_t* in, const uint8_t* end, CachedContact* head) {
    if ((size_t)(end - in) < sizeof *head) return NULL;
    memcpy(head, in, sizeof *head);
    bool valid = head->point_count >= 1 && head->point_count <= MANIFOLD_MAX_POINTS && head->color < COLOR_COUNT &&
                 (size_t)(end - in) >= contact_size(head);
    return valid ? in + contact_size(head) : NULL;
}

// Whether a contact's colliders are ones that these shapes have.
INLINE bool contact_fits_shapes(const CachedContact* head, const uint8_t* contact, const Shape* a, const Shape* b) {
    CachedExtras extras = extras_of(head, contact);
    return extras.order >= 0 && extras.order < INT32_MAX / 2 &&
           collider_is_valid(a, extras.leaves[0], extras.surface_material) &&
           collider_is_valid(b, extras.leaves[1], extras.surface_material);
}

INLINE void take_extras(Contact* contact, CachedExtras extras, float dt) {
    contact->leaf_a = extras.leaves[0];
    contact->leaf_b = extras.leaves[1];
    contact->surface_material = extras.surface_material;
    contact->order = extras.order;
    contact->cache = cache_of(&extras.features);
    f4_store((char*)contact + ROW(rolling_impulse), f4_finite((F4){extras.rolling_impulse.x, extras.rolling_impulse.y,
                                                                   extras.rolling_impulse.z, extras.rolling_radius}));
    // Only forged bytes have an impulse without a radius, and the next save might leave it out.
    if (contact->rolling_radius == 0) contact->rolling_impulse = vec3(0, 0, 0);
    F4 numbers = f4_finite((F4){extras.approach_speed, extras.preload, extras.other_dt, 0});
    contact->approach_speed = numbers[0];
    contact->preload = numbers[1];
    contact->dt = numbers[2] > 0 ? numbers[2] : dt;
    contact->brief_friction = vec3_from_row(f4_finite(row_from_vec3(extras.brief_friction)));
}

INLINE const uint8_t* read_contact(const uint8_t* in, float dt, Contact* contact) {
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
    // With constants for most contacts, the compiler leaves out their checks.
    if (head.flags & CONTACT_HAS_EXTRAS) {
        take_extras(contact, extras_of(&head, in), dt);
    } else {
        take_extras(contact, NO_EXTRAS, dt);
    }
    contact->total_impulse = f4_finite(f4(head.total_impulse))[0];
    contact->flags = (uint16_t)head.flags;
    contact->point_count = head.point_count;
    contact->color = head.color;
    contact->muted = (head.flags & CONTACT_IS_MUTED) != 0;
    contact->one_way_holds = (head.flags & CONTACT_ONE_WAY_HOLDS) != 0;
    contact->waited = head.flags >> CONTACT_WAITED_SHIFT;
    memcpy(contact->footprints, head.footprints, sizeof contact->footprints);
    contact->surface_velocity = vec3(0, 0, 0);
    return in + contact_size(&head);
}
