// The passes of a sub-step. Each compiles to a form for one, two and four points.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/soft/normals.h"

// A share of a sub-step. Relaxing slows a distant point only if it would touch within this time, and otherwise leaves
// it to the next push. Slowing it sooner would take its speed before it arrives, and spoil its bounce.
// Test: physics/blows "elastic balls in a box keep their energy".
#define DISTANT_LOOK_AHEAD (1.0F / 1024)

// In slops. A point with a wider gap is distant. Impacts take a point that they predict to be within one slop, and the
// prediction can be off. At one slop, relaxing could slow a point that they just missed, and the impact would be lost.
// Test: physics/blows "a row with gaps".
#define DISTANT_SLOPS 0.65F

// Calls the form of a kernel that suits a bundle. Its last argument is the number of points.
#define WITH_POINT_COUNT(bundle, kernel, ...)                                                                          \
    ((bundle)->point_count == 1   ? kernel(__VA_ARGS__, 1)                                                             \
     : (bundle)->point_count == 2 ? kernel(__VA_ARGS__, 2)                                                             \
                                  : kernel(__VA_ARGS__, 4))

void soft_warm_start(void* context, int32_t begin, int32_t end) {
    const SoftContacts* contacts = context;
    SolverBody* bodies = contacts->bodies->states;
    for (int32_t i = contacts->first + begin; i < contacts->first + end; i++) {
        const Bundle* bundle = &contacts->bundles[i];
        if (bundle->idle) continue;
        Wide3 sum = wide3(vec3(0, 0, 0));
        if (bundle->point_count == 1) {
            sum.x = bundle->points[0].impulse;
            apply_whole_impulse(bodies, bundle, sum, bundle->slip_impulse1, bundle->slip_impulse2, f4(0), false);
        } else {
            for (uint32_t p = 0; p < bundle->point_count; p++) {
                sum = add_point_impulse(sum, &bundle->points[p], bundle->points[p].impulse, true);
            }
            apply_whole_impulse(bodies, bundle, sum, bundle->slip_impulse1, bundle->slip_impulse2,
                                bundle->twist_impulse, true);
        }
        if (bundle->flags & CONTACT_ROLLS) {
            Wide3 rolling = contacts->extras[i].rolling_impulse;
            push_bodies(bodies, bundle, wide3(vec3(0, 0, 0)), rolling, rolling);
        }
    }
}

// Whether the bundle is idle and no point closes too fast, so that the pass would only add zeros.
INLINE bool stays_idle(const SoftContacts* contacts, Bundle* bundle, Wide3 u, const PointBiases* biases,
                       int32_t points) {
    if (!bundle->idle) return false;
    Mask closing = i4(0);
    UNROLLED
    for (int32_t p = 0; p < points; p++)
        closing |= at_point(&bundle->points[p], u, points > 1) + biases->bias[p] < f4(0);
    if (mask_bits(closing) == 0) return true;
    bundle_engage(contacts, bundle);
    return false;
}

INLINE void push_bundle(const SoftContacts* contacts, SolverBody* bodies, Bundle* bundle, int32_t points) {
    Wide3 u = normal_motion(bodies, bundle, false, points > 1);
    PointBiases biases;
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        const BundlePoint* point = &bundle->points[p];
        F4 s = point->separation;
        F4 fastest = f4(-contacts->push_out_speed) - point->compliance * point->impulse;
        // s / h is the greater when apart, and β s in overlap.
        biases.bias[p] = f4_max(f4_max(s * contacts->inverse_h, s * bundle->push_rate), fastest);
        biases.soft[p] = s <= f4(0);
    }
    if (stays_idle(contacts, bundle, u, &biases, points)) return;
    apply_normal_impulse(bodies, bundle, solve_normals(bundle, u, &biases, points, true), points > 1);
}

void soft_push(void* context, int32_t begin, int32_t end) {
    const SoftContacts* contacts = context;
    SolverBody* bodies = contacts->bodies->states;
    Bundle* bundles = contacts->bundles + contacts->first;
    for (Bundle* bundle = bundles + begin; bundle < bundles + end; bundle++) {
        WITH_POINT_COUNT(bundle, push_bundle, contacts, bodies, bundle);
    }
}

// A guard against division by zero, in multiples of the least mass: about an axis that is locked, the mass has no bound
// of its own. It is the ratio of the moments of a rod about ten times as long as it is thick.
#define MOST_ROLLING_MASSES 64.0F

