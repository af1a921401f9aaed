#define CN_OPTIMIZE_FOR_SIZE

#include "base/errors.h"

#include <string.h>

#include "include/cairn/base.h"

// Only one thread calls into a module, and the plain module has no thread-local storage.
#ifdef __EMSCRIPTEN__
static cn_Error last_error = {.reason = ""};
#else
static _Thread_local cn_Error last_error = {.reason = ""};
#endif

const cn_Error* cn_last_error(void) {
    return &last_error;
}

// The end of a name that is too long is lost.
static void prepend(const char* text, size_t length) {
    char* name = last_error.field;
    size_t capacity = sizeof last_error.field - 1;
    if (length > capacity) length = capacity;
    memmove(name + length, name, capacity - length);
    memcpy(name, text, length);
}

NOT_INLINED bool arg_holds(bool good, const char* field, const char* reason) {
    if (good) return true;
    last_error = (cn_Error){.reason = reason};
    prepend(field, strlen(field));
    return false;
}

NOT_INLINED bool arg_in_range(const char* field, double value, double min, double max) {
    if (value >= min && value <= max) return true;
    arg_holds(false, field, "is out of range");
    last_error.value = value;
    last_error.min = min;
    last_error.max = max;
    return false;
}

NOT_INLINED bool arg_inside(bool good, const char* field, int32_t index) {
    if (good) return true;
    if (last_error.field[0] != 0 && field[0] != 0) prepend(".", 1);
    if (index != NONE) {
        prepend("]", 1);
        do prepend(&"0123456789"[index % 10], 1);
        while ((index /= 10) > 0);
        prepend("[", 1);
    }
    prepend(field, strlen(field));
    return false;
}
