// Follows commands through the C API, as replay.js does through the JavaScript one. Each `follow_` function hands a
// verb that it does not know to the next.
#pragma once

#include <string.h>

#include "cairn.h"

#define MAX_SHAPES 64
#define MAX_PARTS 64
#define MAX_STATES 8
#define MAX_NUMBERS 2048

typedef struct Command {
    const char* verb;
    uint32_t count;
    double exact[MAX_NUMBERS];
    float rounded[MAX_NUMBERS];
} Command;

typedef enum Type {
    BYTE,
    AXES,
    WORD,
    FLOATS,
    DOUBLES
} Type;

typedef struct Option {
    const char* name;
    Type type;
    size_t offset;
} Option;

typedef struct PartDraft {
    uint32_t kind, size;
    cn_PartId edited; // Zero for a new one.
    union {
        uint32_t words[256]; // A def, and what follows it.
        cn_ForceDef force;
        cn_GrabDef grab;
        cn_CharacterDef character;
        cn_VehicleDef vehicle;
        cn_RagdollDef ragdoll;
    };
} PartDraft;

typedef struct Replay {
    cn_WorldDef next_world;
    uint32_t threads;
    cn_World* world;
    cn_Buffer saved;
    cn_Buffer thing_states[MAX_STATES];
    cn_Shape* shapes[MAX_SHAPES];
    uint32_t shape_count;
    cn_Material materials[MAX_PARTS];
    uint16_t material_indices[MAX_NUMBERS];
    uint32_t material_count;
    cn_ChildDef children[MAX_PARTS];
    uint32_t child_count;
    cn_BodyDef next_body;
    PartDraft next_part;
    cn_JointId last_joint;
    uint32_t digest;
} Replay;

void require(bool condition, const char* what);

static inline bool is(const Command* command, const char* verb) {
    return strcmp(command->verb, verb) == 0;
}

// Whether the command is one of a list of options, which ends with a null name.
bool write_option(const Option* option, void* def, const Command* command);

void digest(Replay* replay, double value);
void digest_all(Replay* replay, const double* values, size_t bytes);

// Takes a step that gave `result` to its end. `dt` is the length of a collision step.
cn_Result serve_pauses(Replay* replay, cn_Result result, double dt);
void run_participants(Replay* replay, double dt);

cn_Result follow_world(Replay* replay, const Command* command);
cn_Result follow_question(Replay* replay, const Command* command);
cn_Result follow_thing(Replay* replay, const Command* command);
cn_Result follow_craft(Replay* replay, const Command* command);
cn_Result follow_deformable(Replay* replay, const Command* command);
cn_Result follow_particles(Replay* replay, const Command* command);
cn_Result follow_control(Replay* replay, const Command* command);
cn_Result follow_fracture(Replay* replay, const Command* command);
cn_Result follow_joint(Replay* replay, const Command* command);
cn_Result follow_part(Replay* replay, const Command* command);
cn_Result follow_shape(Replay* replay, const Command* command);
cn_Result follow_body(Replay* replay, const Command* command);
cn_Result follow_option(Replay* replay, const Command* command);
