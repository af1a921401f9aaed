// Gives mechanisms the contacts that they must help to solve: see mechanisms/props.h.
#pragma once

#include "solver/soft/soft_step.h"

// Returns a bit for each lane that is a prop.
uint32_t propped_lanes(const SoftContacts* contacts, int32_t index);

// Returns a bit for each lane in which an outweighed body (see sag.h) touches a static or kinematic one.
INLINE uint32_t outweighed_lanes(const SolverBodies* bodies, const Bundle* bundle) {
    uint32_t lanes = 0;
    for (uint32_t set = bodies->backings != NULL ? bundle->dynamic_a ^ bundle->dynamic_b : 0; set != 0;
         set &= set - 1) {
        int32_t lane = __builtin_ctz(set);
        lanes |= (uint32_t)bodies->backings[bundle->bodies_b[lane]].outweighed << lane;
    }
    return lanes;
}

// Allocates the props, after the mechanisms have been laid out.
void props_lay_out(SoftStep* step, Selection contacts, Arena* arena);

// Fills the props and links them to their bodies, after the contacts have been prepared.
void props_prepare(const SoftStep* step);