// Applies a torque against all relative spin, of at most the rolling radius times the normal impulse.
__attribute__((noinline)) static void resist_rolling(SolverBody* bodies, const Bundle* bundle, BundleExtras* extras) {
    F4 load = f4(0);
    for (uint32_t p = 0; p < bundle->point_count; p++) load += bundle->points[p].impulse;
    Wide3 spin = wide3_sub(gather_velocities(bodies, bundle->bodies_b).angular,
                           gather_velocities(bodies, bundle->bodies_a).angular);
    // The mass about the spin's own axis is ω·ω / ω·Kω. The least mass would take many passes to stop a long body.
    Wide3 response =
        wide3_add(wide_sym3_mul(&bundle->a.inverse_inertia, spin), wide_sym3_mul(&bundle->b.inverse_inertia, spin));
    F4 mass = wide3_dot(spin, spin) * f4_invert_positive(wide3_dot(spin, response) * (float)bundle->sharers);
    mass = f4_min(f4_max(extras->rolling_mass, mass), MOST_ROLLING_MASSES * extras->rolling_mass);
    Wide3 impulse = wide3_add_scaled(extras->rolling_impulse, spin, -mass);
    // Lengths are taken as speeds, whose squares stay within a float's range whatever the masses.
    F4 per_mass = f4_invert_positive(extras->rolling_mass);
    Wide3 as_speed = wide3_scale(impulse, per_mass);
    F4 factor = f4_limit_factor(wide3_dot(as_speed, as_speed), extras->rolling_radius * load * per_mass);
    impulse = wide3_scale(impulse, factor);
    Wide3 change = wide3_sub(impulse, extras->rolling_impulse);
    extras->rolling_impulse = impulse;
    push_bodies(bodies, bundle, wide3(vec3(0, 0, 0)), change, change);
}

typedef struct Slip {
    F4 along1, along2;
} Slip;

// Returns the change in the friction impulse, which stays in a disc of radius `limit`. A contact that can stick takes
// the exact 2 x 2 step. One that cannot takes a step with a single mass, since only then does the impulse end up
// opposite to the slip.
INLINE Slip solve_friction(Bundle* bundle, Slip slip, F4 limit) {
    Slip old = {bundle->slip_impulse1, bundle->slip_impulse2};
    Slip stuck = {old.along1 - (bundle->slip_mass11 * slip.along1 + bundle->slip_mass12 * slip.along2),
                  old.along2 - (bundle->slip_mass12 * slip.along1 + bundle->slip_mass22 * slip.along2)};
    Slip sliding = {old.along1 - bundle->sliding_mass * slip.along1, old.along2 - bundle->sliding_mass * slip.along2};
    Mask sticks = stuck.along1 * stuck.along1 + stuck.along2 * stuck.along2 < limit * limit;
    // With no load there must be no friction, even if the impulse's square underflows to zero.
    F4 factor = f4_keep(limit > f4(0),
                        f4_limit_factor(sliding.along1 * sliding.along1 + sliding.along2 * sliding.along2, limit));
    bundle->slip_impulse1 = f4_select(sticks, stuck.along1, sliding.along1 * factor);
    bundle->slip_impulse2 = f4_select(sticks, stuck.along2, sliding.along2 * factor);
    return (Slip){bundle->slip_impulse1 - old.along1, bundle->slip_impulse2 - old.along2};
}

INLINE PointBiases relaxed_biases(const SoftContacts* contacts, const SolverBody* bodies, Bundle* bundle,
                                  int32_t points) {
    bool spread = points > 1;
    // Separations follow the displacements to first order, through the same rows as velocities.
    Wide3 opened = normal_motion(bodies, bundle, true, spread);
    PointBiases biases;
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        F4 s = bundle->points[p].separation =
            bundle->start_separation[p] + at_point(&bundle->points[p], opened, spread);
        F4 closing = f4_max(f4(0), s * contacts->inverse_h);
        biases.bias[p] = f4_max(closing, f4_keep(s > DISTANT_SLOPS * bundle->slop, closing * (1 / DISTANT_LOOK_AHEAD)));
    }
    return biases;
}

