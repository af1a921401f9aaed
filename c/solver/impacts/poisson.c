// Solves an impact, by Gauss-Seidel passes that follow conjugate directions (Silcowitz-Hansen, Niebe and Erleben, "A
// nonsmooth nonlinear conjugate gradient method for interactive contact force problems", 2010).
#include "solver/impacts/impact.h"

// A share of the impact's speed, and a count of passes. A phase ends when no row changes its speed by more, or after
// this many passes. An unfinished phase would lose energy and symmetry in an impact of many bodies.
// Test: physics/blows "keeps its energy and its symmetry".
#define TOLERANCE 1e-5F
#define MOST_PASSES 250

// A guard against rounding, as a share of the energy that compression took. Speeds are solved only to TOLERANCE, so a
// gain of the same size is ignored, or elastic impacts would all be scaled down a little.
#define ROUNDING_SHARE 1e-5

// A path that is not dynamic has no response, so this adds zeros to it.
INLINE void apply_impulse(ImpactRow* row, float impulse) {
    row->impulse += impulse;
    row->paths[0]->impact_velocity += row->paths[0]->inverse_mass * row->linear * impulse;
    row->paths[0]->impact_spin += row->spins[0] * impulse;
    row->paths[1]->impact_velocity -= row->paths[1]->inverse_mass * row->linear * impulse;
    row->paths[1]->impact_spin -= row->spins[1] * impulse;
}

INLINE float friction_bound(const ImpactRow* row) {
    float load = 0;
    for (int32_t i = 0; i < row->point_count; i++) load += row[i - row->points_back].impulse;
    return row->coefficient * max_f(0, load);
}

NOT_INLINED static void solve_geared_row(ImpactRow* row) {
    row->change = row->kind == IMPACT_GEARED_PART
                      ? row[-1].change
                      : clamp_f(row->impulse - row->mass * whole_row_speed(row), row->low, row->high) - row->impulse;
    apply_impulse(row, row->change);
}

INLINE void solve_row(ImpactRow* row) {
    if (row->kind >= IMPACT_GEARED) {
        solve_geared_row(row);
        return;
    }
    float wanted = row->impulse - row->mass * row_speed(row);
    if (row->kind == IMPACT_SLIP) {
        double second = row[1].impulse - row[1].mass * row_speed(&row[1]);
        double length = sqrt((double)wanted * wanted + second * second);
        float bound = friction_bound(row);
        float share = length > bound ? (float)(bound / length) : 1;
        row[1].change = (float)second * share - row[1].impulse;
        apply_impulse(&row[1], row[1].change);
        wanted *= share;
    } else {
        float bound = row->kind == IMPACT_TWIST ? friction_bound(row) : 0;
        wanted = row->kind == IMPACT_TWIST ? clamp_f(wanted, -bound, bound) : clamp_f(wanted, row->low, row->high);
    }
    row->change = wanted - row->impulse;
    apply_impulse(row, row->change);
}

// Returns the number of passes.
static int32_t run_phase(const Impact* impact) {
    ImpactRow* const end = impact->rows + impact->row_count;
    double last = 0;
    for (int32_t pass = 1;; pass++) {
        for (ImpactRow* row = impact->rows; row < end; row += 1 + (row->kind == IMPACT_SLIP)) solve_row(row);
        double energy = 0;
        float error = 0;
        for (const ImpactRow* row = impact->rows; row < end; row++) {
            float speed = row->mass > 0 ? row->change / row->mass : 0;
            energy += (double)speed * row->change;
            error = max_f(error, fabsf(speed));
        }
        if (!(error > TOLERANCE * impact->speed) || pass == MOST_PASSES) return pass;
        // The first pass takes a far greater step than those that follow, and would be a poor direction.
        float share = pass > 2 && energy < last ? (float)(energy / last) : 0;
        last = energy;
        for (ImpactRow* row = impact->rows; row < end; row++) {
            float step = share * row->search_direction;
            if (share > 0) apply_impulse(row, step);
            row->search_direction = step + row->change;
        }
    }
}

// With the share s of the expansion, a row's work is (P + s E)(u₀ + u₁ + s (u₂ - u₁)) / 2, where P and E are its
// impulses of compression and expansion, and u₀, u₁ and u₂ are its speeds before, between and after them. Friction, and
// points that differ in their restitution, can make the sum positive. This returns the greatest s for which it is not,
// or NaN.
static double safe_expansion_share(const Impact* impact) {
    double constant = 0;
    double linear = 0;
    double square = 0;
    for (const ImpactRow* row = impact->rows; row < impact->rows + impact->row_count; row++) {
        double sum = (double)row->start_speed + row->middle_speed;
        double gain = (double)row_speed(row) - row->middle_speed;
        constant += row->compression * sum;
        linear += row->compression * gain + row->impulse * sum;
        square += row->impulse * gain;
    }
    if (!(constant < 0) || !isfinite(constant + linear + square)) return NAN;
    if (constant + linear + square <= -ROUNDING_SHARE * constant) return 1;
    return -2 * constant / (linear + sqrt(linear * linear - 4 * square * constant));
}

int32_t impact_solve(const Impact* impact) {
    ImpactRow* const end = impact->rows + impact->row_count;
    for (ImpactRow* row = impact->rows; row < end; row++) row->start_speed = row_speed(row);
    int32_t passes = run_phase(impact);

    bool bounces = false;
    for (ImpactRow* row = impact->rows; row < end; row++) {
        row->middle_speed = row_speed(row);
        row->compression = row->impulse;
        row->impulse = 0;
        if (row->kind != IMPACT_BOUNDED || row->coefficient == 0) continue;
        row->low = row->high = row->coefficient * row->compression;
        bounces = true;
    }
    if (bounces) passes += run_phase(impact);

    double share = safe_expansion_share(impact);
    if (!(share >= 0)) return 0;
    for (ImpactRow* row = impact->rows; row < end; row++) {
        if (share < 1) apply_impulse(row, (float)(share - 1) * row->impulse);
        row->impulse += row->compression;
    }
    return passes;
}
