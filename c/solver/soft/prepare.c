// Moves contacts into lanes.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/soft/preload.h"
#include "solver/soft/propping.h"
#include "solver/soft/rows.h"

ASSERT_LANE(Contact, normal, 3, friction);
ASSERT_LANE(Contact, tangent, 3, static_friction);
ASSERT_LANE(Contact, anchor_b, 3, slop);
ASSERT_LANE(Contact, friction_impulse, 3, twist_impulse);
ASSERT_LANE(Contact, rolling_impulse, 3, rolling_radius);

// In bundles. The contacts of this many are prefetched at a time. More would not fit the first-level cache.
// Benchmark: pyramid.
#define FETCHED_BUNDLES 16

// A share of the trace. It is added to the diagonal of friction's 2 x 2 inverse mass, which axis locks can make
// singular. A body that is locked to a plane would then have no friction.
// Test: physics/pressing "stops a box that is locked to a plane".
#define SLIP_REGULARIZATION 1e-4F

// Fills an empty lane: it has no bodies and no points.
static const Contact NO_CONTACT = {
    .separation = {UNUSED_SEPARATION, UNUSED_SEPARATION, UNUSED_SEPARATION, UNUSED_SEPARATION}};

// What a unit impulse at the friction centre does to the relative velocity there, and to the relative spin.
INLINE SpatialVector impulse_response(const Bundle* bundle, Wide3 direction) {
    Wide3 spin_a = wide_sym3_mul(&bundle->a.inverse_inertia, wide3_cross(bundle->anchor_a, direction));
    Wide3 spin_b = wide_sym3_mul(&bundle->b.inverse_inertia, wide3_cross(bundle->anchor_b, direction));
    Wide3 linear = wide3_mul(wide3_add(bundle->a.inverse_mass, bundle->b.inverse_mass), direction);
    linear = wide3_add(linear, wide3_add(wide3_cross(spin_a, bundle->anchor_a), wide3_cross(spin_b, bundle->anchor_b)));
    return (SpatialVector){linear, wide3_add(spin_a, spin_b)};
}

INLINE WideSym3 summed_inertia(const Bundle* bundle) {
    return wide_sym3_add(bundle->a.inverse_inertia, bundle->b.inverse_inertia);
}

// Inverts friction's 2 x 2 inverse mass, scaled by its trace so that the determinant stays within a float's range.
INLINE void prepare_slip_masses(Bundle* bundle, F4 k11, F4 k12, F4 k22) {
    F4 scale = f4_invert_positive(k11 + k22);
    F4 s11 = k11 * scale + SLIP_REGULARIZATION;
    F4 s12 = k12 * scale;
    F4 s22 = k22 * scale + SLIP_REGULARIZATION;
    F4 inverse = scale * f4_invert_positive(s11 * s22 - s12 * s12);
    bundle->slip_mass11 = s22 * inverse;
    bundle->slip_mass12 = -s12 * inverse;
    bundle->slip_mass22 = s11 * inverse;
    bundle->sliding_mass = f4_invert_positive(f4_max(k11, k22) + f4_abs(k12));
}

// The blocks of the 6 x 6 inverse mass in the contact's frame that the passes need.
INLINE void prepare_masses(Bundle* bundle, bool spread) {
    Wide3 n = bundle->normal;
    Wide3 t1 = bundle->tangent1;
    Wide3 t2 = bundle->tangent2;
    SpatialVector by_t1 = impulse_response(bundle, t1);
    bundle->slip1_from_normals =
        (Wide3){wide3_dot(by_t1.linear, n), wide3_dot(by_t1.angular, t1), wide3_dot(by_t1.angular, t2)};
    bundle->slip1_from_twist = wide3_dot(by_t1.angular, n);
    F4 k11 = wide3_dot(by_t1.linear, t1);
    SpatialVector by_t2 = impulse_response(bundle, t2);
    bundle->slip2_from_normals =
        (Wide3){wide3_dot(by_t2.linear, n), wide3_dot(by_t2.angular, t1), wide3_dot(by_t2.angular, t2)};
    bundle->slip2_from_twist = wide3_dot(by_t2.angular, n);
    prepare_slip_masses(bundle, k11, wide3_dot(by_t2.linear, t1), wide3_dot(by_t2.linear, t2));

    SpatialVector by_n = impulse_response(bundle, n);
    if (!spread) {
        bundle->k = (WideSym3){.xx = wide3_dot(by_n.linear, n)};
        return;
    }
    WideSym3 inertia = summed_inertia(bundle);
    Wide3 about_t1 = wide_sym3_mul(&inertia, t1);
    Wide3 about_t2 = wide_sym3_mul(&inertia, t2);
    bundle->k = (WideSym3){wide3_dot(by_n.linear, n), wide3_dot(by_n.angular, t1), wide3_dot(by_n.angular, t2),
                           wide3_dot(about_t1, t1),   wide3_dot(about_t1, t2),     wide3_dot(about_t2, t2)};
    bundle->twist_from_normals = (Wide3){wide3_dot(by_n.angular, n), wide3_dot(about_t1, n), wide3_dot(about_t2, n)};
    bundle->twist_mass = f4_invert_positive(wide3_dot(wide_sym3_mul(&inertia, n), n));
}

