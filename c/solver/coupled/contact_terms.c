#include "solver/coupled/contact_terms.h"

#include "world/graph/colliders.h"

// The drag torque of drag_on_corner is load × radius × this share of the step's turn in radians. Without it, a stone
// that is caught between two others would swing for ever.
// Test: physics/coupled-rest "hulls poured into a pen".
#define CORNER_DRAG 0.06

// The greatest share of the relative spin that corner drag takes in one step. Without it, the drag of a heavy load
// would reverse the spin and make it grow.
// Test: physics/coupled-extremes "a stone that turns on its tips".
#define MOST_CORNER_DRAG 0.1

// In metres a second. A point that lands faster is stopped by a further solve in the same step, so that the landing's
// impulse is not split over two steps. Slower points are left to the next step, which saves that solve.
// Test: physics/coupled-rest "a landing reports its speed and its whole impulse".
#define STOPPING_SPEED 0.5

// The offset from the friction centre to the point that has these levers.
INLINE Vec3d offset_of(Vec3d t1, Vec3d t2, const float levers[2]) {
    return vec3d_add_scaled(vec3d_scale(t2, levers[0]), t1, -levers[1]);
}

// A kinematic body is in no island's batch, so its velocities come from the world.
static TermSide contact_side(const Problem* problem, int32_t slot, bool dynamic, Vec3 anchor, Vec3d offset) {
    const World* world = problem->bodies->world;
    TermSide side = problem_side(problem, dynamic ? world->work.solver_indices.data[slot] : 0, anchor);
    side.arm = vec3d_add(side.arm, offset);
    if (dynamic || !body_is_awake(world, slot)) return side;
    side.velocity = vec3_widen(world->bodies.states.data[slot].velocity);
    side.spin = vec3_widen(world->bodies.states.data[slot].angular_velocity);
    return side;
}

// Warm-starts the patch from the contact's impulses, which are stored for one sub-step. Returns the normal load.
static double load_impulses(const Problem* problem, const ContactTerm* record, Vec3d t1, Vec3d t2) {
    const Contact* contact = record->contact;
    double* impulses = record->term->multipliers;
    double sub_steps = problem->bodies->world->settings.sub_steps;
    double load = 0;
    for (int32_t p = 0; p < contact->point_count; p++)
        load += impulses[FIRST_POINT + p] = contact->normal_impulse[p] * sub_steps;
    impulses[0] = vec3d_dot(vec3_widen(contact->friction_impulse), t1) * sub_steps;
    impulses[1] = vec3d_dot(vec3_widen(contact->friction_impulse), t2) * sub_steps;
    if (record->pressure.radius > 0) {
        double most = record->term->patch.friction * load;
        double twist =
            (contact->twist_impulse * sub_steps - twist_of_friction(record->pressure, impulses[0], impulses[1])) /
            record->pressure.radius;
        impulses[2] = clamp_d(twist, -most, most);
    }
    return load;
}

static void prepare_rolling(Problem* problem, const ContactTerm* record, const TermSide sides[2], double load_ratio) {
    Term* term = problem_add_term(problem, LAW_BALL, sides, 3);
    double inverse_mass = 0;
    for (int32_t i = 0; i < 3; i++) {
        term_set_angular_row(problem, term, sides, i, vec3d(i == 0, i == 1, i == 2));
        inverse_mass = max_d(inverse_mass, term_inverse_mass(term, i));
    }
    term_set_stiffness(problem, term, inverse_mass, load_ratio);
    term->reach = term_body_radius(problem, term);
    Vec3d impulse =
        vec3d_scale(vec3_widen(record->contact->rolling_impulse), problem->bodies->world->settings.sub_steps);
    memcpy(term->multipliers, &impulse, sizeof impulse);
    contact_term_follow(record);
}

