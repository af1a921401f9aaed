#define CN_OPTIMIZE_FOR_SIZE

#include "world/joints/transmissions.h"

#include "include/cairn/transmissions.h"
#include "world/joints/frames.h"

// The runs of joints that are gone stay until the array is full.
static void drop_dead_runs(World* world) {
    double* numbers = world->joints.numbers.data;
    int32_t kept = 0;
    for (int32_t at = 0, size; at < world->joints.numbers.count; at += size) {
        size = RUN_HEAD + (int32_t)numbers[at];
        int32_t index = (int32_t)numbers[at + 1];
        JointSetup* setup = &world->joints.setups.data[index];
        if (world->joints.records.data[index].id == 0 || setup->first_number != at + RUN_HEAD) continue;
        memmove(numbers + kept, numbers + at, (size_t)size * sizeof *numbers);
        setup->first_number = kept + RUN_HEAD;
        kept += size;
    }
    world->joints.numbers.count = kept;
}

bool joints_reserve_numbers(World* world, int32_t count) {
    if ((int64_t)world->joints.numbers.count + RUN_HEAD + count <= world->joints.numbers.capacity) return true;
    drop_dead_runs(world);
    return array_reserve(&world->allocator, world->joints.numbers,
                         2 * (int64_t)world->joints.numbers.count + RUN_HEAD + count);
}

void* joint_add_numbers(World* world, int32_t index, int32_t count) {
    array_push(world->joints.numbers, count);
    array_push(world->joints.numbers, index);
    world->joints.setups.data[index].first_number = world->joints.numbers.count;
    world->joints.numbers.count += count;
    return joint_numbers(world, index);
}

bool gear_takes_axis(uint32_t axis) {
    return axis < CN_AXIS_COUNT && ((MEASURES_POINT | MEASURES_PERIODIC | 1U << CN_AXIS_DISTANCE) >> axis & 1);
}

static bool ratio_is_valid(double ratio) {
    return ratio >= 1 / CN_MAX_RATIO && ratio <= CN_MAX_RATIO;
}

static bool knots_are_valid(const uint8_t* bytes, uint32_t count) {
    double start = 0;
    for (uint32_t i = 0; i < count; i++) {
        Knot knot;
        memcpy(&knot, bytes + i * sizeof knot, sizeof knot);
        if (!(i == 0 ? knot.start == 0 : knot.start - start >= CN_MIN_SIZE / 2) || !(vec3d_length(knot.slope) <= 4) ||
            !(vec3d_length(knot.normal) <= 2))
            return false;
        start = knot.start;
    }
    return count >= 2 && count <= CN_MAX_PATH_POINTS + 1;
}

bool joint_numbers_are_valid(uint32_t kind, const uint8_t* bytes, uint32_t count) {
    union {
        double numbers[sizeof(Pulley) / sizeof(double)];
        Gear gear;
        Pulley pulley;
    } head = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        double number;
        memcpy(&number, bytes + i * sizeof number, sizeof number);
        if (!(fabs(number) <= MOST_COORDINATE)) return false;
        if (i < sizeof head / sizeof number) head.numbers[i] = number;
    }
    size_t size = count * sizeof(double);
    if (kind == CN_JOINT_PULLEY) return size == sizeof(Pulley) && ratio_is_valid(head.pulley.ratio);
    if (kind == CN_JOINT_PATH)
        return size % sizeof(Knot) == sizeof(Track) && knots_are_valid(bytes + sizeof(Track), size / sizeof(Knot));
    bool valid = size == sizeof(Gear) && ratio_is_valid(fabs(head.gear.ratio));
    for (int32_t i = 0; i < 2 && valid; i++) {
        valid = head.gear.joints[i] >= 1 && head.gear.joints[i] <= UINT32_MAX && head.gear.axes[i] >= 0 &&
                head.gear.axes[i] < CN_AXIS_COUNT && gear_takes_axis((uint32_t)head.gear.axes[i]);
    }
    return valid;
}

Spline path_spline(const World* world, int32_t index) {
    const Track* track = joint_numbers(world, index);
    return (Spline){track->knots, (int32_t)(joint_number_count(world, index) * sizeof(double) / sizeof(Knot)),
                    track->closed != 0};
}

