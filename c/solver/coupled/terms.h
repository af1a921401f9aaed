// A *term* is what a contact, or one element of a joint, does to two bodies: a few rows, and a law that turns their
// speeds u into impulses γ. With target speeds û, a stiffness k and the impulses λ of the last pass,
//     γ = P(λ - k (u - û))
// where P projects onto the impulses that the term can give. Once γ = λ, the stiffness has no effect.
#pragma once

#include "collide/collide.h"
#include "math/matrix_double.h"
#include "solver/sparse/blocks.h"

typedef enum Law {
    LAW_PATCH, // A contact's points, and their friction.
    LAW_RANGE, // One row, whose impulse lies between two bounds.
    LAW_BALL,  // Three rows, whose impulse has a bounded length.
} Law;

// The rows of a patch, at its centre of pressure. A patch with a single point has only the first three.
enum {
    ROW_NORMAL,
    ROW_SLIP, // Two tangents, then twist times the patch's radius.
    ROW_TILT = ROW_SLIP + 3,
    PATCH_ROWS = ROW_TILT + 2,
};

// A patch has three friction impulses, and then one impulse for each point. Other terms have one for each row.
#define FIRST_POINT 3
#define MAX_IMPULSES (FIRST_POINT + MANIFOLD_MAX_POINTS)

typedef struct Patch {
    double levers[MANIFOLD_MAX_POINTS][2]; // What each tilt adds to a point's speed.
    double friction;
    double lift; // De Saxcé's μ |slip|, without which a sliding body would rise.
} Patch;

// Between its bounds a spring has u - û + R γ = 0. A rigid term has R = 0.
typedef struct Range {
    double low, high, compliance;
} Range;

typedef struct Ball {
    Mat3d compliance;
    double radius;
} Ball;

typedef struct Term {
    int32_t nodes[2];
    Six* jacobians; // Of each row for the first node, and then for the second.
    uint8_t law, row_count, impulse_count;
    uint8_t state; // Zero while the term does not resist a change of speeds. Otherwise, which part of its law applies.
    bool is_positional; // It is a contact, a lock or a hard limit, and so has overlaps.
    bool in_matrix;     // Whether the matrix has a block for its pair of nodes.
    double stiffness, most_stiffness;
    double reach;      // The length that turns an error in its speeds into a linear speed. It is 1 for linear rows.
    double last_error; // Its error in the last pass, as a speed.
    union {
        Patch patch;
        Range range;
        Ball ball;
    };
    double speeds[PATCH_ROWS], changes[PATCH_ROWS]; // u, and what the Newton step adds to it.
    double row_impulses[PATCH_ROWS];
    double targets[MAX_IMPULSES], multipliers[MAX_IMPULSES], impulses[MAX_IMPULSES]; // û, λ and γ.
    double overlaps[MANIFOLD_MAX_POINTS]; // Of each point or row, divided by dt: the position error that û ignores.
    double visible;                       // An overlap above this is corrected however fast the bodies move.
    double yielding;                      // How much the projection took from the trial impulse: see each law.
} Term;

INLINE double patch_point_speed(const Term* term, const double* speeds, int32_t point) {
    const double* levers = term->patch.levers[point];
    if (term->row_count < PATCH_ROWS) return speeds[ROW_NORMAL];
    return speeds[ROW_NORMAL] + (levers[0] * speeds[ROW_TILT] + levers[1] * speeds[ROW_TILT + 1]);
}

INLINE double patch_lift(const Term* term) {
    const double* slip = &term->speeds[ROW_SLIP];
    return term->patch.friction * vec3d_length(vec3d(slip[0], slip[1], slip[2]));
}

// The speed that one of a term's impulses acts against.
INLINE double term_speed(const Term* term, int32_t impulse) {
    if (term->law != LAW_PATCH) return term->speeds[impulse];
    return impulse < FIRST_POINT ? term->speeds[ROW_SLIP + impulse]
                                 : patch_point_speed(term, term->speeds, impulse - FIRST_POINT);
}

// Sets the impulses and states of terms for the speeds u + step x changes, and returns the sum of γ · changes.
double terms_respond(Term* terms, int32_t count, double step);

// ∂γ/∂u along the rows, as of the last response, for a term whose state is not zero.
void term_slopes(const Term* term, double slopes[PATCH_ROWS][PATCH_ROWS]);
