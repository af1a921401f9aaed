// Axis-aligned boxes. The fourth lane of each corner is zero.
#pragma once

#include "math/wide.h"

typedef struct Box {
    F4 low, high;
} Box;

// Overlaps nothing, and adds nothing to a union.
#define EMPTY_BOX ((Box){{FLT_MAX, FLT_MAX, FLT_MAX, 0}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0}})

INLINE bool boxes_overlap(const Box* a, const Box* b) {
    return mask_bits((a->low > b->high) | (b->low > a->high)) == 0;
}

INLINE bool box_contains(const Box* outer, const Box* inner) {
    return mask_bits((inner->low < outer->low) | (inner->high > outer->high)) == 0;
}

INLINE Box box_union(Box a, Box b) {
    return (Box){f4_min(a.low, b.low), f4_max(a.high, b.high)};
}

INLINE Box box_padded(Box box, float padding) {
    F4 pad = {padding, padding, padding, 0};
    return (Box){box.low - pad, box.high + pad};
}

// All that the box passes through as it moves by `travel`.
INLINE Box box_swept(Box box, F4 travel) {
    return (Box){box.low + f4_min(travel, f4(0)), box.high + f4_max(travel, f4(0))};
}

// Moves a box out to a world position, and widens it by more than the two roundings on the way.
INLINE Box box_placed(Box box, Position position) {
    F4 origin = {(float)position.x, (float)position.y, (float)position.z, 0};
    F4 rounding = (f4_abs(origin) + (box.high - box.low)) * (2 * FLT_EPSILON);
    return (Box){origin + (box.low - rounding), origin + (box.high + rounding)};
}

// A box that surely holds a world position.
INLINE Box box_at(Position position) {
    return box_placed((Box){f4(0), f4(0)}, position);
}
