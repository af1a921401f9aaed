#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/system.h"

#include "solver/mechanisms/props.h"

// A ratio. It scales the diagonal entry of a locked degree of freedom. Otherwise joints would be met by a motion that
// the body cannot make, and would open.
// Test: physics/joint-settings "holds a body that cannot turn".
#define LOCKED_FACTOR 1e6

// Column j is S (e_j x r): the impulse that a unit spin about axis j meets at the arm.
INLINE Mat3d spin_resistance(const Mat3d* s, Vec3d r) {
    return (Mat3d){vec3d_add_scaled(vec3d_scale(s->z, r.y), s->y, -r.z),
                   vec3d_add_scaled(vec3d_scale(s->x, r.z), s->z, -r.x),
                   vec3d_add_scaled(vec3d_scale(s->y, r.x), s->x, -r.y)};
}

INLINE void add_part(Six* column, int32_t part, Vec3d amount, bool subtract) {
    column->parts[part] = subtract ? vec3d_sub(column->parts[part], amount) : vec3d_add(column->parts[part], amount);
}

// Jᵀ S J for the row's side and the column's. A block on the diagonal needs only its lower half.
INLINE void add_block(Block* block, const MechanismJoint* joint, Vec3d row_arm, const Mat3d* of_row,
                      const Mat3d* of_column, bool between) {
    const Mat3d transposed = mat3d_transpose(of_row);
    UNROLLED
    for (int32_t j = 0; j < 3; j++) {
        Vec3d impulse = mat3d_column(of_column, j);
        add_part(&block->columns[j], LINEAR, mat3d_column(&joint->slopes[LINEAR], j), between);
        add_part(&block->columns[j], ANGULAR, mat3d_column(&transposed, j), between);
        if (between) add_part(&block->columns[3 + j], LINEAR, impulse, between);
        add_part(&block->columns[3 + j], ANGULAR,
                 vec3d_add(vec3d_cross(row_arm, impulse), mat3d_column(&joint->slopes[ANGULAR], j)), between);
    }
}

// The same where the linear part of S is k times the identity, as it is for a joint that holds a point. Its angular
// block is then k ((p · q) 1 - q pᵀ), for the arms p of the row and q of the column. It is written in pairs, as the
// factor will read it.
INLINE void add_point_block(Block* block, const MechanismJoint* joint, Vec3d p, Vec3d q, bool between) {
    double k = between ? -joint->stiffness[LINEAR] : joint->stiffness[LINEAR];
    Vec3d a = vec3d_scale(p, k);
    Six* columns = block->columns;
    columns[0].pairs[0] += (D2){k, 0};
    columns[0].pairs[2] += (D2){a.z, -a.y};
    columns[1].pairs[0] += (D2){0, k};
    columns[1].pairs[1] += (D2){0, -a.z};
    columns[1].pairs[2] += (D2){0, a.x};
    columns[2].pairs[1] += (D2){k, a.y};
    columns[2].pairs[2] += (D2){-a.x, 0};
    Vec3d b = vec3d_scale(q, k);
    const Mat3d pushing = {{0, -b.z, b.y}, {b.z, 0, -b.x}, {-b.y, b.x, 0}};
    const Mat3d swinging = {{a.y * q.y + a.z * q.z, -a.x * q.y, -a.x * q.z},
                            {-a.y * q.x, a.x * q.x + a.z * q.z, -a.y * q.z},
                            {-a.z * q.x, -a.z * q.y, a.x * q.x + a.y * q.y}};
    UNROLLED
    for (int32_t j = 0; j < 3; j++) {
        Vec3d linear = between ? mat3d_column(&pushing, j) : vec3d(0, 0, 0);
        Vec3d angular =
            vec3d_add_scaled(mat3d_column(&swinging, j), mat3d_column(&joint->slopes[ANGULAR], j), between ? -1 : 1);
        if (between) columns[3 + j].pairs[0] += (D2){linear.x, linear.y};
        if (between || j == 0) columns[3 + j].pairs[1] += (D2){linear.z, angular.x};
        columns[3 + j].pairs[2] += (D2){angular.y, angular.z};
    }
}

INLINE Block* diagonal_block(const Cholesky* matrix, int32_t node) {
    return &matrix->blocks[matrix->starts[matrix->places[node]]];
}

static void add_joint(const Cholesky* matrix, const MechanismJoint* joint) {
    Mat3d resistances[2];
    for (int32_t side = 0; side < 2; side++) {
        if (joint->nodes[side] == NONE) continue;
        resistances[side] = spin_resistance(&joint->slopes[LINEAR], joint->arms[side]);
        add_block(diagonal_block(matrix, joint->nodes[side]), joint, joint->arms[side], &resistances[side],
                  &resistances[side], false);
    }
    if (joint->nodes[0] == NONE || joint->nodes[1] == NONE) return;
    int32_t row = !cholesky_keeps(matrix, joint->nodes[0], joint->nodes[1]);
    add_block(joint->block, joint, joint->arms[row], &resistances[row], &resistances[!row], true);
}

static void add_pivot(const Cholesky* matrix, const MechanismJoint* joint) {
    for (int32_t side = 0; side < 2; side++) {
        if (joint->nodes[side] != NONE)
            add_point_block(diagonal_block(matrix, joint->nodes[side]), joint, joint->arms[side], joint->arms[side],
                            false);
    }
    if (joint->nodes[0] == NONE || joint->nodes[1] == NONE) return;
    int32_t row = !cholesky_keeps(matrix, joint->nodes[0], joint->nodes[1]);
    add_point_block(joint->block, joint, joint->arms[row], joint->arms[!row], true);
}

