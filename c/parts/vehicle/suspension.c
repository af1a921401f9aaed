// Sets up the three rows at each wheel that has found ground, and its spring, damper, anti-roll bar and bump stop.
#include "parts/vehicle/rig.h"

// In full travels of the spring. The suspension's force above its resting load is capped at the spring's force over
// this distance, as by a damper's blow-off valve. Without the cap, a kerb at speed would throw the vehicle.
// Test: physics/vehicle-suspension "takes a kerb".
#define BLOW_OFF_TRAVELS 1.5F

// The share of an overlap beyond the bump stop that one step removes: a Baumgarte factor. At 0 an overloaded wheel
// would stay sunk, and near 1 a hard landing would bounce.
// Test: physics/vehicle-suspension "the bump stops take a long fall".
#define PUSH_OUT_SHARE 0.2F

static float stiffness_of(const Corner* corner) {
    float rate = (float)(2 * PI) * corner->def->frequency;
    return corner->share * rate * rate;
}

static void aim(const Rig* rig, WheelRow* row, Vec3 direction, Vec3 lever, Vec3 ground_velocity, float force) {
    Vec3 moment = vec3_cross(lever, direction);
    row->linear = row_from_vec3(direction);
    row->angular = row_from_vec3(moment);
    row->spin_change = rig_spin_change(rig, moment);
    row->response = f4_sum(row->linear * row->linear * rig->mobility + row->angular * row->spin_change);
    row->ground_speed = vec3_dot(ground_velocity, direction);
    row->ground_response = 0;
    row->impulse = force * rig->inverse_mass * rig->dt;
}

// Sets the rows' responses for a dynamic ground. Wheels that stand on the same body split its mass evenly.
static void weigh_ground(const Rig* rig, Corner* corner, Vec3 lever) {
    const Dynamics* dynamics = &rig->world->bodies.dynamics.data[corner->ground];
    Quat principal = quat_mul(rig->world->bodies.states.data[corner->ground].rotation, dynamics->inertia_rotation);
    float scale = 0;
    for (int32_t i = 0; i < rig->count; i++) scale += rig->corners[i].ground == corner->ground ? 1 : 0;
    scale /= rig->inverse_mass;

    WheelRow* rows[3] = {&corner->normal, &corner->along, &corner->across};
    float most = 0;
    for (int32_t i = 0; i < 3; i++) {
        Vec3 direction = vec3_from_row(rows[i]->linear);
        Vec3 moment = quat_unrotate(principal, vec3_cross(lever, direction));
        rows[i]->ground_response = scale * (vec3_dot(vec3_mul(direction, direction), dynamics->inverse_mass) +
                                            vec3_dot(vec3_mul(moment, moment), dynamics->inverse_inertia));
        most = max_f(most, rows[i]->ground_response);
    }
    // The spring would shake a body for which k dt² / m is over 1, so such a light body takes only part of the
    // reaction.
    corner->reaction_share = 1 / max_f(1, most * stiffness_of(corner) * rig->dt * rig->dt);
    for (int32_t i = 0; i < 3; i++) rows[i]->ground_response *= corner->reaction_share;
}

static Vec3 prepare_rows(const Rig* rig, Corner* corner) {
    const World* world = rig->world;
    const BodyState* ground = &world->bodies.states.data[corner->ground];
    Vec3 lever = vec3_add(position_sub(world->bodies.placements.data[rig->chassis].center,
                                       world->bodies.placements.data[corner->ground].center),
                          corner->point);
    Vec3 velocity = vec3_add(ground->velocity, vec3_cross(ground->angular_velocity, lever));
    Vec3 surface = vec3_add(velocity, corner->belt);
    Vec3 along = vec3_normalize_or(vec3_cross(corner->axle, corner->ground_normal), rig->axes.z);
    const cn_WheelState* last = corner->state;
    aim(rig, &corner->normal, corner->ground_normal, corner->point, velocity, last->load);
    aim(rig, &corner->along, along, corner->point, surface, last->traction);
    aim(rig, &corner->across, vec3_cross(along, corner->ground_normal), corner->point, surface, last->side_force);
    corner->cosine = vec3_dot(corner->ground_normal, rig->axes.y);
    corner->reaction_share = 0;
    if (body_is_awake(world, corner->ground) && body_is_dynamic(world, corner->ground))
        weigh_ground(rig, corner, lever);
    return surface;
}

// With x the compression and v the speed along the normal at the end of the step, the backward Euler rule gives
//     force x cosine = share g + k x + bar (x - partner's x) - ((k + bar) dt + c) v / cosine
static void prepare_spring(const Rig* rig, Corner* corner) {
    const cn_WheelDef* def = corner->def;
    float dt = rig->dt;
    float k = stiffness_of(corner);
    float c = corner->share * 2 * def->damping * (float)(2 * PI) * def->frequency;
    float bar = 0;
    if (corner->state->partner != CN_NO_INDEX) {
        const Corner* partner = &rig->corners[corner->state->partner];
        bar = min_f(def->anti_roll * k, partner->def->anti_roll * stiffness_of(partner));
    }
    float rest = corner->share * rig->weight;
    float scale = dt / corner->cosine;
    if (vehicle_is(rig->vehicle, CN_VEHICLE_TYPE_MOTORBIKE)) {
        // In a balanced lean the tyre's whole force runs along the spring, and only cos φ of it along the normal.
        float camber = vec3_dot(corner->ground_normal, rig->axes.x);
        scale *= max_f(0, 1 - camber * camber);
    }
    Spring* spring = &corner->spring;
    spring->impulse = scale * (rest + (k + bar) * (0.5F * def->travel - corner->drop));
    spring->damping = scale * ((k + bar) * dt + c) / corner->cosine;
    spring->most = corner_touches(corner) ? dt * (rest + BLOW_OFF_TRAVELS * (k + bar) * def->travel) : 0;
    spring->bar = scale * bar;
    // The damper itself moves a light ground, and would overshoot if it reacted to all of that ground's speed.
    corner->normal.ground_speed /= 1 + spring->damping * corner->normal.ground_response *
                                           corner->normal.ground_response /
                                           (corner->normal.ground_response + corner->normal.response + FLT_MIN);

    float gap = corner->drop * corner->cosine;
    if (gap <= 0) {
        spring->least_speed = min_f(-PUSH_OUT_SHARE * gap / dt, 0.5F * sqrtf(rig->gravity * def->radius));
        return;
    }
    // The bump stop is speculative, but ignores the speed of driving into a slope, which may be only the edge of a
    // kerb.
    Vec3 velocity = rig->world->bodies.states.data[rig->chassis].velocity;
    float driving_in = vec3_dot(velocity, vec3_add_scaled(corner->ground_normal, rig->axes.y, -corner->cosine));
    spring->least_speed = min_f(0, driving_in) - gap / dt;
}

void rig_prepare_suspension(Rig* rig) {
    Vec3 ground_velocity = {0};
    rig->grounded = 0;
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner->ground == NONE) continue;
        ground_velocity = vec3_add(ground_velocity, prepare_rows(rig, corner));
        prepare_spring(rig, corner);
        rig->grounded++;
    }
    if (rig->grounded == 0) return;
    rig->vehicle->ground_speed = vec3_dot(ground_velocity, rig->axes.z) / (float)rig->grounded;
    rig->vehicle->ground_side_speed = vec3_dot(ground_velocity, rig->axes.x) / (float)rig->grounded;
}
