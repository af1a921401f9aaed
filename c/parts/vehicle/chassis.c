// The first and last stages of a vehicle's step: predicting the chassis's motion, and storing the wheels' results.
#include "math/wide_trig.h"
#include "parts/vehicle/checks.h"
#include "parts/vehicle/rig.h"
#include "world/bodies/mass.h"
#include "world/joints/frames.h"

// A fraction of an even share of the weight. A spring's stiffness follows its share, so without this floor a wheel that
// carries no weight at rest would have no spring.
// Test: physics/vehicle-wheels "the last of three axles is sprung".
#define LEAST_SHARE 0.1F

// Finds the shares of the weight that hold the chassis level and are nearest to even. With d a wheel's offset from the
// mean of all wheels, and c the offset of the centre of mass:
//     share = 1 / n + d · (Σ d dᵀ)⁻¹ c
static void share_weight(Rig* rig) {
    float even = 1 / (float)rig->count;
    Vec3 middle = {0};
    for (int32_t i = 0; i < rig->count; i++) middle = vec3_add_scaled(middle, rig->corners[i].place, even);
    double xx = 0;
    double xz = 0;
    double zz = 0;
    for (int32_t i = 0; i < rig->count; i++) {
        Vec3 d = vec3_sub(rig->corners[i].place, middle);
        xx += (double)d.x * d.x;
        xz += (double)d.x * d.z;
        zz += (double)d.z * d.z;
    }
    // Wheels in one line leave the matrix singular.
    double padding = 1e-6 * (xx + zz) + 1e-30;
    xx += padding;
    zz += padding;
    Vec3 c = vec3_sub(rig->center, middle);
    double slope_x = (zz * c.x - xz * c.z) / (xx * zz - xz * xz);
    double slope_z = (xx * c.z - xz * c.x) / (xx * zz - xz * xz);
    for (int32_t i = 0; i < rig->count; i++) {
        Vec3 d = vec3_sub(rig->corners[i].place, middle);
        rig->corners[i].share = clamp_f(even + (float)(d.x * slope_x + d.z * slope_z), LEAST_SHARE * even, 1);
    }
}

// Drag is implicit, so that it never reverses the motion. It replaces the body's linear damping, which `damped`
// cancels.
static Vec3 air_impulse(const Rig* rig, Vec3 velocity, float damping) {
    const cn_VehicleOptions* options = &rig->vehicle->def.options;
    float speed = vec3_length(velocity);
    float ahead = vec3_dot(velocity, rig->axes.z);
    float drag = options->drag * rig->inverse_mass * speed * rig->dt;
    float lift = clamp_f(options->lift * rig->inverse_mass * ahead * ahead * rig->dt, -speed, speed);
    float damped = rig->dt * damping / (1 + damping * rig->dt / (float)rig->world->settings.sub_steps);
    return vec3_add_scaled(vec3_scale(rig->axes.y, lift), velocity, damped - drag / (1 + drag));
}

static void predict_velocities(Rig* rig) {
    const World* world = rig->world;
    const BodyState* state = &world->bodies.states.data[rig->chassis];
    const Dynamics* dynamics = &world->bodies.dynamics.data[rig->chassis];
    const Load* load = &world->bodies.loads.data[rig->chassis];
    float mass = 1 / rig->inverse_mass;
    WideSym3 m =
        world_inverse_inertia(wide_quat(quat_mul(state->rotation, dynamics->inertia_rotation)),
                              wide3(vec3_scale(dynamics->inverse_inertia, mass)), i4((int32_t)dynamics->flags));
    rig->inverse_inertia[0] = (F4){m.xx[0], m.xy[0], m.xz[0], 0};
    rig->inverse_inertia[1] = (F4){m.xy[0], m.yy[0], m.yz[0], 0};
    rig->inverse_inertia[2] = (F4){m.xz[0], m.yz[0], m.zz[0], 0};
    rig->mobility = f4_keep(row_from_vec3(dynamics->inverse_mass) > f4(0), f4(1));

    Vec3 fall = vec3_scale(world->settings.gravity, dynamics->gravity_factor);
    // Without gravity, any force that presses the chassis down, such as a planet's pull, stands in for its weight.
    float pressing = -vec3_dot(load->force, rig->axes.y) * rig->inverse_mass;
    rig->weight = vec3_is_zero(fall) ? max_f(0, pressing) : vec3_length(fall);
    rig->air = air_impulse(rig, state->velocity, dynamics->linear_damping);
    F4 velocity = row_from_vec3(state->velocity);
    rig->pull = vec3_add_scaled(fall, load->force, rig->inverse_mass);
    F4 gain = row_from_vec3(rig->pull) * rig->dt + row_from_vec3(air_impulse(rig, state->velocity, 0));
    Vec3 moment = vec3_scale(load->torque, rig->inverse_mass * rig->dt);
    rig->velocity = velocity + gain * rig->mobility;
    rig->spin = row_from_vec3(state->angular_velocity) / (1 + rig->dt * dynamics->angular_damping) +
                rig_spin_change(rig, moment);
}

// A hitch holds the chassis up as an axle does. Without it, a trailer that is heavy at the nose would seem about to
// tip.
static void span_hitches(Rig* rig) {
    const World* world = rig->world;
    Position center = world->bodies.placements.data[rig->chassis].center;
    for (int32_t edge = world->joints.first_edges.data[rig->chassis]; edge != NONE;
         edge = joint_edge_next(world, edge)) {
        int32_t joint = joint_of_edge(edge);
        if (!(world->joints.records.data[joint].flags & JOINT_ACTS)) continue;
        float ahead = vec3_dot(position_sub(joint_point(world, joint, side_of_edge(edge)), center), rig->axes.z);
        rig->low.z = min_f(rig->low.z, ahead);
        rig->high.z = max_f(rig->high.z, ahead);
    }
}

