// A wing follows Prandtl's lifting line below the stall, and is a flat plate above it, with the drag that Viterna and
// Corrigan give (1982). Flow along its span makes no lift.
//
// A light body's wings would overshoot the flow within one step. So all of a body's wings take one linearly implicit
// step together: with D their damping, W the inverse mass and F all the loads,
//     Δv = (W⁻¹ + dt D)⁻¹ dt F
// and they give D Δv less than their own force. In steady flight Δv is zero, so that is exact at any step. On a body
// that joints or contacts hold, Δv cannot be foreseen, so the wings give all of their force and the body takes ballast.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/trig.h"
#include "parts/axes.h"
#include "parts/flight/mount.h"
#include "world/bodies/ballast.h"
#include "world/bodies/loads.h"

// A share of the stall angle, over which the flow separates. With none, a wing at the stall would chatter between the
// two laws, and with much more it would hardly lose lift.
// Test: physics/flight "loses lift past the stall".
#define STALL_WIDTH 0.5

// Linear and then angular numbers of one body.
#define SIX 6

typedef struct Coefficients {
    double lift, drag;
    double slope;   // The most that the force along the normal gains for a radian.
    double stalled; // From 0 to 1.
} Coefficients;

typedef struct Airframe {
    double load[SIX];   // Of the wings.
    double others[SIX]; // Gravity, and the loads so far.
    double inverse_mass[SIX][SIX];
    double damped[SIX][SIX]; // (W⁻¹ + dt D)⁻¹
    double damping[SIX][SIX];
    double dt;
    int32_t wing_count;
    bool held;
} Airframe;

static Coefficients coefficients_at(const cn_WingDef* def, double angle) {
    // A wing is the same with its trailing edge first.
    if (fabs(angle) > PI / 2) angle -= copysign(PI, angle);
    double aspect = def->aspect_ratio;
    double slope = 2 * PI * aspect / (aspect + 2);
    double lift = slope * angle;
    double induced = lift * lift / (PI * aspect * def->efficiency);
    double plate = min_d(1.11 + 0.018 * aspect, 2);
    SinCos turn = trig_sin_cos(angle);
    double past = clamp_d((fabs(angle) / def->stall_angle - 1) / STALL_WIDTH, 0, 1);
    double stalled = past * past * (3 - 2 * past);
    return (Coefficients){lift + stalled * (plate * turn.sin * turn.cos - lift),
                          def->drag_coefficient + induced + stalled * (plate * turn.sin * turn.sin - induced),
                          max_d(slope, 2 * plate), stalled};
}

static void spread(Vec3d linear, Vec3d angular, double out[SIX]) {
    memcpy(out, &linear, sizeof linear);
    memcpy(out + 3, &angular, sizeof angular);
}

// Writes m v, and returns v · m v.
static double multiply(double m[SIX][SIX], const double v[SIX], double out[SIX]) {
    double square = 0;
    for (int32_t i = 0; i < SIX; i++) {
        out[i] = 0;
        for (int32_t k = 0; k < SIX; k++) out[i] += m[i][k] * v[k];
        square += out[i] * v[i];
    }
    return square;
}

// Adds a damper along one row, by the formula of Sherman and Morrison. It is only as implicit as its stiffness calls
// for, which keeps a heavy body's step of second order.
static void add_damper(const Flier* flier, Airframe* frame, Vec3d linear, Vec3d angular, double damping) {
    if (frame->held) {
        ballast_add_damper(flier->world, flier->slot, linear, angular, damping);
        return;
    }
    double row[SIX];
    double change[SIX];
    spread(linear, angular, row);
    damping *= clamp_d(frame->wing_count * damping * frame->dt * multiply(frame->inverse_mass, row, change), 0, 1);
    double scale = damping * frame->dt / (1 + damping * frame->dt * max_d(multiply(frame->damped, row, change), 0));
    for (int32_t i = 0; i < SIX; i++) {
        for (int32_t k = 0; k < SIX; k++) {
            frame->damped[i][k] -= scale * change[i] * change[k];
            frame->damping[i][k] += damping * row[i] * row[k];
        }
    }
}

