// Moves the elements of joints into lanes, and their impulses back.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/joints/elements.h"
#include "world/joints/frames.h"
#include "world/joints/measures.h"
#include "world/joints/plans.h"

// Per second. It stands for infinite damping, so that friction and rigid motors leave no slip. Its inverse is still a
// normal float.
#define RIGID_DAMPING 1e30F

static const cn_Spring RIGID = {.mode = CN_SPRING_RIGID};

int64_t elements_lay_out(CacheLine* block, JointPlan plan) {
    Arena arena = {block, INT64_MAX, 0};
    int32_t lock_count = __builtin_popcount(plan.locks & ~MEASURES_WHOLE_POINT);
    int32_t axis_count = __builtin_popcount(plan.axes);
    int32_t pull_count = __builtin_popcount(plan.pulls);
    JointElements* elements = arena_take(&arena, 1, sizeof *elements);
    JointLock* locks = arena_take(&arena, lock_count, sizeof *locks);
    WideAxis* axes = arena_take(&arena, axis_count, sizeof *axes);
    WidePull* pulls = arena_take(&arena, pull_count, sizeof *pulls);
    if (elements == NULL) return arena.used;
    CLEAR_STRUCT(elements);
    elements->plan = plan;
    elements->lock_count = lock_count;
    elements->axis_count = axis_count;
    elements->pull_count = pull_count;
    elements->locks = locks;
    elements->axes = axes;
    elements->pulls = pulls;
    return arena.used;
}

static void set_quat_lane(WideQuat* wide, int32_t lane, Quat q) {
    wide3_set_lane(&wide->v, lane, quat_vector(q));
    wide->w[lane] = q.w;
}

// Unless `mass` is zero, it takes the place of the mass that the axis moves. k = ω², c = 2 ζ ω.
static void set_spring(WideSpring* wide, int32_t lane, cn_Spring spring, float mass, float bound) {
    float omega = (float)(2 * PI) * spring.stiffness;
    if (spring.mode == CN_SPRING_FREQUENCY)
        spring = (cn_Spring){CN_SPRING_ACCELERATION, omega * omega, 2 * spring.damping * omega};
    if (spring.mode == CN_SPRING_ACCELERATION && mass > 0) {
        spring = (cn_Spring){CN_SPRING_FORCE, min_f(spring.stiffness * mass, CN_MAX_LOAD),
                             min_f(spring.damping * mass, CN_MAX_LOAD)};
    }
    if (spring.mode == CN_SPRING_RIGID) spring = (cn_Spring){CN_SPRING_ACCELERATION, 0, RIGID_DAMPING};
    wide->stiffness[lane] = spring.stiffness;
    wide->damping[lane] = spring.damping;
    wide->per_mass[lane] = spring.mode == CN_SPRING_FORCE ? 0 : -1;
    wide->bound[lane] = spring.stiffness > 0 || spring.damping > 0 ? bound : 0;
}

static float impulse_bound(float max_force, float h) {
    return max_force > 0 ? max_force * h : FLT_MAX;
}

// Returns a wheel joint's share of the mass of its chassis, or zero for any other joint.
static float sprung_mass(const World* world, int32_t index) {
    int32_t chassis = world->joints.records.data[index].bodies[1];
    if (world->joints.setups.data[index].kind != CN_JOINT_WHEEL ||
        !(world->joints.records.data[index].flags & JOINT_B_DYNAMIC))
        return 0;
    int32_t wheels = 0;
    for (int32_t edge = world->joints.first_edges.data[chassis]; edge != NONE; edge = joint_edge_next(world, edge)) {
        const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        wheels += side_of_edge(edge) == 1 && joint->plan.group == CN_JOINT_WHEEL && (joint->flags & JOINT_ACTS);
    }
    return (float)(world->bodies.records.data[chassis].mass / wheels);
}

static float spin_cap(const World* world, const Joint* joint, int32_t side) {
    return joint->flags & JOINT_A_DYNAMIC << side ? world->bodies.dynamics.data[joint->bodies[side]].max_angular_speed
                                                  : FLT_MAX;
}

static bool may_pass_spin_caps(const World* world, const Joint* joint, float speed) {
    return speed > min_f(spin_cap(world, joint, 0), spin_cap(world, joint, 1));
}

