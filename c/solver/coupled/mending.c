// It is the same problem again, with no forces, friction or springs: the least move that leaves nothing overlapping.
// Within the step's own solve, pushing overlap out would add energy, and a wedged body's impulses would grow for ever.
#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/mending.h"

#include "solver/coupled/passes.h"
#include "solver/joints/joint_bundle.h"
#include "world/tolerances.h"

// While bodies move, overlap that cannot be seen, and is less than this share of their travel, is left for later.
#define TRAVEL_SHARE 0.5

// Overlap is mended at this rate a second, but no body is moved slower than this, in metres a second.
#define MENDING_RATE 10.0
#define GENTLE_SPEED 0.25

// Rows hold only for small turns.
#define MOST_TURN 0.2

#define TOLERANCE_SHARE 0.02

void mending_lay_out(Mending* mending, const Problem* solved, int32_t terms) {
    mending->needed = false;
    mending->problem.terms = arena_take(solved->arena, terms, sizeof(Term));
    mending->problem.x = arena_take(solved->arena, solved->bodies->count + 1, sizeof(Six));
    mending->problem.free_x = arena_take(solved->arena, solved->bodies->count + 1, sizeof(Six));
}

INLINE int32_t first_holding(const Term* term) {
    return term->law == LAW_PATCH ? FIRST_POINT : 0;
}

INLINE bool holds_both_ways(const Term* term) {
    return term->law == LAW_RANGE && term->range.low < 0;
}

// The speed that would leave one of a term's points or rows with no overlap, over the speed that it has.
INLINE double shortfall(const Term* term, int32_t impulse) {
    return term->overlaps[impulse - first_holding(term)] + term->targets[impulse] - term_speed(term, impulse);
}

// How fast a shortfall is made good. A joint is not seen to be gentle, only to be loose.
static double mending_speed(const Problem* problem, const Term* term, double speed) {
    double error = speed * problem->bodies->dt;
    double most = PUSH_OUT_SPEED * problem->speed_unit;
    if (term->law != LAW_PATCH) return max_d(most, LEAST_CLOSING_RATE * error);
    return clamp_d(MENDING_RATE * error, GENTLE_SPEED * problem->speed_unit, most);
}

// Returns the greatest shortfall that is worth mending now, as a length a second, and sets the speed to do so at.
static double worst_shortfall(const Problem* problem, double* fastest) {
    double travel = NAN;
    double worst = 0;
    for (const Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        for (int32_t i = first_holding(term); term->holds_place && term->most_stiffness > 0 && i < term->impulse_count;
             i++) {
            if (term->overlaps[i - first_holding(term)] == 0) continue;
            if (isnan(travel)) travel = problem_fastest(problem);
            double speed = shortfall(term, i) * term->reach;
            if (holds_both_ways(term)) speed = fabs(speed);
            if (!(speed > min_d(term->visible, TRAVEL_SHARE * travel))) continue;
            worst = max_d(worst, speed);
            *fastest = max_d(*fastest, mending_speed(problem, term, speed));
        }
    }
    return worst;
}

// Only steadying terms and those that hold a place are left to act.
static void copy_term(const Term* from, double fastest, Term* term) {
    *term = *from;
    term->lag = term->state = 0;
    term->in_matrix = false;
    memset(term->speeds, 0, sizeof term->speeds);
    memset(term->targets, 0, sizeof term->targets);
    memset(term->multipliers, 0, sizeof term->multipliers);
    memset(term->impulses, 0, sizeof term->impulses);
    memset(term->row_impulses, 0, sizeof term->row_impulses);
    if (term->law == LAW_PATCH) term->patch.friction = term->patch.lift = 0;
    if (!term->holds_place && term->most_stiffness > 0) {
        term->law = LAW_RANGE;
        term->range = (Range){0, 0, 0};
    }
    double most = fastest / term->reach;
    for (int32_t i = first_holding(term); term->holds_place && i < term->impulse_count; i++) {
        term->targets[i] = min_d(shortfall(from, i), most);
        if (holds_both_ways(term)) term->targets[i] = max_d(term->targets[i], -most);
    }
}

// Any share of a move that keeps things apart does so too.
static void slow_down(Problem* problem, double fastest) {
    double share = 1;
    for (int32_t i = 1; i <= problem->bodies->count; i++) {
        Vec3d velocity;
        Vec3d spin;
        node_motion(&problem->nodes[i], &problem->x[i], &velocity, &spin);
        share = min_d(share, fastest / vec3d_length(velocity));
    }
    for (int32_t i = 1; i <= problem->bodies->count; i++) {
        Six* x = &problem->x[i];
        *x = six_scale(x, share);
        Vec3d velocity;
        Vec3d spin;
        node_motion(&problem->nodes[i], x, &velocity, &spin);
        double turning = min_d(1, MOST_TURN / (problem->bodies->dt * vec3d_length(spin)));
        for (int32_t k = FREEDOMS / 2; k < FREEDOMS; k++) x->at[k] *= turning;
    }
    for (Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        for (int32_t row = 0; row < PATCH_ROWS; row++) term->speeds[row] *= share;
    }
}

void mending_solve(Mending* mending, Problem* solved) {
    double fastest = 0;
    double worst = worst_shortfall(solved, &fastest);
    if (worst == 0) return;

    Problem* problem = &mending->problem;
    Term* terms = problem->terms;
    Six* vectors[2] = {problem->x, problem->free_x};
    *problem = *solved;
    problem->terms = terms;
    problem->x = memset(vectors[0], 0, (size_t)(solved->bodies->count + 1) * sizeof(Six));
    problem->free_x = memset(vectors[1], 0, (size_t)(solved->bodies->count + 1) * sizeof(Six));
    problem->ordered = problem->factored = solved->ordered = solved->factored = false;
    for (int32_t i = 0; i < solved->term_count; i++) copy_term(&solved->terms[i], fastest, &terms[i]);

    // Even one that does not converge has moved toward less overlap.
    passes_run(problem, TOLERANCE_SHARE * min_d(worst, fastest), NULL, NULL);
    solved->work = problem->work;
    mending->needed = isfinite(problem_fastest(problem));
    slow_down(problem, fastest);
}
