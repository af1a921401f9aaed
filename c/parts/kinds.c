#define CN_OPTIMIZE_FOR_SIZE

#include "parts/kind.h"

extern const PartKind CHARACTER_KIND;
extern const PartKind FORCE_KIND;
extern const PartKind GRAB_KIND;
extern const PartKind VEHICLE_KIND;
extern const PartKind RAGDOLL_KIND;
extern const PartKind PARTICIPANT_KIND;
extern const PartKind ACCELEROMETER_KIND;
extern const PartKind BREAKABLE_KIND;
extern const PartKind ROTOR_KIND;
extern const PartKind WING_KIND;
extern const PartKind ROPE_KIND, CLOTH_KIND, SOFT_BODY_KIND, PIN_KIND;
extern const PartKind LIQUID_KIND, GRAINS_KIND, EMITTER_KIND, DRAIN_KIND;

static const PartKind* const KINDS[CN_PART_KIND_COUNT] = {
    [CN_PART_FORCE] = &FORCE_KIND,
    [CN_PART_GRAB] = &GRAB_KIND,
    [CN_PART_CHARACTER] = &CHARACTER_KIND,
    [CN_PART_VEHICLE] = &VEHICLE_KIND,
    [CN_PART_RAGDOLL] = &RAGDOLL_KIND,
    [CN_PART_PARTICIPANT] = &PARTICIPANT_KIND,
    [CN_PART_ACCELEROMETER] = &ACCELEROMETER_KIND,
    [CN_PART_BREAKABLE] = &BREAKABLE_KIND,
    [CN_PART_ROTOR] = &ROTOR_KIND,
    [CN_PART_WING] = &WING_KIND,
    [CN_PART_ROPE] = &ROPE_KIND,
    [CN_PART_CLOTH] = &CLOTH_KIND,
    [CN_PART_SOFT_BODY] = &SOFT_BODY_KIND,
    [CN_PART_PIN] = &PIN_KIND,
    [CN_PART_LIQUID] = &LIQUID_KIND,
    [CN_PART_GRAINS] = &GRAINS_KIND,
    [CN_PART_EMITTER] = &EMITTER_KIND,
    [CN_PART_DRAIN] = &DRAIN_KIND,
};

const PartKind* part_kind(uint32_t kind) {
    return kind < CN_PART_KIND_COUNT ? KINDS[kind] : NULL;
}

bool part_size_is(uint32_t size, uint64_t expected) {
    return arg_in_range("size", size, (double)expected, (double)expected);
}

bool part_command_is_below(uint32_t command, uint32_t count) {
    return arg_in_range("command", command, 0, count - 1);
}

bool floats_follow(const void* data, const FloatRule* rules, size_t count) {
    for (const FloatRule* rule = rules; rule < rules + count; rule++) {
        for (size_t i = 0; i < rule->count; i++) {
            float number;
            memcpy(&number, (const char*)data + rule->offset + i * sizeof number, sizeof number);
            if (!(number >= rule->min && number <= rule->max)) return false;
        }
    }
    return true;
}