static bool is_own(const Joint* gear, int32_t slot) {
    return slot != NONE && (slot == gear->bodies[0] || slot == gear->bodies[1]);
}

// Whether all that moves of one of a gear's joints is solved together with the gear. Islands are tied by dynamic
// bodies, and kinematic ones that are awake share a batch.
static bool is_tied(const World* world, const Joint* gear, const Joint* joint) {
    bool by_dynamic = false;
    bool by_kinematic = false;
    bool moves = false;
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        int32_t slot = joint->bodies[side];
        if (!world->bodies.records.data[slot].options.enabled) return false;
        by_dynamic |= is_own(gear, slot) && body_is_dynamic(world, slot);
        by_kinematic |= is_own(gear, slot) && body_is_awake(world, slot);
        moves |= !is_own(gear, slot) && body_is_awake(world, slot);
    }
    return joint->flags & JOINT_ACTS ? by_dynamic : by_kinematic || !moves;
}

// False if the gear is idle.
static bool find_geared(const World* world, int32_t index, int32_t joints[2]) {
    const Gear* gear = joint_numbers(world, index);
    for (int32_t i = 0; i < 2; i++) {
        joints[i] = id_map_find(&world->joints.ids, (cn_JointId)gear->joints[i]);
        if (joints[i] == NONE || !world->joints.setups.data[joints[i]].options.enabled ||
            kind_transmits(world->joints.setups.data[joints[i]].kind) ||
            !is_tied(world, &world->joints.records.data[index], &world->joints.records.data[joints[i]]))
            return false;
    }
    return true;
}

static int32_t place_of(const int32_t* slots, int32_t count, int32_t slot) {
    int32_t place = 0;
    while (place < count && slots[place] != slot) place++;
    return place;
}

int32_t transmission_bodies(const World* world, int32_t index, int32_t slots[MOST_TRANSMITTED]) {
    memcpy(slots, world->joints.records.data[index].bodies, 2 * sizeof *slots);
    int32_t count = 2;
    int32_t joints[2];
    if (world->joints.setups.data[index].kind != CN_JOINT_GEAR || !find_geared(world, index, joints)) return count;
    for (int32_t i = 0; i < 4; i++) {
        int32_t slot = world->joints.records.data[joints[i / 2]].bodies[i % 2];
        if (slot != NONE && place_of(slots, count, slot) == count && count < MOST_TRANSMITTED) slots[count++] = slot;
    }
    return count;
}

BodyPose body_pose_now(const World* world, int32_t slot) {
    return (BodyPose){slot == NONE ? vec3d(0, 0, 0) : world->bodies.placements.data[slot].center,
                      body_or_world_state(world, slot)->rotation,
                      {0, 0, 0}};
}

Vec3d body_pose_arm(const World* world, int32_t slot, const BodyPose* pose, Position local) {
    if (slot == NONE) return local;
    return rotate_precisely(pose->rotation, vec3d_sub(local, vec3_widen(world->bodies.fits.data[slot].local_center)));
}

typedef struct Measuring {
    const World* world;
    const int32_t* slots;
    int32_t count;
    const BodyPose* poses;
    TransmittedAxis* axis;
} Measuring;

