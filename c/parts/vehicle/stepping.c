#include "parts/vehicle/stepping.h"

#include "base/hash.h"
#include "math/trig.h"
#include "math/vector_double.h"
#include "parts/vehicle/rig.h"
#include "query/search.h"
#include "shapes/edits/changes.h"
#include "world/bodies/loads.h"
#include "world/broad_phase/filters.h"
#include "world/deformables/point_loads.h"
#include "world/islands/islands.h"
#include "world/particles/pushes.h"
#include "world/stages.h"

// Vehicles that a thread takes at a time. It changes no result.
// Benchmark: cars.
#define GRAIN 4

// In a wheel's radii: how far its load spreads into grains. They feel it as a force for a whole step, so a few would be
// shot from under it.
// Test: physics/particle-forces "a car".
#define PRESSED_RADII 1.5F

static bool is_awake_and_dynamic(const World* world, int32_t chassis) {
    return body_is_awake(world, chassis) && body_is_dynamic(world, chassis);
}

static void rig_begin(Rig* rig, const World* world, int32_t chassis, cn_Vehicle* vehicle, Corner* corners) {
    rig->world = world;
    rig->vehicle = vehicle;
    rig->corners = corners;
    rig->count = (int32_t)vehicle->def.wheel_count;
    rig->chassis = chassis;
}

static int32_t ground_of(const World* world, const cn_Wheel* wheel) {
    return wheel->state.ground == 0 ? NONE : id_map_find(&world->bodies.ids, wheel->state.ground);
}

// Hashes all that a wheel depends on in its ground. A vehicle and its ground have no pair, so nothing else tells a
// sleeping vehicle that the ground has changed.
static uint32_t stamp_with(const World* world, int32_t chassis, int32_t ground, const Shape* shape) {
    const cn_BodyOptions* options = &world->bodies.records.data[ground].options;
    bool solid = !options->sensor && bodies_may_collide(world, chassis, ground);
    uint64_t hash = hash_word(shape->content_hash, solid);
    hash = hash_words(hash, &world->bodies.states.data[ground], offsetof(BodyState, velocity) / 4);
    hash = hash_words(hash, &options->one_way, 3);
    return (uint32_t)hash_words(hash, &options->material, offsetof(cn_Material, id) / 4);
}

static uint32_t stamp_of(const World* world, int32_t chassis, int32_t ground) {
    return stamp_with(world, chassis, ground, world->bodies.shapes.data[ground]);
}

// The slot of its chassis, or NONE unless the part is an enabled vehicle whose chassis is dynamic.
static int32_t live_chassis(const World* world, const GamePart* part) {
    if (part->head.kind != CN_PART_VEHICLE || !part->head.enabled) return NONE;
    int32_t chassis = part_host(world, part, 0);
    return body_is_dynamic(world, chassis) ? chassis : NONE;
}

static bool reaches_changes(const World* world, int32_t chassis, cn_Vehicle* vehicle, const Changes* changes) {
    Box reach =
        box_padded(box_at(world->bodies.placements.data[chassis].center), vehicle_reach(world, chassis, vehicle));
    for (int32_t i = 0; i < changes->list.count; i++) {
        if (boxes_overlap(&reach, &changes->list.data[i].box)) return true;
    }
    return false;
}

void vehicles_unbury_wheels(const World* world, EditPlan* plan) {
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        int32_t chassis = live_chassis(world, part);
        cn_Vehicle* vehicle = part_data(world, part);
        if (chassis == NONE || !reaches_changes(world, chassis, vehicle, &plan->changes)) continue;
        for (uint32_t i = 0; i < vehicle->def.wheel_count; i++) {
            const cn_Wheel* wheel = &vehicle_wheels(vehicle)[i];
            Vec3 center = vec3_add_scaled(wheel->def.position, vehicle->def.options.up, wheel->state.compression);
            lifts_unbury_ball(world, chassis, center, wheel->def.radius, plan);
        }
    }
}

void vehicles_ride_lifts(const World* world, EditPlan* plan) {
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        int32_t chassis = live_chassis(world, part);
        cn_Vehicle* vehicle = part_data(world, part);
        for (uint32_t i = 0; chassis != NONE && i < vehicle->def.wheel_count; i++) {
            int32_t ground = ground_of(world, &vehicle_wheels(vehicle)[i]);
            if (ground != NONE) lifts_raise(world, chassis, lifts_height(world, ground, plan), plan);
        }
    }
}

void vehicles_follow_edit(World* world, int32_t ground, const Shape* before, const Changes* changes) {
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        if (part->head.kind != CN_PART_VEHICLE || !part->head.enabled) continue;
        int32_t chassis = part_host(world, part, 0);
        cn_Vehicle* vehicle = part_data(world, part);
        if (body_is_dynamic(world, chassis) && reaches_changes(world, chassis, vehicle, changes))
            body_wake(world, chassis);
        for (cn_Wheel* wheel = vehicle_wheels(vehicle); wheel < vehicle_wheels(vehicle) + vehicle->def.wheel_count;
             wheel++) {
            if (ground_of(world, wheel) == ground && wheel->state.stamp == stamp_with(world, chassis, ground, before))
                wheel->state.stamp = stamp_of(world, chassis, ground);
        }
    }
}