// m R = (1 - a) / a
INLINE F4 compliance_of(const Bundle* bundle, F4 inverse_mass) {
    return (1 / bundle->softness - 1) * inverse_mass;
}

// Turns a symmetric matrix into minus its inverse by sweeping each pivot in turn. A row of zeros stays so.
INLINE void negate_inverse(F4 m[BLOCK_SIZE], int32_t size) {
    UNROLLED
    for (int32_t k = 0; k < size; k++) {
        F4 inverse = f4_invert_positive(m[block_index(k, k)]);
        UNROLLED
        for (int32_t p = 0; p < size; p++) {
            if (p == k) continue;
            F4 scaled = m[block_index(p, k)] * inverse;
            UNROLLED
            for (int32_t q = p; q < size; q++) {
                if (q != k) m[block_index(p, q)] -= scaled * m[block_index(k, q)];
            }
            m[block_index(p, k)] = scaled;
        }
        m[block_index(k, k)] = -inverse;
    }
}

// The block takes the points that bear load or are within a slop of the deepest, unless there is just one point.
INLINE void prepare_block(Bundle* bundle, int32_t points) {
    F4 deepest = bundle->start_separation[0];
    UNROLLED
    for (int32_t p = 1; p < points; p++) deepest = f4_min(deepest, bundle->start_separation[p]);
    Mask several = bundle->start_separation[1] < f4(UNUSED_SEPARATION);

    F4 block[BLOCK_SIZE];
    Mask inside[MANIFOLD_MAX_POINTS];
    Mask partly = i4(0);
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        BundlePoint* point = &bundle->points[p];
        Mask used = point->separation < f4(UNUSED_SEPARATION);
        inside[p] = several & ((bundle->start_separation[p] < deepest + bundle->slop) | (point->impulse > f4(0)));
        partly |= used & ~inside[p];
        Wide3 response = point_response(bundle, point);
        F4 inverse_mass = at_point(point, response, true);
        bundle->masses[p] = f4_invert_positive(inverse_mass);
        point->compliance = compliance_of(bundle, inverse_mass);
        bundle->twist_arms[p] = f4_sqrt(point->lever1 * point->lever1 + point->lever2 * point->lever2);
        block[block_index(p, p)] = f4_keep(inside[p], inverse_mass + point->compliance);
        UNROLLED
        for (int32_t q = 0; q < p; q++) {
            block[block_index(p, q)] = f4_keep(inside[p] & inside[q], at_point(&bundle->points[q], response, true));
        }
    }
    negate_inverse(block, points);
    memcpy(bundle->block, block, (size_t)block_index(points, 0) * sizeof *block);
    bundle->partly_blocked = partly;
}

static void gather_sides(const SoftContacts* contacts, Bundle* bundle) {
    gather_responses(contacts->bodies->responses, bundle->bodies_a, &bundle->a.inverse_mass,
                     &bundle->a.inverse_inertia);
    gather_responses(contacts->bodies->responses, bundle->bodies_b, &bundle->b.inverse_mass,
                     &bundle->b.inverse_inertia);
}

static void lighten(BundleSide* side, float factor) {
    side->inverse_mass = wide3_scale(side->inverse_mass, f4(factor));
    for (F4* element = &side->inverse_inertia.xx; element <= &side->inverse_inertia.zz; element++) *element *= factor;
}

// Lanes that act on the same bodies at once each see only their share of the bodies' mass, or together they would
// overshoot (Tonge, Benevolenski and Voroshilov, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation",
// 2012).
void bundle_engage(const SoftContacts* contacts, Bundle* bundle) {
    bundle->idle = false;
    gather_sides(contacts, bundle);
    if (bundle->sharers > 1) {
        lighten(&bundle->a, bundle->sharers);
        lighten(&bundle->b, bundle->sharers);
    }
    prepare_masses(bundle, bundle->point_count > 1);
    if (bundle->point_count == 1) {
        bundle->masses[0] = f4_invert_positive(bundle->k.xx);
        bundle->points[0].compliance = compliance_of(bundle, bundle->k.xx);
    } else if (bundle->point_count == 2) {
        prepare_block(bundle, 2);
    } else {
        prepare_block(bundle, 4);
    }
    if (bundle->sharers > 1) gather_sides(contacts, bundle);
}