// The fastest that A can turn against B about a direction before either meets its cap. A motor that asked for more
// would lose what it gave one body to the cap, and spin the other up with the reaction for ever.
static float reachable_spin(const World* world, const Joint* joint, Vec3 direction) {
    float a = vec3_dot(direction, body_or_world_state(world, joint->bodies[0])->angular_velocity);
    float b = vec3_dot(direction, body_or_world_state(world, joint->bodies[1])->angular_velocity);
    return max_f(0, min_f(spin_cap(world, joint, 0) - b, spin_cap(world, joint, 1) + a));
}

static float motor_speed(const World* world, int32_t index, const cn_AxisDef* def) {
    const Joint* joint = &world->joints.records.data[index];
    float speed = fabsf(def->target_speed);
    if (measure_is_linear((int32_t)def->axis) || !may_pass_spin_caps(world, joint, speed)) return def->target_speed;
    float sign = def->target_speed < 0 ? -1.0F : 1.0F;
    Vec3 direction = vec3_scale(joint_read_axis(world, index, (int32_t)def->axis).direction, sign);
    return sign * min_f(speed, reachable_spin(world, joint, direction));
}

// Returns a pull's target spin, cut to what the spin caps allow. Both are local to B.
static Vec3 pull_spin(const World* world, const Joint* joint, Vec3 target) {
    float speed = vec3_length(target);
    if (!may_pass_spin_caps(world, joint, speed)) return target;
    Vec3 direction = quat_rotate(body_or_world_state(world, joint->bodies[1])->rotation, vec3_scale(target, 1 / speed));
    return vec3_scale(target, min_f(1, reachable_spin(world, joint, direction) / speed));
}

static void set_range(AxisSpring* spring, int32_t lane, double low, double high, double origin) {
    spring->low[lane] = (float)(low - origin);
    spring->high[lane] = (float)(high - origin);
}

static double origin_of(const JointElements* elements, int32_t lane, int32_t measure) {
    return elements->counted_axis[lane] == measure ? elements->whole_turns[lane] : 0;
}

static void prepare_axis(const SolverBodies* bodies, const JointElements* elements, WideAxis* axis, int32_t lane,
                         int32_t index) {
    int32_t measure = axis->row.measure;
    int32_t found = joint_find_axis(bodies->world, index, measure);
    if (found == NONE) return;
    axis->records[lane] = found;
    const JointAxis* record = &bodies->world->joints.axes.data[found];
    const cn_AxisDef* def = &record->def;
    uint32_t used = axis_elements(def);
    // A measure that is never negative needs no lower limit at or below zero.
    float min = (MEASURES_UNSIGNED >> def->axis & 1) && def->min <= 0 ? -INFINITY : def->min;
    double origin = origin_of(elements, lane, measure);
    float mass = measure == CN_AXIS_Y ? sprung_mass(bodies->world, index) : 0;
    AxisSpring* springs = axis->springs;

    for (uint32_t fresh = used & ~axis->row.elements & ~(1U << ELEMENT_HARD_LIMIT); fresh != 0; fresh &= fresh - 1) {
        CLEAR_STRUCT(&springs[__builtin_ctz(fresh)]);
    }
    axis->row.elements |= used;
    for (int32_t element = 0; element < AXIS_ELEMENT_COUNT; element++)
        axis->impulses[element][lane] = used >> element & 1 ? record->impulses[element] : 0;
    // With no limits, an angle goes the shorter way to its target.
    bool limited = isfinite(def->min) || isfinite(def->max);
    axis->row.middle[lane] = limited ? axis_middle(def) : used >> ELEMENT_MOTOR & 1 ? def->target : def->rest;
    if (used >> ELEMENT_FRICTION & 1)
        set_spring(&springs[ELEMENT_FRICTION].spring, lane, RIGID, 0, def->friction * bodies->h);
    if (used >> ELEMENT_SPRING & 1) {
        set_spring(&springs[ELEMENT_SPRING].spring, lane, def->spring, mass, FLT_MAX);
        set_range(&springs[ELEMENT_SPRING], lane, def->rest, def->rest, origin);
    }
    if (used >> ELEMENT_MOTOR & 1) {
        set_spring(&springs[ELEMENT_MOTOR].spring, lane, def->motor, mass, impulse_bound(def->max_force, bodies->h));
        set_range(&springs[ELEMENT_MOTOR], lane, def->target, def->target, origin);
        springs[ELEMENT_MOTOR].speed[lane] = motor_speed(bodies->world, index, def);
    }
    if (used >> ELEMENT_SOFT_LIMIT & 1) {
        set_spring(&springs[ELEMENT_SOFT_LIMIT].spring, lane, def->limit_spring, mass, FLT_MAX);
        set_range(&springs[ELEMENT_SOFT_LIMIT], lane, min, def->max, origin);
    }
    if (used >> ELEMENT_HARD_LIMIT & 1) {
        axis->min[lane] = (float)(min - origin);
        axis->max[lane] = (float)(def->max - origin);
    }
}

