// The PartKind of vehicles: creation, commands and drawing.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/vehicle/checks.h"
#include "parts/vehicle/rig.h"
#include "parts/vehicle/stepping.h"
#include "world/deformables/arguments.h"
#include "world/islands/islands.h"
#include "world/parts/part_store.h"

// The number of lines in a wheel's rim. It affects only debug lines.
#define DRAWN_SEGMENTS 12

// Pairs the wheels for anti-roll bars. A wheel's partner is the nearest wheel within one radius of its mirror image.
static void pair_wheels(cn_Wheel* wheels, int32_t count, Vec3 left) {
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (int32_t i = 0; i < count; i++) {
        low = min_f(low, vec3_dot(wheels[i].def.position, left));
        high = max_f(high, vec3_dot(wheels[i].def.position, left));
        wheels[i].state.partner = CN_NO_INDEX;
    }
    for (int32_t i = 0; i < count; i++) {
        if (wheels[i].state.partner != CN_NO_INDEX) continue;
        Vec3 image = wheels[i].def.position;
        image = vec3_add_scaled(image, left, low + high - 2 * vec3_dot(image, left));
        float least = wheels[i].def.radius;
        for (int32_t k = i + 1; k < count; k++) {
            float distance = vec3_length(vec3_sub(wheels[k].def.position, image));
            if (distance >= least || wheels[k].state.partner != CN_NO_INDEX) continue;
            least = distance;
            wheels[i].state.partner = k;
        }
        if (wheels[i].state.partner != CN_NO_INDEX) wheels[wheels[i].state.partner].state.partner = i;
    }
}

// Copies `given` over `kept`, and returns whether they differed.
static bool replace(void* kept, const void* given, size_t size) {
    bool differs = memcmp(kept, given, size) != 0;
    memcpy(kept, given, size);
    return differs;
}

static bool adopt(cn_Vehicle* vehicle, cn_VehicleDef* def) {
    direction_normalize(&def->options.up);
    direction_normalize(&def->options.forward);
    bool changed = replace(&vehicle->def, def, sizeof *def);
    cn_Wheel* wheels = vehicle_wheels(vehicle);
    for (uint32_t i = 0; i < def->wheel_count; i++)
        changed |= replace(&wheels[i].def, (const cn_WheelDef*)(def + 1) + i, sizeof(cn_WheelDef));
    pair_wheels(wheels, (int32_t)def->wheel_count, vehicle_axes(vehicle).x);
    int32_t top_gear = (int32_t)def->options.gearbox.ratio_count;
    if (vehicle->gear > top_gear) vehicle->gear = top_gear;
    return changed;
}

static cn_Result create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_VehicleDef* def = bytes;
    if (!vehicle_def_is_valid(def, size)) return CN_INVALID_ARGUMENT;
    int32_t chassis = id_map_find(&world->bodies.ids, def->chassis);
    if (chassis == NONE) return CN_UNKNOWN_BODY;
    if (!body_is_dynamic(world, chassis)) return CN_WRONG_MOTION;
    if (!body_takes_fixtures(world, chassis, "chassis")) return CN_INVALID_ARGUMENT;
    for (const GamePart* hosted = NULL; (hosted = body_next_hosted_part(world, chassis, hosted)) != NULL;) {
        if (!arg_holds(hosted->head.kind != CN_PART_VEHICLE, "chassis", "has a vehicle already"))
            return CN_INVALID_ARGUMENT;
    }
    cn_Vehicle* vehicle = part_allocate(world, part, sizeof(cn_Vehicle) + def->wheel_count * sizeof(cn_Wheel));
    if (vehicle == NULL) return CN_OUT_OF_MEMORY;
    part->head.hosts[0] = def->chassis;
    adopt(vehicle, def);
    vehicle->gear = 1;
    vehicle->rpm = def->options.engine.idle_rpm;

    // The wheels of a chassis that is under way start rolling.
    const BodyState* state = &world->bodies.states.data[chassis];
    float speed = vec3_dot(quat_unrotate(state->rotation, state->velocity), def->options.forward);
    for (cn_Wheel* wheel = vehicle_wheels(vehicle); wheel < vehicle_wheels(vehicle) + def->wheel_count; wheel++)
        wheel->state.spin = clamp_f(speed / wheel->def.radius, -CN_MAX_RATE, CN_MAX_RATE);
    body_wake(world, chassis);
    return CN_OK;
}

static bool select_gear(cn_Vehicle* vehicle, int32_t gear) {
    const cn_Gearbox* box = &vehicle->def.options.gearbox;
    if (gear == vehicle->gear || (box->automatic && gear > 0 && vehicle->gear > 0)) return false;
    vehicle->gear = gear;
    vehicle->shift_left = box->shift_time;
    return true;
}

