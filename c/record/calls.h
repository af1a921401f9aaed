// A call of cairn.h as a recording holds it. docs/format-recordings.md describes the bytes, which are for ever: numbers
// and arguments are only ever added.
#pragma once

#include "state/container.h"

#define CALLS_TAG TAG('C', 'A', 'L', 'L')

typedef enum CallKind {
    CALL_KEY_FRAME = 0,
    CALL_HASH = 1,
    CALL_STEP = 2,
    CALL_RESUME = 3,
    CALL_RESTORE = 4,
    CALL_SET_GRAVITY = 5,
    CALL_SET_LAYERS_COLLIDE = 6,
    CALL_SET_BODIES_COLLIDE = 7,
    CALL_BODY_CREATE = 8,
    CALL_BODY_DESTROY = 9,
    CALL_BODY_SET_OPTIONS = 10,
    CALL_BODY_SET_SHAPE = 11,
    CALL_BODY_SET_TRANSFORM = 12,
    CALL_BODY_SET_VELOCITY = 13,
    CALL_BODY_SET_ANGULAR_VELOCITY = 14,
    CALL_BODY_MOVE_TO = 15,
    CALL_BODY_APPLY_IMPULSE = 16,
    CALL_BODY_APPLY_ANGULAR_IMPULSE = 17,
    CALL_BODY_APPLY_FORCE = 18,
    CALL_BODY_APPLY_TORQUE = 19,
    CALL_BODY_WAKE = 20,
    CALL_BODY_SLEEP = 21,
    CALL_JOINT_CREATE = 22,
    CALL_JOINT_DESTROY = 23,
    CALL_JOINT_SET_OPTIONS = 24,
    CALL_JOINT_SET_AXIS = 25,
    CALL_PART_CREATE = 26,
    CALL_PART_DESTROY = 27,
    CALL_PART_COMMAND = 28,
    CALL_PART_SET_ENABLED = 29,
    CALL_PART_SET_TAG = 30,
    CALL_EXPLODE = 31,
    CALL_GO_ON = 32, // A resume after participants.
    CALL_STEP_ONLY = 33,
    CALL_THING_RESTORE = 34,
    CALL_JOINTS_APPLY_EFFORTS = 35,
    CALL_BODY_FRACTURE = 36,       // It leaves the body, for a CALL_BODY_DESTROY if that is to go.
    CALL_TRANSMISSION_CREATE = 37, // Its `number` is the kind of joint.
    CALL_KIND_COUNT,
} CallKind;

enum {
    CALL_HAS_POSITION = 1,
    CALL_HAS_ROTATION = 2
};

// The `number` of a CALL_RESTORE whose bytes are a patch.
#define RESTORE_PATCHED 1

// Every argument that any call has. Those that are all zeros take no room.
typedef struct Call {
    uint32_t kind;
    uint32_t ids[2];
    uint32_t number;
    uint8_t flags;
    float dt;
    cn_Vec3 vectors[2];
    cn_Position positions[2];
    cn_Quat rotations[2];
    uint64_t hash; // The world's, or a shape's key.
    // In a call that has been read, these two are as the recording's release laid them out.
    uint8_t body_options[sizeof(cn_BodyOptions)];
    uint8_t joint_options[sizeof(cn_JointOptions)];
    uint32_t size;
    const uint8_t* bytes; // A state, a list of records, or what a part or an explosion was given.
} Call;

typedef struct StoredPreSolve {
    cn_BodyId a, b;
    cn_Vec3 surface_velocity;
    float friction, static_friction, restitution;
    uint32_t enabled;
} StoredPreSolve;

// Whether it is a call that may come while a step waits for participants.
INLINE bool call_suits_participants(uint32_t kind) {
    return (kind >= CALL_BODY_APPLY_IMPULSE && kind <= CALL_BODY_APPLY_TORQUE) || kind == CALL_JOINTS_APPLY_EFFORTS ||
           kind == CALL_PART_COMMAND || kind == CALL_GO_ON;
}

void call_write(Writer* writer, const Call* call);

// False if it runs past the end. Any bytes give a call that is safe to read.
bool call_read(Reader* reader, const Sizes* sizes, Call* call);
