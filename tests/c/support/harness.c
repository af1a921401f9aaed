#include "harness.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TESTS 64
#define MAX_REPORTS_PER_TEST 20

static struct {
    const char* name;
    void (*run)(void);
} tests[MAX_TESTS];

static int32_t test_count;
static int64_t checks, failures; // Of the running test.
static char current_case[256];
static int32_t allocations_left = -1;
static bool allocation_failed;

// A program may end in an abort.
__attribute__((constructor)) static void print_at_once(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
}

void register_test(const char* name, void (*run)(void)) {
    REQUIRE(test_count < MAX_TESTS);
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void describe_case(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses va_start in any file but its first
    vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
}

// Counts a check, and says whether to report it.
static bool tally(bool held) {
    checks++;
    return !held && ++failures <= MAX_REPORTS_PER_TEST;
}

bool check_true(bool condition, const char* text, const char* file, int line) {
    if (tally(condition)) printf("%s:%d: not %s [%s]\n", file, line, text, current_case);
    return condition;
}

bool check_near(double actual, double expected, double tolerance, const char* text, const char* file, int line) {
    bool held = fabs(actual - expected) <= tolerance;
    if (tally(held)) {
        printf("%s:%d: %s is %.10g, not %.10g within %.3g [%s]\n", file, line, text, actual, expected, tolerance,
               current_case);
    }
    return held;
}

bool check_at_most(double actual, double limit, const char* text, const char* file, int line) {
    bool held = actual <= limit;
    if (tally(held)) printf("%s:%d: not %s: %.10g > %.10g [%s]\n", file, line, text, actual, limit, current_case);
    return held;
}

void fail_fatally(const char* text, const char* file, int line) {
    printf("%s:%d: cannot go on without %s [%s]\n", file, line, text, current_case);
    abort();
}

void* test_allocate(size_t count, size_t size) {
    void* block = calloc(count > 0 ? count : 1, size);
    REQUIRE(block != NULL);
    return block;
}

void fail_allocation_after(int32_t count) {
    allocations_left = count;
    allocation_failed = false;
}

int32_t allocations_before_failure(void) {
    return allocations_left;
}

bool stop_failing_allocations(void) {
    allocations_left = -1;
    return allocation_failed;
}

// The tests' copy of the engine is compiled to call this in place of aligned_alloc.
void* fallible_aligned_alloc(size_t alignment, size_t size) {
    if (allocations_left < 0 || allocations_left-- > 0) return aligned_alloc(alignment, size);
    allocation_failed = true;
    return NULL;
}

bool checks_have_failed(void) {
    return failures > 0;
}

// Weak, because libFuzzer brings its own.
__attribute__((weak)) int main(int argc, char** argv) {
    int32_t ran = 0;
    int32_t passed = 0;
    for (int32_t i = 0; i < test_count; i++) {
        if (argc > 1 && strstr(tests[i].name, argv[1]) == NULL) continue;
        checks = failures = 0;
        current_case[0] = '\0';
        tests[i].run();
        bool ok = checks > 0 && failures == 0;
        printf("%s %s (%lld of %lld checks held)\n", ok ? "ok    " : "FAILED", tests[i].name,
               (long long)(checks - failures), (long long)checks);
        ran++;
        passed += ok;
    }
    return ran > 0 && passed == ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
