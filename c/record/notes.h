// What the functions of c/api tell a world's recordings. Arguments are noted as the caller gave them, since normalising
// one twice could change its bits. c/replay/perform.c makes the same calls again.
#pragma once

#include "include/cairn/things.h"
#include "record/calls.h"
#include "world/world.h"

// Every function that changes a world does this, with one of the notes below, once it knows that it will succeed.
#define RECORD(note, world, ...) ((world)->changes++, (world)->recordings != NULL ? note(world, __VA_ARGS__) : (void)0)

void note_ids(World* world, CallKind kind, uint32_t id, uint32_t other, uint32_t number);

// `position` and `rotation` may be null.
void note_motion(World* world, CallKind kind, cn_BodyId id, Vec3 vector, const Position* position, const Quat* rotation,
                 float dt);

void note_new_body(World* world, const Shape* shape, const cn_BodyDef* def);
void note_deformable_copy(World* world, uint32_t kind, const Shape* shape);
void note_body_options(World* world, cn_BodyId id, const cn_BodyOptions* options);
void note_body_shape(World* world, cn_BodyId id, const Shape* shape, const Shape* before);
void note_new_joint(World* world, const cn_JointDef* def);
// Gives the call its kind.
void note_transmission(World* world, Call* call);

void note_joint_options(World* world, cn_JointId id, const cn_JointOptions* options);
void note_joint_axis(World* world, cn_JointId id, const cn_AxisDef* def);
void note_bytes(World* world, CallKind kind, uint32_t id, uint32_t number, const void* bytes, uint32_t size);
void note_restore(World* world, const uint8_t* state, uint32_t size);

// A replay makes the pieces' shapes again, but key frames name them.
void note_pieces(World* world, const cn_Fracture* fracture);

// The same goes for the shapes of a new part's bodies, whose ids follow `last_before`.
void note_part(World* world, uint32_t kind, const void* def, uint32_t size, cn_BodyId last_before);

void note_thing_restore(World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size);

// These come before the work, and note_step_result after that of a whole step.
void note_step_only(World* world, const cn_Thing* things, uint32_t count, float dt, uint32_t collision_steps);
void note_step(World* world, float dt, uint32_t collision_steps);
void note_resume(World* world, const cn_PreSolveContact* contacts, int32_t count);
void note_step_result(World* world, cn_Result result);
