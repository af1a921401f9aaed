// A grab is a drive joint between a body and its holder or the world, like Box2D's mouse joint.
// The joint's target is moved in each collision step. On a deformable it is the same spring, and acts through the
// medium of the points that it holds.
#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/forces.h"
#include "math/vector_double.h"
#include "parts/forces/gravity.h"
#include "query/debug_lines.h"
#include "world/bodies/arguments.h"
#include "world/bodies/loads.h"
#include "world/deformables/arguments.h"
#include "world/deformables/point_loads.h"
#include "world/islands/islands.h"
#include "world/joints/arguments.h"
#include "world/joints/frames.h"
#include "world/joints/joints.h"

// In metres per second squared. The default force gives the held mass this acceleration, 25 times the Earth's gravity.
// With much less, a body would fall behind the hand.
// Test: physics/grab "throws at the speed of the hand".
#define USUAL_ACCELERATION 245.25

// A share of the grab's force, which it counts on for braking even if the weight takes all of the force. Without this
// floor, an overloaded grab would have no stretch, and would not pull toward its target.
// Test: physics/grab-dragging "still drags it over a slippery floor".
#define LEAST_BRAKING_SHARE 0.1

// In spacings: how far about its point a soft body is held. One corner alone would be pulled out of its cell.
// Test: physics/deformable-pushes "lifts".
#define HANDFUL 1.8F

// Per second: how fast a held deformable's spin dies, as a body's does by default. With none, a rope would whirl round
// the hand for a minute.
// Test: physics/deformable-pushes "lifts".
#define WHIRL_DAMPING 8.0

static const Vec3 GRAB_COLOR = {1, 1, 1};

static const FloatRule DATA_RULES[] = {
    FLOAT_RULE(cn_Grab, tension, inertia, 0, CN_MAX_LOAD),
    FLOAT_RULE(cn_Grab, frequency, frequency, CN_MIN_GRAB_FREQUENCY, CN_MAX_RATE),
};

void cn_grab_defaults(cn_GrabDef* def) {
    schema_defaults(&GRAB_DEF_SCHEMA, 1, def);
}

static float bounded(double load) {
    return (float)clamp_d(load, FLT_MIN, CN_MAX_LOAD);
}

// k = m ω², c = 2 m ω
static cn_Spring critical_spring(double mass, float frequency) {
    double omega = 2 * PI * frequency;
    return (cn_Spring){CN_SPRING_FORCE, bounded(mass * omega * omega), bounded(2 * mass * omega)};
}

// `holder` is NONE for the world, in these two.
static Position to_holder(const World* world, int32_t holder, Position point) {
    if (holder == NONE) return point;
    const BodyState* state = &world->bodies.states.data[holder];
    Mat3 turn = mat3_from_quat(state->rotation);
    return position_limited(mat3_transpose_mul_wide(&turn, vec3d_sub(point, state->position)));
}

static Position from_holder(const World* world, int32_t holder, Position point) {
    if (holder == NONE) return point;
    const BodyState* state = &world->bodies.states.data[holder];
    Mat3 turn = mat3_from_quat(state->rotation);
    return vec3d_add(state->position, mat3_mul_wide(&turn, point));
}

// The mass of the body and of all that is jointed to it short of the holder, so that a ragdoll can be lifted by a hand.
// `seen` has a byte for each slot.
static double hanging_mass(World* world, int32_t first, int32_t holder, uint8_t* seen) {
    memset(seen, 0, (size_t)world->bodies.slots.used);
    if (holder != NONE) seen[holder] = true;
    IndexArray* stack = &world->work.body_stack;
    array_push(*stack, first);
    seen[first] = true;
    double mass = 0;
    while (stack->count > 0) {
        int32_t slot = stack->data[--stack->count];
        mass += world->bodies.records.data[slot].mass;
        for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
            int32_t other = joint_edge_other(world, edge);
            if (!joint_edge_moves_other(world, edge) || seen[other]) continue;
            seen[other] = true;
            array_push(*stack, other);
        }
        for (const GamePart* pin = NULL;
             body_is_deformable(world, first) && (pin = body_next_pin(world, slot, pin)) != NULL;) {
            int32_t other = pin_other_body(world, pin, slot);
            if (other == NONE || !body_is_dynamic(world, other) || seen[other]) continue;
            seen[other] = true;
            array_push(*stack, other);
        }
    }
    return mass;
}

