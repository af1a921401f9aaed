#include "base/hash.h"
#include "include/cairn/exact.h"

double cn_exact_random(double seed, double index) {
    // Adding zero makes -0 the same as 0. A small integer has only its top bits set, so each is mixed twice.
    uint64_t stream = hash_word(hash_number(HASH_SEED, seed + 0.0), 0);
    return (double)(hash_word(hash_number(stream, index + 0.0), 0) >> 11) * 0x1p-53;
}
