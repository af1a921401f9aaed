// Runs a stage of work as blocks, which the caller and any workers that are present claim. The caller waits only for
// blocks that are under way, never for workers, so it can always finish alone. One pool of workers serves every world.
//
// This way of sharing a stage between threads follows Erin Catto's Box3D: each thread starts at its own share of the
// blocks, claims each with a compare-and-swap, and then takes what the others have left.
#pragma once

#include "include/cairn/host.h"

// Works on items [begin, end). It must not allocate, and its results must not depend on where the range is cut.
typedef void Task(void* context, int32_t begin, int32_t end);

// Starts workers until the pool has `count`. If a worker cannot start, stages run on fewer threads.
void scheduler_start_workers(uint32_t count);

// Runs `task` over [0, count) on up to `threads` threads, in blocks of at least `grain` items, and returns when done.
void scheduler_run(uint32_t threads, Task* task, void* context, int32_t count, int32_t grain);

// As scheduler_run, on the threads of the host program's job system.
void scheduler_run_lent(const cn_JobSystem* jobs, Task* task, void* context, int32_t count, int32_t grain);
