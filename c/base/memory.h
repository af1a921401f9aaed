// Allocation and growable arrays. Nothing here traps: a failure is reported, and leaves the array as it was.
//
// The rest of this folder has arenas for a step's working memory (arena.h), the thread pool (scheduler.h), a map from
// ids to slots, sorting, hashing, assertions and the last error. None of it knows any physics.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/assertions.h"

#define CACHE_LINE 64

// The index that stands for none.
#define NONE (-1)

// For the small functions that kernels are made of: a call would pass every vector through memory. A source in
// which size matters more defines CN_OPTIMIZE_FOR_SIZE, which leaves the choice to the compiler.
#ifdef CN_OPTIMIZE_FOR_SIZE
#define INLINE static inline __attribute__((unused))
#else
#define INLINE static inline __attribute__((always_inline, unused))
#endif

// For a rare path that the linker would otherwise copy into its hot callers. V8 compiles a whole function when it is
// first called, so a path that many worlds never take would also slow their first step.
#define NOT_INLINED __attribute__((noinline))

// Sixteen bytes at any alignment, which may alias any type.
typedef char __attribute__((vector_size(16), aligned(1), may_alias)) MemoryRow;

// Copies a record whose size is a constant of at least sixteen bytes, or zeroes it if `from` is null. It stands in for
// memcpy and memset, which are slow calls in V8. The stores are volatile, or the compiler would turn them back into
// those calls.
INLINE void memory_fill(void* to, const void* from, size_t size) {
    _Pragma("GCC unroll 16") for (size_t offset = 0; offset < size; offset += sizeof(MemoryRow)) {
        size_t at = offset + sizeof(MemoryRow) < size ? offset : size - sizeof(MemoryRow);
        *(volatile MemoryRow*)((char*)to + at) =
            from != NULL ? *(const MemoryRow*)((const char*)from + at) : (MemoryRow){0};
    }
}

#define COPY_STRUCT(to, from) memory_fill(to, from, sizeof *(to))
#define CLEAR_STRUCT(record) memory_fill(record, NULL, sizeof *(record))

// Uninitialised memory on a cache line of its own, or null.
void* memory_allocate(size_t bytes);
void memory_free(void* block);

// Prefetches a record. WebAssembly has no prefetch instruction, but a run of loads whose results are unused has the
// same effect: their cache misses overlap, whereas those inside a long kernel would come one at a time.
INLINE void memory_fetch(const void* record, size_t size) {
    _Pragma("GCC unroll 8") for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
#ifdef __EMSCRIPTEN__
        (void)((const volatile char*)record)[offset];
#else
        __builtin_prefetch((const char*)record + offset);
#endif
    }
}

#define ALLOCATOR_MAX_ARRAYS 128

// Tracks the arrays of one owner, so that they can be counted and freed together. It holds the address of each ARRAY,
// so an ARRAY must not move once it has grown.
typedef struct Allocator {
    size_t bytes;
    int32_t array_count;
    void* arrays[ALLOCATOR_MAX_ARRAYS]; // The address of each array's `data`.
} Allocator;

// Frees every array that has grown through the allocator.
void allocator_release(Allocator* allocator);

#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type* data;                                                                                                    \
        int32_t count, capacity;                                                                                       \
    }

typedef ARRAY(int32_t) IndexArray;

// Moves the first `keep` items to a block with room for `needed` and some to spare. `data` is a pointer's address.
bool array_grow(Allocator* allocator, void* data, int32_t* capacity, int32_t keep, int64_t needed, size_t item_size);

// Makes room for `needed` items in all. False when memory has run out.
#define array_reserve(allocator, array, needed)                                                                        \
    ((int64_t)(needed) <= (array).capacity ||                                                                          \
     array_grow(allocator, &(array).data, &(array).capacity, (array).count, needed, sizeof *(array).data))

// As array_reserve, but empties the array first, so that nothing is copied.
#define array_renew(allocator, array, needed) ((array).count = 0, array_reserve(allocator, array, needed))

// Lets many owners of a small temporary array share one block. spare_borrow gives the shared block, if it is free, to
// an array that has no block. spare_return makes an array's block the shared one, if it is small enough.
void spare_borrow(Allocator* allocator, void* data, int32_t* capacity, size_t item_size);
void spare_return(Allocator* allocator, void* data, int32_t* capacity, size_t item_size);

// Both add an item to an array that has spare capacity. array_append returns the index of the new item, which the
// caller then fills in.
#define array_append(array) (CN_ASSERT((array).count < (array).capacity), (array).count++)
#define array_push(array, ...) ((array).data[array_append(array)] = (__VA_ARGS__))

// Hands out the indices of a sparse array, reusing freed ones first.
typedef struct SlotPool {
    IndexArray free;
    int32_t used; // Every index so far handed out is below this.
} SlotPool;

INLINE int32_t slots_live(const SlotPool* pool) {
    return pool->used - pool->free.count;
}

// How long the sparse array must be for `extra` more slots to be taken.
INLINE int64_t slots_needed(const SlotPool* pool, int32_t extra) {
    return extra > pool->free.count ? (int64_t)pool->used + extra - pool->free.count : pool->used;
}

// Makes room in a pool and its array for `extra` more slots, so that neither taking nor freeing them can fail.
#define slots_reserve(allocator, pool, array, extra)                                                                   \
    ((array).count = (pool).used, array_reserve(allocator, array, slots_needed(&(pool), extra)) &&                     \
                                      array_reserve(allocator, (pool).free, slots_needed(&(pool), extra)))

INLINE void slots_clear(SlotPool* pool) {
    pool->used = pool->free.count = 0;
}

INLINE int32_t slots_take(SlotPool* pool) {
    return pool->free.count > 0 ? pool->free.data[--pool->free.count] : pool->used++;
}

INLINE void slots_free(SlotPool* pool, int32_t slot) {
    CN_ASSERT(slot >= 0 && slot < pool->used);
    array_push(pool->free, slot);
}
