#include "world/stages.h"

#include "base/clock.h"

void world_share(const World* world, Task* task, void* context, int32_t count, int32_t grain) {
#ifndef __EMSCRIPTEN__
    if (world->jobs.run != NULL) {
        scheduler_run_lent(&world->jobs, task, context, count, grain);
        return;
    }
#endif
    scheduler_run(world->settings.threads, task, context, count, grain);
}

void world_run(World* world, Task* task, void* context, int32_t count, int32_t grain) {
    bool timed = world->settings.profile && count >= 2 * grain;
    double start = timed ? clock_milliseconds() : 0;
    world_share(world, task, context, count, grain);
    if (timed) world->stats.serial_ms -= clock_milliseconds() - start;
}

void world_lap(World* world, double* last, double* stage) {
    if (!world->settings.profile) return;
    double now = clock_milliseconds();
    *stage += now - *last;
    world->stats.step_ms += now - *last;
    world->stats.serial_ms += now - *last;
    *last = now;
}
