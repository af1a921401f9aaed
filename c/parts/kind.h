// The interface of a kind of game part, such as a force, a character or a vehicle, and the helpers that it may use.
// Parts act only through bodies, joints and loads, so the solvers know nothing of them. life.c makes and destroys
// parts, stepping.c calls their hooks, and each folder below holds the code of its kinds.
//
// A part's data is one block that is saved and hashed as it is. So the block has no pointer, slot or padding, and names
// bodies and joints by id. A part's hosts are the bodies that it is destroyed with. They always exist, though the
// caller may have changed them in any way. Any other body or joint may be gone or, in a forged file, be of another kind
// than the part made.
#pragma once

#include "schema/tables.h"
#include "shapes/wireframes.h"
#include "world/world.h"

// A cap on the bodies, and on the joints, of one part, which is well above CN_MAX_BONES. It bounds the work of
// destroying a part from an untrusted file.
#define PART_MOST_MEMBERS 4096

// The enabled parts of one kind, oldest first.
typedef struct PartBatch {
    const int32_t* indices;
    int32_t count;
    void** kept; // See part_keep.
} PartBatch;

// A hook runs in each collision step of `world->dt`, unless its batch is empty. It may not make or destroy anything,
// nor change a shape. It returns false when memory has run out.
typedef bool PartHook(World* world, PartBatch batch);

typedef enum PartStage {
    PARTS_BEFORE_COLLISION, // For waking bodies, and setting the velocities that contacts should expect.
    PARTS_BEFORE_SOLVE,     // For adding loads, since every body that collision wakes is awake by then.
    PARTS_AFTER_SOLVE,
    PART_STAGE_COUNT,
} PartStage;

// The most bytes that a part's footing may take.
#define MOST_FOOTING 64

// For a kind whose parts are things, so that their data can move to the like part of another world: see state/things.
// All but the first function may be null.
typedef struct PartTransfer {
    // The i-th body id in the data, which may be zero. Null past the last.
    cn_BodyId* (*named_body)(void* data, uint32_t i);

    // Zeroes the readings that no later step depends on, which makes successive states differ less.
    void (*abridge)(void* data);

    // Gives the part's bodies the shapes that new data calls for. False, with nothing changed, when memory has run out.
    // Without this, they must have those shapes already.
    bool (*reshape)(World* world, GamePart* part, const void* data);

    // Called once the part has its new data, in which a body that was not found is zero.
    void (*arrived)(World* world, GamePart* part);

    // Where the bytes lie that `arrived` may change for want of a ground. They come again with that ground's state.
    uint32_t footing, footing_size;
} PartTransfer;

// The bodies that a part may act on: those that it lists, or else those that reach into a box.
typedef struct PartScope {
    const cn_BodyId* ids; // Null if it has no list. Only a command may change them.
    int32_t id_count;
    bool fixed; // The box is bounded, and only a command can move it.
    Box box;
} PartScope;

