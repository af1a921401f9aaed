// Assertions of the engine's own invariants. A caller's mistake gets a result code, and never reaches an assertion.
#pragma once

#include <stddef.h>

// An expression that stops a test build where a condition is false. Other builds never evaluate the condition.
#ifdef CN_VALIDATE
_Noreturn void assertion_failed(const char* condition, const char* file, int line);
#define CN_ASSERT(condition) ((condition) ? (void)0 : assertion_failed(#condition, __FILE__, __LINE__))
#else
#define CN_ASSERT(condition) ((void)sizeof(condition))
#endif

// For a kernel that loads sixteen bytes at the member `row`, and takes one of the four lanes to be the member `field`.
#define ASSERT_LANE(Type, row, lane, field)                                                                            \
    _Static_assert(offsetof(Type, field) == offsetof(Type, row) + (lane) * sizeof(float),                              \
                   #field " is lane " #lane " of the row at " #row)
