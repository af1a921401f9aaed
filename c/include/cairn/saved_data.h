// Saved data. Bytes may lie at any address, and need not be trusted: they are checked before anything changes.
#ifndef CAIRN_SAVED_DATA_H
#define CAIRN_SAVED_DATA_H

#include "joints.h"

CN_BEGIN

/// Bytes that the engine writes and the caller owns. Start with all zeros. Writing to it again reuses its room.
typedef struct cn_Buffer {
    uint8_t* data;
    uint32_t size, capacity;
} cn_Buffer;

CN_API void cn_buffer_free(cn_Buffer* buffer);

/// Why the last call on this thread that read saved data refused it, in words. The text is a constant.
CN_API const char* cn_data_fault(void);

typedef enum cn_DataKind {
    CN_DATA_STATE = 1,
    CN_DATA_WORLD = 2,
    CN_DATA_SHAPE = 3,
    CN_DATA_RECORDING = 4,
    CN_DATA_THING = 5, ///< See things.h.
} cn_DataKind;

/// Writes all that changes in a world. Shapes are only named, and the world keeps them until cn_world_forget_saves.
CN_API cn_Result cn_world_save(cn_World* world, cn_Buffer* state);

/// Takes the world to a state that it or any other world saved, settings included, but for its threads and `profile`.
/// It also mends a world that has failed. There are then no events, and cn_world_moved lists the bodies that were put
/// elsewhere or brought back. It may move cn_world_states, even when it fails; a body that stays keeps its offset.
CN_API cn_Result cn_world_restore(cn_World* world, const uint8_t* state, uint32_t size);

/// Lets go of the shapes that no body has.
CN_API void cn_world_forget_saves(cn_World* world);

/// Keeps a shape as a save would. So a caller can hold each state's shapes for just as long as that state, and lend
/// them to a restore.
CN_API cn_Result cn_world_keep_shape(cn_World* world, const cn_Shape* shape);

/// Ids are rewound by a restore, so two bodies or joints of different pasts can have the same one. Each also has a
/// token, which is never rewound and has no part in any hash. Zero for an unknown id.
CN_API double cn_body_token(const cn_World* world, cn_BodyId id);
CN_API double cn_joint_token(const cn_World* world, cn_JointId id);

/// Tells the states of this world from those of others: give each world a number of its own, other than zero. In its
/// own states tokens are restored too. In any other, what has the id of a live body or joint is taken to be that one,
/// and the rest get new tokens.
CN_API void cn_world_set_identity(cn_World* world, uint32_t high, uint32_t low);

/// A shape that stays valid for as long as the body has it, or null for an unknown id.
CN_API cn_Shape* cn_body_shape(const cn_World* world, cn_BodyId id);

/// Writes the ids of at most `capacity` live bodies or joints, in no particular order, and returns how many there are.
CN_API uint32_t cn_world_bodies(const cn_World* world, cn_BodyId* ids, uint32_t capacity);
CN_API uint32_t cn_world_joints(const cn_World* world, cn_JointId* ids, uint32_t capacity);

/// Writes the world's present settings.
CN_API void cn_world_settings(const cn_World* world, cn_WorldDef* def);

typedef struct cn_IdList {
    const uint32_t* ids;
    uint32_t count;
} cn_IdList;

/// What a restore will do, for callers that keep an object for each body. An id may both leave and arrive.
typedef struct cn_RestorePlan {
    cn_IdList leaving_bodies, arriving_bodies;
    cn_IdList reshaped_bodies; ///< They stay, with a shape of other content.
    cn_IdList leaving_joints, arriving_joints;
    cn_IdList leaving_parts, arriving_parts;
} cn_RestorePlan;

/// cn_world_restore in two halves. The first checks the bytes and finds room, and changes nothing. If it succeeds, the
/// world can only be read until the second, which takes the same bytes at the same address. The lists hold until the
/// next restore. The second half can only fail, for lack of memory, on a state of another CN_SIMULATION_ID; then the
/// world has failed.
CN_API cn_Result cn_world_plan_restore(cn_World* world, const uint8_t* state, uint32_t size, cn_RestorePlan* plan);
CN_API cn_Result cn_world_finish_restore(cn_World* world, const uint8_t* state, uint32_t size);

/// Writes what cn_world_save would, into a buffer that holds an unedited state of this world, or is empty. Blocks of
/// static bodies that the buffer already has are not written, nor are their shapes kept anew.
CN_API cn_Result cn_world_save_again(cn_World* world, cn_Buffer* state);

/// cn_world_plan_restore for a state that this world saved. Blocks of static bodies that the world already has are not
/// read, so damage to them is not noticed, and does no harm.
CN_API cn_Result cn_world_plan_rollback(cn_World* world, const uint8_t* state, uint32_t size, cn_RestorePlan* plan);

/// The bytes of a state from `start` up to `end`.
typedef struct cn_Span {
    uint32_t start, end;
} cn_Span;

#define CN_STATE_HEAD_SIZE 256

/// For callers that keep states where the engine cannot reach, and would copy only what those two calls read. Given the
/// first CN_STATE_HEAD_SIZE bytes in room for `size`, it finds what else both need. Given that too, and `rest`, it
/// finds all that only a rollback needs.
CN_API cn_Result cn_world_find_spans(cn_World* world, const uint8_t* state, uint32_t size, bool rest);

/// The spans that have just been found, or that a save has just written. A save that has no blocks writes all, and
/// leaves none.
CN_API const cn_Span* cn_world_spans(const cn_World* world, uint32_t* count);

/// Bounds on what saved data may ask for. Zero sets none.
typedef struct cn_Limits {
    uint32_t bytes; ///< Of the data, and of the states that a recording's participants have at any one time.
    uint32_t bodies;
    uint32_t sub_steps; ///< In a step: those of a collision step, times the collision steps of a recording.
    uint32_t ticks;     ///< Of a recording.
} cn_Limits;

typedef struct cn_LoadOptions {
    cn_Limits limits;
    uint32_t threads; ///< At least 1.
    bool profile;
    bool exact; ///< Refuse data that cannot go on bit for bit.
} cn_LoadOptions;

/// Writes a state together with its shapes.
CN_API cn_Result cn_world_serialize(cn_World* world, cn_Buffer* file);
CN_API cn_Result cn_world_deserialize(const uint8_t* file, uint32_t size, const cn_LoadOptions* options,
                                      cn_World** world);

/// Writes a shape with all that was built for it.
CN_API cn_Result cn_shape_serialize(const cn_Shape* shape, cn_Buffer* file);
CN_API cn_Result cn_shape_deserialize(const uint8_t* file, uint32_t size, cn_Shape** shape);

/// The same, but the file leaves out what the shape shares with `since`, which may be null. If that is another version
/// of it, both calls cost what differs. Such a file opens only with a shape of the same content as `since`.
CN_API cn_Result cn_shape_serialize_since(const cn_Shape* shape, const cn_Shape* since, cn_Buffer* file);
CN_API cn_Result cn_shape_deserialize_since(const uint8_t* file, uint32_t size, const cn_Shape* since,
                                            cn_Shape** shape);

CN_END

#endif