// Defs and arguments are aligned copies of untrusted bytes of any size, which the kind may overwrite. A call that fails
// must have changed nothing. All but `create` and `check` may be null.
typedef struct PartKind {
    // Checks the def, calls part_allocate, sets any hosts, and makes any bodies and joints. part_create then records
    // those bodies and joints in the header, or destroys them if this fails. States hold the spheres, capsules,
    // boxes and cones that this makes, and only name any other shape.
    cn_Result (*create)(World* world, GamePart* part, void* def, uint32_t size);

    // A command may not make or destroy anything, but may give the part's own bodies other shapes.
    cn_Result (*command)(World* world, GamePart* part, uint32_t command, void* arguments, uint32_t size);

    // Whether `head->size` untrusted bytes are safe to step. Every state that the kind itself can reach must pass.
    bool (*check)(const PartHeader* head, const void* data);

    // For a kind that keeps options only to be read back: a hash of its header and of the rest of its data.
    uint64_t (*hash)(PartHeader head, const void* data);

    // Called after `enabled` has changed. Returns false, with nothing changed, when memory has run out.
    bool (*switched)(World* world, GamePart* part);

    // Called before the part and its bodies and joints are removed.
    void (*destroy)(World* world, GamePart* part);

    // Draws an enabled part, with `origin` subtracted from every position.
    void (*draw)(Pen* pen, const World* world, const GamePart* part, Position origin);

    // How far beyond its hosts' boxes the part feels for other bodies.
    float (*reach)(const World* world, const GamePart* part);

    // For a kind that acts on bodies other than its hosts.
    PartScope (*scope)(const World* world, const GamePart* part);

    // For such a kind, whose steps change its data: takes what a step of only some things made of that, and wakes the
    // other bodies as a whole step would have.
    void (*catch_up)(World* world, GamePart* part, const void* stepped);

    // For a kind whose parts are among a world's rules: a hash of what makes one the same rule, or 0 if it is none.
    uint64_t (*hash_rule)(const void* data);

    PartHook* hooks[PART_STAGE_COUNT];
    PartTransfer transfer;

    // The structs that make up the kind's def, data and settings, so that bytes of an earlier release can be converted
    // before the kind sees them. `settings` are the arguments of `set_command`. The arguments of other commands never
    // grow.
    Layout def, data, settings;
    uint32_t set_command;
} PartKind;

// Null for a number that is no kind.
const PartKind* part_kind(uint32_t kind);

INLINE GamePart* part_in(const World* world, PartBatch batch, int32_t i) {
    return &world->parts.list.data[batch.indices[i]];
}

INLINE void* part_data(const World* world, const GamePart* part) {
    return part_store_data(&world->parts, part);
}

INLINE int32_t part_host(const World* world, const GamePart* part, int32_t side) {
    return id_map_find(&world->bodies.ids, part->head.hosts[side]);
}

// The slot of the i-th body or joint that the part made, or NONE if that is gone.
INLINE int32_t part_body(const World* world, const GamePart* part, uint32_t i) {
    return i < part->head.bodies.count ? id_map_find(&world->bodies.ids, part->head.bodies.first + i) : NONE;
}

INLINE int32_t part_joint(const World* world, const GamePart* part, uint32_t i) {
    return i < part->head.joints.count ? id_map_find(&world->joints.ids, part->head.joints.first + i) : NONE;
}

// Gives a part that is being made its data: `size` zeros, a multiple of 8. Null when memory has run out.
void* part_allocate(World* world, GamePart* part, uint32_t size);

// Returns scratch memory that lasts until the next request for any, or until the hook or call ends. Returns null when
// memory has run out.
void* part_scratch(World* world, uint64_t bytes);

// Like part_scratch, for the hook before the solve. The memory lasts until the hook after the solve, which finds it in
// `*batch.kept`.
void* part_keep(World* world, PartBatch batch, uint64_t bytes);

// These return false for a size or a command that the kind does not take, and record the reason for cn_last_error.
bool part_size_is(uint32_t size, uint64_t expected);
bool part_command_is_below(uint32_t command, uint32_t count);

// Bounds on `count` consecutive floats that a kind computes itself. The bounds of options are in c/schema.
typedef struct FloatRule {
    uint16_t offset, count;
    float min, max;
} FloatRule;

// Makes a rule for all floats from the start of member `first` to the end of member `last`.
#define FLOAT_RULE(Type, first, last, min, max)                                                                        \
    {                                                                                                                  \
        offsetof(Type, first), (offsetof(Type, last) + sizeof(((Type*)NULL)->last) - offsetof(Type, first)) / 4, min,  \
            max                                                                                                        \
    }

// Whether every float is within the bounds of its rule. A NaN is not.
bool floats_follow(const void* data, const FloatRule* rules, size_t count);

#define FOLLOWS_RULES(data, rules) floats_follow(data, rules, sizeof(rules) / sizeof *(rules))
