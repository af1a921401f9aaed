#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/props.h"

// Per second. A prop undoes overlap at this rate. Props are rigid, so without it a body that had sunk
// would stay sunk.
// Test: physics/joint-give "rises out of it".
#define RECOVERY_RATE 5.0

// In weights of the mechanism. A point's k is the mechanism's mass times the weights that it bears or is about to, from
// one up to this many. A struck body then rebounds at about a quarter of its speed over this. A point at rest stays
// soft, or the least error in a fast wheel's tilt would throw all of the load on one edge.
// Test: physics/landings "stops dead on", physics/contraptions "a car on wheel joints".
#define MOST_WEIGHTS 30.0

INLINE int32_t side_count(const Prop* prop) {
    return 1 + (prop->nodes[1] != NONE);
}

// u, for the motions of a prop's two sides.
INLINE double speed_of(const PropRow* row, const Six motions[2]) {
    return six_dot(&row->sides[0], &motions[0]) + six_dot(&row->sides[1], &motions[1]) + row->ground_speed;
}

// λ + k (û - u)
INLINE double trial_of(const PropRow* row, const Six motions[2]) {
    return *row->impulse + row->stiffness * (row->target - speed_of(row, motions));
}

typedef enum Moment {
    LAST_SOLVE,
    WITHOUT_JOINTS,
    THIS_SOLVE,
} Moment;

INLINE void read_motions(const Mechanism* mechanism, const Prop* prop, Moment moment, Six motions[2]) {
    motions[1] = SIX_ZERO;
    for (int32_t side = 0; side < side_count(prop); side++) {
        const MechanismBody* body = &mechanism->bodies[prop->nodes[side]];
        motions[side] = moment == LAST_SOLVE ? body->last : body->free;
        if (moment == THIS_SOLVE) six_add_scaled(&motions[side], &mechanism->change[prop->nodes[side]], 1);
    }
}

// Returns the share of the trial friction impulse that Coulomb's limit allows, for the load in the points' results.
static double friction_share(const Prop* prop, const double trials[FRICTION_ROWS]) {
    double limit = 0;
    for (int32_t i = FRICTION_ROWS; i < prop->row_count; i++) limit += prop->friction * prop->rows[i].result;
    double length = sqrt(trials[0] * trials[0] + trials[1] * trials[1]);
    return length < limit ? 1 : limit > 0 ? limit / length : 0;
}

// Undoing overlap takes no more than MOST_WEIGHTS, so the impulse stays bounded where joints hold bodies in each other.
static void aim_point(const Mechanism* mechanism, double gap, double inverse_h, const Six motions[2], PropRow* row) {
    double weight = mechanism->mass * mechanism->fall;
    double target = gap > 0 ? -gap * inverse_h : 0;
    double load = *row->impulse + mechanism->mass * max_d(0, target - speed_of(row, motions));
    row->stiffness = mechanism->mass * clamp_d(load / weight, 1, MOST_WEIGHTS);
    double recovery = min_d(RECOVERY_RATE * -gap, (MOST_WEIGHTS * weight - *row->impulse) / row->stiffness);
    row->target = target + max_d(0, recovery);
    row->result = *row->impulse;
    row->share = row->result > 0;
}

void props_aim(const Mechanism* mechanism, double inverse_h) {
    for (Prop* prop = mechanism->props; prop != NULL; prop = prop->next) {
        Six motions[2];
        read_motions(mechanism, prop, LAST_SOLVE, motions);
        for (int32_t i = FRICTION_ROWS; i < prop->row_count; i++)
            aim_point(mechanism, *prop->separations[i - FRICTION_ROWS], inverse_h, motions, &prop->rows[i]);
        prop->rows[0].stiffness = prop->rows[1].stiffness = mechanism->mass;
        double trials[] = {trial_of(&prop->rows[0], motions), trial_of(&prop->rows[1], motions)};
        prop->rows[0].share = prop->rows[1].share = friction_share(prop, trials);
    }
}

static void add_stiffness(const Mechanism* mechanism, const Prop* prop, int32_t row_side, int32_t column_side) {
    Block* block = cholesky_block(&mechanism->matrix, prop->nodes[row_side], prop->nodes[column_side]);
    for (const PropRow* row = prop->rows; row < prop->rows + prop->row_count; row++) {
        double stiffness = row->share * row->stiffness;
        for (int32_t j = 0; j < FREEDOMS && row->share > 0; j++)
            six_add_scaled(&block->columns[j], &row->sides[row_side], stiffness * row->sides[column_side].at[j]);
    }
}

