// Lines that draw a shape.
#pragma once

#include "shapes/shape.h"

// Counts every line, and writes those that there is room for.
struct Pen {
    float* vertices;
    float* colors;
    uint64_t count, capacity;
    Vec3 color;
    Mat3 rotation; // With `origin`, it takes what is drawn to what is written.
    Position origin;
};

void pen_line(Pen* pen, Vec3 from, Vec3 to);

// From its centroid. It may leave the pen turned and moved.
INLINE void shape_draw(Pen* pen, const Shape* shape, float unit) {
    shape_class(shape)->draw(pen, shape, unit);
}
