#include "base/assertions.h"

#ifdef CN_VALIDATE
#include <stdio.h>
#include <stdlib.h>

void assertion_failed(const char* condition, const char* file, int line) {
    // The module has no standard streams, and shows the place in the stack trace of its trap.
#ifdef __EMSCRIPTEN__
    (void)condition, (void)file, (void)line;
#else
    (void)fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
#endif
    abort();
}
#endif
