// A raycast vehicle: the chassis is a body, and the wheels are rays or swept shapes. A Rig is the working state of one
// vehicle in one collision step, with a Corner for each wheel. The wheels' impulses are solved together and implicitly,
// for the chassis's velocity at the end of the step, and are then applied as loads, so they work with either solver.
// The stages are listed at the end of this file, and stepping.c runs them.
//
// Impulses, torques and inertias here are divided by the chassis's mass, so that any mass keeps within a float's range.
#pragma once

#include <string.h>

#include "include/cairn/vehicle.h"
#include "parts/axes.h"
#include "parts/kind.h"
#include "world/tolerances.h"

#define RPM_PER_SPIN ((float)(30 / PI))

// A constraint row: one direction in which the ground pushes the chassis at a wheel. The fourth lane of each F4 is
// zero.
typedef struct WheelRow {
    F4 linear, angular;    // The Jacobian.
    F4 spin_change;        // The change in the chassis's angular velocity for a unit impulse.
    float response;        // The inverse effective mass of the chassis along the row.
    float ground_speed;    // The ground's speed along the row.
    float ground_response; // The inverse effective mass of a dynamic ground, or zero.
    float impulse;
} WheelRow;

// Wheels that turn as one. Brakes, rolling resistance and the driving aids act like a joint motor: their impulse,
// `resistance`, tries to hold the spin at `target`, and is clamped between `least` and `most`.
typedef struct Shaft {
    float spin, inertia;
    float drive; // Its share of the engine's impulse.
    float target, least, most;
    float resistance;
} Shaft;

// A wheel's suspension. Its impulse is `impulse` - `damping` x the speed along the normal, and at most `most`.
typedef struct Spring {
    float impulse, damping;
    float most;
    float bar;         // The impulse that the anti-roll bar takes off for each unit of the partner's compression.
    float least_speed; // The lowest speed along the normal that the bump stop allows.
} Spring;

// A tyre is modelled as a damper on its slip, with a bounded force. Index 0 is along the tyre, and index 1 across it.
typedef struct Tread {
    float compliance[2]; // Slip over the impulse, times the normal impulse.
    float bias[2];       // Added to the slip, to take back the tread's stretch.
    float friction;      // The coefficient along the tyre, at the present slip.
    float aspect;        // The friction across the tyre over the friction along it.
    float speed;         // The chassis's speed over the ground, along the tyre.
    float best_slip;     // The slip speed that ABS and traction control aim for.
    float least_speed;   // Slip is never measured against a lower speed.
    float skid[2];       // The sliding speed: the slip beyond what the damper accounts for.
} Tread;

// One wheel, with its suspension and its tyre.
typedef struct Corner {
    WheelRow normal, along, across;
    Box box; // In world space, around all that the wheel may touch.
    Spring spring;
    Tread tread;
    Shaft own_shaft;
    Shaft* shaft;
    const cn_WheelDef* def;
    cn_WheelState* state;
    Vec3 place; // The wheel's `position`, in the vehicle's axes.
    float arm;  // The speed of its rim is `arm` x its shaft's spin + `lead`. Off a track, they are its radius and zero.
    float lead;
    float spin;  // Its shaft's, as this wheel had it when the step began.
    float share; // The share of the chassis's weight that this wheel carries.
    Vec3 top;    // The wheel's centre at full compression, from the centre of mass.
    Vec3 axle;   // A unit vector to the left.
    float reach; // The most that `drop` can be.

    int32_t ground; // A slot, or NONE if no ground is within reach. The members below are then undefined.
    cn_Material material;
    Vec3 point, ground_normal; // The point is from the centre of mass, and the normal points out of the ground.
    Vec3 belt;                 // The ground's surface velocity.
    float drop;                // The distance from `top` down to the wheel's centre when it touches the ground.
    float cosine;              // Of the angle between the suspension and `ground_normal`.
    float reaction_share;      // The share of the reaction that is applied to the ground.
} Corner;

// While a rider holds a motorbike's rate of roll, the wheels cannot change it.
typedef struct Rider {
    F4 spin_change;  // The change in the chassis's angular velocity for a unit impulse of roll, over that in its roll.
    float impulse;   // What gives the wanted rate, before any wheel acts.
    Vec3 normal;     // The mean of the ground's.
    float steadying; // The angular impulse about that.
    bool holds;      // If not, the other members are undefined.
} Rider;