// Returns the lanes that have an impulse.
INLINE Mask prepare_points(Bundle* bundle, const Contact* const lanes[LANES]) {
    if (bundle->point_count == 1) {
        bundle->start_separation[0] = f4_pick(lanes, separation[0]);
        bundle->points[0] =
            (BundlePoint){.separation = bundle->start_separation[0], .impulse = f4_pick(lanes, normal_impulse[0])};
        return bundle->points[0].impulse != f4(0);
    }
    F4x4 levers1 = f4_gather(lanes, lever1);
    F4x4 levers2 = f4_gather(lanes, lever2);
    F4x4 separations = f4_gather(lanes, separation);
    F4x4 impulses = f4_gather(lanes, normal_impulse);
    UNROLLED
    for (int32_t p = 0; p < MANIFOLD_MAX_POINTS; p++) {
        bundle->points[p] = (BundlePoint){separations.row[p], impulses.row[p], levers1.row[p], levers2.row[p], f4(0)};
        bundle->start_separation[p] = separations.row[p];
    }
    return impulses.row[0] + impulses.row[1] + impulses.row[2] + impulses.row[3] != f4(0);
}

static void prepare_rolling(const Bundle* bundle, const Contact* const lanes[LANES], BundleExtras* extras) {
    F4x4 rolling = f4_gather(lanes, rolling_impulse);
    extras->rolling_impulse = wide3_from(rolling);
    extras->rolling_radius = rolling.row[3];
    // The largest sum of a row bounds the inverse inertia about any axis, and is exact for a ball.
    WideSym3 m = summed_inertia(bundle);
    F4 bound = f4_max(m.xx + f4_abs(m.xy) + f4_abs(m.xz), m.yy + f4_abs(m.xy) + f4_abs(m.yz));
    bound = f4_max(bound, m.zz + f4_abs(m.xz) + f4_abs(m.yz));
    extras->rolling_mass = f4_keep(extras->rolling_radius > f4(0), f4_invert_positive(bound * (float)bundle->sharers));
}

static void prepare_conveying(const Bundle* bundle, const Contact* const lanes[LANES], BundleExtras* extras) {
    Wide3 surface = wide3(vec3(0, 0, 0));
    for (int32_t lane = 0; lane < LANES; lane++) {
        if (lanes[lane]->flags & CONTACT_CONVEYS) wide3_set_lane(&surface, lane, lanes[lane]->surface_velocity);
    }
    extras->surface_slip1 = wide3_dot(surface, bundle->tangent1);
    extras->surface_slip2 = wide3_dot(surface, bundle->tangent2);
}

// Static friction holds for the step if the surfaces were hardly slipping when it began.
static void choose_friction(const SoftContacts* contacts, Bundle* bundle, const BundleExtras* extras,
                            F4 static_friction) {
    const SolverBody* bodies = contacts->bodies->states;
    Wide3 motion = wide3_sub(surface_motion(bodies, bundle->bodies_b, &bundle->anchor_b).linear,
                             surface_motion(bodies, bundle->bodies_a, &bundle->anchor_a).linear);
    F4 slip1 = wide3_dot(motion, bundle->tangent1);
    F4 slip2 = wide3_dot(motion, bundle->tangent2);
    if (bundle->flags & CONTACT_CONVEYS) {
        slip1 += extras->surface_slip1;
        slip2 += extras->surface_slip2;
    }
    Mask sticking = slip1 * slip1 + slip2 * slip2 < f4(contacts->sticking_speed * contacts->sticking_speed);
    bundle->friction = f4_select(sticking, static_friction, bundle->friction);
}