static cn_Result show_wheel(cn_Vehicle* vehicle, const cn_ShownWheel* shown, uint32_t size) {
    if (!part_size_is(size, sizeof *shown) || !arg_in_range("wheel", shown->wheel, 0, vehicle->def.wheel_count - 1))
        return CN_INVALID_ARGUMENT;
    cn_WheelState* kept = &vehicle_wheels(vehicle)[shown->wheel].state;
    cn_WheelState state = *kept;
    state.spin = shown->spin;
    state.angle = shown->angle;
    state.steer_angle = shown->steer_angle;
    state.compression = state.last_compression = shown->compression;
    if (!arg_holds(wheel_state_is_valid(&state), "arguments", "must be within 1e9")) return CN_INVALID_ARGUMENT;
    *kept = state;
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    cn_Vehicle* vehicle = part_data(world, part);
    cn_VehicleDef* def = arguments;
    const int32_t* gear = arguments;
    if (!part_command_is_below(which, CN_VEHICLE_COMMAND_SHOW_WHEEL + 1)) return CN_INVALID_ARGUMENT;
    if (which == CN_VEHICLE_COMMAND_SHOW_WHEEL) return show_wheel(vehicle, arguments, size);
    bool changed;
    if (which == CN_VEHICLE_COMMAND_INPUTS && part_size_is(size, sizeof vehicle->inputs) &&
        vehicle_inputs_are_valid(arguments)) {
        changed = replace(&vehicle->inputs, arguments, size);
    } else if (which == CN_VEHICLE_COMMAND_GEAR && part_size_is(size, sizeof *gear) &&
               arg_in_range("gear", *gear, -1, vehicle->def.options.gearbox.ratio_count)) {
        changed = select_gear(vehicle, *gear);
    } else if (which == CN_VEHICLE_COMMAND_SET && vehicle_def_is_valid(def, size) &&
               arg_holds(def->chassis == vehicle->def.chassis && def->wheel_count == vehicle->def.wheel_count,
                         "chassis", "cannot change, nor can wheel_count")) {
        changed = adopt(vehicle, def);
    } else {
        return CN_INVALID_ARGUMENT;
    }
    if (changed && part->head.enabled) body_wake(world, part_host(world, part, 0));
    return CN_OK;
}

static bool check(const PartHeader* head, const void* data) {
    return vehicle_is_valid(data, head->size) && head->hosts[0] != 0 && head->hosts[1] == 0 &&
           head->hosts[0] == ((const cn_Vehicle*)data)->def.chassis;
}

static void let_go(World* world, GamePart* part) {
    vehicle_release_grounds(world, part_data(world, part));
    body_wake(world, part_host(world, part, 0));
}

static bool switched(World* world, GamePart* part) {
    let_go(world, part);
    return true;
}

Quat wheel_rotation(const cn_Vehicle* vehicle, const cn_WheelState* state, float farther) {
    Mat3 axes = vehicle_axes(vehicle);
    return quat_mul(quat_from_mat3(&axes), quat_mul(quat_from_rotation_vector(vec3(0, -state->steer_angle, 0)),
                                                    quat_from_rotation_vector(vec3(state->angle + farther, 0, 0))));
}

// Draws each wheel's rim, one spoke, and the line of its suspension's travel.
static void draw(Pen* pen, const World* world, const GamePart* part, Position origin) {
    cn_Vehicle* vehicle = part_data(world, part);
    const BodyState* chassis = &world->bodies.states.data[part_host(world, part, 0)];
    pen->rotation = mat3_from_quat(chassis->rotation);
    pen->origin =
        (Position){chassis->position.x - origin.x, chassis->position.y - origin.y, chassis->position.z - origin.z};
    for (uint32_t i = 0; i < vehicle->def.wheel_count; i++) {
        const cn_Wheel* wheel = &vehicle_wheels(vehicle)[i];
        pen->color = wheel->state.ground != 0 ? vec3(0.3F, 0.9F, 0.9F) : vec3(0.6F, 0.6F, 0.6F);
        Vec3 half = vec3_scale(vehicle->def.options.up, 0.5F * wheel->def.travel);
        pen_line(pen, vec3_sub(wheel->def.position, half), vec3_add(wheel->def.position, half));
        Vec3 center = vec3_add_scaled(wheel->def.position, vehicle->def.options.up, wheel->state.compression);
        Vec3 from = center;
        for (int32_t k = 0; k <= DRAWN_SEGMENTS; k++) {
            Quat turn = wheel_rotation(vehicle, &wheel->state, (float)k * (float)(2 * PI / DRAWN_SEGMENTS));
            Vec3 to = vec3_add(center, quat_rotate(turn, vec3(0, wheel->def.radius, 0)));
            pen_line(pen, from, to);
            from = to;
        }
    }
}

static float reach(const World* world, const GamePart* part) {
    return vehicle_reach(world, part_host(world, part, 0), part_data(world, part));
}

static cn_BodyId* named_body(void* data, uint32_t i) {
    cn_Vehicle* vehicle = data;
    if (i == 0) return &vehicle->def.chassis;
    return i <= vehicle->def.wheel_count ? &vehicle_wheels(vehicle)[i - 1].state.ground : NULL;
}

static void abridge(void* data) {
    cn_Vehicle* vehicle = data;
    for (cn_Wheel* wheel = vehicle_wheels(vehicle); wheel < vehicle_wheels(vehicle) + vehicle->def.wheel_count;
         wheel++) {
        cn_WheelState* state = &wheel->state;
        state->point = (Position){0, 0, 0};
        state->normal = vec3(0, 0, 0);
        state->slip_ratio = state->slip_angle = state->slip = state->last_compression = 0;
        state->stamp = 0;
    }
}

const PartKind VEHICLE_KIND = {
    .create = create,
    .command = command,
    .check = check,
    .switched = switched,
    .destroy = let_go,
    .draw = draw,
    .reach = reach,
    .transfer = {.named_body = named_body, .abridge = abridge},
    .hooks = {[PARTS_BEFORE_COLLISION] = vehicles_link_sleep,
              [PARTS_BEFORE_SOLVE] = vehicles_add_loads,
              [PARTS_AFTER_SOLVE] = vehicles_stamp_grounds},
    .def = {.head = &VEHICLE_DEF_SCHEMA, .item = &WHEEL_DEF_SCHEMA},
    .data = {.head = &VEHICLE_SCHEMA, .item = &WHEEL_SCHEMA},
    .settings = {.head = &VEHICLE_DEF_SCHEMA, .item = &WHEEL_DEF_SCHEMA},
    .set_command = CN_VEHICLE_COMMAND_SET,
};