static cn_Result create(World* world, GamePart* part, void* bytes, uint32_t size) {
    cn_GrabDef* def = bytes;
    if (!part_size_is(size, sizeof *def) || !schema_check(&GRAB_DEF_SCHEMA, def)) return CN_INVALID_ARGUMENT;
    int32_t slot = id_map_find(&world->bodies.ids, def->body);
    int32_t holder = id_map_find(&world->bodies.ids, def->holder);
    if (slot == NONE || (def->holder != 0 && holder == NONE)) return CN_UNKNOWN_BODY;
    if (!arg_holds(holder != slot, "holder", "must not be the body that is held")) return CN_INVALID_ARGUMENT;
    if (!body_is_not_particles(world, slot, "body") || !body_is_not_particles(world, holder, "holder"))
        return CN_INVALID_ARGUMENT;
    if (!body_is_dynamic(world, slot)) return CN_WRONG_MOTION;
    uint8_t* seen = part_scratch(world, (uint64_t)world->bodies.slots.used);
    cn_Grab* grab = part_allocate(world, part, sizeof *grab);
    if (seen == NULL || grab == NULL) return CN_OUT_OF_MEMORY;

    double mass = hanging_mass(world, slot, holder, seen);
    double radius = world->bodies.fits.data[slot].outer_radius;
    float force =
        def->max_force > 0 ? def->max_force : bounded(USUAL_ACCELERATION * world->settings.length_unit * mass);
    *grab = (cn_Grab){.target = to_holder(world, holder, def->point),
                      .hand = to_holder(world, holder, def->point),
                      .max_speed = def->max_speed,
                      .frequency = def->frequency,
                      .acceleration = bounded(force / mass),
                      .inertia = bounded(mass * radius * radius)};
    part->head.hosts[0] = def->body;
    part->head.hosts[1] = def->holder;
    Deformable deformable;
    if (deformable_of_body(world, slot, &deformable)) {
        grab->point = (uint32_t)deformable_nearest_point(
            &deformable, position_sub(def->point, world->bodies.placements.data[slot].center));
        grab->inertia = bounded(mass);
        body_wake(world, slot);
        return CN_OK;
    }

    cn_JointDef joint;
    joint_defaults(world, CN_JOINT_DRIVE, (int32_t[]){slot, holder}, &joint);
    joint.point_a = joint.point_b = def->point;
    if (holder != NONE) joint.options.collide = true;
    joint.options.linear = (cn_Pull){.spring = critical_spring(mass, def->frequency), .max_force = force};
    joint.options.angular =
        (cn_Pull){.spring = def->hold_rotation ? critical_spring(grab->inertia, def->frequency)
                                               : (cn_Spring){CN_SPRING_ACCELERATION, 0, def->angular_damping},
                  .max_force = def->max_torque > 0 ? def->max_torque : bounded(force * radius)};
    return joint_create(world, slot, holder, &joint) == NONE ? CN_OUT_OF_MEMORY : CN_OK;
}

// False unless the grab holds a point of a deformable.
static bool held_deformable(const World* world, const GamePart* part, Deformable* deformable) {
    return part->head.joints.count == 0 && deformable_of_body(world, part_host(world, part, 0), deformable) &&
           ((const cn_Grab*)part_data(world, part))->point < deformable->data->point_count;
}

static Position held_point(const World* world, const Deformable* deformable, const cn_Grab* grab) {
    return position_add(world->bodies.placements.data[deformable->slot].center,
                        deformable->points[grab->point].position);
}

// A joint wakes its bodies itself.
static void wake_deformable(World* world, GamePart* part) {
    Deformable deformable;
    if (held_deformable(world, part, &deformable)) body_wake(world, deformable.slot);
}

static int32_t drive_of(const World* world, const GamePart* part) {
    int32_t index = part_joint(world, part, 0);
    return index != NONE && world->joints.setups.data[index].kind == CN_JOINT_DRIVE ? index : NONE;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    cn_Grab* grab = part_data(world, part);
    if (!part_command_is_below(which, CN_GRAB_COMMAND_TURN_TO + 1)) return CN_INVALID_ARGUMENT;
    int32_t holder = part_host(world, part, 1);
    if (which == CN_GRAB_COMMAND_MOVE_TO) {
        if (!part_size_is(size, sizeof(Position)) || !arg_position("target", arguments)) return CN_INVALID_ARGUMENT;
        grab->target = to_holder(world, holder, *(Position*)arguments);
        return CN_OK;
    }
    if (!part_size_is(size, sizeof(Quat)) || !arg_rotation("rotation", arguments)) return CN_INVALID_ARGUMENT;
    int32_t index = drive_of(world, part);
    if (index == NONE) return CN_OK;
    const cn_JointOptions* present = &world->joints.setups.data[index].options;
    cn_JointOptions options = *present;
    options.target_rotation = *(Quat*)arguments;
    if (holder != NONE) {
        Quat back = quat_conjugate(world->bodies.states.data[holder].rotation);
        options.target_rotation = quat_mul(back, options.target_rotation);
        quat_normalize(&options.target_rotation);
    }
    options.angular.spring = critical_spring(grab->inertia, grab->frequency);
    if (joint_options_differ(&options, present)) joint_set_options(world, index, &options);
    return CN_OK;
}

