#include "solver/tumbling.h"

#include "contacts/contact_points.h"
#include "solver/gyroscopic.h"
#include "world/deformables/deformable.h"

// In radians a step. Below this, tumbling and bracing give the same motion, so a body is braced without the cost of
// looking at its contacts.
// Benchmark: hulls.
#define LEAST_TUMBLE 0.03F

typedef enum Support {
    SUPPORT_FLYING,
    SUPPORT_ON_TIP,
    SUPPORT_BRACED,
} Support;

// A body stands on its tip if all its touching points are at one end of its spin axis, and within 45° of that axis as
// seen from the centre of mass.
static Support support_of(const World* world, int32_t slot) {
    Vec3 axis = vec3_normalize_or(world->bodies.states.data[slot].angular_velocity, vec3(0, 0, 0));
    uint32_t ends = 0;
    bool loaded = false;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            const Contact* contact = &world->graph.contacts.data[i];
            Mask touching = (contact->separation < f4(contact->slop)) | (contact->normal_impulse > f4(0));
            loaded |= f4_sum(contact->normal_impulse) > 0;
            for (uint32_t set = mask_bits(touching); set != 0; set &= set - 1) {
                Vec3 arm = vec3_add(contact->body_a == slot ? contact->anchor_a : contact->anchor_b,
                                    contact_point_offset(contact, __builtin_ctz(set)));
                float along = vec3_dot(arm, axis);
                ends |= along > 0 ? 1 : 2;
                if (ends == 3 || 2 * along * along < vec3_length_squared(arm)) return SUPPORT_BRACED;
            }
        }
    }
    return loaded ? SUPPORT_ON_TIP : SUPPORT_FLYING;
}

NOT_INLINED Mask tumbling_choose(const SolverBodies* bodies, int32_t group, Mask candidates, WideQuat principal,
                                 Wide3* inverse_moments, Wide3* spin) {
    const World* world = bodies->world;
    Mask fast = wide3_dot(*spin, *spin) * (bodies->dt * bodies->dt) > f4(LEAST_TUMBLE * LEAST_TUMBLE);
    Mask tumbling = i4(0);
    Mask standing = i4(0);
    for (uint32_t set = mask_bits(candidates); set != 0; set &= set - 1) {
        int32_t lane = __builtin_ctz(set);
        int32_t index = body_in_group(bodies, group, lane);
        int32_t slot = bodies->slots[index];
        if ((bodies->solve_flags[index] & SOLVE_JOINTED) || body_meets_deformable(world, slot)) continue;
        // The solver must see the spin that an impact has left.
        Support support = world->bodies.dynamics.data[slot].flags & DYNAMICS_IMPACT_TURN ? SUPPORT_FLYING
                          : fast[lane]                                                   ? support_of(world, slot)
                                                                                         : SUPPORT_BRACED;
        if (support == SUPPORT_BRACED) continue;
        bodies->solve_flags[index] |= SOLVE_TUMBLES | (support == SUPPORT_ON_TIP ? SOLVE_STEADIED : 0);
        tumbling[lane] = -1;
        standing[lane] = support == SUPPORT_ON_TIP ? -1 : 0;
    }
    if (mask_bits(standing) == 0) return tumbling;
    Wide3 w = wide_quat_rotate(wide_quat_conjugate(principal), *spin);
    Wide3 steadied = gyroscopic_steadied(w, *inverse_moments, bodies->dt);
    *spin =
        wide3_select(standing, wide_quat_rotate(principal, wide3_mul(w, wide3_div(steadied, *inverse_moments))), *spin);
    *inverse_moments = wide3_select(standing, steadied, *inverse_moments);
    return tumbling;
}
