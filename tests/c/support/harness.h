// Each *_test.c file is a program. With an argument, it runs only the tests whose names contain it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void register_##name(void) {                                                   \
        register_test(#name, name);                                                                                    \
    }                                                                                                                  \
    static void name(void)

// A failed check is reported and the test goes on. Each gives whether it held.
#define CHECK(condition) check_true(condition, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected) CHECK_NEAR(actual, expected, 0)
#define CHECK_NEAR(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define CHECK_AT_MOST(actual, limit) check_at_most(actual, limit, #actual " <= " #limit, __FILE__, __LINE__)

// Ends the program, for what the rest of a test cannot do without.
#define REQUIRE(condition) ((condition) ? (void)0 : fail_fatally(#condition, __FILE__, __LINE__))

// Names the case at hand in the reports of later failures.
__attribute__((format(printf, 1, 2))) void describe_case(const char* format, ...);

// Zeroed memory for free().
void* test_allocate(size_t count, size_t size);

// Lets `count` more of the engine's allocations succeed, and fails the next.
void fail_allocation_after(int32_t count);

// How many more will succeed.
int32_t allocations_before_failure(void);

// Cancels that, and says whether the failure happened.
bool stop_failing_allocations(void);

// Whether any check of the running test has.
bool checks_have_failed(void);

void register_test(const char* name, void (*run)(void));
bool check_true(bool condition, const char* text, const char* file, int line);
bool check_near(double actual, double expected, double tolerance, const char* text, const char* file, int line);
bool check_at_most(double actual, double limit, const char* text, const char* file, int line);
_Noreturn void fail_fatally(const char* text, const char* file, int line);

// A call that ran out of memory has changed nothing, so it is simply made again.
#define RETRY(call) REQUIRE((call) == CN_OK || (stop_failing_allocations() && (call) == CN_OK))