static bool check(const PartHeader* head, const void* data) {
    const cn_Grab* grab = data;
    return head->size == sizeof *grab && head->hosts[0] != 0 && position_is_valid(&grab->target) &&
           position_is_valid(&grab->hand) && FOLLOWS_RULES(grab, DATA_RULES);
}

static bool switched(World* world, GamePart* part) {
    ((cn_Grab*)part_data(world, part))->tension = 0;
    wake_deformable(world, part);
    int32_t index = drive_of(world, part);
    if (index == NONE) return true;
    cn_JointOptions options = world->joints.setups.data[index].options;
    options.enabled = part->head.enabled;
    joint_set_options(world, index, &options);
    return true;
}

// Moves the hand toward the target, at no more than `max_speed`. Returns whether the hand moved.
static bool move_hand(cn_Grab* grab, float dt) {
    Vec3d way = vec3d_sub(grab->target, grab->hand);
    double distance = vec3d_length(way);
    double max_move = (double)grab->max_speed * dt;
    grab->hand =
        max_move == 0 || distance <= max_move ? grab->target : vec3d_add_scaled(grab->hand, way, max_move / distance);
    return distance > 0;
}

// A spring that is stretched by e closes at the speed e / lag, where lag = c / k. The lag is 2 / ω for critical
// damping, plus one step of the solver, without which the body would overshoot. From far away, the bounded force could
// not stop that speed in time. So the stretch is limited to what gives the speed √(a d) at a distance d, from which
// braking at a takes half the distance. The target is also raised by g / ω², so that the spring carries the weight.
static void aim_drive(World* world, const cn_Grab* grab, int32_t holder, int32_t index, Vec3d gravity) {
    double omega = 2 * PI * grab->frequency;
    double lag =
        2 / omega + (double)world->dt / (world->settings.solver == CN_SOLVER_SOFT ? world->settings.sub_steps : 1);
    cn_JointOptions* options = &world->joints.setups.data[index].options;
    cn_Spring* spring = &options->linear.spring;
    if (spring->mode == CN_SPRING_FORCE) spring->damping = bounded(spring->stiffness * lag);

    double braking = max_d(grab->acceleration - vec3d_length(gravity), LEAST_BRAKING_SHARE * grab->acceleration);
    Position hand = from_holder(world, holder, grab->hand);
    Vec3d error = vec3d_sub(hand, joint_point(world, index, 0));
    double distance = vec3d_length(error);
    double stretch = lag * sqrt(braking * distance);
    Position aim = distance > stretch ? vec3d_add_scaled(hand, error, stretch / distance - 1) : hand;
    options->target_position =
        to_holder(world, holder, position_limited(vec3d_add_scaled(aim, gravity, -1 / (omega * omega))));
    joint_refit(world, index);
}

static double share_held(const Deformable* deformable, const cn_Grab* grab, int32_t point) {
    const RestMesh* mesh = deformable->mesh;
    if (mesh->kind != DEFORMABLE_SOLID) return point == (int32_t)grab->point;
    float distance = vec3_length(vec3_sub(mesh->points.data[point], mesh->points.data[grab->point]));
    return max_d(1 - distance / (HANDFUL * mesh->spacing), 0);
}

static bool damp_whirl(World* world, const Deformable* deformable) {
    Vec3d momentum = {0};
    for (int32_t i = 0; i < deformable->mesh->points.count; i++) {
        const cn_DeformablePoint* point = &deformable->points[i];
        momentum = vec3d_add_scaled(momentum, vec3d_cross(vec3_widen(point->position), vec3_widen(point->velocity)),
                                    deformable->mesh->shares.data[i]);
    }
    double rate = world->bodies.records.data[deformable->slot].mass * WHIRL_DAMPING / (1 + WHIRL_DAMPING * world->dt);
    return deformable_add_force(world, deformable, vec3d_round_within(vec3d_scale(momentum, -rate), CN_MAX_LOAD), NULL);
}

