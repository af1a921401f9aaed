#include "awkward.h"

#include "support/clouds.h"
#include "support/harness.h"

double awkward_number(Random* random, double old) {
    static const double NUMBERS[] = {0,    1,    0.5,  1e-45, 1e-38, 1e-18, 1e-9,    1e-6,  1e3,      1e9,
                                     1e12, 1e15, 1e19, 1e29,  1e30,  1e37,  FLT_MAX, 1e300, INFINITY, NAN};
    double sign = random_chance(random, 0.3) ? -1 : 1;
    if (random_chance(random, 0.4)) return sign * old * random_scale(random, 0.1, 10);
    return sign * NUMBERS[random_below(random, COUNT_OF(NUMBERS))];
}

float awkward_float(Random* random, float old) {
    double number = awkward_number(random, old);
    return fabs(number) > FLT_MAX ? INFINITY : (float)number;
}

uint32_t awkward_word(Random* random, uint32_t old) {
    static const uint32_t WORDS[] = {31, 32, 255, 256, 65535, 65536, INT32_MAX, 1U << 31, UINT32_MAX - 1, UINT32_MAX};
    if (random_chance(random, 0.3)) return WORDS[random_below(random, COUNT_OF(WORDS))];
    return random_chance(random, 0.5) ? old + (uint32_t)random_below(random, 5) - 2
                                      : (uint32_t)random_below(random, 40);
}

void spoil(Random* random, void* def, size_t size) {
    while (size >= sizeof(float) && random_chance(random, 0.5)) {
        union {
            float number;
            uint32_t word;
        } value;
        uint8_t* place = (uint8_t*)def + sizeof value * random_below(random, (int32_t)(size / sizeof value));
        memcpy(&value, place, sizeof value);
        if (random_chance(random, 0.85)) {
            value.number = awkward_float(random, value.number);
        } else {
            value.word = awkward_word(random, value.word);
        }
        memcpy(place, &value, sizeof value);
    }
}

void disturb(Random* random, float* numbers, int32_t count) {
    while (random_chance(random, 0.6)) {
        float* number = &numbers[random_below(random, count)];
        float other = numbers[random_below(random, count)];
        int32_t kind = random_below(random, 8);
        if (kind == 0) {
            *number = awkward_float(random, *number);
        } else if (kind < 3) {
            *number = other;
        } else if (kind < 5) {
            *number = nextafterf(*number, other);
        } else {
            *number += other * (float)random_scale(random, 1e-7, 1e-2);
        }
    }
}

// Coordinates are drawn from a few magnitudes and their near neighbours.
static float* coincident_points(Random* random, int32_t count, double size) {
    double values[4] = {0, size};
    for (int32_t k = 2; k < 4; k++) values[k] = -size * random_scale(random, 1e-8, 1);
    double jitter = size * random_scale(random, 1e-8, 1e-3);
    float* points = test_allocate(count, 3 * sizeof *points);
    for (int32_t i = 0; i < 3 * count; i++) {
        int32_t choice = random_below(random, 12);
        int32_t steps = choice / 4;
        points[i] = (float)(values[choice % 4] + jitter * steps);
    }
    return points;
}

static float* placed_points(Random* random, int32_t count, double size) {
    Placement placement = {{size, size, size}, BASIS_IDENTITY, {0, 0, 0}};
    CloudKind kind = (CloudKind)random_below(random, CLOUD_KIND_COUNT);
    if (random_chance(random, 0.4)) placement.scale.y *= random_scale(random, 1e-9, 1);
    if (random_chance(random, 0.2)) placement.scale.z *= random_scale(random, 1e-7, 1);
    if (random_chance(random, 0.6)) placement.rotation = random_basis(random);
    double distance = random_chance(random, 0.5) ? 0 : min_d(size * random_scale(random, 0.1, 1e7), 5e8);
    placement.offset = vec3d_scale(random_in_cube(random), distance);
    return cloud_make(random, kind, count, &placement);
}

float* awkward_points(Random* random, int32_t count) {
    double size = random_chance(random, 0.3) ? 1 : random_scale(random, 1e-7, 1e9);
    float* points = (random_chance(random, 0.4) ? coincident_points : placed_points)(random, count, size);
    disturb(random, points, 3 * count);
    return points;
}

double largest_of(const float* numbers, int32_t count) {
    double largest = 0;
    for (int32_t i = 0; i < count; i++) largest = isnan(numbers[i]) ? INFINITY : max_d(largest, fabsf(numbers[i]));
    return largest;
}
