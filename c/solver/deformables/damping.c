// Damping takes away only what differs from a motion in which nothing deforms (Müller and others, "Position Based
// Dynamics", 2006).
#define CN_OPTIMIZE_FOR_SPEED

#include "math/matrix_double.h"
#include "solver/deformables/stages.h"
#include "world/tolerances.h"

// In metres a second, and per second. A cloth's damping acts as if its fastest point were faster by the first, as the
// dry friction of its fibres does, so that it stops instead of only slowing. That adds at most the second to the rate.
// Test: physics/deformable-contacts "a tablecloth".
#define RUBBING_SPEED 0.6F
#define MOST_RUBBING 12.0F

Vec3d member_mean_velocity(const Member* member) {
    Vec3d sum = {0};
    for (int32_t i = 0; i < member->count; i++)
        sum = vec3d_add_scaled(sum, row_widen(member->particles[i].velocity), member->own.mesh->shares.data[i]);
    return sum;
}

// The motion that damping leaves alone: v = velocity + spin × (position - center).
typedef struct Flow {
    F4 velocity, spin, center;
} Flow;

// A free deformable keeps its momentum and its angular momentum: spin = I⁻¹ L.
static Flow rigid_flow(const Member* member) {
    const float* shares = member->own.mesh->shares.data;
    Flow flow = {.velocity = row_from_vec3(vec3d_round(member_mean_velocity(member)))};
    for (int32_t i = 0; i < member->count; i++) flow.center += particle_position(&member->particles[i]) * shares[i];
    F4 momentum = f4(0);
    F4 squares = f4(0);
    F4 products = f4(0);
    for (int32_t i = 0; i < member->count; i++) {
        F4 arm = particle_position(&member->particles[i]) - flow.center;
        momentum += row_cross(arm * shares[i], member->particles[i].velocity - flow.velocity);
        squares += arm * arm * shares[i];
        products += arm * row_yzx(arm) * shares[i];
    }
    // A straight rope has no inertia about itself, so a little is added on every axis.
    float trace = 1.0001F * f4_sum(squares) + FLT_MIN;
    Mat3d inertia = mat3_widen(&(Mat3){{trace - squares[0], -products[0], -products[2]},
                                       {-products[0], trace - squares[1], -products[1]},
                                       {-products[2], -products[1], trace - squares[2]}});
    inertia = mat3d_inverse(&inertia);
    flow.spin = f4_finite(row_from_vec3(vec3d_round(mat3d_mul(&inertia, row_widen(momentum)))));
    return flow;
}

// One that hangs from something that does not give way comes to rest against that, as it would in air.
static Flow resting_flow(const Member* member) {
    F4 sum = f4(0);
    float count = 0;
    for (const Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        if (!tie->firm || tie->link->partner->dynamic) continue;
        sum += tie->particle->velocity * XYZ;
        count++;
    }
    return count > 0 ? (Flow){.velocity = sum / count} : rigid_flow(member);
}

INLINE F4 lag_behind(const Flow* flow, const Particle* particle) {
    return (flow->velocity + row_cross(flow->spin, particle_position(particle) - flow->center) - particle->velocity) *
           XYZ;
}

void member_damp(Member* member, float time) {
    const cn_Deformable* data = member->own.data;
    DeformableKind kind = member->own.mesh->kind;
    float rate = kind == DEFORMABLE_ROPE    ? data->rope.damping
                 : kind == DEFORMABLE_CLOTH ? data->cloth.damping
                                            : data->soft_body.damping;
    Flow flow = resting_flow(member);
    Particle* const end = member->particles + member->count;
    if (kind == DEFORMABLE_CLOTH) {
        float squared = FLT_MIN;
        for (const Particle* particle = member->particles; particle < end; particle++) {
            F4 lag = lag_behind(&flow, particle);
            squared = max_f(squared, row_dot(lag, lag));
        }
        rate += min_f(rate * RUBBING_SPEED * speed_unit(member->cluster->world) / sqrtf(squared), MOST_RUBBING);
    }
    float lost = 1 - 1 / (1 + rate * time);
    for (Particle* particle = member->particles; particle < end; particle++)
        particle->velocity += lag_behind(&flow, particle) * lost;
}
