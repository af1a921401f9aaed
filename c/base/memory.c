#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/errors.h"
#include "include/cairn/host.h"

// In bytes. Blocks up to this size are shared, so that many small worlds do not each keep their own. A larger block
// stays with its owner, and so is freed with it.
// Test: model/memory "1,000 small worlds live at once".
#define MAX_SPARE_BYTES ((size_t)1 << 19)

// The shared scratch block, while no owner is using it. It begins with its size in bytes.
static _Atomic(size_t*) spare;

// The allocator that the host program has set, or all zeros.
static cn_Allocator host_allocator;

// A block must go back to the allocator that it came from, so the allocator can change only while no block is live.
static atomic_size_t live_blocks;

void* memory_allocate(size_t bytes) {
    if (bytes > SIZE_MAX / 2) return NULL;
    bytes = (bytes / CACHE_LINE + 1) * CACHE_LINE;
    void* block = host_allocator.allocate != NULL ? host_allocator.allocate(host_allocator.context, bytes, CACHE_LINE)
                                                  : aligned_alloc(CACHE_LINE, bytes);
    if (block != NULL) atomic_fetch_add_explicit(&live_blocks, 1, memory_order_relaxed);
    return block;
}

void memory_free(void* block) {
    if (block == NULL) return;
    atomic_fetch_sub_explicit(&live_blocks, 1, memory_order_relaxed);
    if (host_allocator.release != NULL) {
        host_allocator.release(host_allocator.context, block);
    } else {
        free(block);
    }
}

cn_Result cn_set_allocator(const cn_Allocator* allocator) {
    bool whole = allocator == NULL || (allocator->allocate != NULL && allocator->release != NULL);
    if (!arg_holds(whole, "allocator", "must have both of its functions")) return CN_INVALID_ARGUMENT;
    memory_free(atomic_exchange(&spare, NULL));
    if (!arg_holds(live_blocks == 0, "allocator", "cannot change while a world, shape, replay or buffer exists"))
        return CN_INVALID_ARGUMENT;
    host_allocator = allocator != NULL ? *allocator : (cn_Allocator){0};
    return CN_OK;
}

static void* block_of(const void* data) {
    void* block;
    memcpy(&block, data, sizeof block);
    return block;
}

void allocator_release(Allocator* allocator) {
    for (int32_t i = 0; i < allocator->array_count; i++) memory_free(block_of(allocator->arrays[i]));
}

static bool register_array(Allocator* allocator, void* data) {
    for (int32_t i = 0; i < allocator->array_count; i++) {
        if (allocator->arrays[i] == data) return true;
    }
    if (allocator->array_count == ALLOCATOR_MAX_ARRAYS) return false;
    allocator->arrays[allocator->array_count++] = data;
    return true;
}

bool array_grow(Allocator* allocator, void* data, int32_t* capacity, int32_t keep, int64_t needed, size_t item_size) {
    // Steady growth is geometric; one large request gets little slack, since it is seldom followed by another.
    int64_t geometric = (int64_t)*capacity + *capacity / 4 + 8;
    int64_t new_capacity = geometric >= needed ? geometric : needed + needed / 16;
    if (new_capacity > INT32_MAX || (uint64_t)new_capacity > SIZE_MAX / item_size) return false;
    void* old = block_of(data);
    if (old == NULL && !register_array(allocator, data)) return false;
    void* block = memory_allocate((size_t)new_capacity * item_size);
    if (block == NULL) return false;

    if (old != NULL) memcpy(block, old, (size_t)keep * item_size);
    memory_free(old);
    memcpy(data, &block, sizeof block);
    allocator->bytes += (size_t)(new_capacity - *capacity) * item_size;
    *capacity = (int32_t)new_capacity;
    return true;
}

void spare_borrow(Allocator* allocator, void* data, int32_t* capacity, size_t item_size) {
    if (block_of(data) != NULL || !register_array(allocator, data)) return;
    size_t* block = atomic_exchange(&spare, NULL);
    if (block == NULL) return;
    memcpy(data, &block, sizeof block);
    *capacity = (int32_t)(*block / item_size);
    allocator->bytes += (size_t)*capacity * item_size;
}

void spare_return(Allocator* allocator, void* data, int32_t* capacity, size_t item_size) {
    size_t* block = block_of(data);
    size_t bytes = (size_t)*capacity * item_size;
    if (block == NULL || bytes > MAX_SPARE_BYTES) return;
    *block = bytes;
    memory_free(atomic_exchange(&spare, block));
    memset(data, 0, sizeof block);
    *capacity = 0;
    allocator->bytes -= bytes;
}
