#include "solver/coupled/passes.h"

#include "solver/coupled/newton.h"

#define MAX_PASSES 12

// Moving bodies are solved to this share of the greatest speed, but no worse than to this share of the fall.
#define MOVING_SHARE 0.05
#define LOOSEST_SHARE 0.03

// An island of fewer bodies than this is cheap, and is solved better in proportion.
#define COSTLY_BODIES 24

// With no more terms than bodies, nothing braces an island. Its errors add up along it, and would buckle it.
#define COLUMN_SHARE 0.04

// After the last pass, an error is still better than the soft solver's up to this share of the fall and that speed.
#define BEARABLE_SHARE 0.1

// Such an error is also left to the next step once this share of the work is spent.
#define THRIFTY_SHARE 0.16

// Bodies may be out of balance by this many times the tolerance. Passes that are solved less well lead the next astray.
#define IMBALANCE_FACTOR 2.0

// A pass of at most this many steps found little that sticks or slides anew. Only then is more stiffness cheap.
#define EASY_STEPS 2

// An island is all but still below this share of the fall, and is then firmed up by this factor.
#define CALM_SHARE 0.01
#define FIRMING 100.0

// A term whose error falls by less than this in a pass carries more mass than it knows, and is made this much stiffer.
#define SLOW_PROGRESS 0.3
#define STIFFENING 8.0

// How far a patch is from Coulomb's law, in which the lift has no part: no point closes, and none pushes as it opens.
static double patch_error(const Term* term) {
    double error = 0;
    double inverse_mass = term->state == 0 ? 0 : term_inverse_mass(term, ROW_NORMAL);
    for (int32_t i = FIRST_POINT; i < term->impulse_count; i++) {
        double opening = term_speed(term, i) - term->targets[i];
        error = max_d(error, fabs(min_d(opening, term->impulses[i] * inverse_mass)));
    }
    return error;
}

// λ = γ. Returns the greatest error.
static double accept_impulses(Problem* problem, double tolerance, bool easy) {
    double error = 0;
    for (Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->most_stiffness == 0) continue;
        double change = 0;
        for (int32_t i = 0; i < term->impulse_count; i++) {
            change = max_d(change, fabs(term->impulses[i] - term->multipliers[i]));
            term->multipliers[i] = term->impulses[i];
        }
        double lag = change * term->reach / term->stiffness;
        if (easy && term->lag > 0 && lag > max_d(tolerance, SLOW_PROGRESS * term->lag) &&
            term->stiffness < term->most_stiffness) {
            term->stiffness *= STIFFENING;
            problem->factored = false;
        }
        term->lag = lag;
        error = max_d(error, lag);
        if (term->law != LAW_PATCH) continue;
        error = max_d(error, patch_error(term));
        term->patch.lift = patch_lift(term);
    }
    return error;
}

// Speeds that only come of passes not yet done are no reason to stop, so those at the start count too.
static double moving_tolerance(const Problem* problem) {
    double speed = min_d(problem->start_speed, problem_fastest(problem));
    int32_t acting = 0;
    for (int32_t i = 0; i < problem->term_count; i++) acting += problem->terms[i].state != 0;
    double size =
        min_d(1, (double)problem->bodies->count / COSTLY_BODIES) * (acting > problem->bodies->count ? 1 : COLUMN_SHARE);
    return max_d(EXACT_SHARE * problem->fall, size * min_d(MOVING_SHARE * speed, LOOSEST_SHARE * problem->fall));
}

static bool is_bearable(const Problem* problem, double error) {
    return error <= BEARABLE_SHARE * (problem->fall + problem_fastest(problem));
}

// A column bends by the sum of errors that are each too small to notice. So an island that is all but still, and easily
// solved, ends with passes that are far stiffer.
static void firm_up(Problem* problem) {
    for (Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->stiffness < term->most_stiffness)
            term->stiffness = min_d(FIRMING * term->stiffness, term->most_stiffness);
        term->lag = 0;
    }
    problem->factored = false;
}

Convergence passes_run(Problem* problem, double tolerance, Follow* follow, void* context) {
    bool given = tolerance > 0;
    double exact = EXACT_SHARE * problem->fall;
    double error = 0;
    double thrifty = (1 - THRIFTY_SHARE) * (double)problem->work;
    bool may_firm = !given && problem->start_speed < CALM_SHARE * problem->fall;
    if (!given) tolerance = exact;
    for (int32_t pass = 0; pass < MAX_PASSES; pass++) {
        // However small a force is, the first pass must not overlook it.
        bool balanced = newton_is_balanced(problem, pass == 0 ? exact : tolerance);
        if (!given && !balanced && pass == 0) tolerance = moving_tolerance(problem);
        int32_t steps = balanced ? 0 : newton_minimize(problem, IMBALANCE_FACTOR * tolerance);
        if (!balanced && steps == 0) return FAILED;
        if (!given && (pass > 0 || !balanced)) tolerance = moving_tolerance(problem);
        error = accept_impulses(problem, tolerance, steps <= EASY_STEPS);
        if (follow != NULL) error = max_d(error, follow(context));
        if (problem->work < thrifty && is_bearable(problem, error)) return CONVERGED;
        if (!(error <= tolerance)) continue;
        if (pass == 0 && balanced) return problem->start_speed == 0 ? UNCHANGED : CONVERGED;
        if (!may_firm || steps > EASY_STEPS || pass + 2 >= MAX_PASSES) return CONVERGED;
        may_firm = false;
        firm_up(problem);
    }
    return is_bearable(problem, error) ? CONVERGED : FAILED;
}
