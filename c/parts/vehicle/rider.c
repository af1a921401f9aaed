// Keeps a motorbike up. The rider leans it until the ground's force runs through its centre of mass, which on the level
// is at tan φ = v² / (g r). That takes a torque about its length only while the lean changes. A real rider gets that
// torque by steering away from the bend; here it comes from outside, so that the bike stands at rest and steers at
// once.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/trig.h"
#include "parts/vehicle/rig.h"

// The next three are in units of sqrt(height / g), the time in which a bike falls over.

// The lean closes its error in this time. With much less, the bike would throw its tyres sideways, and with much more
// it would lean only after the bend.
// Test: physics/vehicle-types "weaves from lock to lock".
#define LEAN_TIME 0.7F

// The rate of roll closes its own error in this time. A quarter of LEAN_TIME damps the lean critically.
// Test: physics/vehicle-types "rights itself without overshooting".
#define ROLL_TIME (LEAN_TIME / 4)

// The load that the lean is judged by lags by this, or every bump would shake the bike.
// Test: physics/vehicle-types "rides over rough ground".
#define SUPPORT_TIME 2.0F

// In radians from the ground's normal. Beyond it the bike is down, or the rider would lift it off its side.
// Test: physics/vehicle-types "stays down".
#define FALLEN_LEAN 1.3F

// Takes roll out of the inverse inertia W, as an axis lock would: W - (W f)(W f)ᵀ / (f · W f), for the forward axis f.
// Solved as a row in turn with the tyres, it would hardly converge, since a bike has so little inertia about f.
static void hold_roll(Rig* rig, Vec3 normal, float rate) {
    F4 forward = row_from_vec3(rig->axes.z);
    F4 change = rig_spin_change(rig, rig->axes.z);
    float response = f4_sum(change * forward);
    if (!(response > FLT_EPSILON * sqrtf(f4_sum(change * change)))) return;
    float lacking = rate - f4_sum(rig->spin * forward);
    rig->rider = (Rider){change / response, lacking / response, normal, 0, true};
    rig->spin += rig->rider.spin_change * lacking;
    for (int32_t i = 0; i < 3; i++) rig->inverse_inertia[i] -= rig->rider.spin_change * change[i];
}

void rig_balance(Rig* rig) {
    cn_Vehicle* vehicle = rig->vehicle;
    Vec3 normal = {0};
    float height = 0;
    float load = 0;
    for (const Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner->ground == NONE) continue;
        normal = vec3_add(normal, corner->ground_normal);
        height = max_f(height, max_f(corner->def->radius, -vec3_dot(corner->point, rig->axes.y)));
        load += corner->state->load * rig->inverse_mass;
    }
    if (height == 0) return;
    normal = vec3_normalize_or(normal, rig->axes.y);
    vehicle->lean = (float)trig_atan2(vec3_dot(normal, rig->axes.x), vec3_dot(normal, rig->axes.y));
    if (!vehicle->def.options.balance || fabsf(vehicle->lean) > FALLEN_LEAN) return;

    float unit_time = sqrtf(height / rig->gravity);
    if (vehicle->support == 0) vehicle->support = rig->weight;
    vehicle->support += (load - vehicle->support) * rig->dt / (rig->dt + SUPPORT_TIME * unit_time);

    // The tyres give the turn its acceleration, and hold the bike against gravity on a slope, as far as they can grip.
    Vec3 spin = rig->world->bodies.states.data[rig->chassis].angular_velocity;
    Vec3 right = vec3_normalize_or(vec3_cross(rig->axes.z, normal), vec3_neg(rig->axes.x));
    float sideways = -vec3_dot(spin, normal) * rig->speed - vec3_dot(rig->pull, right);
    float most = min_f(vehicle->def.options.max_lean, (float)trig_atan2(vehicle->side_grip, 1));
    float wanted = clamp_f((float)trig_atan2(sideways, vehicle->support), -most, most);

    // A long step would overshoot a lean that was any quicker.
    float roll_time = max_f(ROLL_TIME * unit_time, rig->dt);
    float rate = vec3_dot(spin, rig->axes.z);
    float wanted_rate = (wanted - vehicle->lean) * ROLL_TIME / (LEAN_TIME * roll_time);
    hold_roll(rig, normal, rate + (wanted_rate - rate) * rig->dt / roll_time);
}

// Braking in a lean swings a bike out of its bend, and leaves its rear wheel no load to stop that with. So the steering
// assist takes away any yaw that the front wheel does not ask for, with no more torque than tyres could give. It only
// ever slows the yaw, and does nothing in a steady bend.
void rig_steady(Rig* rig) {
    const cn_Vehicle* vehicle = rig->vehicle;
    if (!vehicle->def.options.steering_assist || vehicle->inputs.handbrake > 0) return;
    Vec3 normal = rig->rider.normal;
    const Corner* front = rig->corners;
    const Corner* rear = rig->corners;
    float ground_yaw = 0;
    for (const Corner* corner = rig->corners; corner < rig->corners + rig->count; corner++) {
        if (corner->place.z > front->place.z) front = corner;
        if (corner->place.z < rear->place.z) rear = corner;
        if (corner->ground != NONE)
            ground_yaw = vec3_dot(rig->world->bodies.states.data[corner->ground].angular_velocity, normal);
    }
    F4 change = rig_spin_change(rig, normal);
    float response = f4_sum(change * row_from_vec3(normal));
    if (front == rear || !(response > 0)) return;
    float wheelbase = front->place.z - rear->place.z;
    SinCos turn = trig_sin_cos(rear->state->steer_angle - front->state->steer_angle);
    float asked = rig->speed * (float)turn.sin /
                  (wheelbase * max_f((float)fabs(turn.cos) * vec3_dot(normal, rig->axes.y), FLT_EPSILON));
    float yaw = f4_sum(rig->spin * row_from_vec3(normal)) - ground_yaw;
    float most = 0.5F * wheelbase * vehicle->side_grip * rig->weight * rig->dt;
    rig->rider.steadying = clamp_f((clamp_f(yaw, min_f(asked, 0), max_f(asked, 0)) - yaw) / response, -most, most);
    rig->spin += change * rig->rider.steadying;
}

F4 rider_impulse(const Rig* rig, F4 wheels) {
    const Rider* rider = &rig->rider;
    F4 steadying = row_from_vec3(rider->normal) * rider->steadying;
    return steadying +
           row_from_vec3(rig->axes.z) * (rider->impulse - f4_sum(rider->spin_change * (wheels + steadying)));
}
