#define CN_OPTIMIZE_FOR_SPEED

#include "solver/coupled/newton.h"

// A line search ends once the slope is down to this share of its first value, or after this many tries. A more exact
// search would cost more than the Newton steps that it saves.
// Benchmark: packing.
#define FLAT_SHARE 0.3
#define MAX_LINE_STEPS 24

// In block products: the cost of adding a term to the Hessian, of each term and each block of the factor in one Newton
// step, and of ordering a block. They make the budget of work follow the time that is really spent.
// Benchmark: packing-256.
#define ASSEMBLY_WORK 4
#define TERM_WORK 3
#define BLOCK_WORK 1
#define ORDERING_WORK 1

// In block products. A factorisation may take the first number, plus the second for each body, which is enough for a
// heap of about 400 bodies. A denser island would be too slow, and falls back to the soft solver.
// Benchmark: packing-1000.
#define MOST_PRODUCTS 1000
#define MOST_PRODUCTS_PER_BODY 25

// A share of the fall speed, and block products. A slower island needs only a few factorisations to come to rest, so
// they may take this much in place of MOST_PRODUCTS. Otherwise a dense stack would stay with the soft solver.
// Test: physics/coupled-islands "is taken while it is still".
#define SETTLED_SHARE 0.1
#define MOST_SETTLED_PRODUCTS 16000

// A share of |g|². An old factor is reused for as long as each step takes |g|² down to this share, which saves
// factoring in every step.
// Benchmark: packing.
#define STALE_PROGRESS 0.4

// Returns |g|².
static double find_gradient(Problem* problem) {
    Six* gradient = problem->gradient;
    for (int32_t i = 1; i <= problem->bodies->count; i++) {
        gradient[i] = problem->x[i];
        six_add_scaled(&gradient[i], &problem->free_x[i], -1);
    }
    for (const Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->state == 0 && term->row_impulses[0] == 0) continue;
        const Six* row = term->jacobians;
        for (int32_t side = 0; side < 2; side++) {
            Six sum = gradient[term->nodes[side]];
            for (int32_t r = 0; r < term->row_count; r++) six_add_scaled(&sum, row++, -term->row_impulses[r]);
            gradient[term->nodes[side]] = sum;
        }
    }
    double sum = 0;
    for (int32_t i = 1; i <= problem->bodies->count; i++) sum += six_dot(&gradient[i], &gradient[i]);
    return sum;
}

// The greatest speed that unbalanced impulses would give a body, |g| / √m, less an allowance for rounding.
static double imbalance(const Problem* problem) {
    double worst = 0;
    for (int32_t i = 1; i <= problem->bodies->count; i++) {
        const Node* node = &problem->nodes[i];
        double speed = sqrt(six_dot(&problem->gradient[i], &problem->gradient[i]) * node->inverse_mass) -
                       LOAD_ROUNDING * node->load * node->inverse_mass;
        if (isnan(speed)) return INFINITY;
        worst = max_d(worst, speed);
    }
    return worst;
}

bool newton_is_balanced(Problem* problem, double tolerance) {
    terms_respond(problem->terms, problem->term_count, 0);
    find_gradient(problem);
    return imbalance(problem) <= tolerance;
}

INLINE bool links_nodes(const Term* term) {
    return term->nodes[0] != 0 && term->nodes[1] != 0;
}

// The matrix has blocks only for the terms that have acted so far, since many contacts never do. It is ordered again
// when another term starts to act.
static bool lay_out_matrix(Problem* problem) {
    for (Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->state == 0 || term->in_matrix || !links_nodes(term)) continue;
        term->in_matrix = true;
        problem->ordered = false;
    }
    if (problem->ordered) return true;
    Cholesky* matrix = &problem->matrix;
    problem->arena->used = problem->matrix_start;
    Link* links = arena_take(problem->arena, problem->term_count, sizeof *links);
    if (links == NULL) return false;
    int32_t count = 0;
    for (const Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->in_matrix) links[count++] = (Link){{term->nodes[0] - 1, term->nodes[1] - 1}};
    }
    int32_t nodes = problem->bodies->count;
    int64_t most = problem->start_speed < SETTLED_SHARE * problem->fall_speed ? MOST_SETTLED_PRODUCTS : MOST_PRODUCTS;
    problem->ordered =
        cholesky_lay_out(matrix, nodes, links, count, most + (int64_t)MOST_PRODUCTS_PER_BODY * nodes, problem->arena);
    if (problem->ordered) problem->work -= ORDERING_WORK * matrix->starts[matrix->count];
    return problem->ordered;
}

// H -= Jᵀ (∂γ/∂u) J
INLINE void add_to_hessian(const Cholesky* matrix, const Term* term, int32_t rank) {
    double slopes[PATCH_ROWS][PATCH_ROWS];
    term_slopes(term, slopes);
    for (int32_t side = 0; side < 2; side++) {
        int32_t column = term->nodes[side] - 1;
        if (column < 0) continue;
        const Six* rows = term->jacobians + side * rank;
        Six weighted[PATCH_ROWS];
        for (int32_t i = 0; i < rank; i++) {
            Six sum = six_scale(&rows[0], slopes[i][0]);
            UNROLLED_FULLY
            for (int32_t j = 1; j < rank; j++) six_add_scaled(&sum, &rows[j], slopes[i][j]);
            weighted[i] = sum;
        }
        for (int32_t other = 0; other < 2; other++) {
            int32_t row = term->nodes[other] - 1;
            if (row >= 0 && cholesky_keeps(matrix, row, column))
                block_subtract_product(cholesky_block(matrix, row, column), term->jacobians + other * rank, weighted,
                                       rank);
        }
    }
}

