// The defaults of a vehicle.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/vehicle/rig.h"

#include "math/trig.h"
#include "world/deformables/arguments.h"

// A default vehicle is an ordinary car, scaled to the chassis. Speeds scale with sqrt(g x length), so that a toy and a
// lorry lean and slide alike.

// Shares: a wheel's radius of the geometric mean of the half width and the half length, its travel of that radius, and
// the sag under the chassis's weight of that travel. The sag gives the springs' frequency. With other values a car
// would not have the wheels of a car, or its ride of 1.5 Hz.
// Test: physics/vehicle-defaults "gets a car's wheels and springs".
#define RADIUS_PER_SIZE 0.25F
#define TRAVEL_PER_RADIUS 0.8F
#define SAG_PER_TRAVEL 0.4F

// A share of what the wheel carries. Much heavier wheels would slow the vehicle, and be slow to lock.
// Test: physics/vehicle-defaults "reaches 100 km/h in 7 s" and "locks every wheel".
#define WHEEL_MASS_SHARE 0.05F

// In radians. With less, a car would need a wider road than a real one to turn in.
// Test: physics/vehicle-defaults "a car turns in a circle".
#define FULL_LOCK 0.6F

// A factor on the front's side grip. At 1 the tail would swing out in a fast bend.
// Test: physics/vehicle-defaults "the front slides first".
#define REAR_SIDE_GRIP 1.15F

// In metres a second, and in metres. Top gear reaches this speed on wheels of this radius or more. Smaller wheels are
// geared lower, or a toy would be as fast as a car.
// Test: physics/vehicle-defaults "is geared for 55 m/s" and "the top speed of a model".
#define TOP_SPEED 55.0F
#define CAR_RADIUS 0.33F

// In multiples of the chassis's weight. With less pull a vehicle would be sluggish, and with less drag it would run
// into its rev limiter in top gear.
// Test: physics/vehicle-defaults "reaches 100 km/h in 7 s" and "drag holds it a little below".
#define FIRST_GEAR_PULL 0.75F
#define TOP_SPEED_DRAG 0.13F

// In multiples of the chassis's weight, as the total if every wheel had that brake. The front has more, since braking
// moves the load there. Weaker brakes could not lock their wheels.
// Test: physics/vehicle-defaults "locks every wheel".
#define FRONT_BRAKING 1.5F
#define REAR_BRAKING 1.0F

// In the same unit. A weaker handbrake would not lock the outer rear wheel in a turn.
// Test: physics/vehicle-drivetrain "the handbrake locks the rear wheels".
#define HANDBRAKING 3.0F

// A factor on the two braking forces. It makes the brakes far stronger than the grip, so that a wheel can lock at once.
// Test: physics/vehicle-defaults "locks every wheel".
#define BRAKE_RESERVE 1.6F

// In units of sqrt(g / radius), for a tracked vehicle. A tank then turns on the spot at about a radian a second.
// Test: physics/vehicle-types "is slow and strong".
#define TURN_RATE 0.2F

// A share of gravity: cos 80°. A world with less along its -y does not have y for its up. With much more, a car on a
// steep slope of turned gravity would get its wheels on its tail.
// Test: physics/vehicle-gravity "keeps +y".
#define LEAST_Y_SHARE 0.174F

static float within(double value, double low, double high) {
    return (float)(value < low ? low : value < high ? value : high);
}

// What sets the types apart. A tracked vehicle is geared low, and its tracks roll badly.
// Test: physics/vehicle-types "is slow and strong".
typedef struct Build {
    uint8_t axles, sides;
    float length;             // From the middle to the first axle, as a share of the half length.
    float top_speed;          // As a share of TOP_SPEED.
    float rolling_resistance; // Zero for the tyres' default.
} Build;

static const Build BUILDS[] = {
    [CN_VEHICLE_TYPE_CAR] = {2, 2, 0.7F, 1, 0},
    [CN_VEHICLE_TYPE_MOTORBIKE] = {2, 1, 0.8F, 1, 0},
    [CN_VEHICLE_TYPE_TRACKED] = {CN_TRACK_WHEELS / 2, 2, 0.8F, 0.35F, 0.04F},
};

// A motorbike's wheels are sized by its length alone, since it has so little width.
static float fit_radius(uint32_t type, Vec3 half) {
    float car = RADIUS_PER_SIZE * sqrtf(min_f(half.x, half.z) * half.z);
    return max_f(type == CN_VEHICLE_TYPE_MOTORBIKE ? half.z / 3 : car, CN_MIN_SIZE);
}

