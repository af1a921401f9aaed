// What a kind of game part provides, and what it may use.
//
// A part's data is one block that is saved and hashed as it is. So it has no pointer, slot or padding, and names bodies
// and joints by id. Its hosts exist, in whatever form the caller has given them. Any other body or joint may be gone,
// or, in a forged file, be of another kind than the part made.
#pragma once

#include "schema/tables.h"
#include "shapes/wireframes.h"
#include "world/world.h"

// Bounds the work of destroying a part that a file describes.
#define PART_MOST_MEMBERS 4096

// The enabled parts of one kind, oldest first.
typedef struct PartBatch {
    const int32_t* indices;
    int32_t count;
    void** kept; // See part_keep.
} PartBatch;

// Runs in each collision step of `world->dt`, unless the batch is empty. It may not make or destroy anything, nor
// change a shape. False when memory has run out.
typedef bool PartHook(World* world, PartBatch batch);

typedef enum PartStage {
    PARTS_BEFORE_COLLISION, // For waking bodies, and setting the velocities that contacts should expect.
    PARTS_BEFORE_SOLVE,     // For loads, since all that collision wakes is now awake.
    PARTS_AFTER_SOLVE,
    PART_STAGE_COUNT,
} PartStage;

// Defs and arguments are aligned copies of untrusted bytes of any size, which the kind may overwrite. A call that fails
// must have changed nothing. All but the first three functions may be null.
typedef struct PartKind {
    // Checks the def, calls part_allocate, sets any hosts, and makes any bodies and joints. Those are noted in the
    // header afterwards, or destroyed if it fails. Shapes that it makes must be spheres, capsules, boxes or cones.
    cn_Result (*create)(World* world, GamePart* part, void* def, uint32_t size);

    // It may not make or destroy anything, but may give the part's own bodies other shapes.
    cn_Result (*command)(World* world, GamePart* part, uint32_t command, void* arguments, uint32_t size);

    // Whether `head->size` untrusted bytes are safe to step. Whatever the kind itself can come to must pass.
    bool (*check)(const PartHeader* head, const void* data);

    // After `enabled` has changed. False, with nothing changed, when memory has run out.
    bool (*switched)(World* world, GamePart* part);

    // Before the part and its bodies and joints go.
    void (*destroy)(World* world, GamePart* part);

    // For an enabled part. `origin` is to be taken from every position.
    void (*draw)(Pen* pen, const World* world, const GamePart* part, Position origin);

    PartHook* hooks[PART_STAGE_COUNT];

    // Which structs its bytes are, so that those of an earlier release can be converted before the kind sees them.
    // `settings` are the arguments of `set_command`. Those of other commands never grow.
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

// Working memory, which lasts until it is next asked for or the hook or call ends. Null when memory has run out.
void* part_scratch(World* world, uint64_t bytes);

// The same for a hook before the solve, but it lasts until the hook after the solve, which finds it in `*batch.kept`.
void* part_keep(World* world, PartBatch batch, uint64_t bytes);

// Each is false for a number of bytes or a command that the kind does not take, and notes that.
bool part_size_is(uint32_t size, uint64_t expected);
bool part_command_is_below(uint32_t command, uint32_t count);

// Bounds on `count` floats in a row, for the numbers that a kind works out itself. Options have theirs in c/schema.
typedef struct FloatRule {
    uint16_t offset, count;
    float min, max;
} FloatRule;

// For the floats from one member to the end of another.
#define FLOAT_RULE(Type, first, last, min, max)                                                                        \
    {                                                                                                                  \
        offsetof(Type, first), (offsetof(Type, last) + sizeof(((Type*)NULL)->last) - offsetof(Type, first)) / 4, min,  \
            max                                                                                                        \
    }

// False for a NaN.
bool floats_follow(const void* data, const FloatRule* rules, size_t count);

#define FOLLOWS_RULES(data, rules) floats_follow(data, rules, sizeof(rules) / sizeof *(rules))
