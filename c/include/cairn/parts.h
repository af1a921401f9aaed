// Game parts, such as characters, vehicles, ragdolls and forces. They advance inside the step, and are saved and
// recorded with the world. These functions serve every kind. Each kind's header gives the def that makes one, the
// commands that change it, and the data that can be read. All of those are plain structs without padding, and saved
// data holds them as they are.
#ifndef CAIRN_PARTS_H
#define CAIRN_PARTS_H

#include "joints.h"

CN_BEGIN

/// A part's creation serial: 1 for a world's first part. Only a restore makes one come again.
typedef uint32_t cn_PartId;

/// In each stage of a step, the kinds act in this order, except that rotors and wings follow forces.
typedef enum cn_PartKind {
    CN_PART_FORCE = 0,
    CN_PART_GRAB = 1,
    CN_PART_CHARACTER = 2,
    CN_PART_VEHICLE = 3,
    CN_PART_RAGDOLL = 4,
    CN_PART_PARTICIPANT = 5,
    CN_PART_ACCELEROMETER = 6,
    CN_PART_BREAKABLE = 7,
    CN_PART_ROTOR = 8,
    CN_PART_WING = 9,
    CN_PART_ROPE = 10,
    CN_PART_CLOTH = 11,
    CN_PART_SOFT_BODY = 12,
    CN_PART_PIN = 13,
    CN_PART_LIQUID = 14,
    CN_PART_GRAINS = 15,
    CN_PART_EMITTER = 16,
    CN_PART_DRAIN = 17,
    CN_PART_KIND_COUNT = 18,
} cn_PartKind;

typedef struct cn_PartInfo {
    double tag;         ///< The caller's own: any finite number.
    double token;       ///< As for cn_body_token.
    uint32_t kind;      ///< A cn_PartKind.
    cn_BodyId hosts[2]; ///< Bodies that take the part with them when they are destroyed. Zero for none.
    /// The bodies and joints that it made, which have consecutive ids. They are like any others, and may be gone.
    cn_BodyId first_body;
    uint32_t body_count;
    cn_JointId first_joint;
    uint32_t joint_count;
    uint32_t data_size;
    const void* data; ///< Live. Making, commanding or destroying any part may move it, as may a restore, or a step with
                      ///< particles.
    bool enabled;
} cn_PartInfo;

/// Fills in the def of any kind with its plain defaults. Where a kind has a `_defaults` function of its own, use that:
/// it also fits them to the type of force, the chassis or the least unit.
CN_API cn_Result cn_part_defaults(const cn_World* world, uint32_t kind, void* def);

/// Makes an enabled part from `size` bytes: the def of its kind, and whatever that says follows it. It may move
/// cn_world_states, even when it fails.
CN_API cn_Result cn_part_create(cn_World* world, uint32_t kind, const void* def, uint32_t size, cn_PartId* id);

/// Removes a part, and what is left of the bodies and joints that it made.
CN_API cn_Result cn_part_destroy(cn_World* world, cn_PartId id);

/// Carries out one of the commands of the part's kind. `arguments` may be null if `size` is 0.
CN_API cn_Result cn_part_command(cn_World* world, cn_PartId id, uint32_t command, const void* arguments, uint32_t size);

/// A disabled part keeps its state, and does nothing.
CN_API cn_Result cn_part_set_enabled(cn_World* world, cn_PartId id, bool enabled);

CN_API cn_Result cn_part_set_tag(cn_World* world, cn_PartId id, double tag);

CN_API cn_Result cn_part_info(const cn_World* world, cn_PartId id, cn_PartInfo* info);

/// Copies a part's data if it fits in `capacity` bytes, and returns its size, or zero for an unknown id. The copy is
/// laid out as the caller's headers have it, whereas the `data` of cn_PartInfo is as the library's have it.
CN_NATIVE_API uint32_t cn_part_read(const cn_World* world, cn_PartId id, void* data, uint32_t capacity);

/// Writes the ids of at most `capacity` live parts, oldest first, and returns how many there are.
CN_API uint32_t cn_world_parts(const cn_World* world, cn_PartId* ids, uint32_t capacity);

CN_END

#endif
