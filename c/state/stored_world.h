// The sections of a state, which a world file has too. docs/formats.md describes them. A body is named by its place in
// the section of bodies, which is in the order of their ids.
#pragma once

#include "state/container.h"
#include "world/world.h"

// Logical sections. Every later release reads them, so a record only gains members at its end, and
// those that a shorter one lacks are zero.

#define SETTINGS_TAG TAG('W', 'R', 'L', 'D')
#define OPTIONS_TAG TAG('O', 'P', 'T', 'S')
#define BODIES_TAG TAG('B', 'O', 'D', 'Y')
#define EXCLUSIONS_TAG TAG('E', 'X', 'C', 'L')
#define TOUCHES_TAG TAG('T', 'U', 'C', 'H')
#define PARTINGS_TAG TAG('P', 'A', 'R', 'T')
#define JOINTS_TAG TAG('J', 'O', 'I', 'N')
#define AXES_TAG TAG('A', 'X', 'E', 'S')
// Doubles. For each transmission, in the order of their ids: how many numbers it has, and then those.
#define JOINT_NUMBERS_TAG TAG('J', 'N', 'U', 'M')
#define PART_HEADERS_TAG TAG('G', 'A', 'M', 'E')
#define PART_DATA_TAG TAG('G', 'D', 'A', 'T')

// It is followed by the members that cn_WorldDef has gained since format version 1.
typedef struct StoredSettings {
    double tick;
    Vec3 gravity;
    float length_unit, sleep_speed, sleep_time, min_restitution_speed;
    float penetration_slop, speculative_distance, contact_hertz, joint_hertz;
    float dt;
    uint32_t sub_steps, solver, sleeping;
    uint32_t last_body_id, last_joint_id, last_part_id;
    uint32_t layer_masks[CN_LAYER_COUNT];
} StoredSettings;

enum {
    STORED_AWAKE = 1,
    STORED_LOADED = 2,
    STORED_MOVED = 4, // In the last step, from the previous pose.
};

typedef struct StoredBody {
    cn_BodyId id;
    uint32_t flags;
    uint64_t shape;
    Position position;
    Quat rotation;
    Vec3 velocity, angular_velocity;
    Position previous_position;
    Quat previous_rotation;
    Vec3 force, torque;
    float quiet_time;
    uint32_t options; // Their place in their section. Neighbours with the same share one.
} StoredBody;

// Two bodies that do not collide, or whose touch has been reported. The older is first.
typedef struct StoredCouple {
    uint32_t bodies[2];
} StoredCouple;

// A Removed event that comes with the next step. Its bodies may be gone, so these are ids.
typedef struct StoredParting {
    cn_BodyId a, b;
    uint32_t material_a, material_b, sensor;
} StoredParting;

enum {
    STORED_BROKEN = 1,
    STORED_JUMPED = 2,
};

#define STORED_WORLD_BODY UINT32_MAX

// In the order of their ids. Each is followed by its cn_JointOptions, and takes the next `axis_count` axes.
typedef struct StoredJoint {
    cn_JointId id;
    uint32_t kind;
    uint32_t bodies[2];
    Position points[2];
    Quat rotations[2];
    double angle;
    Vec3 force, torque;
    uint32_t flags, axis_count;
} StoredJoint;

_Static_assert(sizeof(StoredSettings) == 208 && sizeof(StoredBody) == 152 && sizeof(StoredJoint) == 136,
               "the stored forms have no padding");

// Caches. They are read only under the same CN_SIMULATION_ID, which must change when they do.

#define BODY_CACHES_TAG TAG('b', 'o', 'd', 'y')
#define TRENDS_TAG TAG('t', 'r', 'n', 'd')
#define DEPENETRATIONS_TAG TAG('d', 'r', 'f', 't')
#define JOINT_CACHES_TAG TAG('j', 'o', 'i', 'n')
#define AXIS_CACHES_TAG TAG('a', 'x', 'e', 's')
#define PAIRS_TAG TAG('p', 'a', 'i', 'r')

// Only in a state: the world's identity, then a token for each body, each joint and each part. A block of scenery has
// its digest in place of the identity.
#define TOKENS_TAG TAG('t', 'o', 'k', 'n')

enum {
    CACHED_SHIFTED = 1,
    CACHED_MAY_SPLIT = 2,
};

typedef struct CachedBody {
    Position center;
    double swung;
    Vec3 travel;
    float swing;
    Vec3 corners[4]; // Of its box, then of its paired box.
    uint32_t island; // The place of its island's first body.
    uint32_t flags;
} CachedBody;

// Only for the bodies that have one.
typedef struct CachedTrend {
    uint32_t body;
    Trend trend;
} CachedTrend;

// Likewise.
typedef struct CachedDrift {
    uint64_t body;
    Depenetration depenetration;
} CachedDrift;

typedef struct CachedJoint {
    float arm_lengths[2];
    Vec3 impulse;
    float impulse_length;
    Vec3 angular_impulse;
    Vec3 pull_impulses[PULL_COUNT];
    Vec3 tension;
    float credit;
    uint16_t flags, color;
} CachedJoint;

typedef struct CachedAxis {
    float impulses[AXIS_ELEMENT_COUNT];
} CachedAxis;

// A state whose sections have been found.
typedef struct SavedWorld {
    StoredSettings settings;
    Sizes sizes;
    Section settings_record, options, bodies, exclusions, touches, partings, joints, axes, part_headers, part_data;
    Section joint_numbers, shapes, scenery;
    const uint8_t* bytes;
    Section body_caches, trends, depenetrations, joint_caches, axis_caches, pairs, tokens;
    bool cached;
} SavedWorld;

// Of the longest record.
#define MOST_RECORD_BYTES 256

// The bytes that a shorter record has, and then zeros.
const uint8_t* record_padded(const Section* section, const uint8_t* record, uint8_t room[MOST_RECORD_BYTES]);

INLINE void record_read(const Section* section, size_t index, void* record, size_t size) {
    uint8_t room[MOST_RECORD_BYTES];
    const uint8_t* bytes = section->bytes + index * section->stride;
    memcpy(record, section->stride - section->tail == size ? bytes : record_padded(section, bytes, room), size);
}

#define READ_RECORD(section, index, record) record_read(&(section), index, record, sizeof *(record))

// A cache always has this release's records.
#define READ_CACHE(section, index, record)                                                                             \
    memcpy(record, (section).bytes + (size_t)(index) * sizeof *(record), sizeof *(record))

void saved_struct_widen(const SavedWorld* saved, const uint8_t* bytes, const Schema* schema, void* to);

INLINE void saved_struct_read(const SavedWorld* saved, const Section* section, size_t index, const Schema* schema,
                              void* to, size_t size) {
    const uint8_t* bytes = section->bytes + (index + 1) * section->stride - section->tail;
    if (section->tail == size) {
        memory_fill(to, bytes, size);
    } else {
        saved_struct_widen(saved, bytes, schema, to);
    }
}

// Reads the struct of cairn.h that a record ends with. It is for the caller to check it, as it would an argument.
#define READ_STRUCT(saved, section, index, schema, to)                                                                 \
    saved_struct_read(saved, &(saved)->section, index, &(schema), to, sizeof *(to))
