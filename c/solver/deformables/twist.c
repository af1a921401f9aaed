// A round rope's twist is even between two clamps, so only the whole of it is kept (Bergou and others, "Discrete
// Elastic Rods", 2008). It is the angle from one clamp's normal, carried along the rope without turning, to the
// other's.
//
// At a bend between tangents s and t, the twist grows by m · (ω after - ω before), where m = (s + t) / (1 + s · t).
#define CN_OPTIMIZE_FOR_SIZE

#include "math/trig.h"
#include "solver/deformables/rope.h"

static F4 in_world(const Clamp* clamp, Vec3 local) {
    return row_from_vec3(quat_rotate(clamp->link->partner->rotation_before, local));
}

// The segment that starts at a point, as this micro-step began.
static F4 segment_of(const Member* member, int32_t point) {
    const Particle* p = &member->particles[point];
    return (p[1].base - p[0].base) + (p[1].previous - p[0].previous) * XYZ;
}

static F4 tangent_of(const Member* member, const Clamp* end, int32_t point) {
    if (point == end->point) return in_world(end, end->pin->direction);
    F4 segment = segment_of(member, point);
    return segment / (row_length(segment) + FLT_MIN);
}

// It is held finite where the rope doubles back.
static F4 bend_axis(F4 s, F4 t) {
    return (s + t) / max_f(1 + row_dot(s, t), 0.1F);
}

// False if the rope is cut between the two.
static bool measure(const Member* member, const Clamp* start, const Clamp* end) {
    F4 tangent = in_world(start, start->pin->direction);
    F4 normal = in_world(start, start->pin->normal);
    for (int32_t i = start->point; i <= end->point; i++) {
        if (i < end->point && bit_is_set(member->own.broken, i)) return false;
        F4 next = tangent_of(member, end, i);
        normal -= bend_axis(tangent, next) * row_dot(normal, next);
        tangent = next;
    }
    F4 other = in_world(end, end->pin->normal);
    float angle = (float)trig_atan2(row_dot(tangent, row_cross(normal, other)), row_dot(normal, other));
    if (!in_range(angle, -4, 4)) return false;
    cn_Pin* pin = end->pin;
    float change = angle - pin->angle;
    change -= (float)(2 * PI) * roundf(change / (float)(2 * PI));
    pin->twist = pin->previous == start->id ? clamp_f(pin->twist + change, -CN_MAX_RATE, CN_MAX_RATE) : 0;
    pin->angle = angle;
    pin->previous = start->id;
    return true;
}

static float turning_response(const Clamp* clamp) {
    F4 axis = in_world(clamp, clamp->pin->direction);
    return row_dot(axis, pose_rotate(&clamp->link->partner->inverse_inertia, axis));
}

// M = GJ Θ / L, and no more than would untwist the two bodies at once.
static void twist_span(Member* member, Clamp* start, Clamp* end, F4* forces) {
    const Cluster* cluster = member->cluster;
    float stiffness = cluster->h * cluster->h * member->own.data->rope.twist_stiffness /
                      (member->spacing * (float)(end->point - start->point));
    float moment = stiffness * end->pin->twist /
                   max_f(1, stiffness * (float)cluster->step * (turning_response(start) + turning_response(end)));
    F4 tangent = tangent_of(member, end, start->point);
    F4 before = bend_axis(in_world(start, start->pin->direction), tangent) * moment;
    start->torque += before;
    for (int32_t i = start->point; i < end->point; i++) {
        F4 next = tangent_of(member, end, i + 1);
        F4 after = bend_axis(tangent, next) * moment;
        F4 force = row_cross(after - before, tangent) / member->spacing;
        forces[i] -= force;
        forces[i + 1] += force;
        tangent = next;
        before = after;
    }
    end->torque -= before;
}

void rope_twist(Member* member, F4* forces) {
    for (Clamp* end = member->clamps + 1; end < member->clamps + member->clamp_count; end++) {
        if (end[-1].point < end->point && measure(member, end - 1, end)) twist_span(member, end - 1, end, forces);
    }
}

void rope_release_twist(Member* member) {
    for (Clamp* clamp = member->clamps; clamp < member->clamps + member->clamp_count; clamp++) {
        if (clamp->link->partner->dynamic) link_push(member->cluster, clamp->link, f4(0), clamp->torque);
        clamp->torque = f4(0);
    }
}