static void factor(Mechanism* mechanism) {
    Cholesky* matrix = &mechanism->matrix;
    for (int32_t i = 0; i < matrix->starts[matrix->count]; i++) CLEAR_STRUCT(&matrix->blocks[i]);
    for (int32_t node = 0; node < mechanism->body_count; node++) {
        const MechanismBody* body = &mechanism->bodies[node];
        Six* columns = diagonal_block(matrix, node)->columns;
        UNROLLED
        for (int32_t j = 0; j < 3; j++) {
            Vec3d inertia = mat3d_column(&body->inertia, j);
            columns[j].pairs[j / 2] = j == 1 ? (D2){0, body->mass} : (D2){body->mass, 0};
            columns[3 + j].pairs[1] = (D2){0, inertia.x};
            columns[3 + j].pairs[2] = (D2){inertia.y, inertia.z};
        }
    }
    props_add_stiffness(mechanism);
    for (const MechanismJoint* joint = mechanism->joints; joint < mechanism->joints + mechanism->joint_count; joint++) {
        if (joint->is_pivot) {
            add_pivot(matrix, joint);
        } else if (joint->transmission != NULL) {
            transmitted_add_blocks(matrix, joint);
        } else {
            add_joint(matrix, joint);
        }
    }
    for (int32_t node = 0; node < mechanism->body_count && mechanism->redundant; node++) {
        for (uint32_t locks = mechanism->bodies[node].locks; locks != 0; locks &= locks - 1)
            diagonal_block(matrix, node)->columns[__builtin_ctz(locks)].at[__builtin_ctz(locks)] *= LOCKED_FACTOR;
    }
    cholesky_factor(matrix, mechanism->least_inertia);
    mechanism->factored = true;
}

// b += Jᵀ impulse
INLINE void add_impulse(Six* b, const MechanismJoint* joint, const Six* impulse) {
    if (joint->transmission != NULL) {
        Six copy = *impulse;
        transmitted_add_impulse(joint, &copy, b);
        return;
    }
    UNROLLED
    for (int32_t side = 0; side < 2; side++) {
        if (joint->nodes[side] == NONE) continue;
        Vec3d moment = vec3d_add(vec3d_cross(joint->arms[side], impulse->parts[LINEAR]), impulse->parts[ANGULAR]);
        add_part(&b[joint->nodes[side]], LINEAR, impulse->parts[LINEAR], side == 1);
        add_part(&b[joint->nodes[side]], ANGULAR, moment, side == 1);
    }
}

void system_solve(Mechanism* mechanism, bool with_bias) {
    if (!mechanism->factored) factor(mechanism);
    Six* x = mechanism->change;
    for (int32_t node = 0; node < mechanism->body_count; node++) {
        const MechanismBody* body = &mechanism->bodies[node];
        Vec3d lag = vec3d_sub(vec3d_scale(body->last.parts[ANGULAR], body->kept_spin), body->free.parts[ANGULAR]);
        x[node] = (Six){.parts = {{0, 0, 0}, mat3d_mul(&body->stiffness, lag)}};
    }
    props_add_impulses(mechanism, x);
    MechanismJoint* const end = mechanism->joints + mechanism->joint_count;
    for (const MechanismJoint* joint = mechanism->joints; joint < end; joint++) {
        Six impulse = joint_impulse_at(joint, &joint->start);
        if (!with_bias) six_add_scaled(&impulse, &joint->bias, -1);
        add_impulse(x, joint, &impulse);
    }
    cholesky_solve(&mechanism->matrix, x, x);
    for (MechanismJoint* joint = mechanism->joints; joint < end; joint++)
        joint_add_speed(joint, joint->start, x, sizeof *x, &joint->speed);
}

void system_solve_bias(Mechanism* mechanism) {
    if (!mechanism->factored) factor(mechanism);
    Six* x = mechanism->bias_change;
    for (int32_t node = 0; node < mechanism->body_count; node++) {
        const MechanismBody* body = &mechanism->bodies[node];
        Vec3d kept = vec3d_scale(body->last.parts[ANGULAR], body->kept_spin);
        x[node] = (Six){.parts = {{0, 0, 0}, mat3d_mul(&body->stiffness, kept)}};
    }
    for (int32_t i = 0; i < mechanism->joint_count; i++)
        add_impulse(x, &mechanism->joints[i], &mechanism->joints[i].bias);
    cholesky_solve(&mechanism->matrix, x, x);
}

// The least impulses are S J y, where y solves the system for Jᵀ impulse: S is so great that M y is all but nothing.
void system_cancel_self_stress(const Mechanism* mechanism) {
    Six* y = mechanism->bias_change;
    MechanismJoint* const end = mechanism->joints + mechanism->joint_count;
    memset(y, 0, (size_t)mechanism->body_count * sizeof *y);
    for (const MechanismJoint* joint = mechanism->joints; joint < end; joint++) {
        Six rigid = joint->impulse;
        six_add_scaled(&rigid, &joint->driving, -1);
        add_impulse(y, joint, &rigid);
    }
    cholesky_solve(&mechanism->matrix, y, y);
    for (MechanismJoint* joint = mechanism->joints; joint < end; joint++) {
        Six u = joint_speed_change(joint, y);
        joint->impulse = joint_resistance(joint, &u);
        six_add_scaled(&joint->impulse, &joint->driving, 1);
    }
}