// A motorbike stands higher the wider it is, so that its chassis clears the road in a full lean. Returns the count.
static uint32_t lay_out(cn_WheelDef* wheels, uint32_t type, const Mat3* axes, Vec3 middle, Vec3 half) {
    const Build* build = &BUILDS[type];
    float radius = fit_radius(type, half);
    float rise = 0.25F * radius;
    if (type == CN_VEHICLE_TYPE_MOTORBIKE) rise = clamp_f(0.7F * radius - 1.1F * half.x, -0.5F * radius, rise);
    uint32_t count = (uint32_t)build->axles * build->sides;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t axle = i / build->sides;
        float side = build->sides == 1 ? 0 : i & 1 ? -0.95F : 0.95F;
        float ahead = build->length * (1 - 2 * (float)axle / (float)(build->axles - 1));
        Vec3 offset = {side * half.x, rise - half.y, ahead * half.z};
        wheels[i] = (cn_WheelDef){.position = mat3_mul(axes, vec3_add(middle, offset))};
    }
    return count;
}

// Wheels ahead of the middle steer, each by an angle that suits its distance from the rear wheels. The rear wheels have
// the handbrake.
static void fit_wheels(cn_WheelDef* wheels, uint32_t count, Vec3 forward, double mass, double gravity) {
    float front = -FLT_MAX;
    float back = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        front = max_f(front, vec3_dot(wheels[i].position, forward));
        back = min_f(back, vec3_dot(wheels[i].position, forward));
    }
    double middle = back + 0.55 * ((double)front - back);
    double pivot = 0;
    double rear_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (vec3_dot(wheels[i].position, forward) > middle) continue;
        pivot += vec3_dot(wheels[i].position, forward);
        rear_count++;
    }
    pivot /= rear_count;

    SinCos lock = trig_sin_cos(FULL_LOCK);
    for (cn_WheelDef* wheel = wheels; wheel < wheels + count; wheel++) {
        float ahead = vec3_dot(wheel->position, forward);
        bool steers = ahead > middle;
        double radius = wheel->radius;
        double torque = mass * gravity * radius / count;
        wheel->travel = within(TRAVEL_PER_RADIUS * radius, CN_MIN_SIZE, CN_MAX_SIZE);
        wheel->inertia = within(0.5 * WHEEL_MASS_SHARE * mass / count * radius * radius, CN_MIN_MASS, CN_MAX_MASS);
        wheel->frequency = (float)(sqrt(gravity / (SAG_PER_TRAVEL * wheel->travel)) / (2 * PI));
        wheel->max_steer = steers ? (float)trig_atan2(lock.sin * (ahead - pivot), lock.cos * (front - pivot)) : 0;
        wheel->side_grip = steers ? 1 : REAR_SIDE_GRIP;
        wheel->brake_torque = within(BRAKE_RESERVE * (steers ? FRONT_BRAKING : REAR_BRAKING) * torque, 0, CN_MAX_LOAD);
        wheel->handbrake_torque = steers ? 0 : within(HANDBRAKING * torque, 0, CN_MAX_LOAD);
    }
}

static cn_VehicleOptions fit_options(const World* world, uint32_t type, double mass, double radius) {
    cn_VehicleOptions options;
    schema_defaults(&VEHICLE_OPTIONS_SCHEMA, world->settings.length_unit, &options);
    options.type = type;
    double unit = speed_unit(world);
    double weight = mass * standard_gravity(world);
    double top_speed = TOP_SPEED * BUILDS[type].top_speed * sqrt(unit * within(radius / CAR_RADIUS, 0, unit));
    const float* ratios = options.gearbox.ratios;
    double top_ratio = options.engine.max_rpm / RPM_PER_SPIN * radius / top_speed;
    options.gearbox.final_drive = within(top_ratio / ratios[options.gearbox.ratio_count - 1], 0.001F, 1000);
    options.engine.torque =
        within(FIRST_GEAR_PULL * weight * radius / (ratios[0] * options.gearbox.final_drive), 0, CN_MAX_LOAD);
    options.drag = within(TOP_SPEED_DRAG * weight / (top_speed * top_speed), 0, CN_MAX_LOAD);
    options.tire.aquaplaning_speed = within(25 * unit, CN_MIN_SIZE, CN_MAX_RATE);
    return options;
}

// A motorbike drives its rear wheel. Tracks neither steer nor favour an end, and their wheels have a width, to roll
// over rubble. A model turns as much faster than a tank as it falls over faster.
static void suit_type(cn_VehicleDef* def, cn_WheelDef* wheels, double gravity) {
    cn_VehicleOptions* options = &def->options;
    bool tracked = options->type == CN_VEHICLE_TYPE_TRACKED;
    for (cn_WheelDef* wheel = wheels; wheel < wheels + def->wheel_count; wheel++) {
        if (options->type == CN_VEHICLE_TYPE_MOTORBIKE && wheel->max_steer != 0) wheel->drive = 0;
        if (!tracked) continue;
        wheel->max_steer = 0;
        wheel->side_grip = 1;
        wheel->width = wheel->radius;
    }
    if (!tracked) return;
    options->abs = options->traction_control = false;
    options->tire.rolling_resistance = BUILDS[options->type].rolling_resistance;
    options->turn_rate = within(TURN_RATE * sqrt(gravity / wheels[0].radius), 0, CN_MAX_RATE);
}