// The wing's axes in those of its body, turned by its `angle`.
static Mat3 wing_axes(const cn_WingDef* def) {
    Mat3 axes = axes_facing(def->up, def->forward);
    SinCos turn = trig_sin_cos(def->angle);
    return (Mat3){axes.x, vec3_add_scaled(vec3_scale(axes.y, (float)turn.cos), axes.z, (float)-turn.sin),
                  vec3_add_scaled(vec3_scale(axes.z, (float)turn.cos), axes.y, (float)turn.sin)};
}

static void add_wing(const Flier* flier, cn_Wing* wing, Airframe* frame) {
    const cn_WingDef* def = &wing->def;
    Mat3 local = wing_axes(def);
    Vec3d normal = mat3_mul_wide(&flier->axes, vec3_widen(local.y));
    Vec3d chord = mat3_mul_wide(&flier->axes, vec3_widen(local.z));
    Vec3d lever = flier_lever(flier, def->position);
    Vec3d velocity = flier_velocity_at(flier, lever);
    double ahead = vec3d_dot(velocity, chord);
    double sinking = -vec3d_dot(velocity, normal);
    double speed = vec3d_length(velocity);
    double crossing = sqrt(ahead * ahead + sinking * sinking);
    double angle = trig_atan2(sinking, ahead);
    Coefficients c = coefficients_at(def, angle);

    // The drag with no lift opposes all of the flow, and the rest only that which crosses the span.
    double scale = 0.5 * def->density * def->area;
    Vec3d lifting = vec3d_add_scaled(vec3d_scale(normal, ahead), chord, sinking);
    Vec3d across = vec3d_add_scaled(vec3d_scale(chord, ahead), normal, -sinking);
    Vec3d drag = vec3d_add_scaled(vec3d_scale(velocity, -scale * speed * def->drag_coefficient), across,
                                  -scale * crossing * (c.drag - def->drag_coefficient));
    Vec3d force = vec3d_add_scaled(drag, lifting, scale * crossing * c.lift);
    wing->lift = reading_of(scale * crossing * crossing * (ahead < 0 ? -c.lift : c.lift));
    wing->drag = reading_of(vec3d_length(drag));
    wing->angle_of_attack = reading_of(angle);
    wing->airspeed = reading_of(speed);

    double load[SIX];
    spread(force, vec3d_cross(lever, force), load);
    for (int32_t i = 0; i < SIX; i++) frame->load[i] += load[i];

    // Attached flow changes the force across the flow, and separated flow along the normal.
    Vec3d across_flow = vec3d_scale(vec3d_normalize(lifting), ahead < 0 ? c.stalled - 1 : 1 - c.stalled);
    Vec3d line = vec3d_normalize(vec3d_add_scaled(across_flow, normal, c.stalled));
    Vec3d moment = vec3d_cross(lever, line);
    Vec3d course = vec3d_normalize(velocity);
    double damping = scale * crossing * c.slope;
    add_damper(flier, frame, line, moment, damping);
    add_damper(flier, frame, course, vec3d_cross(lever, course), 2 * scale * speed * c.drag);
    // A wing behind the centre of mass is also a spring that turns the body into the flow.
    double stiffness = damping * max_d(0, vec3d_dot(moment, vec3d_cross(line, velocity)));
    add_damper(flier, frame, vec3d(0, 0, 0), vec3d_normalize(moment), stiffness * frame->dt);
}

static void weigh(const Flier* flier, Airframe* frame) {
    const World* world = flier->world;
    if (!body_is_dynamic(world, flier->slot)) return;
    F4 inverse_mass = row_from_vec3(world->bodies.dynamics.data[flier->slot].inverse_mass);
    for (int32_t i = 0; i < 3; i++) {
        Vec3d spin = body_spin_from(world, flier->slot, vec3d(i == 0, i == 1, i == 2));
        spread(vec3d(0, 0, 0), spin, frame->inverse_mass[3 + i]);
        frame->inverse_mass[i][i] = inverse_mass[i];
    }
    memcpy(frame->damped, frame->inverse_mass, sizeof frame->damped);
    const Load* others = &world->bodies.loads.data[flier->slot];
    double mass = world->bodies.records.data[flier->slot].mass;
    spread(vec3d_add_scaled(vec3_widen(others->force), vec3_widen(world->settings.gravity),
                            mass * world->bodies.dynamics.data[flier->slot].gravity_factor),
           vec3_widen(others->torque), frame->others);
}

