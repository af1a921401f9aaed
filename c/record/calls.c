#define CN_OPTIMIZE_FOR_SIZE

#include "record/calls.h"

typedef struct Argument {
    uint16_t offset, size;
} Argument;

#define ARGUMENT(member)                                                                                               \
    { offsetof(Call, member), sizeof(((Call*)NULL)->member) }

// In the order of their bits.
static const Argument ARGUMENTS[] = {
    ARGUMENT(ids[0]),       ARGUMENT(ids[1]),        ARGUMENT(number),       ARGUMENT(flags),
    ARGUMENT(dt),           ARGUMENT(vectors[0]),    ARGUMENT(vectors[1]),   ARGUMENT(positions[0]),
    ARGUMENT(positions[1]), ARGUMENT(rotations[0]),  ARGUMENT(rotations[1]), ARGUMENT(hash),
    ARGUMENT(body_options), ARGUMENT(joint_options), ARGUMENT(size),
};

#define ARGUMENT_COUNT (sizeof ARGUMENTS / sizeof *ARGUMENTS)
#define KIND_BITS 8

static bool is_zero(const uint8_t* bytes, uint32_t size) {
    uint32_t word = bytes[0];
    for (uint32_t at = 0; word == 0 && at + sizeof word <= size; at += sizeof word)
        memcpy(&word, bytes + at, sizeof word);
    return word == 0;
}

void call_write(Writer* writer, const Call* call) {
    uint8_t packed[sizeof *call];
    uint32_t head = call->kind;
    uint32_t size = sizeof head;
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++) {
        const uint8_t* argument = (const uint8_t*)call + ARGUMENTS[i].offset;
        if (is_zero(argument, ARGUMENTS[i].size)) continue;
        head |= 1U << (KIND_BITS + i);
        memcpy(packed + size, argument, ARGUMENTS[i].size);
        size += ARGUMENTS[i].size;
    }
    memcpy(packed, &head, sizeof head);
    writer_append(writer, packed, size);
    writer_append(writer, call->bytes, call->size);
}

bool call_read(Reader* reader, const Sizes* sizes, Call* call) {
    uint32_t head;
    reader_copy(reader, &head, sizeof head);
    *call = (Call){.kind = head >> (KIND_BITS + ARGUMENT_COUNT) != 0 ? CALL_KIND_COUNT : (uint8_t)head};
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++) {
        if (!(head >> (KIND_BITS + i) & 1)) continue;
        size_t offset = ARGUMENTS[i].offset;
        size_t size = offset == offsetof(Call, body_options)    ? sizes->of[STRUCT_cn_BodyOptions]
                      : offset == offsetof(Call, joint_options) ? sizes->of[STRUCT_cn_JointOptions]
                                                                : ARGUMENTS[i].size;
        reader_copy(reader, (uint8_t*)call + offset, size);
    }
    call->bytes = reader_take(reader, call->size);
    return !reader->overrun;
}
