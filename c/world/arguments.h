// Checks of what callers pass, against the limits of cairn.h. Each is false for a NaN.
#pragma once

#include "world/world.h"

bool world_def_is_valid(const cn_WorldDef* def);
bool position_is_valid(const Position* position);

// The nearest that is valid, for what the engine works out and a caller may pass back.
Position position_limited(Position position);

// These also normalise quaternions and directions.
bool direction_check(Vec3* direction); // Zero stays zero, and one of unit length keeps its bits.
bool body_options_check(cn_BodyOptions* options);
bool body_def_check(cn_BodyDef* def);

// In WebAssembly, memcmp goes a byte at a time.
INLINE bool bytes_differ(const char* a, const char* b, size_t size) {
    if (size < sizeof(F4)) return memcmp(a, b, size) != 0;
    I4 differences = (I4)f4_load(a + size - sizeof(F4)) ^ (I4)f4_load(b + size - sizeof(F4));
    for (size_t i = 0; i + sizeof(F4) < size; i += sizeof(F4)) differences |= (I4)f4_load(a + i) ^ (I4)f4_load(b + i);
    return mask_bits(differences != 0) != 0;
}

// Whether the bytes from one member to the end of another differ.
#define SPAN_DIFFERS(Type, a, b, first, last)                                                                          \
    bytes_differ((const char*)(a) + offsetof(Type, first), (const char*)(b) + offsetof(Type, first),                   \
                 offsetof(Type, last) + sizeof((a)->last) - offsetof(Type, first))

// Whether two valid sets of options differ in more than their tags.
bool body_options_differ(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether they are the same to the bit, tags and all.
bool body_options_match(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether a body of this motion type may have the shape.
bool shape_suits_motion(const Shape* shape, uint8_t motion);

// Whether the world may be changed now.
INLINE cn_Result world_status(const World* world) {
    return world->failed ? CN_WORLD_FAILED : world->paused || world->restore.bytes != NULL ? CN_WORLD_LOCKED : CN_OK;
}

// The slot of a body that is to be changed.
INLINE cn_Result find_changeable(const World* world, cn_BodyId id, int32_t* slot) {
    *slot = id_map_find(&world->body_ids, id);
    return world_status(world) == CN_OK && *slot == NONE ? CN_UNKNOWN_BODY : world_status(world);
}

INLINE void write_hash(uint64_t hash, uint32_t words[2]) {
    words[0] = (uint32_t)(hash >> 32);
    words[1] = (uint32_t)hash;
}
