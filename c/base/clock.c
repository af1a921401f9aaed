#include "base/clock.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/emscripten.h>

double clock_milliseconds(void) {
    return emscripten_get_now();
}
#else
#include <time.h>

double clock_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
#endif
