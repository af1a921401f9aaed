// The fuzz targets. Each runs one case, which depends only on what it draws, and reports through the harness's checks.
// It returns whether the engine accepted the input, or nearly all of a sequence of calls.
#pragma once

#include "support/random.h"

typedef bool Target(Random* random);

Target fuzz_hull, fuzz_mesh, fuzz_field, fuzz_decomposition, fuzz_readers, fuzz_calls;