void props_add_stiffness(const Mechanism* mechanism) {
    for (const Prop* prop = mechanism->props; prop != NULL; prop = prop->next) {
        add_stiffness(mechanism, prop, 0, 0);
        if (prop->nodes[1] == NONE) continue;
        add_stiffness(mechanism, prop, 1, 1);
        int32_t row = !cholesky_keeps(&mechanism->matrix, prop->nodes[0], prop->nodes[1]);
        add_stiffness(mechanism, prop, row, !row);
    }
}

void props_add_impulses(const Mechanism* mechanism, Six* impulses) {
    for (const Prop* prop = mechanism->props; prop != NULL; prop = prop->next) {
        Six motions[2];
        read_motions(mechanism, prop, WITHOUT_JOINTS, motions);
        for (const PropRow* row = prop->rows; row < prop->rows + prop->row_count; row++) {
            if (row->share == 0 && *row->impulse == 0) continue;
            double change = row->share * trial_of(row, motions) - *row->impulse;
            for (int32_t side = 0; side < side_count(prop); side++)
                six_add_scaled(&impulses[prop->nodes[side]], &row->sides[side], change);
        }
    }
}

// Returns the greatest error in the mechanism's momentum that a wrong share gave.
static double judge_prop(const Mechanism* mechanism, bool settling, Prop* prop) {
    Six motions[2];
    read_motions(mechanism, prop, THIS_SOLVE, motions);
    double miss = 0;
    for (PropRow* row = prop->rows + FRICTION_ROWS; row < prop->rows + prop->row_count; row++) {
        double trial = trial_of(row, motions);
        row->result = row->share * max_d(0, trial);
        if ((trial > 0) == (row->share > 0) || (settling && row->share == 0)) continue;
        miss = max_d(miss, (trial > 0 ? trial * mechanism->mass / row->stiffness : -trial) + DBL_MIN);
        row->share = trial > 0;
    }
    double trials[] = {trial_of(&prop->rows[0], motions), trial_of(&prop->rows[1], motions)};
    double share = min_d(friction_share(prop, trials), settling ? prop->rows[0].share : 1);
    for (int32_t i = 0; i < FRICTION_ROWS; i++) {
        PropRow* row = &prop->rows[i];
        miss = max_d(miss, fabs((share - row->share) * trials[i]));
        row->result = min_d(share, row->share) * trials[i];
        row->share = share;
    }
    return miss;
}

double props_judge(const Mechanism* mechanism, bool settling) {
    double miss = 0;
    for (Prop* prop = mechanism->props; prop != NULL; prop = prop->next)
        miss = max_d(miss, judge_prop(mechanism, settling, prop));
    return miss > 0 ? max_d(DBL_MIN, miss / mechanism->mass) : 0;
}

static void take_from_shares(const SolverBodies* bodies, const Six* impulse, MechanismBody* body) {
    const Response* response = &bodies->responses[body->body];
    F4 own = response->inertia_diagonal;
    F4 mixed = response->inertia_products;
    Mat3d inverse_inertia = {{own[0], mixed[0], mixed[1]}, {mixed[0], own[1], mixed[2]}, {mixed[1], mixed[2], own[2]}};
    body->shares[LINEAR] -= response->inverse_mass * row_from_vec3(vec3d_round(impulse->parts[LINEAR]));
    body->shares[ANGULAR] -= row_from_vec3(vec3d_round(mat3d_mul(&inverse_inertia, impulse->parts[ANGULAR])));
}

void props_hand_over(const SolverBodies* bodies, const Mechanism* mechanism) {
    for (const Prop* prop = mechanism->props; prop != NULL; prop = prop->next) {
        for (int32_t side = 0; side < side_count(prop); side++) {
            Six handed = SIX_ZERO;
            for (const PropRow* row = prop->rows; row < prop->rows + prop->row_count; row++)
                six_add_scaled(&handed, &row->sides[side], (double)(float)row->result - *row->impulse);
            take_from_shares(bodies, &handed, &mechanism->bodies[prop->nodes[side]]);
        }
        for (const PropRow* row = prop->rows; row < prop->rows + prop->row_count; row++)
            *row->impulse = (float)row->result;
    }
}
