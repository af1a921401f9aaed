#include "solver/coupled/passes.h"

#include "solver/coupled/newton.h"

#define MAX_PASSES 12

// Moving bodies are solved to this share of the greatest speed, but no worse than to this share of `fall`.
#define MOVING_SHARE 0.01
#define LOOSEST_SHARE 0.005

// After the last pass, an error is still better than the soft solver's up to this share of `fall` and that speed.
#define BEARABLE_SHARE 0.1

// A pass is solved to this share of the last one's error.
#define PASS_SHARE 0.1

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
static double accept_impulses(Problem* problem, double tolerance) {
    double error = 0;
    for (Term* term = problem->terms; term < problem->terms + problem->term_count; term++) {
        if (term->most_stiffness == 0) continue;
        double change = 0;
        for (int32_t i = 0; i < term->impulse_count; i++) {
            change = max_d(change, fabs(term->impulses[i] - term->multipliers[i]));
            term->multipliers[i] = term->impulses[i];
        }
        double lag = change * term->reach / term->stiffness;
        if (term->lag > 0 && lag > max_d(tolerance, SLOW_PROGRESS * term->lag) &&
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
    return min_d(
        max_d(MOVING_SHARE * min_d(problem->start_speed, problem_fastest(problem)), EXACT_SHARE * problem->fall),
        LOOSEST_SHARE * problem->fall);
}

Convergence passes_run(Problem* problem, double tolerance, Follow* follow, void* context) {
    bool given = tolerance > 0;
    double exact = EXACT_SHARE * problem->fall;
    double error = 0;
    for (int32_t pass = 0; pass < MAX_PASSES; pass++) {
        // However small a force is, the first pass must not overlook it.
        double allowed = max_d(tolerance, PASS_SHARE * error);
        bool balanced = newton_is_balanced(problem, pass == 0 ? exact : allowed);
        if (!balanced && allowed == 0) allowed = moving_tolerance(problem);
        if (!balanced && !newton_minimize(problem, allowed)) return FAILED;
        if (!given) tolerance = pass == 0 && balanced ? exact : moving_tolerance(problem);
        error = accept_impulses(problem, tolerance);
        if (follow != NULL) error = max_d(error, follow(context));
        if (error <= tolerance) return pass == 0 && balanced && problem->start_speed == 0 ? UNCHANGED : CONVERGED;
    }
    return error <= BEARABLE_SHARE * (problem->fall + problem_fastest(problem)) ? CONVERGED : FAILED;
}