INLINE void relax_bundle(const SoftContacts* contacts, SolverBody* bodies, Bundle* bundle, const BundleExtras* extras,
                         int32_t points) {
    bool spread = points > 1;
    PointBiases biases = relaxed_biases(contacts, bodies, bundle, points);
    SpatialVector a = surface_motion(bodies, bundle->bodies_a, &bundle->anchor_a);
    SpatialVector b = surface_motion(bodies, bundle->bodies_b, &bundle->anchor_b);
    Wide3 surface = wide3_sub(b.linear, a.linear);
    Wide3 spin = wide3_sub(b.angular, a.angular);
    Slip slip = {f4_staged(wide3_dot(surface, bundle->tangent1)), f4_staged(wide3_dot(surface, bundle->tangent2))};
    F4 twist = spread ? f4_staged(wide3_dot(spin, bundle->normal)) : f4(0);
    Wide3 u = {wide3_dot(surface, bundle->normal), wide3_dot(spin, bundle->tangent1),
               wide3_dot(spin, bundle->tangent2)};
    if (stays_idle(contacts, bundle, u, &biases, points)) return;
    Wide3 normals = solve_normals(bundle, u, &biases, points, false);

    F4 load = f4(0);
    F4 twist_limit = f4(0);
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        const BundlePoint* point = &bundle->points[p];
        load += point->impulse;
        if (spread) twist_limit += point->impulse * bundle->twist_arms[p];
    }
    bundle->total_impulse += load;

    slip.along1 += bundle->slip1_from_normals.x * normals.x;
    slip.along2 += bundle->slip2_from_normals.x * normals.x;
    F4 twist_change = f4(0);
    if (spread) {
        twist += wide3_dot(bundle->twist_from_normals, normals);
        twist_limit *= bundle->friction;
        F4 impulse = f4_min(twist_limit, f4_max(-twist_limit, bundle->twist_impulse - bundle->twist_mass * twist));
        twist_change = impulse - bundle->twist_impulse;
        bundle->twist_impulse = impulse;
        slip.along1 += bundle->slip1_from_normals.y * normals.y + bundle->slip1_from_normals.z * normals.z +
                       bundle->slip1_from_twist * twist_change;
        slip.along2 += bundle->slip2_from_normals.y * normals.y + bundle->slip2_from_normals.z * normals.z +
                       bundle->slip2_from_twist * twist_change;
    }
    if (bundle->flags & CONTACT_CONVEYS)
        slip = (Slip){slip.along1 + extras->surface_slip1, slip.along2 + extras->surface_slip2};
    Slip change = solve_friction(bundle, slip, bundle->friction * load);
    bundle->total_slip1 += bundle->slip_impulse1;
    bundle->total_slip2 += bundle->slip_impulse2;
    apply_whole_impulse(bodies, bundle, normals, change.along1, change.along2, twist_change, spread);
}

void soft_relax(void* context, int32_t begin, int32_t end) {
    const SoftContacts* contacts = context;
    SolverBody* bodies = contacts->bodies->states;
    for (int32_t i = contacts->first + begin, last = contacts->first + end; i < last; i++) {
        Bundle* bundle = &contacts->bundles[i];
        BundleExtras* extras = &contacts->extras[i];
        if (bundle->flags & CONTACT_ROLLS) resist_rolling(bodies, bundle, extras);
        WITH_POINT_COUNT(bundle, relax_bundle, contacts, bodies, bundle, extras);
    }
}

INLINE void relax_bundle_normals(const SoftContacts* contacts, SolverBody* bodies, Bundle* bundle, int32_t points) {
    PointBiases biases = relaxed_biases(contacts, bodies, bundle, points);
    Wide3 u = normal_motion(bodies, bundle, false, points > 1);
    if (stays_idle(contacts, bundle, u, &biases, points)) return;
    apply_normal_impulse(bodies, bundle, solve_normals(bundle, u, &biases, points, false), points > 1);
}

// The extra passes leave friction out. Until the normal impulses converge a body tips a little, and friction would turn
// that into a lasting skid.
void soft_relax_normals(void* context, int32_t begin, int32_t end) {
    const SoftContacts* contacts = context;
    Bundle* bundles = contacts->bundles + contacts->first;
    for (Bundle* bundle = bundles + begin; bundle < bundles + end; bundle++) {
        WITH_POINT_COUNT(bundle, relax_bundle_normals, contacts, contacts->bodies->states, bundle);
    }
}
