// Working memory: one block for each world, which the stages of a step cut into arrays of any type.
#pragma once

#include "base/memory.h"

typedef struct CacheLine {
    _Alignas(CACHE_LINE) uint8_t bytes[CACHE_LINE];
} CacheLine;

// A bump allocator. `used` goes on growing past the capacity, so that the caller learns how much was needed.
typedef struct Arena {
    CacheLine* lines;
    int64_t capacity, used;
} Arena;

INLINE bool arena_sufficed(const Arena* arena) {
    return arena->used <= arena->capacity;
}

// With CN_FENCES, a poisoned line follows each array, so that AddressSanitizer catches an overrun into the next array.
#ifdef CN_FENCES
#include <sanitizer/asan_interface.h>
#define FENCE_LINES 1
#define FORBID_BYTES(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define ALLOW_BYTES(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define FENCE_LINES 0
#define FORBID_BYTES(start, size) ((void)0)
#define ALLOW_BYTES(start, size) ((void)0)
#endif

// How much of an arena an array takes.
INLINE int64_t arena_lines(int64_t count, size_t item_size) {
    return (count * (int64_t)item_size + CACHE_LINE - 1) / CACHE_LINE + FENCE_LINES;
}

// An array, or null once the arena has run out.
INLINE void* arena_take(Arena* arena, int64_t count, size_t item_size) {
    int64_t start = arena->used;
    arena->used += arena_lines(count, item_size);
    if (!arena_sufficed(arena) || arena->lines == NULL) return NULL;
    FORBID_BYTES(arena->lines + start, (size_t)(arena->used - start) * CACHE_LINE);
    ALLOW_BYTES(arena->lines + start, (size_t)count * item_size);
    return arena->lines + start;
}

// The length of the longest array that still fits in the arena.
INLINE int64_t arena_items_left(const Arena* arena, size_t item_size) {
    int64_t lines = arena->capacity - arena->used - FENCE_LINES;
    return lines > 0 ? lines * CACHE_LINE / (int64_t)item_size : 0;
}

// The block that arenas are cut from. Every arena starts where the kept lines end, so its arrays last only until the
// next arena is made, unless scratch_keep keeps them. Kept arrays never move: a block that is outgrown while it holds
// any is retired, and freed by scratch_clear.
typedef struct Scratch {
    ARRAY(CacheLine) block; // The first line is reserved for the link in the list of retired blocks.
    int64_t kept;
    void* retired;
} Scratch;

// One of `count` equal parts of the free lines, so that each thread can have its own.
INLINE Arena scratch_arena(const Scratch* scratch, int32_t index, int32_t count) {
    int64_t start = 1 + scratch->kept;
    int64_t lines = scratch->block.capacity > start ? (scratch->block.capacity - start) / count : 0;
    return (Arena){lines == 0 ? NULL : scratch->block.data + start + index * lines, lines, 0};
}

// Keeps the arrays of an arena that had all the free lines, until the scratch is cleared.
INLINE void scratch_keep(Scratch* scratch, const Arena* arena) {
    CN_ASSERT(arena_sufficed(arena));
    scratch->kept += arena->used;
}

// Both make at least `lines` lines free, and return false when memory has run out. scratch_extend also preserves the
// contents of the free lines, and may be called only while nothing is kept.
bool scratch_grow(Allocator* allocator, Scratch* scratch, int64_t lines);
bool scratch_extend(Allocator* allocator, Scratch* scratch, int64_t lines);

// An arena in which one array fits, or one without lines when memory has run out.
Arena scratch_arena_for(Allocator* allocator, Scratch* scratch, int64_t count, size_t item_size);

// Invalidates every array, and frees the retired blocks. If anything was kept, call this before the owner is released.
void scratch_clear(Scratch* scratch);

// Small worlds take turns with one block, so that many cost no more than one.
void scratch_borrow(Allocator* allocator, Scratch* scratch);
void scratch_return(Allocator* allocator, Scratch* scratch);
