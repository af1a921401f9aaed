// A vehicle as it is worked on in one collision step. Its forces are found together and implicitly, for the velocity
// that they will leave the chassis with, and are then handed to whichever solver the world has as loads.
//
// Impulses, torques and inertias here are over the chassis's mass, so that any mass keeps within a float's range.
#pragma once

#include <string.h>

#include "include/cairn/vehicle.h"
#include "parts/kind.h"
#include "world/tolerances.h"

#define RPM_PER_SPIN ((float)(30 / PI))

// One direction in which the ground pushes the chassis at a wheel. The fourth lane of each row is zero.
typedef struct Push {
    F4 linear, angular;
    F4 spin_change;     // For a unit impulse.
    float response;     // The change in speed along it, likewise.
    float ground_speed; // Along it.
    float give;         // The response of a dynamic ground.
    float impulse;
} Push;

// Wheels that turn as one. Whatever resists does all that it can, from `least` to `most`, to keep them at `target`.
typedef struct Shaft {
    float spin, inertia;
    float drive; // Its share of the engine's impulse.
    float target, least, most;
    float resistance;
} Shaft;

typedef struct Spring {
    float impulse, damping; // It gives impulse - damping x speed along the normal,
    float most;             // up to this.
    float bar;              // The impulse that each length of the partner's compression takes from that.
    float least_speed;      // That the bump stop allows.
} Spring;

// A tyre is a damper on its slip, whose force is bounded. Along it first, then across it.
typedef struct Tread {
    float compliance[2]; // Slip over the impulse, times the normal impulse.
    float bias[2];       // The slip that its stretch counts for.
    float friction;      // Along it, at the present slip.
    float aspect;        // Of the friction ellipse.
    float speed;         // Of the chassis over the ground, along it.
    float best_slip;     // The speed of slip at which ABS and traction control hold it.
    float least_speed;   // Slip is never measured against a lower speed.
    float skid[2];       // The slip that is more than the damper accounts for.
} Tread;

// A wheel.
typedef struct Corner {
    Push normal, along, across;
    Box box; // In the world, around all that it may touch.
    Spring spring;
    Tread tread;
    Shaft own_shaft;
    Shaft* shaft;
    const cn_WheelDef* def;
    cn_WheelState* state;
    float share; // Of the chassis's weight.
    Vec3 top;    // Its centre at full compression, from the centre of mass.
    Vec3 axle;   // To the left.
    float reach; // The most that `drop` can be.

    int32_t ground; // A slot, or NONE if there is none within reach, and then the rest means nothing.
    cn_Material material;
    Vec3 point, facing; // From the centre of mass, and out of the ground.
    Vec3 belt;          // The ground's surface velocity.
    float drop;         // From `top` to where its centre would be if it touched.
    float cosine;       // Between the suspension and `facing`.
    float borne;        // The share of the reaction that the ground takes.
} Corner;

typedef struct Rig {
    F4 velocity, spin; // Of the chassis at the end of the step, with the impulses so far.
    F4 mobility;       // 1 along each axis that is not locked.
    F4 inverse_inertia[3];
    const World* world;
    cn_Vehicle* vehicle;
    Corner* corners;
    int32_t count;
    int32_t chassis;
    Mat3 axes;
    Vec3 low, high; // Around the wheels' positions, from the centre of mass, in the chassis's axes.
    Vec3 air;       // The impulse of drag and lift.
    float dt, inverse_mass;
    float weight;  // The chassis's acceleration in free fall.
    float gravity; // What sets the scale of speeds, even in a world without any.
    float speed;   // Forward, over the ground.
    int32_t grounded;

    // The engine's impulse at the wheels. It is the most that it can be unless the mean spin would pass `top_spin`.
    float drive, most_drive, top_spin;
    float direction; // Of the gear: 1, -1 or 0.
} Rig;

INLINE cn_Wheel* vehicle_wheels(cn_Vehicle* vehicle) {
    return (cn_Wheel*)(vehicle + 1);
}

INLINE float standard_gravity(const World* world) {
    return 9.81F * speed_unit(world);
}

// In the chassis's axes, after rolling on by an angle.
INLINE Quat wheel_rotation(const cn_WheelState* state, float farther) {
    return quat_mul(quat_from_rotation_vector(vec3(0, -state->steer_angle, 0)),
                    quat_from_rotation_vector(vec3(state->angle + farther, 0, 0)));
}

INLINE void wheel_leave_ground(cn_WheelState* state) {
    memset(state, 0, offsetof(cn_WheelState, spin));
}

INLINE F4 rig_spin_change(const Rig* rig, Vec3 moment) {
    return rig->inverse_inertia[0] * moment.x + rig->inverse_inertia[1] * moment.y + rig->inverse_inertia[2] * moment.z;
}

// Whether the wheel is on the ground, which may otherwise only be near enough for the bump stop to active pair.
INLINE bool corner_touches(const Corner* corner) {
    return corner->ground != NONE && corner->drop <= corner->def->travel;
}

INLINE float push_speed(const Push* push, F4 velocity, F4 spin) {
    return f4_sum(push->linear * velocity + push->angular * spin) - push->ground_speed;
}

// The speed along a push as the step begins.
INLINE float push_first_speed(const Rig* rig, const Push* push) {
    const BodyState* state = &rig->world->bodies.states.data[rig->chassis];
    return push_speed(push, row_from_vec3(state->velocity), row_from_vec3(state->angular_velocity));
}

// As the step will leave it, if the wheel stays on the ground.
INLINE float corner_next_compression(const Rig* rig, const Corner* corner) {
    float rise = push_speed(&corner->normal, rig->velocity, rig->spin) / corner->cosine;
    return 0.5F * corner->def->travel - corner->drop - rig->dt * rise;
}

// Whether the body may have moved or changed since the last step.
INLINE bool body_stirs(const World* world, int32_t slot) {
    return body_is_awake(world, slot) || world->broad_phase.box_changed.data[slot];
}

// Whether such a body may be within reach of the wheels of a vehicle at rest. The trees must be ready for queries.
bool vehicle_has_stir_nearby(const World* world, int32_t chassis, cn_Vehicle* vehicle);

// The stages, in order. They change nothing but the rig and its vehicle, so vehicles can take them in parallel.
void rig_place(Rig* rig);
void rig_steer(Rig* rig);
void rig_find_ground(Rig* rig);
void rig_prepare_suspension(Rig* rig);
void rig_prepare_tires(Rig* rig);
void rig_prepare_drivetrain(Rig* rig);
void rig_solve(Rig* rig);
void rig_store(Rig* rig);
