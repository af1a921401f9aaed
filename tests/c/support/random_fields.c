#include "random_fields.h"

#include "harness.h"

#define SIDE 12 // Samples along the box.
#define HALF 0.6

static double distance_at(int32_t form, Vec3d p, double thickness) {
    double around = sqrt(p.x * p.x + p.z * p.z);
    if (form == 0) return vec3d_length(vec3d(around - 0.35, p.y, 0)) - thickness;
    if (form == 1) return max_d(fabs(vec3d_length(p) - 0.4) - thickness, p.y - 0.1);
    return min_d(vec3d_length(p) - 3 * thickness, vec3d_length(vec3d(p.x - 0.4, p.y, p.z)) - thickness);
}

cn_Result random_field(Random* random, cn_Shape** shape) {
    int32_t form = random_below(random, 3);
    double thickness = random_between(random, 0.1, 0.18);
    double slope = random_chance(random, 0.8) ? 1 : random_scale(random, 0.01, 100);
    double noise = random_chance(random, 0.8) ? 0 : random_between(random, 0, 0.1);
    Random grain = {.state = (uint64_t)random_below(random, 256)};
    float distances[SIDE * SIDE * SIDE];
    cn_SdfDef def = {distances, {-HALF, -HALF, -HALF}, {HALF, HALF, HALF}, (float)(2 * HALF / (SIDE - 1.1))};
    for (int32_t i = 0; i < SIDE * SIDE * SIDE; i++) {
        int32_t row = i / SIDE;
        int32_t layer = row / SIDE;
        Vec3d p = vec3d_add_scaled(vec3_widen(def.min), vec3d(i % SIDE, row % SIDE, layer), def.cell);
        distances[i] = (float)(slope * (distance_at(form, p, thickness) + noise * random_between(&grain, -1, 1)));
    }
    return cn_shape_sdf_samples(&def, shape);
}

void shape_set_add_field(Random* random, cn_Shape* shapes[SET_SIZE]) {
    cn_Shape* field = NULL;
    for (int32_t tries = 0; random_field(random, &field) != CN_OK; tries++) REQUIRE(tries < 20);
    for (int32_t i = 1; i < SET_SOLIDS; i += 2) {
        cn_shape_retain(field);
        cn_shape_release(shapes[i]);
        shapes[i] = field;
    }
    cn_shape_release(field);
}
