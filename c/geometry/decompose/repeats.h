// Triangles that a mesh has more than once, which exporters write to show a face from both sides.
#pragma once

#include "base/memory.h"

// Rewrites welded triangles, giving each repeated triangle the number of copies and the winding that close the surface.
// Returns how many triangles are left, or NONE when memory has run out. A mesh without repeats stays as it is.
int32_t settle_repeats(uint32_t* corners, int32_t triangle_count);