static bool factor(Problem* problem) {
    if (!lay_out_matrix(problem)) return false;
    Cholesky* matrix = &problem->matrix;
    cholesky_clear(matrix);
    for (const Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->state == 0) continue;
        problem->work -= ASSEMBLY_WORK;
        if (term->row_count == PATCH_ROWS) {
            add_to_hessian(matrix, term, PATCH_ROWS);
        } else if (term->row_count == 3) {
            add_to_hessian(matrix, term, 3);
        } else {
            add_to_hessian(matrix, term, 1);
        }
    }
    problem->work -= matrix->products;
    cholesky_factor(matrix, 1);
    problem->factored = true;
    return true;
}

static void find_changes(Problem* problem) {
    for (Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        const Six* first = &problem->direction[term->nodes[0]];
        const Six* second = &problem->direction[term->nodes[1]];
        const Six* rows = term->jacobians;
        for (int32_t r = 0, count = term->row_count; r < count; r++)
            term->changes[r] = d2_sum(six_products(&rows[r], first) + six_products(&rows[count + r], second));
    }
}

static double dot(const Problem* problem, const Six* a, const Six* b) {
    D2 sum = d2(0);
    for (int32_t i = 1; i <= problem->bodies->count; i++) sum += six_products(&a[i], &b[i]);
    return d2_sum(sum);
}

// Finds the step along the direction d at which g · d turns from negative to positive, and leaves the terms' response
// there. g · d rises by at least d · d for each whole step. Once the root is bracketed, this is the Illinois form of
// regula falsi.
static double search_line(Problem* problem, double start_slope) {
    double least_rise = dot(problem, problem->direction, problem->direction);
    double own_slope = dot(problem, problem->x, problem->direction) - dot(problem, problem->free_x, problem->direction);
    double steps[2] = {0, INFINITY};
    double slopes[2] = {start_slope, 0};
    double step = 1;
    for (int32_t i = 1, last = NONE;; i++) {
        double slope = own_slope + step * least_rise - terms_respond(problem->terms, problem->term_count, step);
        if (!(fabs(slope) > -FLAT_SHARE * start_slope) || i == MAX_LINE_STEPS) return step;
        int32_t end = slope > 0;
        double rise = (slope - slopes[end]) / (step - steps[end]);
        if (end == last) slopes[!end] *= 0.5;
        steps[end] = step;
        slopes[end] = slope;
        last = end;
        if (steps[1] == INFINITY) {
            step -= slope / max_d(rise, least_rise);
            continue;
        }
        // Two tries on one side of the root give a better slope than the far bound does.
        double along = step - slope / rise;
        step = along > steps[0] && along < steps[1]
                   ? along
                   : steps[0] + (steps[1] - steps[0]) * slopes[0] / (slopes[0] - slopes[1]);
    }
}

static void advance(Problem* problem, double step) {
    for (int32_t i = 1; i <= problem->bodies->count; i++) six_add_scaled(&problem->x[i], &problem->direction[i], step);
    for (Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        UNROLLED_FULLY
        for (int32_t r = 0; r < PATCH_ROWS; r++) term->speeds[r] += step * term->changes[r];
    }
}

void newton_start(Problem* problem) {
    if (problem->start_speed == 0) return;
    for (int32_t i = 1; i <= problem->bodies->count; i++) {
        if (problem->nodes[i].load > 0) return;
        problem->direction[i] = problem->free_x[i];
    }
    find_changes(problem);
    advance(problem, 1);
}

// With an old factor as its preconditioner, this is the conjugate gradient method of Polak and Ribière.
int32_t newton_minimize(Problem* problem, double tolerance) {
    double squared = dot(problem, problem->gradient, problem->gradient);
    double last_descent = 0;
    for (int32_t steps = 1;; steps++) {
        if (!problem->factored) last_descent = 0;
        if (problem->work < 0 || (!problem->factored && !factor(problem))) return 0;
        problem->work -= TERM_WORK * problem->term_count + BLOCK_WORK * problem->matrix.starts[problem->matrix.count];

        double cross_term = last_descent > 0 ? dot(problem, problem->gradient, problem->step) : 0;
        cholesky_solve(&problem->matrix, problem->gradient + 1, problem->step + 1);
        double descent = dot(problem, problem->gradient, problem->step);
        if (!(descent > 0)) return descent == 0 ? steps : 0;
        double kept = last_descent > 0 ? max_d(0, (descent - cross_term) / last_descent) : 0;
        for (int32_t i = 1; i <= problem->bodies->count; i++) {
            Six direction = six_scale(&problem->step[i], -1);
            if (kept > 0) six_add_scaled(&direction, &problem->direction[i], kept);
            problem->direction[i] = direction;
        }
        last_descent = descent;
        double slope = dot(problem, problem->gradient, problem->direction);
        if (!(slope < 0)) {
            problem->factored = false;
            continue;
        }
        find_changes(problem);
        advance(problem, search_line(problem, slope));

        double last_squared = squared;
        squared = find_gradient(problem);
        if (imbalance(problem) <= tolerance) return steps;
        problem->factored = squared < STALE_PROGRESS * last_squared;
    }
}
