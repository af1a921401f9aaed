// A recording that has been opened.
#pragma once

#include "record/calls.h"
#include "shapes/shape_set.h"
#include "world/world.h"

typedef struct KeyFrame {
    int32_t tick;
    double time;
    Reader calls;  // From this frame on.
    cn_Buffer own; // The state that verifying came to there, which is used in place of the file's. Else empty.
} KeyFrame;

// A world's place in the recording.
typedef struct Player {
    World* world;
    Reader calls;
    Reader key_frame;  // The state of the last one, until a rollback has been made from it.
    cn_Buffer patched; // The state of the last rollback.
    double time;
    int32_t tick;
    int32_t mismatch;
} Player;

struct cn_Replay {
    Player player;
    int32_t length;
    int32_t target;
    const KeyFrame* start; // One that must be restored on the way to the target.
    bool playing;          // The target has not been reached.
    bool stepped;          // The next hash ends a step.
    bool astray;           // The world may not be as the calls so far would leave it.
    bool unverified;       // It has come from a key frame of the file, other than the first.
    bool exact;
    uint32_t changes; // The world's, when it reached the last target.
    IdRange pieces;   // Of the last call, if that was a fracture, which the caller has yet to hear of.

    cn_LoadOptions options;
    Sizes sizes; // Of the structs in its calls.
    ARRAY(uint8_t) calls;
    ARRAY(KeyFrame) key_frames;
    ShapeSet shapes;
    Allocator allocator;
};

// Makes a world, and puts it at the first key frame. On failure there is none.
cn_Result player_start(const cn_Replay* replay, Player* player);
