// A 64-bit running hash. It detects change; it is no defence against an adversary.
#pragma once

#include <string.h>

#include "base/memory.h"

#define HASH_SEED 0x9e3779b97f4a7c15ULL

// The mixing steps are those of SplitMix64 (Steele, Lea and Flood; constants by Stafford).
INLINE uint64_t hash_word(uint64_t hash, uint64_t word) {
    uint64_t x = (hash ^ word) + HASH_SEED;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
}

// Floats convert to doubles exactly, so this hashes floats too.
INLINE uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return hash_word(hash, bits);
}

// Hashes `count` 32-bit integers or floats.
INLINE uint64_t hash_words(uint64_t hash, const void* words, size_t count) {
    for (size_t i = 0; i < count; i += 2) {
        uint32_t pair[2] = {0, 0};
        memcpy(&pair[0], (const char*)words + 4 * i, 4);
        if (i + 1 < count) memcpy(&pair[1], (const char*)words + 4 * i + 4, 4);
        hash = hash_word(hash, (uint64_t)pair[1] << 32 | pair[0]);
    }
    return hash;
}

// Splits a hash into two words as the API returns it, with the high word first.
INLINE void hash_split(uint64_t hash, uint32_t words[2]) {
    words[0] = (uint32_t)(hash >> 32);
    words[1] = (uint32_t)hash;
}
