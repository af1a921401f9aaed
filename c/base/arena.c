#include "base/arena.h"

#include <string.h>

static void lift_fences(const Scratch* scratch) {
    ALLOW_BYTES(scratch->block.data, (size_t)scratch->block.capacity * CACHE_LINE);
    (void)scratch;
}

bool scratch_grow(Allocator* allocator, Scratch* scratch, int64_t lines) {
    int64_t needed = 1 + scratch->kept + lines;
    if (needed <= scratch->block.capacity) return true;
    lift_fences(scratch);
    if (scratch->kept == 0) return array_renew(allocator, scratch->block, needed);

    // The new block also has space for the lines that are kept in the old block, so that the next step needs only the
    // new block.
    void* old = scratch->block.data;
    scratch->block.data = NULL;
    if (!array_renew(allocator, scratch->block, needed)) {
        scratch->block.data = old;
        return false;
    }
    memcpy(old, &scratch->retired, sizeof(void*));
    scratch->retired = old;
    return true;
}

bool scratch_extend(Allocator* allocator, Scratch* scratch, int64_t lines) {
    CN_ASSERT(scratch->kept == 0);
    lift_fences(scratch);
    scratch->block.count = scratch->block.capacity;
    return array_reserve(allocator, scratch->block, 1 + lines);
}

Arena scratch_arena_for(Allocator* allocator, Scratch* scratch, int64_t count, size_t item_size) {
    // An empty array needs an address too.
    bool fits = scratch_grow(allocator, scratch, arena_lines(count, item_size) + 1);
    return fits ? scratch_arena(scratch, 0, 1) : (Arena){0};
}

void scratch_clear(Scratch* scratch) {
    lift_fences(scratch);
    scratch->kept = 0;
    while (scratch->retired != NULL) {
        void* block = scratch->retired;
        memcpy(&scratch->retired, block, sizeof(void*));
        memory_free(block);
    }
}

void scratch_borrow(Allocator* allocator, Scratch* scratch) {
    spare_borrow(allocator, &scratch->block.data, &scratch->block.capacity, CACHE_LINE);
}

void scratch_return(Allocator* allocator, Scratch* scratch) {
    scratch_clear(scratch);
    spare_return(allocator, &scratch->block.data, &scratch->block.capacity, CACHE_LINE);
}