void vehicle_release_grounds(World* world, cn_Vehicle* vehicle) {
    for (uint32_t i = 0; i < vehicle->def.wheel_count; i++) {
        cn_Wheel* wheel = &vehicle_wheels(vehicle)[i];
        int32_t ground = ground_of(world, wheel);
        if (ground != NONE && body_is_dynamic(world, ground)) body_wake(world, ground);
        wheel_leave_ground(&wheel->state);
    }
}

static bool is_moving(const BodyState* state) {
    return !vec3_is_zero(state->velocity) || !vec3_is_zero(state->angular_velocity);
}

static bool ground_has_changed(const World* world, int32_t chassis, cn_Vehicle* vehicle) {
    const cn_Wheel* wheels = vehicle_wheels(vehicle);
    for (uint32_t i = 0; i < vehicle->def.wheel_count; i++) {
        if (wheels[i].state.ground == 0 || (i > 0 && wheels[i].state.ground == wheels[i - 1].state.ground)) continue;
        int32_t ground = ground_of(world, &wheels[i]);
        if (ground == NONE || is_awake_and_dynamic(world, ground) || is_moving(&world->bodies.states.data[ground]) ||
            stamp_of(world, chassis, ground) != wheels[i].state.stamp)
            return true;
    }
    return false;
}

// Whether a body that may have moved has come between a wheel and its ground. A vehicle that was put to sleep before it
// ever stood has no ground to compare with. Only awake bodies count for it, or newly made static scenery would wake it.
static bool has_new_ground(Rig* rig) {
    const World* world = rig->world;
    rig_place(rig);
    bool stands = false;
    for (Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        SinCos turn = trig_sin_cos(corner->state->steer_angle);
        corner->axle = mat3_mul(&rig->axes, vec3((float)turn.cos, 0, (float)turn.sin));
        stands |= corner->state->ground != 0;
    }
    rig_find_ground(rig);
    for (const Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner_touches(corner) && world->bodies.records.data[corner->ground].id != corner->state->ground &&
            (stands ? body_may_have_moved(world, corner->ground) : body_is_awake(world, corner->ground)))
            return true;
    }
    return false;
}

// False when memory has run out.
static bool wake_if_disturbed(World* world, int32_t chassis, cn_Vehicle* vehicle) {
    bool disturbed = ground_has_changed(world, chassis, vehicle);
    if (!disturbed && world->awake.bodies.count + world->broad_phase.move_buffer.count > 0) {
        query_prepare(world, 1);
        if (!vehicle_is_near_moved_body(world, chassis, vehicle)) return true;
        Rig* rig = part_scratch(world, sizeof(Rig) + vehicle->def.wheel_count * sizeof(Corner));
        if (rig == NULL) return false;
        rig_begin(rig, world, chassis, vehicle, (Corner*)(rig + 1));
        disturbed = has_new_ground(rig);
    }
    if (disturbed) body_wake(world, chassis);
    return true;
}

static void share_quiet_time(World* world, int32_t chassis, cn_Vehicle* vehicle) {
    float* own = &world->bodies.histories.data[chassis].quiet_time;
    for (uint32_t i = 0; i < vehicle->def.wheel_count; i++) {
        int32_t ground = ground_of(world, &vehicle_wheels(vehicle)[i]);
        if (ground == NONE || !body_is_dynamic(world, ground) || !world->bodies.records.data[ground].options.enabled)
            continue;
        if (!body_is_awake(world, ground)) body_wake(world, ground);
        float* other = &world->bodies.histories.data[ground].quiet_time;
        *own = *other = min_f(*own, *other);
    }
}

bool vehicles_link_sleep(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        cn_Vehicle* vehicle = part_data(world, part);
        int32_t chassis = part_host(world, part, 0);
        if (!body_is_dynamic(world, chassis) || !world->bodies.records.data[chassis].options.enabled) {
            vehicle_release_grounds(world, vehicle);
            continue;
        }
        if (!body_is_awake(world, chassis) && !wake_if_disturbed(world, chassis, vehicle)) return false;
        if (body_is_awake(world, chassis)) share_quiet_time(world, chassis, vehicle);
    }
    return true;
}

static void work_out_rigs(void* context, int32_t begin, int32_t end) {
    for (Rig* rig = (Rig*)context + begin; rig < (Rig*)context + end; rig++) {
        rig_place(rig);
        rig_steer(rig);
        rig_find_ground(rig);
        if (vehicle_is(rig->vehicle, CN_VEHICLE_TYPE_MOTORBIKE)) rig_balance(rig);
        rig_prepare_suspension(rig);
        rig_prepare_tires(rig);
        rig_prepare_drivetrain(rig);
        rig_solve(rig);
        if (rig->rider.holds) rig_steady(rig);
        rig_store(rig);
    }
}

