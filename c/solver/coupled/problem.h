// One island's step, as a minimisation problem.
//
// A body is a *node*, and its velocities are V = V₀ + L x, where V₀ are its velocities at the start of the step and
// L Lᵀ is its inverse mass. In terms of x every mass is 1, and a locked axis needs no special case. If x* is where
// gravity and loads alone would take the bodies, one pass finds the x at which
//     g = x - x* - Σ Jᵀ γ
// is zero. g is the gradient of a convex function, whose Hessian is H = 1 - Σ Jᵀ (∂γ/∂u) J.
#pragma once

#include "solver/coupled/accuracy.h"
#include "solver/coupled/terms.h"
#include "solver/solver_bodies.h"
#include "solver/sparse/cholesky.h"

// Node i is solver body i. Node 0 stands for every body that the island cannot move, and is not in the matrix.
typedef struct Node {
    Vec3d linear_scale;  // The linear block of L, which is diagonal.
    Mat3d angular_scale; // The angular block of L, which is lower triangular.
    double inverse_mass, radius;
    double load; // The sum of the sizes of the impulses on the body, at the start of the step.
} Node;

typedef struct Problem {
    const SolverBodies* bodies;
    Node* nodes;
    Six *x, *free_x, *gradient, *step, *direction;
    Term* terms;
    Six* jacobians; // The next unused row.
    int32_t term_count;
    double mass;        // Of all its bodies.
    double start_speed; // The greatest speed of any point, at the start of the step.
    double speed_unit;
    double fall_speed; // See accuracy.h.
    int64_t work;      // The remaining budget, in block products.
    Cholesky matrix;
    bool ordered, factored;
    Arena* arena;
    int64_t matrix_start; // An offset in the arena. The matrix comes last, so that it can be laid out again.
} Problem;

// One of the two bodies of a term, and where on it the term acts.
typedef struct TermSide {
    int32_t node;
    Vec3d arm, velocity, spin;
} TermSide;

// Allocates the nodes, and at most this many terms and rows. False if the arena is too small.
bool problem_lay_out(Problem* problem, int32_t terms, int32_t rows);

// Call this after the solver bodies are prepared.
void problem_prepare_nodes(Problem* problem);

TermSide problem_side(const Problem* problem, int32_t solver_body, Vec3 arm);

// Adds a term with no impulses and no targets. The caller must then set its rows.
Term* problem_add_term(Problem* problem, Law law, const TermSide sides[2], int32_t row_count);

// These set a row to measure the first side's velocity relative to the second along a direction, or its relative spin
// about the direction.
void term_set_linear_row(const Problem* problem, Term* term, const TermSide sides[2], int32_t row, Vec3d direction);
void term_set_angular_row(const Problem* problem, Term* term, const TermSide sides[2], int32_t row, Vec3d direction);

INLINE double term_inverse_mass(const Term* term, int32_t row) {
    const Six* first = &term->jacobians[row];
    const Six* second = first + term->row_count;
    return d2_sum(six_products(first, first) + six_products(second, second));
}

// The mass of the island over that of the term's lighter body.
INLINE double term_mass_ratio(const Problem* problem, const Term* term) {
    return max_d(1, problem->mass * max_d(problem->nodes[term->nodes[0]].inverse_mass,
                                          problem->nodes[term->nodes[1]].inverse_mass));
}

// The radius of the term's larger body.
INLINE double term_body_radius(const Problem* problem, const Term* term) {
    return max_d(problem->nodes[term->nodes[0]].radius, problem->nodes[term->nodes[1]].radius);
}

// Sets a term's stiffness to suit `load_ratio` times the mass that the term moves.
void term_set_stiffness(const Problem* problem, Term* term, double inverse_mass, double load_ratio);

// L x
INLINE void node_velocities(const Node* node, const Six* x, Vec3d* velocity, Vec3d* spin) {
    const Vec3d* scale = &node->linear_scale;
    *velocity = vec3d(scale->x * x->at[0], scale->y * x->at[1], scale->z * x->at[2]);
    *spin = mat3d_mul(&node->angular_scale, vec3d(x->at[3], x->at[4], x->at[5]));
}

// L⁻¹ (v, w)
Six node_change_for(const Node* node, Vec3d v, Vec3d w);

// V₀ + L x
TermSide problem_solved_side(const Problem* problem, int32_t node);

// The greatest speed of any point of any body.
double problem_fastest(const Problem* problem);