// Adds a joint's axis to the rows, times a factor, and returns its value. An angle is taken near to `near`, plus
// what its bodies have turned if it is the one that is counted.
static double add_geared(const Measuring* measuring, int32_t index, int32_t axis, double factor, double near,
                         bool counted) {
    const World* world = measuring->world;
    const JointSetup* setup = &world->joints.setups.data[index];
    int32_t places[2];
    Position points[2];
    WideQuat frames[2];
    Vec3d turns[2];
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = world->joints.records.data[index].bodies[side];
        places[side] = slot == NONE ? measuring->count : place_of(measuring->slots, measuring->count, slot);
        BodyPose pose = places[side] < measuring->count ? measuring->poses[places[side]] : body_pose_now(world, NONE);
        Vec3d arm = body_pose_arm(world, slot, &pose, setup->points[side]);
        points[side] = vec3d_add(pose.center, arm);
        turns[side] = pose.turn;
        frames[side] = wide_quat(quat_mul(pose.rotation, setup->rotations[side]));
        if (slot != NONE && measure_is_linear(axis)) measuring->axis->size += fabs(factor) * vec3d_length(arm);
    }
    JointPose pose;
    joint_pose_set(&pose, frames[0], frames[1], wide3(position_sub(points[0], points[1])));
    Measure measure;
    joint_measure(&pose, axis, &measure);
    Vec3d direction = vec3_widen(wide3_lane(&measure.direction, 0));
    double gain = vec3d_dot(direction, vec3d_sub(turns[0], turns[1]));
    if (counted && fabs(gain) < MOST_COUNTED_TURN) near += gain;
    for (int32_t side = 0; side < 2; side++) {
        int32_t place = places[side];
        if (place == measuring->count) continue;
        Vec3d row = vec3d_scale(direction, side == 0 ? factor : -factor);
        if (measure_is_linear(axis)) {
            measuring->axis->linear[place] = vec3d_add(measuring->axis->linear[place], row);
            row = vec3d_cross(vec3d_sub(points[0], measuring->poses[place].center), row);
        }
        measuring->axis->angular[place] = vec3d_add(measuring->axis->angular[place], row);
    }
    double value = measure.value[0];
    measuring->axis->size += fabs(factor) * (measure_is_linear(axis) ? fabs(value) : PI);
    return measure_is_linear(axis) ? value : value + 2 * PI * floor((near - value) / (2 * PI) + 0.5);
}

static void measure_gear(const Measuring* measuring, int32_t index) {
    const Gear* gear = joint_numbers(measuring->world, index);
    TransmittedAxis* axis = measuring->axis;
    int32_t joints[2];
    axis->idle = !find_geared(measuring->world, index, joints);
    if (axis->idle) return;
    axis->turns = !measure_is_linear((int32_t)gear->axes[0]);
    bool counts_first = gear_counted_side(gear) == 0;
    double second = add_geared(measuring, joints[1], (int32_t)gear->axes[1], -gear->ratio, axis->counted, true);
    double wanted = gear->offset + gear->ratio * second;
    double first = add_geared(measuring, joints[0], (int32_t)gear->axes[0], 1, counts_first ? axis->counted : wanted,
                              counts_first);
    axis->counted = counts_first ? first : second;
    axis->value = first - wanted;
}

static void measure_pulley(const Measuring* measuring, int32_t index, int32_t measure) {
    const World* world = measuring->world;
    const Pulley* pulley = joint_numbers(world, index);
    TransmittedAxis* axis = measuring->axis;
    for (int32_t side = 0; side < 2; side++) {
        const BodyPose* pose = &measuring->poses[side];
        Vec3d arm = body_pose_arm(world, measuring->slots[side], pose, world->joints.setups.data[index].points[side]);
        Vec3d rope = vec3d_sub(vec3d_add(pose->center, arm), pulley->over[side]);
        double factor = measure != CN_AXIS_DISTANCE ? measure == CN_AXIS_X + side : side == 0 ? 1 : pulley->ratio;
        double length = vec3d_length(rope);
        axis->linear[side] = length > DBL_EPSILON ? vec3d_scale(rope, factor / length) : vec3d(0, -factor, 0);
        axis->angular[side] = vec3d_cross(arm, axis->linear[side]);
        axis->value += factor * length;
    }
    axis->size = axis->value;
}

void transmission_measure(const World* world, int32_t index, int32_t measure, const int32_t slots[MOST_TRANSMITTED],
                          int32_t count, const BodyPose* poses, double counted, TransmittedAxis* axis) {
    *axis = (TransmittedAxis){.counted = counted};
    Measuring measuring = {world, slots, count, poses, axis};
    if (world->joints.setups.data[index].kind == CN_JOINT_GEAR) {
        measure_gear(&measuring, index);
    } else {
        measure_pulley(&measuring, index, measure);
    }
}

int32_t transmission_measure_now(const World* world, int32_t index, int32_t measure, int32_t slots[MOST_TRANSMITTED],
                                 TransmittedAxis* axis) {
    int32_t count = transmission_bodies(world, index, slots);
    BodyPose poses[MOST_TRANSMITTED] = {0};
    for (int32_t i = 0; i < count; i++) poses[i] = body_pose_now(world, slots[i]);
    transmission_measure(world, index, measure, slots, count, poses, world->joints.setups.data[index].angle, axis);
    return count;
}