// The axis of the chassis that is most nearly against gravity, in a world whose up is not y.
static Vec3 fit_up(const World* world, int32_t chassis) {
    Vec3 gravity = world->settings.gravity;
    if (-gravity.y >= LEAST_Y_SHARE * vec3_length(gravity)) return vec3(0, 1, 0);
    Vec3 up = quat_unrotate(world->bodies.states.data[chassis].rotation, vec3_neg(gravity));
    Vec3 size = vec3_abs(up);
    if (size.y >= size.x && size.y >= size.z) return vec3(0, 1, 0);
    return size.z >= size.x ? vec3(0, 0, copysignf(1, up.z)) : vec3(copysignf(1, up.x), 0, 0);
}

static Vec3 fit_forward(const Shape* shape, Vec3 up) {
    Vec3 low;
    Vec3 high;
    shape_extent(shape, &TRANSFORM_IDENTITY.rotation, &low, &high);
    Vec3 size = vec3_sub(high, low);
    Vec3 along = vec3_abs(up);
    Vec3 axis = {0, 0, 1};
    if (along.z > along.y && along.z >= along.x) {
        axis = size.y > size.x ? vec3(0, 1, 0) : vec3(1, 0, 0);
    } else if (along.x > along.y && size.y > size.z) {
        axis = vec3(0, 1, 0);
    }
    return vec3_normalize_or(vec3_add_scaled(axis, up, -vec3_dot(axis, up)), axis);
}

static bool wheels_are_placed(const cn_WheelDef* wheels, uint32_t count) {
    if (!arg_in_range("wheel_count", count, 0, CN_MAX_WHEELS)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!arg_inside(arg_vector("position", wheels[i].position, CN_MAX_SIZE) &&
                            arg_in_range("radius", wheels[i].radius, 0, CN_MAX_SIZE),
                        "wheels", (int32_t)i))
            return false;
    }
    return true;
}

cn_Result cn_vehicle_defaults_for(const cn_World* world, uint32_t type, const cn_Vec3* up, const cn_Vec3* forward,
                                  cn_VehicleDef* def) {
    int32_t chassis = id_map_find(&world->bodies.ids, def->chassis);
    if (chassis == NONE) return CN_UNKNOWN_BODY;
    if (!body_is_dynamic(world, chassis)) return CN_WRONG_MOTION;
    if (!body_takes_fixtures(world, chassis, "chassis")) return CN_INVALID_ARGUMENT;
    const Shape* shape = world->bodies.shapes.data[chassis];
    cn_WheelDef* wheels = (cn_WheelDef*)(def + 1);
    Vec3 above = up != NULL ? *up : fit_up(world, chassis);
    if (!arg_in_range("type", type, 0, CN_VEHICLE_TYPE_TRACKED) || !wheels_are_placed(wheels, def->wheel_count) ||
        !arg_direction("up", &above))
        return CN_INVALID_ARGUMENT;
    Vec3 ahead = forward != NULL ? *forward : fit_forward(shape, above);
    if (!arg_direction("forward", &ahead) || !axes_are_square(above, ahead)) return CN_INVALID_ARGUMENT;

    Mat3 axes = axes_facing(above, ahead);
    Mat3 back = mat3_transpose(&axes);
    Vec3 low;
    Vec3 high;
    shape_extent(shape, &back, &low, &high);
    Vec3 half = vec3_scale(vec3_sub(high, low), 0.5F);
    if (def->wheel_count == 0) {
        Vec3 middle = vec3_add(mat3_mul(&back, shape->centroid), vec3_add(low, half));
        def->wheel_count = lay_out(wheels, type, &axes, middle, half);
    }
    double mean_radius = 0;
    for (uint32_t i = 0; i < def->wheel_count; i++) {
        cn_WheelDef given = wheels[i];
        schema_defaults(&WHEEL_DEF_SCHEMA, world->settings.length_unit, &wheels[i]);
        wheels[i].position = given.position;
        wheels[i].radius = given.radius == 0 ? fit_radius(type, half) : given.radius;
        mean_radius += (double)wheels[i].radius / def->wheel_count;
    }
    double mass = world->bodies.records.data[chassis].mass;
    fit_wheels(wheels, def->wheel_count, ahead, mass, standard_gravity(world));
    // The shaft of a tracked vehicle turns with its first wheel.
    def->options = fit_options(world, type, mass, type == CN_VEHICLE_TYPE_TRACKED ? wheels[0].radius : mean_radius);
    def->options.up = above;
    def->options.forward = ahead;
    suit_type(def, wheels, standard_gravity(world));
    return CN_OK;
}

cn_Result cn_vehicle_defaults(const cn_World* world, cn_VehicleDef* def) {
    return cn_vehicle_defaults_for(world, CN_VEHICLE_TYPE_CAR, NULL, NULL, def);
}