static void prepare_lock(const World* world, const JointElements* elements, JointLock* lock, int32_t lane,
                         int32_t index) {
    int32_t measure = lock->row.measure;
    lock->used[lane] = -1;
    int32_t found = measure < CN_AXIS_COUNT ? joint_find_axis(world, index, measure) : NONE;
    const cn_AxisDef* def = found == NONE ? NULL : &world->joints.axes.data[found].def;
    if (def == NULL || def->min != def->max) return;
    lock->row.middle[lane] = lock->target[lane] = (float)(def->max - origin_of(elements, lane, measure));
}

static void prepare_pull(const SolverBodies* bodies, WidePull* pull, int32_t lane, int32_t index) {
    const World* world = bodies->world;
    const JointSetup* setup = &world->joints.setups.data[index];
    float h = bodies->h;
    const cn_Pull* def = pull->element < PULL_ANGULAR_FRICTION ? &setup->options.linear : &setup->options.angular;
    if (pull->element == PULL_LINEAR_SPRING || pull->element == PULL_ANGULAR_SPRING) {
        set_spring(&pull->spring, lane, def->spring, 0, impulse_bound(def->max_force, h));
        wide3_set_lane(&pull->local_velocity, lane,
                       pull->element == PULL_LINEAR_SPRING
                           ? def->velocity
                           : pull_spin(world, &world->joints.records.data[index], def->velocity));
    } else {
        set_spring(&pull->spring, lane, RIGID, 0, def->friction * h);
    }
    pull->lanes |= 1U << lane;
    wide3_set_lane(&pull->impulse, lane, setup->pull_impulses[pull->element]);
}

// A body that is not awake is solver body 0, which is not turned, so its rotation goes into the frame.
static Quat frame_for_solver(const World* world, int32_t slot, Quat local) {
    return slot == NONE || body_is_awake(world, slot) ? local
                                                      : quat_mul(world->bodies.states.data[slot].rotation, local);
}

static bool moves_every_way(const World* world, int32_t slot) {
    if (slot == NONE) return false;
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    Vec3 least = vec3_min(dynamics->inverse_mass, dynamics->inverse_inertia);
    return least.x > 0 && least.y > 0 && least.z > 0 && !(dynamics->flags & DYNAMICS_LOCKED_ROTATION);
}

static void prepare_lane(const SolverBodies* bodies, JointElements* elements, int32_t lane, int32_t index) {
    const World* world = bodies->world;
    const Joint* joint = &world->joints.records.data[index];
    const JointSetup* setup = &world->joints.setups.data[index];
    set_quat_lane(&elements->frame_a, lane, frame_for_solver(world, joint->bodies[0], setup->rotations[0]));
    set_quat_lane(&elements->frame_b, lane, frame_for_solver(world, joint->bodies[1], setup->rotations[1]));
    if (joint->plan.pulls != 0)
        set_quat_lane(&elements->aim, lane, frame_for_solver(world, joint->bodies[1], setup->aim));
    wide3_set_lane(&elements->angular_impulse, lane, joint->angular_impulse);
    elements->holds_point[lane] = joint->plan.locks & MEASURES_WHOLE_POINT ? -1 : 0;
    elements->only_turns &= elements->holds_point[lane] != 0;
    elements->at_both_frames[lane] = plan_acts_at_both_frames(joint->plan) ? -1 : 0;
    elements->restricted[lane] =
        moves_every_way(world, joint->bodies[0]) || moves_every_way(world, joint->bodies[1]) ? 0 : -1;
    elements->upright[lane] = setup->kind == CN_JOINT_DRIVE && setup->options.upright ? -1 : 0;
    int32_t counted = elements->counted_axis[lane] = setup->counted_axis;
    if (counted != NONE) {
        double angle = joint_expected_angle(world, index);
        elements->whole_turns[lane] = 2 * PI * floor(angle / (2 * PI) + 0.5);
        elements->angle[lane] = (float)(angle - elements->whole_turns[lane]);
        wide3_set_lane(&elements->free_axis, lane,
                       vec3(counted == CN_AXIS_ANGLE_X, counted == CN_AXIS_ANGLE_Y, counted == CN_AXIS_ANGLE_Z));
    }
    for (JointLock* lock = elements->locks; lock < elements->locks + elements->lock_count; lock++) {
        if (joint->plan.locks >> lock->row.measure & 1) prepare_lock(world, elements, lock, lane, index);
    }
    for (WideAxis* axis = elements->axes; axis < elements->axes + elements->axis_count; axis++) {
        if (joint->plan.axes >> axis->row.measure & 1) prepare_axis(bodies, elements, axis, lane, index);
    }
    for (WidePull* pull = elements->pulls; pull < elements->pulls + elements->pull_count; pull++) {
        if (joint->plan.pulls >> pull->element & 1) prepare_pull(bodies, pull, lane, index);
    }
}

