// What a native program can ask of the library, and lend to it. None of it changes any result.
#ifndef CAIRN_HOST_H
#define CAIRN_HOST_H

#include "world.h"

CN_BEGIN

typedef struct cn_Version {
    uint32_t major, minor, patch;
    uint32_t abi, simulation_id, format;
} cn_Version;

/// The library's own CN_VERSION_MAJOR and the rest, which may be later than those of the headers.
CN_NATIVE_API cn_Version cn_version(void);

/// Both are called only from inside a call of the API, on the thread that made that call.
typedef struct cn_Allocator {
    /// `bytes` is a multiple of `alignment`, which is a power of two. Null makes the call give CN_OUT_OF_MEMORY.
    void* (*allocate)(void* context, size_t bytes, size_t alignment);
    void (*release)(void* context, void* block); ///< The block is never null.
    void* context;
} cn_Allocator;

/// Sets where all memory comes from, or with null goes back to the C library. The struct is copied. It gets
/// CN_INVALID_ARGUMENT while any world, shape, replay or buffer exists, and no other thread may be in a call meanwhile.
CN_NATIVE_API cn_Result cn_set_allocator(const cn_Allocator* allocator);

/// A job never waits for another, and never allocates.
typedef void cn_Job(void* data, uint32_t index);

typedef struct cn_JobSystem {
    /// Calls `job(data, i)` once for each i below `count`, in any order and on any threads, and returns when all have
    /// returned and their writes are visible. It is called on the thread that called the API, many times in a step.
    void (*run)(void* context, cn_Job* job, void* data, uint32_t count);
    void* context;
    uint32_t threads; ///< The most jobs that it runs at once, from 1 to CN_MAX_THREADS.
} cn_JobSystem;

/// Has the world's steps and batches of rays use the host's threads in place of the engine's workers, of which a world
/// that is made with one thread starts none. The struct is copied. With null the world goes on with one thread.
CN_NATIVE_API cn_Result cn_world_set_job_system(cn_World* world, const cn_JobSystem* jobs);

CN_END

#endif
