// Sets up the three pushes at each wheel that has found ground, and its spring, damper, anti-roll bar and bump stop.
#include "parts/vehicle/rig.h"

// A damper's valve opens at the force of this many travels of its spring, so that a kerb at speed is no hammer impact.
#define IMPACT_OFF_TRAVELS 1.5F

// The share of an overlap beyond the bump stop that one step undoes.
#define PUSH_OUT_SHARE 0.2F

static float stiffness_of(const Corner* corner) {
    float rate = (float)(2 * PI) * corner->def->frequency;
    return corner->share * rate * rate;
}

static void aim(const Rig* rig, Push* push, Vec3 direction, Vec3 lever, Vec3 ground_velocity, float force) {
    Vec3 moment = vec3_cross(lever, direction);
    push->linear = row_from_vec3(direction);
    push->angular = row_from_vec3(moment);
    push->spin_change = rig_spin_change(rig, moment);
    push->response = f4_sum(push->linear * push->linear * rig->mobility + push->angular * push->spin_change);
    push->ground_speed = vec3_dot(ground_velocity, direction);
    push->give = 0;
    push->impulse = force * rig->inverse_mass * rig->dt;
}

// Each wheel on one body has its own part of that body's mass to push against.
static void weigh_ground(const Rig* rig, Corner* corner, Vec3 lever) {
    const Dynamics* dynamics = &rig->world->bodies.dynamics.data[corner->ground];
    Quat principal = quat_mul(rig->world->bodies.states.data[corner->ground].rotation, dynamics->inertia_rotation);
    float scale = 0;
    for (int32_t i = 0; i < rig->count; i++) scale += rig->corners[i].ground == corner->ground ? 1 : 0;
    scale /= rig->inverse_mass;

    Push* pushes[3] = {&corner->normal, &corner->along, &corner->across};
    float most = 0;
    for (int32_t i = 0; i < 3; i++) {
        Vec3 direction = vec3_from_row(pushes[i]->linear);
        Vec3 moment = quat_unrotate(principal, vec3_cross(lever, direction));
        pushes[i]->give = scale * (vec3_dot(vec3_mul(direction, direction), dynamics->inverse_mass) +
                                   vec3_dot(vec3_mul(moment, moment), dynamics->inverse_inertia));
        most = max_f(most, pushes[i]->give);
    }
    // The spring would shake a body for which k dt² / m is over 1, so such a one takes only part of the reaction.
    corner->borne = 1 / max_f(1, most * stiffness_of(corner) * rig->dt * rig->dt);
    for (int32_t i = 0; i < 3; i++) pushes[i]->give *= corner->borne;
}

static Vec3 prepare_pushes(const Rig* rig, Corner* corner) {
    const World* world = rig->world;
    const BodyState* ground = &world->bodies.states.data[corner->ground];
    Vec3 lever = vec3_add(position_sub(world->bodies.placements.data[rig->chassis].center,
                                       world->bodies.placements.data[corner->ground].center),
                          corner->point);
    Vec3 velocity = vec3_add(ground->velocity, vec3_cross(ground->angular_velocity, lever));
    Vec3 surface = vec3_add(velocity, corner->belt);
    Vec3 along = vec3_normalize_or(vec3_cross(corner->axle, corner->facing), rig->axes.z);
    const cn_WheelState* last = corner->state;
    aim(rig, &corner->normal, corner->facing, corner->point, velocity, last->load);
    aim(rig, &corner->along, along, corner->point, surface, last->traction);
    aim(rig, &corner->across, vec3_cross(along, corner->facing), corner->point, surface, last->side_force);
    corner->cosine = vec3_dot(corner->facing, rig->axes.y);
    corner->borne = 0;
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
    Spring* spring = &corner->spring;
    spring->impulse = scale * (rest + (k + bar) * (0.5F * def->travel - corner->drop));
    spring->damping = scale * ((k + bar) * dt + c) / corner->cosine;
    spring->most = corner_touches(corner) ? dt * (rest + IMPACT_OFF_TRAVELS * (k + bar) * def->travel) : 0;
    spring->bar = scale * bar;
    // The damper would overshoot if it heeded all the speed of a ground that it can itself move.
    corner->normal.ground_speed /= 1 + spring->damping * corner->normal.give * corner->normal.give /
                                           (corner->normal.give + corner->normal.response + FLT_MIN);

    float gap = corner->drop * corner->cosine;
    if (gap <= 0) {
        spring->least_speed = min_f(-PUSH_OUT_SHARE * gap / dt, 0.5F * sqrtf(rig->gravity * def->radius));
        return;
    }
    // A slope ahead may be a kerb that is soon over, so the stop does not act early for driving into one.
    Vec3 velocity = rig->world->bodies.states.data[rig->chassis].velocity;
    float driving_in = vec3_dot(velocity, vec3_add_scaled(corner->facing, rig->axes.y, -corner->cosine));
    spring->least_speed = min_f(0, driving_in) - gap / dt;
}

void rig_prepare_suspension(Rig* rig) {
    Vec3 ground_velocity = {0};
    rig->grounded = 0;
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner->ground == NONE) continue;
        ground_velocity = vec3_add(ground_velocity, prepare_pushes(rig, corner));
        prepare_spring(rig, corner);
        rig->grounded++;
    }
    if (rig->grounded == 0) return;
    rig->vehicle->ground_speed = vec3_dot(ground_velocity, rig->axes.z) / (float)rig->grounded;
    rig->vehicle->ground_side_speed = vec3_dot(ground_velocity, rig->axes.x) / (float)rig->grounded;
}