INLINE void prepare_header(const World* world, const int32_t members[LANES], const Contact* lanes[LANES],
                           Bundle* bundle) {
    uint32_t dynamic_a = 0;
    uint32_t dynamic_b = 0;
    uint32_t point_count = 0;
    uint32_t flags = 0;
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        bool empty = members[lane] == NONE;
        const Contact* contact = lanes[lane] = empty ? &NO_CONTACT : &world->graph.contacts.data[members[lane]];
        bundle->bodies_a[lane] = empty ? 0 : world->work.solver_indices.data[contact->body_a];
        bundle->bodies_b[lane] = empty ? 0 : world->work.solver_indices.data[contact->body_b];
        dynamic_a |= (uint32_t)((contact->flags & CONTACT_A_DYNAMIC) != 0) << lane;
        dynamic_b |= (uint32_t)((contact->flags & CONTACT_B_DYNAMIC) != 0) << lane;
        point_count = contact->point_count > point_count ? contact->point_count : point_count;
        flags |= contact->flags;
    }
    bundle->dynamic_a = dynamic_a;
    bundle->dynamic_b = dynamic_b;
    bundle->point_count = (uint8_t)(point_count == 3 ? 4 : point_count);
    bundle->sharers =
        members[1] != NONE && lanes[1]->pair == lanes[0]->pair ? (uint8_t)__builtin_popcount(dynamic_a | dynamic_b) : 1;
    bundle->flags = flags;
}

static void prepare_bundle(const SoftContacts* contacts, int32_t index) {
    const SolverBodies* bodies = contacts->bodies;
    Bundle* bundle = &contacts->bundles[index];
    BundleExtras* extras = &contacts->extras[index];
    const Contact* lanes[LANES];
    prepare_header(bodies->world, contacts->members[index], lanes, bundle);

    F4x4 normal = f4_gather(lanes, normal);
    F4x4 tangent = f4_gather(lanes, tangent);
    bundle->normal = wide3_from(normal);
    bundle->friction = normal.row[3];
    bundle->tangent1 = wide3_from(tangent);
    bundle->tangent2 = wide3_cross(bundle->normal, bundle->tangent1);
    F4x4 friction = f4_gather(lanes, friction_impulse);
    bundle->slip_impulse1 = wide3_dot(wide3_from(friction), bundle->tangent1);
    bundle->slip_impulse2 = wide3_dot(wide3_from(friction), bundle->tangent2);
    bundle->twist_impulse = friction.row[3];
    bundle->total_impulse = bundle->total_slip1 = bundle->total_slip2 = f4(0);

    F4x4 anchor_a = f4_gather(lanes, anchor_a);
    bundle->anchor_a = wide3_from(anchor_a);
    bundle->a.arm = wide3_cross(bundle->anchor_a, bundle->normal);
    F4x4 anchor_b = f4_gather(lanes, anchor_b);
    bundle->anchor_b = wide3_from(anchor_b);
    bundle->slop = anchor_b.row[3];
    bundle->b.arm = wide3_cross(bundle->anchor_b, bundle->normal);

    uint32_t unstiffened = (bundle->dynamic_a & bundle->dynamic_b) | outweighed_lanes(bodies, bundle);
    Mask gentle = (i4((int32_t)unstiffened) & (I4){1, 2, 4, 8}) != 0;
    bundle->softness = f4_select(gentle, f4(contacts->between_dynamic.scale), f4(contacts->against_fixed.scale));
    bundle->push_rate =
        f4_select(gentle, f4(contacts->between_dynamic.push_rate), f4(contacts->against_fixed.push_rate));
    Mask loaded =
        prepare_points(bundle, lanes) |
        (f4_abs(bundle->slip_impulse1) + f4_abs(bundle->slip_impulse2) + f4_abs(bundle->twist_impulse) != f4(0));
    bundle->idle = true;
    if (mask_bits(loaded) != 0 || (bundle->flags & CONTACT_ROLLS)) bundle_engage(contacts, bundle);

    if (bundle->flags & CONTACT_MAY_PRELOAD) preload_bundle(contacts, index);
    if (bundle->flags & CONTACT_EVENTS) {
        extras->start_motion = normal_motion(bodies->states, bundle, false, true);
    }
    if (bundle->flags & CONTACT_ROLLS) prepare_rolling(bundle, lanes, extras);
    if (bundle->flags & CONTACT_CONVEYS) prepare_conveying(bundle, lanes, extras);
    if (mask_bits(tangent.row[3] != bundle->friction) != 0) choose_friction(contacts, bundle, extras, tangent.row[3]);
}

static void fetch_contacts(const SoftContacts* contacts, int32_t begin, int32_t end) {
    const Contact* all = contacts->bodies->world->graph.contacts.data;
    const int32_t* members = contacts->members[begin];
    for (int32_t i = 0, count = LANES * (end - begin < FETCHED_BUNDLES ? end - begin : FETCHED_BUNDLES); i < count; i++)
        memory_fetch(&all[members[i] + (members[i] == NONE)], sizeof *all);
}

void soft_prepare(void* context, int32_t begin, int32_t end) {
    for (int32_t i = begin; i < end; i++) {
        if ((i - begin) % FETCHED_BUNDLES == 0) fetch_contacts(context, i, end);
        prepare_bundle(context, i);
    }
}
