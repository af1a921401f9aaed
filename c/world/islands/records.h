// The records of islands, and the lists of what is awake.
#pragma once

#include "base/memory.h"

// Dynamic bodies linked by contacts and joints, which sleep and wake together; or one kinematic body.
typedef struct Island {
    int32_t first_body;
    int32_t body_count;
    int32_t awake_index; // NONE while asleep.
    uint8_t may_split;   // It has lost a contact, a joint or a body since it was last known to be connected.
    uint8_t kinematic;
    uint8_t was_awake; // Only while a restore finds contacts anew.
    uint8_t coupled;   // The coupled solver has it. This and `batch` are valid only during a solve.
    int32_t batch;
} Island;

typedef struct IslandStore {
    SlotPool slots;
    ARRAY(Island) records;
    IndexArray of_body; // By slot: the body's island, or NONE if it is static or disabled.
} IslandStore;

// A step walks only these bodies and islands. Each list has space for everything, so waking never allocates.
typedef struct AwakeSet {
    IndexArray bodies;
    IndexArray islands;
    IndexArray indices; // By slot: the body's place in `bodies`, or NONE.
    bool quietly;       // Only while a thing is restored: body_wake is as body_wake_quietly.
} AwakeSet;