// Where edges cross, the contact point moves as they turn, and holding it fixed for a step adds energy to a swing. A
// small drag torque takes that energy back.
static void drag_on_corner(const Problem* problem, const Contact* contact, const TermSide sides[2], double load) {
    const World* world = problem->bodies->world;
    if (!(load > 0) || __builtin_popcount(mask_bits(contact->normal_impulse > f4(0))) > 1 ||
        shape_is_round(collider_shape(world, contact->body_a, contact->leaf_a)) ||
        shape_is_round(collider_shape(world, contact->body_b, contact->leaf_b)))
        return;
    Vec3d spin = vec3d_sub(sides[1].spin, sides[0].spin);
    Vec3d changes[2];
    double radius = INFINITY;
    for (int32_t i = 0; i < 2; i++) {
        // A top's tip does not move as it spins.
        if (sides[i].node != 0 && (problem->bodies->solve_flags[sides[i].node - 1] & SOLVE_TUMBLES)) return;
        const Node* node = &problem->nodes[sides[i].node];
        Mat3d transposed = mat3d_transpose(&node->angular_scale);
        changes[i] = mat3d_mul(&transposed, spin);
        if (sides[i].node != 0) radius = min_d(radius, node->radius);
    }
    double response = vec3d_length_squared(changes[0]) + vec3d_length_squared(changes[1]);
    if (!(response > 0)) return;
    double drag =
        min_d(CORNER_DRAG * load * radius * world->dt, MOST_CORNER_DRAG * vec3d_length_squared(spin) / response);
    for (int32_t i = 0; i < 2; i++, drag = -drag)
        six_add_scaled(&problem->free_x[sides[i].node],
                       &(Six){.at = {0, 0, 0, changes[i].x, changes[i].y, changes[i].z}}, drag);
}

static Term* prepare_rows(Problem* problem, const ContactTerm* record, const TermSide sides[2], Vec3d t1, Vec3d t2) {
    const Contact* contact = record->contact;
    Vec3d normal = vec3_widen(contact->normal);
    Term* term = problem_add_term(problem, LAW_PATCH, sides, contact->point_count == 1 ? 3 : PATCH_ROWS);
    term->impulse_count = (uint8_t)(FIRST_POINT + contact->point_count);
    term->is_positional = true;
    term->visible = contact->slop / problem->bodies->dt;
    term_set_linear_row(problem, term, sides, ROW_NORMAL, normal);
    term_set_linear_row(problem, term, sides, ROW_SLIP, t1);
    term_set_linear_row(problem, term, sides, ROW_SLIP + 1, t2);
    if (contact->point_count > 1) {
        term_set_angular_row(problem, term, sides, ROW_SLIP + 2, vec3d_scale(normal, record->pressure.radius));
        term_set_angular_row(problem, term, sides, ROW_TILT, t1);
        term_set_angular_row(problem, term, sides, ROW_TILT + 1, t2);
    }
    if (contact->flags & CONTACT_CONVEYS) {
        term->speeds[ROW_SLIP] += vec3d_dot(vec3_widen(contact->surface_velocity), t1);
        term->speeds[ROW_SLIP + 1] += vec3d_dot(vec3_widen(contact->surface_velocity), t2);
    }
    return term;
}

void contact_term_prepare(Problem* problem, Contact* contact, ContactTerm* record) {
    const World* world = problem->bodies->world;
    record->contact = contact;
    record->separation = contact->separation;
    record->pressure = contact_pressure_center(contact);
    Vec3d t1 = vec3_widen(contact->tangent);
    Vec3d t2 = vec3d_cross(vec3_widen(contact->normal), t1);
    Vec3d offset = offset_of(t1, t2, record->pressure.center);
    const TermSide sides[2] = {
        contact_side(problem, contact->body_b, contact->flags & CONTACT_B_DYNAMIC, contact->anchor_b, offset),
        contact_side(problem, contact->body_a, contact->flags & CONTACT_A_DYNAMIC, contact->anchor_a, offset)};
    Term* term = record->term = prepare_rows(problem, record, sides, t1, t2);

    const double* u = term->speeds;
    double sticking = STICKING_SPEED * problem->speed_unit;
    bool sticks = u[ROW_SLIP] * u[ROW_SLIP] + u[ROW_SLIP + 1] * u[ROW_SLIP + 1] < sticking * sticking;
    term->patch.friction = sticks ? contact->static_friction : contact->friction;
    term->patch.lift = patch_lift(term);
    record->approach =
        record->pressure.center[0] * u[ROW_TILT] + record->pressure.center[1] * u[ROW_TILT + 1] - u[ROW_NORMAL];

    // A gap may close within the step.
    F4 rates = contact_clear_separations(world, contact) / -world->dt;
    for (int32_t p = 0; p < contact->point_count; p++) {
        term->patch.levers[p][0] = (double)contact->lever1[p] - record->pressure.center[0];
        term->patch.levers[p][1] = (double)contact->lever2[p] - record->pressure.center[1];
        term->targets[FIRST_POINT + p] = min_d(0, rates[p]);
        term->overlaps[p] = max_d(0, rates[p]);
    }

    double load = load_impulses(problem, record, t1, t2);
    double inverse_mass = term_inverse_mass(term, ROW_NORMAL);
    for (int32_t row = ROW_SLIP; inverse_mass == 0 && row < term->row_count; row++)
        inverse_mass = term_inverse_mass(term, row);
    double load_ratio = load * inverse_mass / problem->fall_speed;
    term_set_stiffness(problem, term, inverse_mass, load_ratio);
    for (int32_t side = 0; side < 2; side++) problem->nodes[sides[side].node].load += load;
    drag_on_corner(problem, contact, sides, load);
    if (contact->flags & CONTACT_ROLLS) prepare_rolling(problem, record, sides, load_ratio);
}

