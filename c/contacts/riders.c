#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/riders.h"

#include "contacts/sweeps.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/proxies.h"

// The motion of a centre of mass in the step. Its place is measured from the carrier's.
typedef struct Motion {
    Vec3 place, shift, velocity, start_velocity;
} Motion;

static Velocities start_of(const World* world, int32_t slot) {
    return world->work.initial_velocities.data[world->awake.indices.data[slot]].velocities;
}

static Motion motion_of(const World* world, int32_t slot, int32_t carrier) {
    const Placement* placements = world->bodies.placements.data;
    return (Motion){position_sub(placements[slot].center, placements[carrier].center),
                    body_displacement(world, slot).shift, world->bodies.states.data[slot].velocity,
                    start_of(world, slot).linear};
}

static Motion motion_add_scaled(Motion a, Motion b, float scale) {
    return (Motion){vec3_add_scaled(a.place, b.place, scale), vec3_add_scaled(a.shift, b.shift, scale),
                    vec3_add_scaled(a.velocity, b.velocity, scale),
                    vec3_add_scaled(a.start_velocity, b.start_velocity, scale)};
}

// a · I ω = (E(ω + a) - E(ω - a)) / 2, for the energy E of a spin. It is zero for a body that cannot turn.
static double spin_momentum(const World* world, int32_t slot, Quat rotation, Vec3 spin, Vec3 axis) {
    double momentum = 0.5 * (body_spin_energy(world, slot, rotation, vec3_add(spin, axis)) -
                             body_spin_energy(world, slot, rotation, vec3_sub(spin, axis)));
    return isfinite(momentum) ? momentum : 0;
}

// The angular momentum that a body has lost in the step, times `axis`.
static double momentum_lost(const World* world, int32_t slot, Motion motion, Vec3 axis) {
    const BodyState* state = &world->bodies.states.data[slot];
    Displacement displacement = body_displacement(world, slot);
    Quat before = quat_mul(displacement_undo_turn(&displacement, 1), state->rotation);
    Vec3 orbit = vec3_sub(vec3_cross(vec3_sub(motion.place, motion.shift), motion.start_velocity),
                          vec3_cross(motion.place, motion.velocity));
    return world->bodies.records.data[slot].mass * vec3_dot(orbit, axis) +
           spin_momentum(world, slot, before, start_of(world, slot).angular, axis) -
           spin_momentum(world, slot, state->rotation, state->angular_velocity, axis);
}

// Whether the velocity has changed more as the turn would change it than not. A body that hops or rattles loses nothing
// in flight, and its impacts err either way. To give back only their losses would spin the carrier up.
static bool goes_round(Motion motion, Vec3 turn) {
    Vec3 turned = vec3_cross(turn, vec3_scale(vec3_add(motion.velocity, motion.start_velocity), 0.5F));
    Vec3 miss = vec3_sub(vec3_sub(motion.velocity, motion.start_velocity), turned);
    return vec3_length(miss) < 0.5F * vec3_length(turned);
}

// With t = θ x r, the change t (θ · v x shift) / t² gives back the momentum about the axis. It is held to θ² of the
// speed along t, since any more comes of an impact and not of the turn. If the centre is itself swung by `swing`, as on
// an arm, the true axis is further off, and less speed makes up the same momentum.
static Vec3 velocity_owed(Motion motion, Vec3 turn, Vec3 swing) {
    if (!goes_round(motion, turn)) return vec3(0, 0, 0);
    Vec3 tangent = vec3_cross(turn, motion.place);
    float most = min_f(vec3_length_squared(turn), 1) * fabsf(vec3_dot(tangent, motion.velocity));
    float owed = clamp_f(vec3_dot(turn, vec3_cross(motion.velocity, motion.shift)), -most, most);
    float lever = max_f(vec3_length(tangent), vec3_length(vec3_add(tangent, swing)));
    return vec3_from_row(f4_finite(row_from_vec3(tangent) * (owed / (vec3_length(tangent) * lever))));
}

static void add_velocity(World* world, int32_t slot, Vec3 change) {
    if (vec3_is_zero(change)) return;
    Vec3* velocity = &world->bodies.states.data[slot].velocity;
    change = vec3_locked(change, world->bodies.records.data[slot].options.lock_position);
    *velocity =
        vec3d_round_within(vec3_widen(vec3_add(*velocity, change)), world->bodies.dynamics.data[slot].max_speed);
    proxy_update(world, slot);
}

// A free carrier and its riders go round their common centre of mass, whose velocity must not change. One that joints
// or locks hold is the centre itself.
static void settle(World* world, const SortEntry* riders, int32_t count) {
    const Body* bodies = world->bodies.records.data;
    int32_t carrier = riders->payload;
    bool held = bodies[carrier].joint_count > 0 || bodies[carrier].options.lock_position != 0;
    double mass = held ? INFINITY : bodies[carrier].mass;
    for (int32_t i = 0; i < count; i++) mass += bodies[riders[i].value].mass;
    Motion own = motion_of(world, carrier, carrier);
    Motion center = own;
    for (int32_t i = 0; i < count; i++)
        center = motion_add_scaled(center, motion_add_scaled(motion_of(world, riders[i].value, carrier), own, -1),
                                   (float)(bodies[riders[i].value].mass / mass));

    Vec3 turn = body_displacement(world, carrier).turn;
    Vec3 swing = held ? own.shift : vec3(0, 0, 0);
    // Contacts err too, either way. So no more is given back than all of them have really lost, or they could run away.
    Vec3 axis = vec3_scale(turn, 1 / world->dt);
    double owed = 0;
    double lost = 0;
    for (int32_t i = 0; i <= count; i++) {
        int32_t slot = i < count ? riders[i].value : carrier;
        Motion motion = motion_add_scaled(motion_of(world, slot, carrier), center, -1);
        owed += bodies[slot].mass * vec3_dot(vec3_cross(motion.place, velocity_owed(motion, turn, swing)), axis);
        lost += momentum_lost(world, slot, motion, axis);
    }
    if (!(owed > 0 && lost > 0)) return;

    Vec3 recoil = vec3(0, 0, 0);
    for (int32_t i = 0; i < count + !held; i++) {
        int32_t slot = i < count ? riders[i].value : carrier;
        Motion motion = motion_add_scaled(motion_of(world, slot, carrier), center, -1);
        Vec3 change = vec3_scale(velocity_owed(motion, turn, swing), (float)min_d(1, lost / owed));
        add_velocity(world, slot, change);
        recoil = vec3_add_scaled(recoil, change, (float)(-bodies[slot].mass / mass));
    }
    for (int32_t i = 0; i <= count; i++) add_velocity(world, i < count ? riders[i].value : carrier, recoil);
}

void riders_keep_momentum(World* world) {
    if (world->graph.active_pairs[PAIR_COMPLEX].count == 0 && world->work.grips.count == 0) return;
    const Body* bodies = world->bodies.records.data;
    SortArray* riders = &world->work.keys;
    riders->count = 0;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        int32_t carrier = rider_carrier(world, slot);
        if (carrier != NONE)
            array_push(*riders, (SortEntry){sort_key(bodies[carrier].id, bodies[slot].id), slot, carrier});
    }
    sort_entries(riders->data, riders->count);
    for (int32_t first = 0, end = 0; first < riders->count; first = end) {
        while (end < riders->count && riders->data[end].payload == riders->data[first].payload) end++;
        settle(world, riders->data + first, end - first);
    }
}