static NOT_INLINED void turn_to_own_axes(Rig* rig) {
    Mat3 local = vehicle_axes(rig->vehicle);
    rig->axes = mat3_after(&rig->axes, &local);
    rig->center = mat3_transpose_mul(&local, rig->center);
    for (int32_t i = 0; i < rig->count; i++) rig->corners[i].place = mat3_transpose_mul(&local, rig->corners[i].place);
}

void rig_place(Rig* rig) {
    const World* world = rig->world;
    rig->dt = world->dt;
    rig->gravity = standard_gravity(world);
    rig->inverse_mass = (float)(1 / world->bodies.records.data[rig->chassis].mass);
    rig->axes = mat3_from_quat(world->bodies.states.data[rig->chassis].rotation);
    rig->center = world->bodies.fits.data[rig->chassis].local_center;
    for (int32_t i = 0; i < rig->count; i++) rig->corners[i].place = vehicle_wheels(rig->vehicle)[i].def.position;
    if (rig->vehicle->def.options.up.y != 1 || rig->vehicle->def.options.forward.z != 1) turn_to_own_axes(rig);
    rig->rider.holds = false;
    rig->speed = vec3_dot(world->bodies.states.data[rig->chassis].velocity, rig->axes.z) - rig->vehicle->ground_speed;
    predict_velocities(rig);

    for (int32_t i = 0; i < rig->count; i++) {
        cn_Wheel* wheel = &vehicle_wheels(rig->vehicle)[i];
        Corner* corner = &rig->corners[i];
        corner->def = &wheel->def;
        corner->state = &wheel->state;
        corner->arm = wheel->def.radius;
        corner->lead = 0;
        Vec3 place = vec3_sub(corner->place, rig->center);
        rig->low = i == 0 ? place : vec3_min(rig->low, place);
        rig->high = i == 0 ? place : vec3_max(rig->high, place);
        place.y += 0.5F * wheel->def.travel;
        corner->top = mat3_mul(&rig->axes, place);
    }
    span_hitches(rig);
    share_weight(rig);
}

static void store_contact(const Rig* rig, const Corner* corner) {
    cn_WheelState* state = corner->state;
    const Tread* tread = &corner->tread;
    float to_force = 1 / (rig->inverse_mass * rig->dt);
    float along = wheel_row_speed(&corner->along, rig->velocity, rig->spin);
    float across = wheel_row_speed(&corner->across, rig->velocity, rig->spin);
    float rim = state->spin * corner->def->radius;
    float reference = max_f(max_f(fabsf(along), fabsf(rim)), tread->least_speed);
    state->point = position_add(rig->world->bodies.placements.data[rig->chassis].center, corner->point);
    state->normal = corner->ground_normal;
    state->ground = rig->world->bodies.records.data[corner->ground].id;
    state->material = corner->material.id;
    state->load = corner->normal.impulse * to_force;
    state->traction = corner->along.impulse * to_force;
    state->side_force = corner->across.impulse * to_force;
    state->slip_ratio = (rim - along) / reference;
    state->slip_angle = f4_atan2(f4(across), f4(max_f(fabsf(along), tread->least_speed)))[0];
    float squares = across * across + along * along;
    state->slip = sqrtf((across * across + (rim - along) * (rim - along)) / max_f(squares, reference * reference));
    // The distance that the tyre has slid does not count as stretch of the tread.
    for (int32_t i = 0; i < 2; i++) state->stretch[i] -= rig->dt * tread->skid[i];
}

static void store_wheel(const Rig* rig, Corner* corner) {
    cn_WheelState* state = corner->state;
    float half = 0.5F * corner->def->travel;
    state->spin = corner->shaft->spin;
    if (vehicle_is(rig->vehicle, CN_VEHICLE_TYPE_TRACKED))
        state->spin = (state->spin * corner->arm + corner->lead) / corner->def->radius;
    state->angle += state->spin * rig->dt;
    state->angle -= (float)(2 * PI) * floorf(state->angle * (float)(0.5 / PI));
    // A wheel that leaves the ground extends at a limited speed, so that it does not snap to full droop when drawn.
    state->last_compression = state->compression;
    float compression = state->compression - 3 * sqrtf(rig->gravity * half) * rig->dt;
    if (corner->ground != NONE) {
        float on_ground = corner_next_compression(rig, corner);
        compression = corner_touches(corner) ? on_ground : max_f(compression, on_ground);
    }
    state->compression = clamp_f(compression, -half, half);
    if (corner->ground != NONE && !corner_touches(corner) && corner->normal.impulse == 0) corner->ground = NONE;
    if (corner->ground != NONE) store_contact(rig, corner);

    // Settings far out of proportion can overflow, and then the wheel does nothing.
    if (!wheel_state_is_valid(state)) {
        *state = (cn_WheelState){.partner = state->partner};
        corner->ground = NONE;
    }
    if (corner->ground == NONE) wheel_leave_ground(state);
}

void rig_store(Rig* rig) {
    for (int32_t i = 0; i < rig->count; i++) store_wheel(rig, &rig->corners[i]);
    if (!vec3_within(rig->air, CN_MAX_RATE)) rig->air = vec3(0, 0, 0);
    vehicle_clear_overflow(rig->vehicle);
}
