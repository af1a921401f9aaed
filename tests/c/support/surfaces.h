// Meshes and height fields to test with, and their triangles as plain lists.
#pragma once

#include "random.h"
#include "shapes/surface.h"

#define SOUP_CAPACITY 4096

// Indexed as the shape's triangles are. One without area stands for a hole.
typedef struct Soup {
    Vec3 corners[SOUP_CAPACITY][3];
    int32_t count;
} Soup;

void soup_add(Soup* soup, Vec3 a, Vec3 b, Vec3 c);
void soup_add_quad(Soup* soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d);

// Twice the area, along the normal.
Vec3d soup_area(const Soup* soup, int32_t index);

// Replaces the contents by a closed, bumpy torus. Each way round ends at the angle 2π, as an exporter's does, so that
// the seams meet only to within `noise`.
void soup_torus(Soup* soup, Random* random, int32_t rings, int32_t sides, Vec3d center, double noise);

// A mesh without indices.
Shape* soup_mesh(const Soup* soup, bool double_sided);

// Scales the soup, and replaces the shape by its scaled self.
void soup_scale(Soup* soup, Shape** shape, Vec3 scale);

// Replaces the contents by a rough field, of any proportions and signs of scale.
Shape* soup_field(Soup* soup, Random* random, double hole_chance);

// Either sign on each axis; uniform one time in three.
Vec3 random_factors(Random* random);

// Replaces `triangles`, by index, with all that the shape shows. The index of any other is NONE.
void list_triangles(const Shape* shape, Triangle triangles[SOUP_CAPACITY]);
