#include "random.h"

double random_between(Random* random, double low, double high) {
    random->state = hash_word(HASH_SEED, random->state);
    uint64_t bits = random->state;
    if (random->choice_count > 0) {
        bits = (uint64_t)*random->choices++ << 56 | bits >> 8;
        random->choice_count--;
    }
    return low + (high - low) * (double)(bits >> 11) * 0x1p-53;
}

double random_scale(Random* random, double low, double high) {
    return exp(random_between(random, log(low), log(high)));
}

int32_t random_below(Random* random, int32_t count) {
    return (int32_t)random_between(random, 0, count);
}

bool random_chance(Random* random, double probability) {
    return random_between(random, 0, 1) < probability;
}

Vec3d random_in_cube(Random* random) {
    double x = random_between(random, -1, 1);
    double y = random_between(random, -1, 1);
    return vec3d(x, y, random_between(random, -1, 1));
}

Vec3d random_direction(Random* random) {
    for (;;) {
        Vec3d p = random_in_cube(random);
        if (in_range(vec3d_length(p), 0.1, 1)) return vec3d_normalize(p);
    }
}

Quat random_quat(Random* random) {
    double half = random_between(random, 0, PI);
    Vec3 v = vec3d_round(vec3d_scale(random_direction(random), sin(half)));
    return (Quat){v.x, v.y, v.z, (float)cos(half)};
}

Basis random_basis(Random* random) {
    Vec3d x = random_direction(random);
    Vec3d y = vec3d_normalize(vec3d_cross(x, random_direction(random)));
    return (Basis){x, y, vec3d_cross(x, y)};
}

Vec3d basis_apply(const Basis* basis, Vec3d v) {
    return vec3d_add_scaled(vec3d_add_scaled(vec3d_scale(basis->x, v.x), basis->y, v.y), basis->z, v.z);
}

// Rodrigues' formula: v cos θ + (k x v) sin θ + k (k · v) (1 - cos θ).
static Vec3d turn(Vec3d v, Vec3d axis, double angle) {
    Vec3d across = vec3d_add_scaled(vec3d_scale(v, cos(angle)), vec3d_cross(axis, v), sin(angle));
    return vec3d_add_scaled(across, axis, vec3d_dot(axis, v) * (1 - cos(angle)));
}

Basis basis_turn(Basis basis, Vec3d axis, double angle) {
    return (Basis){turn(basis.x, axis, angle), turn(basis.y, axis, angle), turn(basis.z, axis, angle)};
}

Mat3 basis_round(const Basis* basis) {
    return (Mat3){vec3d_round(basis->x), vec3d_round(basis->y), vec3d_round(basis->z)};
}

Basis basis_widen(const Mat3* matrix) {
    return (Basis){vec3_widen(matrix->x), vec3_widen(matrix->y), vec3_widen(matrix->z)};
}