typedef struct Rig {
    F4 velocity, spin; // Of the chassis at the end of the step, with the impulses so far.
    F4 mobility;       // 1 along each axis that is not locked.
    F4 inverse_inertia[3];
    const World* world;
    cn_Vehicle* vehicle;
    Corner* corners;
    int32_t count;
    int32_t chassis;
    Mat3 axes;      // The vehicle's, in the world.
    Vec3 center;    // The centre of mass, from the chassis's origin, in the vehicle's axes.
    Vec3 low, high; // The bounds of the wheels' positions, from the centre of mass, in the vehicle's axes.
    Vec3 air;       // The impulse of drag and lift.
    Vec3 pull;      // The acceleration from gravity and the loads so far.
    float dt, inverse_mass;
    float weight;     // The chassis's acceleration in free fall.
    float gravity;    // Standard gravity, which sets the scale of speeds even in a world without gravity.
    float speed;      // Forward, over the ground.
    int32_t grounded; // The number of wheels with ground within reach.

    // `drive` is the engine's impulse at the wheels. It equals `most_drive` unless the driven wheels' mean spin would
    // pass `top_spin`, the rev limit.
    float drive, most_drive, top_spin;
    float direction; // Of the gear: 1, -1 or 0.
    Rider rider;
} Rig;

INLINE cn_Wheel* vehicle_wheels(cn_Vehicle* vehicle) {
    return (cn_Wheel*)(vehicle + 1);
}

INLINE bool vehicle_is(const cn_Vehicle* vehicle, cn_VehicleType type) {
    return vehicle->def.options.type == type;
}

// The vehicle's axes in those of its chassis.
INLINE Mat3 vehicle_axes(const cn_Vehicle* vehicle) {
    return axes_facing(vehicle->def.options.up, vehicle->def.options.forward);
}

INLINE float standard_gravity(const World* world) {
    return 9.81F * speed_unit(world);
}

// The wheel's rotation in the chassis's axes, after it has rolled on by the angle `farther`.
Quat wheel_rotation(const cn_Vehicle* vehicle, const cn_WheelState* state, float farther);

INLINE void wheel_leave_ground(cn_WheelState* state) {
    memset(state, 0, offsetof(cn_WheelState, spin));
}

INLINE F4 rig_spin_change(const Rig* rig, Vec3 moment) {
    return rig->inverse_inertia[0] * moment.x + rig->inverse_inertia[1] * moment.y + rig->inverse_inertia[2] * moment.z;
}

// Whether the wheel is on the ground. A ground that it does not touch may still be near enough for the bump stop to
// act.
INLINE bool corner_touches(const Corner* corner) {
    return corner->ground != NONE && corner->drop <= corner->def->travel;
}

INLINE float wheel_row_speed(const WheelRow* row, F4 velocity, F4 spin) {
    return f4_sum(row->linear * velocity + row->angular * spin) - row->ground_speed;
}

// The speed along a row at the start of the step.
INLINE float wheel_row_initial_speed(const Rig* rig, const WheelRow* row) {
    const BodyState* state = &rig->world->bodies.states.data[rig->chassis];
    return wheel_row_speed(row, row_from_vec3(state->velocity), row_from_vec3(state->angular_velocity));
}

// The compression at the end of the step, if the wheel stays on the ground.
INLINE float corner_next_compression(const Rig* rig, const Corner* corner) {
    float rise = wheel_row_speed(&corner->normal, rig->velocity, rig->spin) / corner->cosine;
    return 0.5F * corner->def->travel - corner->drop - rig->dt * rise;
}

// Whether the body may have moved or changed since the last step.
INLINE bool body_may_have_moved(const World* world, int32_t slot) {
    return body_is_awake(world, slot) || world->broad_phase.box_changed.data[slot];
}

// How far from the chassis's centre of mass a wheel can find ground.
float vehicle_reach(const World* world, int32_t chassis, cn_Vehicle* vehicle);

// Whether a body that may have moved is near the wheels of a sleeping vehicle. The trees must be ready for queries.
bool vehicle_is_near_moved_body(const World* world, int32_t chassis, cn_Vehicle* vehicle);

// The stages, in order. They change nothing but the rig and its vehicle, so vehicles can take them in parallel.
void rig_place(Rig* rig);
void rig_steer(Rig* rig);
void rig_find_ground(Rig* rig);
void rig_balance(Rig* rig); // Only for a motorbike.
void rig_prepare_suspension(Rig* rig);
void rig_prepare_tires(Rig* rig);
void rig_prepare_drivetrain(Rig* rig);
void rig_solve(Rig* rig);
void rig_steady(Rig* rig); // Only while a rider holds.
void rig_store(Rig* rig);

// The angular impulse that the rider gives the chassis, when the wheels give it `wheels`.
F4 rider_impulse(const Rig* rig, F4 wheels);

// Sets each wheel's `arm` and `lead`, and gives the spin of the one shaft that drives both tracks.
float rig_steer_tracks(Rig* rig);