// Finds the wings' load and Δv, which is `change`. The flier's velocity has gained `lead` of that already.
static void step_airframe(const Flier* flier, const Airframe* bare, Vec3d lead, double load[SIX], double change[SIX]) {
    Airframe frame = *bare;
    for (const GamePart* part = NULL; (part = flier_next(flier, part)) != NULL;)
        add_wing(flier, part_data(flier->world, part), &frame);
    double relief[SIX];
    double impulse[SIX];
    spread(lead, vec3d(0, 0, 0), change);
    multiply(frame.damping, change, relief);
    for (int32_t i = 0; i < SIX; i++) {
        load[i] = frame.load[i] + relief[i];
        impulse[i] = (frame.others[i] + load[i]) * frame.dt;
    }
    multiply(frame.damped, impulse, change);
    multiply(frame.damping, change, relief);
    for (int32_t i = 0; i < SIX; i++) load[i] -= relief[i];
}

// Air can only take energy from motion through it, but a linear step can overshoot on a body as light as the air. With
// v the velocity and G the other loads, a share s of the load F has the power s F · (v + dt W (G + s F) / 2).
static double share_without_gain(const Flier* flier, Airframe* frame, const double load[SIX]) {
    double velocity[SIX];
    double response[SIX];
    spread(flier->velocity, flier->spin, velocity);
    double own = 0.5 * frame->dt * multiply(frame->inverse_mass, load, response);
    double taken = 0;
    for (int32_t i = 0; i < SIX; i++) taken -= load[i] * velocity[i] + 0.5 * frame->dt * response[i] * frame->others[i];
    return taken >= own ? 1 : taken > 0 ? taken / own : 0;
}

// Lift at right angles to the first velocity would make a small glider swoop ever higher. So the step is taken again
// from the velocity halfway, unless the body is held.
static void load_by_wings(const Flier* flier) {
    Airframe frame = {.dt = flier->world->dt,
                      .held = body_is_dynamic(flier->world, flier->slot) && body_is_held(flier->world, flier->slot)};
    weigh(flier, &frame);
    for (const GamePart* part = NULL; (part = flier_next(flier, part)) != NULL;) frame.wing_count++;
    double load[SIX];
    double change[SIX];
    step_airframe(flier, &frame, vec3d(0, 0, 0), load, change);
    if (!frame.held) {
        Vec3d lead = vec3d_scale(vec3d(change[0], change[1], change[2]), 0.5);
        Flier halfway = *flier;
        halfway.velocity = vec3d_add(flier->velocity, lead);
        step_airframe(&halfway, &frame, lead, load, change);
    }
    double share = frame.held ? 1 : share_without_gain(flier, &frame, load);
    flier_add_load(flier, vec3d_scale(vec3d(load[0], load[1], load[2]), share),
                   vec3d_scale(vec3d(load[3], load[4], load[5]), share));
}

static bool add_loads(World* world, PartBatch batch) {
    return fliers_load(world, batch, load_by_wings);
}

// Draws a rectangle of the wing's area, whose position is a quarter of the way back from its leading edge.
static void draw(Pen* pen, const World* world, const GamePart* part, Position origin) {
    const cn_WingDef* def = &((const cn_Wing*)part_data(world, part))->def;
    mount_place_pen(pen, world, part, origin);
    Mat3 axes = wing_axes(def);
    float chord = sqrtf(def->area / def->aspect_ratio);
    Vec3 from = def->position;
    for (int32_t i = 0; i <= 4; i++) {
        Vec3 corner = {((i + 1) & 2 ? -0.5F : 0.5F) * def->aspect_ratio, 0, i & 2 ? -0.75F : 0.25F};
        Vec3 to = vec3_add_scaled(def->position, mat3_mul(&axes, corner), chord);
        if (i > 0) pen_line(pen, from, to);
        from = to;
    }
}

const PartKind WING_KIND = {.create = mount_create,
                            .command = mount_command,
                            .check = mount_check,
                            .switched = mount_switched,
                            .destroy = mount_destroy,
                            .draw = draw,
                            .scope = mount_scope,
                            .hooks = {[PARTS_BEFORE_SOLVE] = add_loads},
                            .def = {.head = &WING_DEF_SCHEMA},
                            .data = {.head = &WING_SCHEMA},
                            .settings = {.head = &WING_DEF_SCHEMA},
                            .set_command = CN_FLIGHT_COMMAND_SET};
