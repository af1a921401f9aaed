// A rotor is an actuator disc, by the momentum theory of Rankine and Froude. Its force is bounded and changes slowly
// with speed, so it needs no implicit step.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/trig.h"
#include "parts/flight/mount.h"

// A factor on the thrust in still air. The theory gives ever more to a rotor that sinks into its own wake, where it no
// longer holds, and a helicopter could then never come down.
// Test: physics/flight "sinks into its wake".
#define MOST_GAIN 1.25

// Enough to reach a float's precision from the first guess, at any inflow.
#define NEWTON_STEPS 7

// The number of lines in the disc's rim. It affects only debug lines.
#define DRAWN_SEGMENTS 16

// Speeds here are in units of that through the disc in still air. With V the inflow and w the speed through the disc,
// thrust is w (w - V) and power is w times that. So constant power means w² (w - V) = 1, and a thrust of 1 / w.
static double thrust_share(double inflow) {
    if (inflow <= 1 / MOST_GAIN - MOST_GAIN * MOST_GAIN) return MOST_GAIN;
    double w = max_d(inflow, 0) + 1;
    for (int32_t i = 0; i < NEWTON_STEPS; i++) w -= (w * w * (w - inflow) - 1) / (w * (3 * w - 2 * inflow));
    return 1 / w;
}

static void load_by_rotors(const Flier* flier) {
    Vec3d force = {0};
    Vec3d torque = {0};
    for (const GamePart* part = NULL; (part = flier_next(flier, part)) != NULL;) {
        cn_Rotor* rotor = part_data(flier->world, part);
        const cn_RotorDef* def = &rotor->def;
        rotor->force = rotor->power = 0;
        if (def->thrust == 0) continue;
        Vec3d lever = flier_lever(flier, def->position);
        Vec3d axis = mat3_mul_wide(&flier->axes, vec3_widen(def->axis));
        double still = def->thrust;
        double induced = sqrt(fabs(still) / (2 * PI * def->density * def->radius * def->radius));
        double push = still * thrust_share(vec3d_dot(flier_velocity_at(flier, lever), axis) / copysign(induced, still));
        rotor->force = reading_of(push);
        rotor->power = reading_of(fabs(still) * induced);
        force = vec3d_add_scaled(force, axis, push);
        torque = vec3d_add_scaled(torque, vec3d_cross(lever, axis), push);
        torque = vec3d_add_scaled(torque, axis, still * def->torque_ratio);
    }
    flier_add_load(flier, force, torque);
}

static bool add_loads(World* world, PartBatch batch) {
    return fliers_load(world, batch, load_by_rotors);
}

// Draws the disc's rim, and a line along its axis.
static void draw(Pen* pen, const World* world, const GamePart* part, Position origin) {
    const cn_RotorDef* def = &((const cn_Rotor*)part_data(world, part))->def;
    mount_place_pen(pen, world, part, origin);
    pen_line(pen, def->position, vec3_add_scaled(def->position, def->axis, def->radius));
    Vec3 across[2];
    vec3_tangents(def->axis, &across[0], &across[1]);
    Vec3 from = def->position;
    for (int32_t i = 0; i <= DRAWN_SEGMENTS; i++) {
        SinCos turn = trig_sin_cos(i * (2 * PI / DRAWN_SEGMENTS));
        Vec3 out = vec3_add_scaled(vec3_scale(across[0], (float)turn.cos), across[1], (float)turn.sin);
        Vec3 to = vec3_add_scaled(def->position, out, def->radius);
        pen_line(pen, from, to);
        from = to;
    }
}

const PartKind ROTOR_KIND = {.create = mount_create,
                             .command = mount_command,
                             .check = mount_check,
                             .switched = mount_switched,
                             .destroy = mount_destroy,
                             .draw = draw,
                             .scope = mount_scope,
                             .hooks = {[PARTS_BEFORE_SOLVE] = add_loads},
                             .def = {.head = &ROTOR_DEF_SCHEMA},
                             .data = {.head = &ROTOR_SCHEMA},
                             .settings = {.head = &ROTOR_DEF_SCHEMA},
                             .set_command = CN_FLIGHT_COMMAND_SET};
