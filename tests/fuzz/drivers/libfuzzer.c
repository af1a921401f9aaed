// Runs the target that CAIRN_FUZZ_TARGET names. An input is a seed, and then the choices that the target makes.
#include <stdlib.h>

#include "support/harness.h"
#include "targets.h"

#define SEED_BYTES 4

static Target* named_target(const char* name) {
    static const struct {
        const char* name;
        Target* run;
    } TARGETS[] = {{"hull", fuzz_hull},       {"mesh", fuzz_mesh},
                   {"field", fuzz_field},     {"decomposition", fuzz_decomposition},
                   {"readers", fuzz_readers}, {"calls", fuzz_calls}};
    for (int32_t i = 0; name != NULL && i < COUNT_OF(TARGETS); i++) {
        if (strcmp(name, TARGETS[i].name) == 0) return TARGETS[i].run;
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    Target* target = named_target(getenv("CAIRN_FUZZ_TARGET"));
    REQUIRE(target != NULL);
    Random random = {.choices = data, .choice_count = size};
    for (int32_t i = 0; i < SEED_BYTES && random.choice_count > 0; i++, random.choice_count--)
        random.state = random.state << 8 | *random.choices++;
    target(&random);
    if (checks_have_failed()) abort();
    return 0;
}