void elements_prepare(const SolverBodies* bodies, const JointLayout* layout, JointElements* elements) {
    elements->frame_a.w = elements->frame_b.w = elements->aim.w = f4(1);
    elements->counted_axis = i4(NONE);
    elements->only_turns = !((elements->plan.locks | elements->plan.axes) & MEASURES_LINEAR) &&
                           !(elements->plan.pulls & (1U << PULL_LINEAR_FRICTION | 1U << PULL_LINEAR_SPRING));
    JointLock* lock = elements->locks;
    for (uint32_t set = elements->plan.locks & ~MEASURES_WHOLE_POINT; set != 0; set &= set - 1, lock++) {
        lock->row.measure = __builtin_ctz(set);
        lock->used = i4(0);
        lock->row.middle = lock->target = f4(0);
    }
    WideAxis* axis = elements->axes;
    for (uint32_t set = elements->plan.axes; set != 0; set &= set - 1, axis++) {
        axis->row.measure = __builtin_ctz(set);
        axis->row.elements = 0;
        axis->row.middle = f4(0);
        axis->records = i4(NONE);
        axis->min = f4(-INFINITY);
        axis->max = f4(INFINITY);
        CLEAR_STRUCT(&axis->impulses);
    }
    WidePull* pull = elements->pulls;
    for (uint32_t set = elements->plan.pulls; set != 0; set &= set - 1, pull++) {
        CLEAR_STRUCT(pull);
        pull->element = __builtin_ctz(set);
    }
    for (int32_t lane = 0; lane < LANES && layout->members[lane] != NONE; lane++)
        prepare_lane(bodies, elements, lane, layout->members[lane]);
}

static void store_axis(JointAxis* records, const WideAxis* axis) {
    _Static_assert(ELEMENT_HARD_LIMIT == LANES, "The other elements fill one row.");
    const F4* impulses = axis->impulses;
    F4x4 springs =
        f4_transpose(f4_stored(impulses[0]), f4_stored(impulses[1]), f4_stored(impulses[2]), f4_stored(impulses[3]));
    F4 limits = f4_staged(f4_stored(impulses[ELEMENT_HARD_LIMIT]));
    _Pragma("GCC unroll 1") for (int32_t lane = 0; lane < LANES; lane++) {
        if (axis->records[lane] == NONE) continue;
        float* stored = records[axis->records[lane]].impulses;
        f4_store(stored, springs.row[lane]);
        stored[ELEMENT_HARD_LIMIT] = limits[lane];
    }
}

// By now the records have left the cache. They are only written, so nothing waits for them.
void elements_store(World* world, const JointLayout* layout, const JointElements* elements) {
    JointSetup* setups = world->joints.setups.data;
    F4 angle = f4_staged(f4_stored(elements->angle));
    for (int32_t lane = 0; lane < LANES; lane++) {
        if (elements->counted_axis[lane] != NONE)
            setups[layout->members[lane]].angle = elements->whole_turns[lane] + angle[lane];
    }
    for (int32_t i = 0; i < elements->axis_count; i++) store_axis(world->joints.axes.data, &elements->axes[i]);
    for (const WidePull* pull = elements->pulls; pull < elements->pulls + elements->pull_count; pull++) {
        Wide3 impulse =
            wide3_staged((Wide3){f4_stored(pull->impulse.x), f4_stored(pull->impulse.y), f4_stored(pull->impulse.z)});
        for (int32_t lane = 0; lane < LANES; lane++) {
            if (pull->lanes >> lane & 1)
                setups[layout->members[lane]].pull_impulses[pull->element] = wide3_lane(&impulse, lane);
        }
    }
}
