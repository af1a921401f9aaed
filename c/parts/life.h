// Creates, changes and destroys game parts of any kind, between steps.
#pragma once

#include "parts/kind.h"

// These two check the bytes that they are given, which need not be aligned.
cn_Result part_create(World* world, uint32_t kind, const void* def, uint32_t size);
cn_Result part_command(World* world, GamePart* part, uint32_t command, const void* arguments, uint32_t size);

// As part_create, by a maker other than the kind's own.
typedef cn_Result PartMaker(World* world, GamePart* part, void* def, uint32_t size);
cn_Result part_create_by(World* world, uint32_t kind, PartMaker* maker, const void* def, uint32_t size);

// False, with nothing changed, when memory has run out.
bool part_set_enabled(World* world, GamePart* part, bool enabled);

void part_destroy(World* world, GamePart* part);

// Destroys a body, and before it the parts that it is a host of.
void body_destroy_with_parts(World* world, cn_BodyId id);

// Room in which the engine itself writes the arguments of a command. Unlike the scratch, it outlasts that command, so
// they can still be recorded. Null when memory has run out.
void* part_input_room(World* world, uint32_t size);
