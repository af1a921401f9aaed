// Runs a stage of work as blocks that the caller and any workers present claim. The caller waits only for blocks that
// are under way, never for workers, so it can always finish alone. One pool of workers serves every world.
#pragma once

#include "include/cairn/host.h"

// Works on items [begin, end). It must not allocate, and its results must not depend on where the range is cut.
typedef void Task(void* context, int32_t begin, int32_t end);

// Starts workers until the pool has `count`. One that cannot start only means fewer threads.
void scheduler_start_workers(uint32_t count);

// Runs `task` over [0, count) on up to `threads` threads, in blocks of at least `grain` items, and returns when done.
void scheduler_run(uint32_t threads, Task* task, void* context, int32_t count, int32_t grain);

// The same on a host's threads.
void scheduler_run_lent(const cn_JobSystem* jobs, Task* task, void* context, int32_t count, int32_t grain);
