// Recordings: a world's first state, every call that changed it, and its hash after each step.
#ifndef CAIRN_RECORDINGS_H
#define CAIRN_RECORDINGS_H

#include "saved_data.h"

CN_BEGIN

typedef struct cn_Recording cn_Recording;

/// Starts a recording, which lasts until it is finished or the world is destroyed. A world may be making several.
/// `key_frame_interval` is the steps between saved states: zero for none after the first, negative for automatic.
CN_API cn_Result cn_world_record(cn_World* world, int32_t key_frame_interval, cn_Recording** recording);

/// Writes the file and, unless it returns CN_WORLD_LOCKED, frees the recording. If memory ran out at any time while
/// recording, it returns CN_OUT_OF_MEMORY.
CN_API cn_Result cn_recording_finish(cn_Recording* recording, cn_Buffer* file);

/// Plays a recording. Its tick t is the world just after the t-th recorded step, but its last tick is the world as the
/// recording ended.
typedef struct cn_Replay cn_Replay;

/// Makes a replay at tick 0, and the world that it plays in. The caller destroys both, and may use the replay only for
/// as long as the world lives. Whatever else changes that world is undone when the replay is next played.
CN_API cn_Result cn_replay_open(const uint8_t* file, uint32_t size, const cn_LoadOptions* options, cn_Replay** replay,
                                cn_World** world);
CN_API void cn_replay_destroy(cn_Replay* replay);

typedef struct cn_ReplayStatus {
    double time; ///< The seconds that the steps up to `tick` add up to.
    uint32_t tick, length;
    int32_t mismatch; ///< The earliest tick played whose hash was not the recorded one, or -1.
    bool exact;       ///< Whether it was recorded under this CN_SIMULATION_ID.
} cn_ReplayStatus;

CN_API void cn_replay_status(const cn_Replay* replay, cn_ReplayStatus* status);

/// Sets the tick that cn_replay_play goes to.
CN_API cn_Result cn_replay_aim(cn_Replay* replay, uint32_t tick);

typedef enum cn_ReplayChangeKind {
    CN_REPLAY_DONE = 0,
    CN_REPLAY_STEPPED = 1, ///< This and the next three have happened. For a step, see cn_world_fractures too.
    CN_REPLAY_BODY_MADE = 2,
    CN_REPLAY_BODY_RESHAPED = 3,
    CN_REPLAY_JOINT_MADE = 4,
    CN_REPLAY_DESTROY_BODY = 5, ///< This and the next three are for the caller to do.
    CN_REPLAY_DESTROY_JOINT = 6,
    CN_REPLAY_RESTORE = 7,
    CN_REPLAY_DESTROY_PART = 8,
    CN_REPLAY_PART_CHANGED = 9, ///< It has been made, with its bodies and joints, or given a command.
} cn_ReplayChangeKind;

typedef struct cn_ReplayChange {
    uint32_t kind; ///< A cn_ReplayChangeKind.
    uint32_t id;
    const uint8_t* state;
    uint32_t state_size;
} cn_ReplayChange;

/// Plays to that tick, from a key frame if that is nearer. `change` may be null. It is for callers that keep an object
/// for each body: playing then stops at each change, and is to be called again until that is CN_REPLAY_DONE. After a
/// failure the world is somewhere on the way.
CN_API cn_Result cn_replay_play(cn_Replay* replay, cn_ReplayChange* change);

/// Plays from the start in a world of its own, and writes the first tick whose hash or key frame differs, or -1. From
/// then on, the replay uses states of that run in place of the file's key frames.
CN_API cn_Result cn_replay_verify(cn_Replay* replay, int32_t* mismatch);

CN_END

#endif
