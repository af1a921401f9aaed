#define CN_OPTIMIZE_FOR_SIZE

#include "solver/mechanisms/transmitted.h"

#include "solver/joints/transmitting.h"
#include "solver/mechanisms/system.h"

void transmitted_prepare(const Mechanism* mechanism, double moment, MechanismJoint* joint) {
    const Transmission* transmission = joint->transmission;
    double least = 1;
    for (int32_t side = 0; side < transmission->count; side++) {
        double squared = vec3d_length_squared(transmission->axis.linear[side]) +
                         vec3d_length_squared(transmission->axis.angular[side]);
        if (joint->nodes[side] != NONE && squared > 0) least = min_d(least, squared);
    }
    if (!(transmission->inverse_mass > 0)) return;
    // A load on the slow side of a ratio counts by its square.
    double load = max_d(mechanism->mass, moment) / least;
    joint->rigidity[LINEAR] = min_d(RIGIDITY * load, MOST_RIGIDITY / transmission->inverse_mass);
    joint->mass = 1 / transmission->inverse_mass;
    joint->size = transmission->axis.size;
    if (transmission->axis.turns) joint->reach = 1;
}

static void add_side(const Transmission* transmission, int32_t side, const Six* motion, Six* u) {
    for (int32_t i = 0; i < FREEDOMS; i++) u->at[i] += six_dot(&transmission->rows[side][i], motion);
}

void transmitted_add_speed(const MechanismJoint* joint, const Six* motions, size_t stride, Six* u) {
    const Transmission* transmission = joint->transmission;
    for (int32_t side = 0; side < transmission->count; side++) {
        int32_t node = joint->nodes[side];
        if (node != NONE) add_side(transmission, side, (const Six*)((const char*)motions + node * stride), u);
    }
}

void transmitted_read_speeds(const SolverBodies* bodies, const Mechanism* mechanism, MechanismJoint* joint) {
    const Transmission* transmission = joint->transmission;
    joint->anchor = SIX_ZERO;
    for (int32_t side = 0; side < transmission->count; side++) {
        const SolverBody* state = &bodies->states[transmission->bodies[side]];
        Six motion = six_from_rows(state->velocity, state->spin);
        if (joint->nodes[side] == NONE) add_side(transmission, side, &motion, &joint->anchor);
    }
    joint->last = joint->anchor;
    transmitted_add_speed(joint, &mechanism->bodies->last, sizeof *mechanism->bodies, &joint->last);
}

// In a sub-step, a curve leaves its tangent by ½ κ (h v)², and a rope of length l grows by (h v)² / 2 l for the speed v
// across it.
Six transmitted_bend(const MechanismJoint* joint, Vec3d turn_a, Vec3d turn_b, double h, Six bend) {
    const Transmission* transmission = joint->transmission;
    if (transmission->kind == CN_JOINT_PATH) {
        double speed = vec3d_dot(transmission->tangent, joint->last.parts[LINEAR]);
        Vec3d inward = vec3d_capped(vec3d_scale(transmission->curvature, 0.5 * h * speed * speed), fabs(speed));
        bend.parts[LINEAR] = vec3d_sub(bend.parts[LINEAR], inward);
        return bend;
    }
    bend = SIX_ZERO;
    for (int32_t side = 0; side < 2 && transmission->kind == CN_JOINT_PULLEY; side++) {
        const double* across = &joint->last.at[PULLEY_ACROSS + 2 * side];
        double length = transmission->lengths[side];
        double growth = sqrt(length * length + h * h * (across[0] * across[0] + across[1] * across[1])) - length;
        Vec3d along = transmission->rows[side][side].parts[LINEAR];
        bend.at[side] = (growth + vec3d_dot(along, arm_bend(side == 0 ? turn_a : turn_b, joint->arms[side]))) / h;
    }
    return bend;
}

Six transmitted_impulse(const MechanismJoint* joint, int32_t side, const Six* impulse) {
    Six sum = SIX_ZERO;
    for (int32_t i = 0; i < FREEDOMS; i++) six_add_scaled(&sum, &joint->transmission->rows[side][i], impulse->at[i]);
    return sum;
}

Six transmitted_total(const MechanismJoint* joint) {
    Six total = transmitted_impulse(joint, 0, &joint->total);
    total.parts[ANGULAR] = vec3d_sub(total.parts[ANGULAR], vec3d_cross(joint->arms[0], total.parts[LINEAR]));
    return total;
}

void transmitted_add_impulse(const MechanismJoint* joint, const Six* impulse, Six* b) {
    for (int32_t side = 0; side < joint->transmission->count; side++) {
        int32_t node = joint->nodes[side];
        Six own = transmitted_impulse(joint, side, impulse);
        if (node != NONE) six_add_scaled(&b[node], &own, 1);
    }
}

void transmitted_add_blocks(const Cholesky* matrix, const MechanismJoint* joint) {
    const Transmission* transmission = joint->transmission;
    const int32_t* nodes = joint->nodes;
    for (int32_t column = 0; column < transmission->count; column++) {
        for (int32_t j = 0; j < FREEDOMS && nodes[column] != NONE; j++) {
            Six u;
            for (int32_t i = 0; i < FREEDOMS; i++) u.at[i] = transmission->rows[column][i].at[j];
            Six resistance = joint_resistance(joint, &u);
            for (int32_t row = 0; row < transmission->count; row++) {
                if (nodes[row] == NONE || !cholesky_keeps(matrix, nodes[row], nodes[column])) continue;
                Six entries = transmitted_impulse(joint, row, &resistance);
                six_add_scaled(&cholesky_block(matrix, nodes[row], nodes[column])->columns[j], &entries, 1);
            }
        }
    }
}
