#include "solver/coupled/contact_terms.h"

#include "solver/rebound.h"
#include "world/tolerances.h"

// A separation is rounded by this share of the lengths that went into it.
#define SEPARATION_ROUNDING 8e-7F

// From the friction centre to a place with these levers.
INLINE Vec3d offset_of(Vec3d t1, Vec3d t2, const double levers[2]) {
    return vec3d_add_scaled(vec3d_scale(t2, levers[0]), t1, -levers[1]);
}

// A kinematic body is in no island's batch, so its velocities come from the world.
static Side contact_side(const Problem* problem, int32_t slot, bool dynamic, Vec3 anchor, Vec3d offset) {
    const World* world = problem->bodies->world;
    Side side = problem_side(problem, dynamic ? world->solver_indices.data[slot] : 0, anchor);
    side.arm = vec3d_add(side.arm, offset);
    if (dynamic || !body_is_awake(world, slot)) return side;
    side.velocity = vec3_widen(world->states.data[slot].velocity);
    side.spin = vec3_widen(world->states.data[slot].angular_velocity);
    return side;
}

// A separation within this counts as none, or no rest could be exact.
static float flush_distance(const Problem* problem, const Contact* contact, const Side sides[2]) {
    double lengths = 0;
    for (int32_t i = 0; i < 2; i++) {
        lengths += sides[i].node != 0 ? problem->nodes[sides[i].node].radius
                                      : vec3d_dot(vec3d_abs(sides[i].arm), vec3d_abs(vec3_widen(contact->normal)));
    }
    return max_f(EXACT_FLUSH_SLOPS * contact->slop, SEPARATION_ROUNDING * (float)lengths);
}

// Friction acts where the last step's load did, and twist at the load's mean distance from there.
static void find_center(const Contact* contact, ContactTerm* record) {
    record->center[0] = record->center[1] = record->radius = 0;
    if (contact->point_count == 1) return;
    F4 weights = contact->normal_impulse;
    if (!(f4_sum(weights) > 0))
        weights = f4_keep(contact->separation <= f4(f4_least(contact->separation) + contact->slop), f4(1));
    weights /= f4(f4_sum(weights));
    float center1 = f4_sum(weights * contact->lever1);
    float center2 = f4_sum(weights * contact->lever2);
    F4 along1 = contact->lever1 - center1;
    F4 along2 = contact->lever2 - center2;
    record->center[0] = center1;
    record->center[1] = center2;
    record->radius = f4_sum(weights * f4_sqrt(along1 * along1 + along2 * along2));
}

// What friction at the centre of pressure adds to the twist about the friction centre.
INLINE double twist_of_friction(const ContactTerm* record, const double* friction) {
    return -(record->center[0] * friction[0] + record->center[1] * friction[1]);
}

// Returns the load.
static double load_impulses(const Problem* problem, const ContactTerm* record, Vec3d t1, Vec3d t2) {
    const Contact* contact = record->contact;
    double* impulses = record->term->multipliers;
    double sub_steps = problem->bodies->world->settings.sub_steps;
    double load = 0;
    for (int32_t p = 0; p < contact->point_count; p++)
        load += impulses[FIRST_POINT + p] = contact->normal_impulse[p] * sub_steps;
    impulses[0] = vec3d_dot(vec3_widen(contact->friction_impulse), t1) * sub_steps;
    impulses[1] = vec3d_dot(vec3_widen(contact->friction_impulse), t2) * sub_steps;
    if (record->radius > 0) {
        double most = record->term->patch.friction * load;
        double twist = (contact->twist_impulse * sub_steps - twist_of_friction(record, impulses)) / record->radius;
        impulses[2] = min_d(max_d(twist, -most), most);
    }
    return load;
}

