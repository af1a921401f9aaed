#define CN_OPTIMIZE_FOR_SIZE

#include "base/errors.h"
#include "world/status.h"

cn_Version cn_version(void) {
    return (cn_Version){CN_VERSION_MAJOR, CN_VERSION_MINOR, CN_VERSION_PATCH,
                        CN_ABI_VERSION,   CN_SIMULATION_ID, CN_FORMAT_VERSION};
}

cn_Result cn_world_set_job_system(cn_World* world, const cn_JobSystem* jobs) {
    if (world_status(world) == CN_WORLD_LOCKED) return CN_WORLD_LOCKED;
    if (jobs != NULL && !(arg_holds(jobs->run != NULL, "run", "must not be null") &&
                          arg_in_range("threads", jobs->threads, 1, CN_MAX_THREADS)))
        return CN_INVALID_ARGUMENT;
    world->jobs = jobs != NULL ? *jobs : (cn_JobSystem){0};
    world->settings.threads = jobs != NULL ? jobs->threads : 1;
    return CN_OK;
}