// A still chassis must stay awake while there is throttle, the steering moves, a wheel spins, or a belt or a kinematic
// ground moves under it.
static bool must_stay_awake(const World* world, const Rig* rig) {
    const cn_Vehicle* vehicle = rig->vehicle;
    bool active = vehicle->inputs.throttle > 0 || vehicle->steering != vehicle->inputs.steer;
    for (const Corner* corner = rig->corners; corner < rig->corners + rig->count && !active; corner++) {
        active = fabsf(corner->state->spin) * corner->def->radius > body_sleep_speed(world, rig->chassis) ||
                 (corner->ground != NONE &&
                  (!vec3_is_zero(corner->belt) ||
                   (!body_is_dynamic(world, corner->ground) && is_moving(&world->bodies.states.data[corner->ground]))));
    }
    return active;
}

static Vec3 force_of(const Rig* rig, F4 impulse) {
    double scale = rig->world->bodies.records.data[rig->chassis].mass / rig->dt;
    return vec3d_round_within(vec3d_scale(vec3_widen(vec3_from_row(f4_finite(impulse))), scale), CN_MAX_LOAD);
}

// False when memory has run out.
static bool apply_rig(World* world, const Rig* rig) {
    const Vec3 none = {0};
    F4 linear = row_from_vec3(rig->air);
    F4 angular = f4(0);
    for (const Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner->ground == NONE) continue;
        F4 impulse = corner->normal.linear * corner->normal.impulse + corner->along.linear * corner->along.impulse +
                     corner->across.linear * corner->across.impulse;
        linear += impulse;
        angular += row_from_vec3(vec3_cross(corner->point, vec3_from_row(impulse)));
        if (corner->reaction_share == 0) continue;
        Vec3 lever = position_sub(corner->state->point, world->bodies.placements.data[corner->ground].center);
        Vec3 reaction = force_of(rig, impulse * -corner->reaction_share);
        Deformable deformable;
        Particles grains;
        if (!body_is_deformable(world, corner->ground)) {
            body_add_load(world, corner->ground, reaction, lever, none);
        } else if (particles_of_body(world, corner->ground, &grains)) {
            if (!particles_add_force(world, &grains, reaction, lever, PRESSED_RADII * corner->def->radius))
                return false;
        } else if (deformable_of_body(world, corner->ground, &deformable) &&
                   !deformable_add_force(world, &deformable, reaction, &lever)) {
            return false;
        }
    }
    if (rig->rider.holds) angular += rider_impulse(rig, angular);
    body_add_load(world, rig->chassis, force_of(rig, linear), none, force_of(rig, angular));
    if (must_stay_awake(world, rig)) world->bodies.histories.data[rig->chassis].quiet_time = 0;
    return true;
}

bool vehicles_add_loads(World* world, PartBatch batch) {
    uint64_t rig_count = 0;
    uint64_t wheel_count = 0;
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        if (!is_awake_and_dynamic(world, part_host(world, part, 0))) continue;
        rig_count++;
        wheel_count += ((const cn_Vehicle*)part_data(world, part))->def.wheel_count;
    }
    if (rig_count == 0) return true;
    Rig* rigs = part_scratch(world, rig_count * sizeof(Rig) + wheel_count * sizeof(Corner));
    if (rigs == NULL) return false;

    Corner* corners = (Corner*)(rigs + rig_count);
    int32_t count = 0;
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        int32_t chassis = part_host(world, part, 0);
        if (!is_awake_and_dynamic(world, chassis)) continue;
        Rig* rig = &rigs[count++];
        rig_begin(rig, world, chassis, part_data(world, part), corners);
        corners += rig->count;
    }
    query_prepare(world, count);
    world_run(world, work_out_rigs, rigs, count, GRAIN);
    for (int32_t i = 0; i < count; i++) {
        if (!apply_rig(world, &rigs[i])) return false;
    }
    return true;
}

bool vehicles_stamp_grounds(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        int32_t chassis = part_host(world, part, 0);
        if (!is_awake_and_dynamic(world, chassis)) continue;
        cn_Vehicle* vehicle = part_data(world, part);
        cn_Wheel* wheels = vehicle_wheels(vehicle);
        for (uint32_t k = 0; k < vehicle->def.wheel_count; k++) {
            cn_WheelState* state = &wheels[k].state;
            int32_t ground = ground_of(world, &wheels[k]);
            if (ground == NONE) continue;
            bool known = k > 0 && state->ground == wheels[k - 1].state.ground;
            state->stamp = known ? wheels[k - 1].state.stamp : stamp_of(world, chassis, ground);
        }
    }
    return true;
}
