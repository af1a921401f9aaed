#include "math/trig.h"
#include "support/harness.h"
#include "support/random.h"

TEST(sine_and_cosine_agree_with_the_c_library) {
    Random random = {.state = 1};
    for (int32_t i = 0; i < 20000; i++) {
        double angle = i < 100 ? i * PI / 4 : random_scale(&random, 1e-10, 1e9);
        if (i % 3 == 0) angle = -angle;
        describe_case("%.17g", angle);
        SinCos result = trig_sin_cos(angle);
        CHECK_NEAR(result.sin, sin(angle), 2e-16 * (1 + fabs(angle)));
        CHECK_NEAR(result.cos, cos(angle), 2e-16 * (1 + fabs(angle)));
    }
}

TEST(an_angle_without_digits_counts_as_zero) {
    const double angles[] = {0, 2e15, -1e300, INFINITY, NAN};
    for (int32_t i = 0; i < COUNT_OF(angles); i++) {
        CHECK_EQUAL(trig_sin_cos(angles[i]).sin, 0);
        CHECK_EQUAL(trig_sin_cos(angles[i]).cos, 1);
    }
}

TEST(the_arc_tangent_agrees_with_the_c_library_in_every_quadrant) {
    Random random = {.state = 2};
    for (int32_t i = 0; i < 20000; i++) {
        double y = random_between(&random, -1, 1);
        double x = random_scale(&random, 1e-9, 1e9) * (i % 2 ? 1 : -1);
        CHECK_NEAR(trig_atan2(y, x), atan2(y, x), 4 * DBL_EPSILON * fabs(atan2(y, x)));
    }
    for (int32_t y = -1; y <= 1; y++) {
        for (int32_t x = -1; x <= 1; x++) CHECK_NEAR(trig_atan2(y, x), atan2(y, x), 4 * DBL_EPSILON);
    }
}

TEST(a_quaternion_its_matrix_and_its_rotation_vector_turn_alike) {
    Random random = {.state = 3};
    for (int32_t i = 0; i < 1000; i++) {
        Quat q = random_quat(&random);
        Vec3d turn = vec3_widen(quat_to_rotation_vector(q));
        CHECK_AT_MOST(vec3d_length(turn), PI + 1e-6);
        Basis basis = basis_turn(BASIS_IDENTITY, vec3d_normalize(turn), vec3d_length(turn));
        Vec3 v = vec3d_round(random_direction(&random));
        Vec3 expected = vec3d_round(basis_apply(&basis, vec3_widen(v)));
        Mat3 matrix = mat3_from_quat(q);
        CHECK_AT_MOST(vec3_length(vec3_sub(quat_rotate(q, v), expected)), 1e-6);
        CHECK_AT_MOST(vec3_length(vec3_sub(mat3_mul(&matrix, v), expected)), 1e-6);
    }
}

TEST(any_finite_quaternion_but_zero_can_be_normalised) {
    const float sizes[] = {1e-44F, 1e-20F, 1, 1e38F};
    for (int32_t i = 0; i < COUNT_OF(sizes); i++) {
        Quat q = {sizes[i], -sizes[i], sizes[i], sizes[i]};
        CHECK(quat_normalize(&q));
        CHECK_EQUAL(q.y, -0.5);
    }
    CHECK(!quat_normalize(&(Quat){0, 0, 0, 0}));
    CHECK(!quat_normalize(&(Quat){NAN, 0, 0, 1}));
    CHECK(!quat_normalize(&(Quat){0, INFINITY, 0, 1}));
}
