#include "mutations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "awkward.h"
#include "state/container.h"
#include "support/harness.h"
#include "support/saved_shapes.h"

#define HEADER_SIZE 32
#define SECTION_HEADER_SIZE 16
#define MAX_SECTIONS 64

typedef struct Span {
    uint32_t tag, stride, size, start;
} Span;

static uint32_t padded(uint32_t size) {
    return (size + 15) & ~15U;
}

// Half of the time each section is as likely, and otherwise each byte.
static Span pick_section(Random* random, const Mutant* mutant) {
    Span spans[MAX_SECTIONS];
    int32_t count = 0;
    uint32_t byte = HEADER_SIZE + (uint32_t)random_below(random, (int32_t)mutant->size - HEADER_SIZE);
    int32_t holder = 0;
    for (uint32_t at = HEADER_SIZE; at < mutant->size && count < MAX_SECTIONS;) {
        Span* span = &spans[count];
        memcpy(span, mutant->bytes + at, sizeof *span);
        span->start = at + SECTION_HEADER_SIZE;
        if (span->size >= 8 && at <= byte) holder = count;
        at = span->start + padded(span->size);
        count += span->size >= 8;
    }
    REQUIRE(count > 0);
    return spans[random_chance(random, 0.5) ? holder : random_below(random, count)];
}

// Makes a section of records one shorter or longer, and any other a few words.
static void resize(Random* random, Mutant* mutant, Span span, uint32_t offset) {
    uint32_t length = span.stride > 1 ? span.stride : 4 * (1 + (uint32_t)random_below(random, 16));
    offset -= offset % span.stride;
    if (length > span.size - offset || length + 8 > span.size) return;
    bool longer = random_chance(random, 0.5);
    uint32_t size = longer ? span.size + length : span.size - length;
    uint32_t end = span.start + padded(span.size);
    uint32_t total = span.start + padded(size) + mutant->size - end;
    uint8_t* bytes = test_allocate(total, 1);
    uint32_t kept = longer ? offset + length : offset;
    memcpy(bytes, mutant->bytes, span.start + kept);
    memcpy(bytes + span.start + kept, mutant->bytes + span.start + span.size - (size - kept), size - kept);
    memcpy(bytes + span.start + padded(size), mutant->bytes + end, mutant->size - end);
    memcpy(bytes + span.start - 8, &size, sizeof size);
    memcpy(bytes + HEADER_SIZE - 4, &total, sizeof total);
    free(mutant->bytes);
    mutant->bytes = bytes;
    mutant->size = total;
}

// The same field of another record, or any words.
static void copy_within(Random* random, uint8_t* section, Span span, uint32_t offset) {
    uint32_t stride = span.stride > 1 ? span.stride : 4;
    uint32_t from = stride * (uint32_t)random_below(random, (int32_t)(span.size / stride)) + offset % stride;
    uint32_t room = span.size - (from > offset ? from : offset);
    uint32_t length = 4U << random_below(random, 4);
    memmove(section + offset, section + from, length < room ? length : room);
}

// Gives a word to the same field of the later records, or to the next few fields, so that extremes meet.
static void repeat(Random* random, uint8_t* section, Span span, uint32_t offset) {
    bool down = span.stride > 1 && random_chance(random, 0.6);
    uint32_t step = down ? span.stride : 4;
    uint32_t end = down ? span.size : offset + 8 + 4 * (uint32_t)random_below(random, 8);
    for (uint32_t at = offset + step; at + 4 <= end && at + 4 <= span.size; at += step)
        memcpy(section + at, section + offset, 4);
}

static void change(Random* random, Mutant* mutant) {
    Span span = pick_section(random, mutant);
    uint8_t* section = mutant->bytes + span.start;
    uint32_t offset = 4 * (uint32_t)random_below(random, (int32_t)span.size / 4);
    // Not all that lies in a plain run of bytes is aligned.
    if (span.stride == 1 && offset >= 4 && random_chance(random, 0.2)) offset -= (uint32_t)random_below(random, 4);
    int32_t kind = random_below(random, 20);
    uint32_t word;
    float number;
    double wide;
    memcpy(&word, section + offset, sizeof word);
    memcpy(&number, &word, sizeof word);
    if (kind < 3) {
        word ^= 1U << random_below(random, 32);
    } else if (kind < 5) {
        ((uint8_t*)&word)[random_below(random, 4)] = (uint8_t)(kind == 3 ? random->state % 4 : random->state);
    } else if (kind < 9) {
        word = awkward_word(random, word);
    } else if (kind < 14) {
        number = awkward_float(random, number);
        memcpy(&word, &number, sizeof word);
    }
    memcpy(section + offset, &word, sizeof word);
    size_t used = strlen(mutant->changes);
    (void)snprintf(mutant->changes + used, sizeof mutant->changes - used, " %.4s[%u]+%u kind %d %#x;",
                   (const char*)&span.tag, offset / span.stride, offset % span.stride, kind, word);
    if (kind < 14 && random_chance(random, 0.25)) {
        repeat(random, section, span, offset);
    } else if (kind == 19) {
        resize(random, mutant, span, offset);
    } else if (kind >= 16) {
        copy_within(random, section, span, offset);
    } else if (kind >= 14 && offset + sizeof wide <= span.size) {
        memcpy(&wide, section + offset, sizeof wide);
        wide = awkward_number(random, wide);
        memcpy(section + offset, &wide, sizeof wide);
    }
}

// The states in a recording have checksums of their own.
static void seal_inner_states(const Mutant* mutant, bool foreign) {
    for (uint32_t at = HEADER_SIZE; at + HEADER_SIZE <= mutant->size; at++) {
        if (mutant->bytes[at] != mutant->bytes[0] || memcmp(mutant->bytes + at, mutant->bytes, 8) != 0) continue;
        uint32_t size;
        memcpy(&size, mutant->bytes + at + HEADER_SIZE - sizeof size, sizeof size);
        if (size >= HEADER_SIZE && size <= mutant->size - at)
            (foreign ? data_make_foreign : container_seal)(mutant->bytes + at, size);
    }
}

// Changes a word of a header, or cuts the data short. Sections cannot be found after this.
static void break_frame(Random* random, Mutant* mutant) {
    Span span = pick_section(random, mutant);
    uint32_t at = random_chance(random, 0.3) ? 4 * (uint32_t)random_below(random, HEADER_SIZE / 4)
                                             : span.start - 4 * (1 + (uint32_t)random_below(random, 4));
    uint32_t word;
    memcpy(&word, mutant->bytes + at, sizeof word);
    word = awkward_word(random, word);
    if (random_chance(random, 0.2)) {
        at = HEADER_SIZE - sizeof word;
        word = mutant->size = span.start + (uint32_t)random_below(random, (int32_t)span.size);
        mutant->bytes = realloc(mutant->bytes, mutant->size);
        REQUIRE(mutant->bytes != NULL);
    }
    memcpy(mutant->bytes + at, &word, sizeof word);
}

Mutant mutant_of(Random* random, const cn_Buffer* original) {
    Mutant mutant = {.bytes = test_allocate(original->size, 1), .size = original->size};
    memcpy(mutant.bytes, original->data, original->size);
    bool foreign = random_chance(random, 0.25);
    if (foreign) memcpy(mutant.changes, "foreign", sizeof "foreign");
    do {
        change(random, &mutant);
    } while (random_chance(random, 0.6));
    if (random_chance(random, 0.05)) break_frame(random, &mutant);
    seal_inner_states(&mutant, foreign);
    (foreign ? data_make_foreign : container_seal)(mutant.bytes, mutant.size);
    return mutant;
}