// The spring of aim_drive: F = k e - c v. Both terms are scaled down alike to keep the force within its bound.
static bool pull_points(World* world, const Deformable* deformable, cn_Grab* grab, int32_t holder) {
    ActiveDeformable* active = deformable_find_active(world, deformable->slot);
    if (active == NULL) return true;
    Medium* media = deformable_media(world, active, deformable);
    if (media == NULL) return false;
    double omega = 2 * PI * grab->frequency;
    double lag = 2 / omega + world->dt;
    Position hand = from_holder(world, holder, grab->hand);
    Vec3d error = vec3d_sub(hand, held_point(world, deformable, grab));
    Vec3d closing = vec3d_capped(vec3d_scale(error, 1 / lag), sqrt(grab->acceleration * vec3d_length(error) / 2));
    Vec3 lever = holder == NONE ? vec3(0, 0, 0) : position_sub(hand, world->bodies.placements.data[holder].center);
    Vec3d wanted = holder == NONE ? closing : position_add(closing, body_velocity_at(world, holder, lever));
    Vec3d slip = vec3d_sub(wanted, position_add(vec3_widen(world->bodies.states.data[deformable->slot].velocity),
                                                deformable->points[grab->point].velocity));
    // The points may be stopped within the step, and then feel all of the wanted speed.
    double speed = max_d(vec3d_length(slip), vec3d_length(closing));
    double damping = grab->inertia * min_d(omega * omega * lag, grab->acceleration / (speed + DBL_MIN));
    double whole = 0;
    for (int32_t i = 0; i < deformable->mesh->points.count; i++) whole += share_held(deformable, grab, i);
    for (int32_t i = 0; i < deformable->mesh->points.count; i++) {
        double share = share_held(deformable, grab, i);
        if (share > 0) medium_add_damper(&media[i], damping * share / whole, wanted);
    }
    Vec3 reaction = vec3d_round_within(vec3d_scale(slip, -damping), CN_MAX_LOAD / 2);
    grab->tension = (float)vec3d_length(vec3_widen(reaction));
    if (holder != NONE) body_add_load(world, holder, reaction, lever, vec3(0, 0, 0));
    return damp_whirl(world, deformable);
}

static bool pull_deformables(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        Deformable deformable;
        if (held_deformable(world, part, &deformable) &&
            !pull_points(world, &deformable, part_data(world, part), part_host(world, part, 1)))
            return false;
    }
    return true;
}

// No joint puts a deformable in its holder's island, so each keeps the other awake.
static void share_sleep(World* world, int32_t slot, int32_t holder) {
    if (holder == NONE || (!body_is_awake(world, slot) && !body_is_awake(world, holder))) return;
    bool dynamic = body_is_dynamic(world, holder) && world->bodies.records.data[holder].options.enabled;
    if (!dynamic && !body_is_awake(world, holder)) return;
    History* histories = world->bodies.histories.data;
    float quiet_time = min_f(histories[slot].quiet_time, histories[holder].quiet_time);
    body_wake(world, slot);
    histories[slot].quiet_time = quiet_time;
    if (!dynamic) return;
    body_wake(world, holder);
    histories[holder].quiet_time = quiet_time;
}

static bool steer(World* world, PartBatch batch) {
    GravityFields fields = gravity_fields(world);
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        cn_Grab* grab = part_data(world, part);
        int32_t slot = part_host(world, part, 0);
        int32_t index = drive_of(world, part);
        if (move_hand(grab, world->dt)) body_wake(world, slot);
        if (body_is_deformable(world, slot)) share_sleep(world, slot, part_host(world, part, 1));
        if (index != NONE && body_is_awake(world, slot))
            aim_drive(world, grab, part_host(world, part, 1), index, gravity_on_body(world, fields, slot));
    }
    return true;
}

static bool read_tensions(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        int32_t index = drive_of(world, part);
        if (part->head.joints.count == 0) continue;
        double tension = index == NONE ? 0 : vec3d_length(vec3_widen(world->joints.records.data[index].force));
        ((cn_Grab*)part_data(world, part))->tension = (float)min_d(CN_MAX_LOAD, tension);
    }
    return true;
}

static void draw(Pen* pen, const World* world, const GamePart* part, Position origin) {
    int32_t index = drive_of(world, part);
    Deformable deformable;
    if (index == NONE && !held_deformable(world, part, &deformable)) return;
    const cn_Grab* grab = part_data(world, part);
    Position point = index != NONE ? joint_point(world, index, 0) : held_point(world, &deformable, grab);
    pen_set(pen, vec3d_sub(point, origin), QUAT_IDENTITY, GRAB_COLOR);
    pen_line(pen, vec3(0, 0, 0), position_sub(from_holder(world, part_host(world, part, 1), grab->target), point));
}

const PartKind GRAB_KIND = {.create = create,
                            .command = command,
                            .check = check,
                            .switched = switched,
                            .destroy = wake_deformable,
                            .draw = draw,
                            .hooks = {[PARTS_BEFORE_COLLISION] = steer,
                                      [PARTS_BEFORE_SOLVE] = pull_deformables,
                                      [PARTS_AFTER_SOLVE] = read_tensions},
                            .def = {.head = &GRAB_DEF_SCHEMA},
                            .data = {.head = &GRAB_SCHEMA}};