static void prepare_rolling(Problem* problem, const ContactTerm* record, const Side sides[2], double load_ratio) {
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

static Term* prepare_rows(Problem* problem, const ContactTerm* record, const Side sides[2], Vec3d t1, Vec3d t2) {
    const Contact* contact = record->contact;
    Vec3d normal = vec3_widen(contact->normal);
    Term* term = problem_add_term(problem, LAW_PATCH, sides, contact->point_count == 1 ? 3 : PATCH_ROWS);
    term->impulse_count = (uint8_t)(FIRST_POINT + contact->point_count);
    term->holds_place = true;
    term->visible = contact->slop / problem->bodies->dt;
    term_set_linear_row(problem, term, sides, ROW_NORMAL, normal);
    term_set_linear_row(problem, term, sides, ROW_SLIP, t1);
    term_set_linear_row(problem, term, sides, ROW_SLIP + 1, t2);
    if (contact->point_count > 1) {
        term_set_angular_row(problem, term, sides, ROW_SLIP + 2, vec3d_scale(normal, record->radius));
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
    find_center(contact, record);
    Vec3d t1 = vec3_widen(contact->tangent);
    Vec3d t2 = vec3d_cross(vec3_widen(contact->normal), t1);
    Vec3d offset = offset_of(t1, t2, record->center);
    const Side sides[2] = {
        contact_side(problem, contact->body_b, contact->flags & CONTACT_B_DYNAMIC, contact->anchor_b, offset),
        contact_side(problem, contact->body_a, contact->flags & CONTACT_A_DYNAMIC, contact->anchor_a, offset)};
    Term* term = record->term = prepare_rows(problem, record, sides, t1, t2);

    const double* u = term->speeds;
    double sticking = STICKING_SPEED * problem->speed_unit;
    bool sticks = u[ROW_SLIP] * u[ROW_SLIP] + u[ROW_SLIP + 1] * u[ROW_SLIP + 1] < sticking * sticking;
    term->patch.friction = sticks ? contact->static_friction : contact->friction;
    term->patch.lift = patch_lift(term);
    record->approach = record->center[0] * u[ROW_TILT] + record->center[1] * u[ROW_TILT + 1] - u[ROW_NORMAL];

    // A gap may close within the step.
    F4 rates = f4_keep(f4_abs(contact->separation) > f4(flush_distance(problem, contact, sides)), contact->separation) /
               -world->dt;
    for (int32_t p = 0; p < contact->point_count; p++) {
        term->patch.levers[p][0] = contact->lever1[p] - record->center[0];
        term->patch.levers[p][1] = contact->lever2[p] - record->center[1];
        term->targets[FIRST_POINT + p] = min_d(0, rates[p]);
        term->overlaps[p] = max_d(0, rates[p]);
        record->approaches[p] = -patch_point_speed(term, u, p);
    }

    double load = load_impulses(problem, record, t1, t2);
    double inverse_mass = term_inverse_mass(term, ROW_NORMAL);
    for (int32_t row = ROW_SLIP; inverse_mass == 0 && row < term->row_count; row++)
        inverse_mass = term_inverse_mass(term, row);
    double load_ratio = load * inverse_mass / problem->fall;
    term_set_stiffness(problem, term, inverse_mass, load_ratio);
    for (int32_t side = 0; side < 2; side++) problem->nodes[sides[side].node].load += load;
    if (contact->flags & CONTACT_ROLLS) prepare_rolling(problem, record, sides, load_ratio);
}

INLINE double patch_load(const Term* term) {
    double load = 0;
    for (int32_t i = FIRST_POINT; i < term->impulse_count; i++) load += term->multipliers[i];
    return load;
}

double contact_term_follow(const ContactTerm* record) {
    if (!(record->contact->flags & CONTACT_ROLLS)) return 0;
    Term* rolling = record->term + 1;
    double radius = record->contact->rolling_radius * patch_load(record->term);
    double change = rolling->state == 1 ? 0 : fabs(radius - rolling->ball.radius);
    rolling->ball.radius = radius;
    return change * term_inverse_mass(rolling, 0) * rolling->reach;
}

void contact_term_advance(const Problem* problem, ContactTerm* record, const Term* term) {
    for (int32_t p = 0; p < record->contact->point_count; p++)
        record->separation[p] += (float)(problem->bodies->dt * term_speed(term, FIRST_POINT + p));
}

INLINE Vec3 velocity_gain(const Problem* problem, int32_t node) {
    return vec3_from_row(problem->bodies->forcings[node].velocity_gain);
}

bool contact_term_rebound(const Problem* problem, const ContactTerm* record) {
    const cn_WorldDef* settings = &problem->bodies->world->settings;
    const Contact* contact = record->contact;
    Term* term = record->term;
    bool struck = false;
    for (int32_t p = 0; p < contact->point_count; p++) {
        double* target = &term->targets[FIRST_POINT + p];
        if (!(record->approaches[p] > settings->min_restitution_speed && term->multipliers[FIRST_POINT + p] > 0) ||
            (*target == 0 && contact->restitution == 0))
            continue;
        struck = true;
        // It flies on as the soft solver would have it, in sub-steps.
        float sub_steps = (float)settings->sub_steps;
        Vec3 gain = vec3_sub(velocity_gain(problem, term->nodes[1]), velocity_gain(problem, term->nodes[0]));
        F4 speed = rebound_speed(f4(contact->restitution), f4((float)record->approaches[p]),
                                 f4(max_f(0, contact->separation[p])), f4(vec3_dot(gain, contact->normal) / sub_steps),
                                 sub_steps / problem->bodies->dt);
        *target = contact->restitution > 0 ? speed[0] : 0;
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
    contact->twist_impulse = stored((impulses[2] * record->radius + twist_of_friction(record, impulses)) * share);
    if (!(contact->flags & CONTACT_ROLLS)) return;
    const double* rolling = record->term[1].multipliers;
    contact->rolling_impulse = stored_vector(vec3d_scale(vec3d(rolling[0], rolling[1], rolling[2]), share));
}

void contact_term_store(const Problem* problem, const ContactTerm* record, bool unchanged) {
    Contact* contact = record->contact;
    if (!unchanged) store_impulses(problem, record);
    contact->total_impulse = stored(patch_load(record->term));
    contact->separation = f4_finite(record->separation) + 0.0F;
    if (contact->flags & CONTACT_EVENTS) contact->approach_speed = stored(record->approach);
    // Its points were found to the soft solver's tolerances.
    if (!(contact->flags & CONTACT_EXACT)) contact->drift_limit = 0;
    contact->flags |= CONTACT_EXACT;
    contact->preload = 0;
    contact->muted = false;
    if (!contact_links_islands(contact) && f4_least(contact->separation) < -CRUSHED_SLOPS * contact->slop)
        problem->bodies->notes[record->term->nodes[0] + record->term->nodes[1] - 1] |= NOTE_CRUSHED;
}
