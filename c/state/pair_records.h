// What the writer and the readers of the cache of pairs share.
#pragma once

#include "state/stored_contacts.h"
#include "world/saving.h"

enum {
    PAIR_REPORTED = 1,
    PAIR_OVERLAPPING = 2,
    PAIR_ACTIVE = 4,
    PAIR_HAS_GAP = 8,    // A CachedGap follows,
    PAIR_HAS_CACHE = 16, // and then a CachedFeatures.
    PAIR_FLAG_BITS = 5,
};

// Most pairs have these flags and bodies of these traits. Given as constants, they strip the code that reads a pair of
// most of its work.
enum {
    USUAL_APART = PAIR_ACTIVE | PAIR_HAS_GAP,
    USUAL_TOUCHING = 1 << PAIR_FLAG_BITS,
    USUAL_TRAITS = PLANNED_AWAKE | PLANNED_DYNAMIC,
};

typedef struct CachedPair {
    uint32_t bodies[2];
    uint32_t flags; // Above them, the count of the contacts that follow.
} CachedPair;

typedef struct __attribute__((packed)) CachedGap {
    double clearance;
    Vec3 axis;
} CachedGap;

INLINE PairKind planned_pair_kind(uint32_t traits) {
    return traits & PLANNED_SENSOR       ? PAIR_SENSOR
           : traits & PLANNED_DEFORMABLE ? PAIR_DEFORMABLE
           : traits & PLANNED_COMPLEX    ? PAIR_COMPLEX
                                         : PAIR_CONVEX;
}

INLINE uint32_t pair_size(uint32_t flags) {
    return (uint32_t)(sizeof(CachedPair) + (flags & PAIR_HAS_GAP ? sizeof(CachedGap) : 0) +
                      (flags & PAIR_HAS_CACHE ? sizeof(CachedFeatures) : 0));
}
