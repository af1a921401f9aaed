// What rope.c shares with twist.c.
#pragma once

#include "solver/deformables/stages.h"

// Adds the forces of twist between clamps to `forces`, times h², and gives the clamps' bodies their torques.
void rope_twist(Member* member, F4* forces);

// Hands on the torques that rope_twist left in the clamps.
void rope_release_twist(Member* member);
