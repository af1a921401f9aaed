// Seeded random numbers. The order in which arguments are evaluated varies by compiler, so draw one to a statement.
#pragma once

#include "base/hash.h"
#include "math/rotation.h"
#include "math/vector_double.h"

typedef struct Random {
    uint64_t state;
    // A fuzzer's input. While it lasts, each byte gives the leading bits of one draw.
    const uint8_t* choices;
    size_t choice_count;
} Random;

// Any rotation, in doubles: where it takes the three axes.
typedef struct Basis {
    Vec3d x, y, z;
} Basis;

#define BASIS_IDENTITY ((Basis){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

double random_between(Random* random, double low, double high);

// Uniform in the logarithm.
double random_scale(Random* random, double low, double high);

// From 0 to count - 1.
int32_t random_below(Random* random, int32_t count);

bool random_chance(Random* random, double probability);

// In the cube from -1 to 1.
Vec3d random_in_cube(Random* random);

Vec3d random_direction(Random* random);
Quat random_quat(Random* random);
Basis random_basis(Random* random);

Vec3d basis_apply(const Basis* basis, Vec3d v);

// The basis after a further turn about a unit axis.
Basis basis_turn(Basis basis, Vec3d axis, double angle);

Mat3 basis_round(const Basis* basis);
Basis basis_widen(const Mat3* matrix);
