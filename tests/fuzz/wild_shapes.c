#include "shapes/compound.h"
#include "support/harness.h"
#include "support/random_fields.h"
#include "trials.h"
#include "wild_arguments.h"
#include "wild_calls.h"

static cn_Result make_compound(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Shape** shape) {
    cn_ChildDef children[2] = {0};
    for (int32_t i = 0; i < COUNT_OF(children); i++) {
        children[i].shape = shapes[random_below(random, SET_SOLIDS)];
        children[i].position = wild_vector(random, 1);
        children[i].rotation = wild_rotation(random);
        children[i].density = wild_float(random, 500);
    }
    return cn_shape_compound(children, COUNT_OF(children), shape);
}

// A large tool would take long to join on.
static cn_Result make_field(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Shape** shape) {
    const cn_Shape* tool = shapes[random_below(random, SET_SIZE)];
    if (random_chance(random, 0.6) || (shape_is_solid(tool) && tool->core_radius + tool->radius > 1))
        return random_field(random, shape);
    cn_Shape* field = NULL;
    cn_Result result = random_field(random, &field);
    if (result != CN_OK) return result;
    Vec3 position = wild_vector(random, 0.5);
    Quat rotation = wild_rotation(random);
    result = (random_chance(random, 0.5) ? cn_shape_carved : cn_shape_joined)(field, tool, &position, &rotation, shape);
    cn_shape_release(field);
    return result;
}

static cn_Result make_solid(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Shape** shape) {
    Vec3 size = vec3_abs(wild_vector(random, 1));
    float round = random_chance(random, 0.6) ? 0 : wild_float(random, min_f(size.x, size.y) / 2);
    switch (random_below(random, 8)) {
    case 0:
        return cn_shape_sphere(size.x, shape);
    case 1:
        return cn_shape_capsule(size.x, size.y, shape);
    case 2:
        return cn_shape_box(size.x, size.y, size.z, round, shape);
    case 3:
        return cn_shape_cylinder(size.x, size.y, round, shape);
    case 4:
        return cn_shape_cone(size.x, size.y, round, shape);
    case 5:
        return scale_quickly(shapes[random_below(random, SET_SOLIDS)], vec3(size.x, -size.y, size.z), shape);
    case 6:
        return make_field(random, shapes, shape);
    default:
        return make_compound(random, shapes, shape);
    }
}

void wild_shape(Random* random, cn_Shape* shapes[SET_SIZE]) {
    cn_Shape* shape = NULL;
    cn_Result result = make_solid(random, shapes, &shape);
    CHECK_EQUAL(shape != NULL, result == CN_OK);
    if (shape == NULL) return;
    CHECK(in_range(cn_shape_volume(shape), DBL_MIN, DBL_MAX));
    // Several places, or a body would seldom get it.
    for (int32_t i = random_below(random, 5); i < SET_SOLIDS; i += 5) {
        cn_shape_retain(shape);
        cn_shape_release(shapes[i]);
        shapes[i] = shape;
    }
    cn_shape_release(shape);
}
