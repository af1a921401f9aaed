// Lines that draw a shape.
#pragma once

#include "shapes/shape.h"

// Counts every line, and writes those that there is room for.
typedef struct Pen {
    float* vertices;
    float* colors;
    uint64_t count, capacity;
    Vec3 color;
    Mat3 rotation; // With `origin`, it takes what is drawn to what is written.
    Position origin;
} Pen;

void pen_line(Pen* pen, Vec3 from, Vec3 to);

// From its centroid. `unit` is the spacing of the grid that stands for a plane.
void outline_shape(Pen* pen, const Shape* shape, float unit);
