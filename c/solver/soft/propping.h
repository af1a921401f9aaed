// Gives mechanisms the contacts that they must help to solve: see mechanisms/props.h.
#pragma once

#include "solver/soft/soft_step.h"

// Returns a bit for each lane in which an outweighed body (see sag.h) touches a static or kinematic one.
INLINE uint32_t outweighed_lanes(const SolverBodies* bodies, const Bundle* bundle, bool only_mechanisms) {
    uint32_t lanes = 0;
    for (uint32_t set = bodies->outweighed != NULL ? bundle->dynamic_a ^ bundle->dynamic_b : 0; set != 0;
         set &= set - 1) {
        int32_t lane = __builtin_ctz(set);
        int32_t index = (bundle->dynamic_a >> lane & 1 ? bundle->bodies_a[lane] : bundle->bodies_b[lane]) - 1;
        if (bodies->outweighed[index] && (!only_mechanisms || bodies->methods[index] == JOINTS_DIRECTLY))
            lanes |= 1U << lane;
    }
    return lanes;
}

// Allocates the props, after the mechanisms have been laid out.
void props_lay_out(SoftStep* step, Selection contacts, Arena* arena);

// Fills the props and links them to their bodies, after the contacts have been prepared.
void props_prepare(const SoftStep* step);
