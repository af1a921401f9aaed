// Damage to saved data that its checksum does not show.
#pragma once

#include "include/cairn/saved_data.h"
#include "support/random.h"

typedef struct Mutant {
    uint8_t* bytes; // For free(). The block is no longer than the data, so that the sanitizer sees any read past it.
    uint32_t size;
    char changes[200]; // In words.
} Mutant;

// A copy of a container with a few changes to its sections, sealed again. At times it has another simulation id.
Mutant mutant_of(Random* random, const cn_Buffer* original);