double contact_term_load(const ContactTerm* record) {
    const Term* term = record->term;
    double load = 0;
    for (int32_t i = FIRST_POINT; i < term->impulse_count; i++) load += term->multipliers[i];
    return load;
}

double contact_term_follow(const ContactTerm* record) {
    if (!(record->contact->flags & CONTACT_ROLLS)) return 0;
    Term* rolling = record->term + 1;
    double radius = record->contact->rolling_radius * contact_term_load(record);
    double change = rolling->state == 1 ? 0 : fabs(radius - rolling->ball.radius);
    rolling->ball.radius = radius;
    return change * term_inverse_mass(rolling, 0) * rolling->reach;
}

void contact_term_advance(const Problem* problem, ContactTerm* record, const Term* term) {
    for (int32_t p = 0; p < record->contact->point_count; p++)
        record->separation[p] += (float)(problem->bodies->dt * term_speed(term, FIRST_POINT + p));
}

bool contact_term_stop(const Problem* problem, const ContactTerm* record) {
    Term* term = record->term;
    if (!(contact_term_load(record) > 0)) return false;
    bool struck = false;
    for (int32_t i = FIRST_POINT; i < term->impulse_count; i++) {
        // A face that lands flat may bear on one edge alone. Stopping only that would set it spinning.
        bool lands = term->multipliers[i] > 0 || record->separation[i - FIRST_POINT] < record->contact->slop;
        if (!(term->targets[i] < -STOPPING_SPEED * problem->speed_unit && lands)) continue;
        term->targets[i] = 0;
        struck = true;
    }
    return struck;
}

INLINE float stored(double x) {
    return f4_finite(f4((float)x))[0] + 0.0F;
}

INLINE Vec3 stored_vector(Vec3d v) {
    return vec3(stored(v.x), stored(v.y), stored(v.z));
}

static void store_impulses(const Problem* problem, const ContactTerm* record) {
    Contact* contact = record->contact;
    const double* impulses = record->term->multipliers;
    double share = 1.0 / problem->bodies->world->settings.sub_steps;
    for (int32_t p = 0; p < contact->point_count; p++)
        contact->normal_impulse[p] = stored(impulses[FIRST_POINT + p] * share);
    Vec3d t1 = vec3_widen(contact->tangent);
    Vec3d t2 = vec3d_cross(vec3_widen(contact->normal), t1);
    contact->friction_impulse =
        stored_vector(vec3d_add_scaled(vec3d_scale(t1, impulses[0] * share), t2, impulses[1] * share));
    contact->twist_impulse =
        stored((impulses[2] * record->pressure.radius + twist_of_friction(record->pressure, impulses[0], impulses[1])) *
               share);
    if (!(contact->flags & CONTACT_ROLLS)) return;
    const double* rolling = record->term[1].multipliers;
    contact->rolling_impulse = stored_vector(vec3d_scale(vec3d(rolling[0], rolling[1], rolling[2]), share));
}

void contact_term_store(const Problem* problem, const ContactTerm* record, bool unchanged) {
    Contact* contact = record->contact;
    if (!unchanged) store_impulses(problem, record);
    contact->total_impulse = stored(contact_term_load(record));
    contact->brief_friction = vec3(0, 0, 0);
    contact->dt = problem->bodies->dt;
    contact->separation = f4_finite(record->separation) + 0.0F;
    if (contact->flags & CONTACT_EVENTS) contact->approach_speed = stored(record->approach);
    // Points that were found to the soft solver's tolerances are too coarse to recycle.
    if (!(contact->flags & CONTACT_EXACT)) contact->drift_limit = 0;
    contact->flags = (contact->flags & ~CONTACT_SAGS) | CONTACT_EXACT;
    contact->preload = 0;
    contact->muted = false;
    if (!contact_links_islands(contact) && f4_least(contact->separation) < -CRUSHED_SLOPS * contact->slop)
        problem->bodies->solve_flags[record->term->nodes[0] + record->term->nodes[1] - 1] |= SOLVE_CRUSHED;
}
