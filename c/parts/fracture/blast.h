// What an explosion does to a breakable body.
#pragma once

#include "include/cairn/forces.h"
#include "include/cairn/fracture.h"
#include "world/world.h"

// Its impulse is zero if it does not reach the body. A body that is not dynamic gets what it would if it were.
cn_Blast blast_on(const World* world, int32_t slot, const cn_ExplosionDef* def);

bool blast_is_valid(const cn_Blast* blast);

// How far from the nearest point it reaches along a flat face.
float blast_reach(const cn_Blast* blast);

// Throws apart the pieces of a body of this mass, which still has its pose. If it was dynamic it has had its push, and
// they gain no momentum between them.
void blast_scatter(World* world, const cn_Blast* blast, const cn_Fracture* fracture, double mass, bool was_dynamic);
