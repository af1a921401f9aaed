#pragma once

#include "base/scheduler.h"
#include "world/world.h"

// Runs one stage of a step on the world's threads. With `profile`, the time of a stage that is large enough to share is
// taken out of the step's serial time, however many threads there are.
void world_run(World* world, Task* task, void* context, int32_t count, int32_t grain);

// With `profile`, adds the time since the last lap to a stage's, and to the step's.
void world_lap(World* world, double* last, double* stage);

// As world_run, for work that does not count in a step's times.
void world_share(const World* world, Task* task, void* context, int32_t count, int32_t grain);
