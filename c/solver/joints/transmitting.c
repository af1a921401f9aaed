#define CN_OPTIMIZE_FOR_SIZE

#include "solver/joints/transmitting.h"

#include "world/joints/frames.h"

static void prepare(const World* world, Transmission* transmission) {
    int32_t index = transmission->joint;
    transmission->kind = world->joints.setups.data[index].kind;
    if (transmission->kind == CN_JOINT_PATH) {
        transmission->count = transmission_bodies(world, index, transmission->slots);
        transmission->travel = joint_expected_angle(world, index);
        int32_t carrier = transmission->slots[1];
        Spline spline = path_spline(world, index);
        transmission->origin = carrier != NONE && body_is_awake(world, carrier)
                                   ? vec3_widen(world->bodies.fits.data[carrier].local_center)
                                   : spline_at(&spline, transmission->travel).point;
    } else {
        transmission->count = transmission_measure_now(world, index, kind_main_axis(transmission->kind),
                                                       transmission->slots, &transmission->axis);
        if (transmission->kind == CN_JOINT_GEAR && (world->joints.records.data[index].flags & JOINT_JUMPED))
            ((Gear*)joint_numbers(world, index))->offset += transmission->axis.value;
    }
    for (int32_t i = 0; i < transmission->count; i++) {
        int32_t slot = transmission->slots[i];
        transmission->bodies[i] = slot == NONE ? 0 : world->work.solver_indices.data[slot];
    }
}

void transmissions_prepare(const SolverBodies* bodies, const JointLayout* layout) {
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t index = layout->members[lane];
        bool transmits = index != NONE && kind_transmits(bodies->world->joints.setups.data[index].kind);
        layout->transmissions[lane] = (Transmission){.joint = transmits ? index : NONE};
        if (transmits) prepare(bodies->world, &layout->transmissions[lane]);
    }
}

static BodyPose pose_of(const SolverBodies* bodies, const Transmission* transmission, int32_t side) {
    BodyPose pose = body_pose_now(bodies->world, transmission->slots[side]);
    int32_t body = transmission->bodies[side];
    if (body == 0) return pose;
    pose.center = vec3d_add(pose.center, row_widen(bodies->states[body].shift));
    f4_store(&pose.rotation, bodies->rotations[body]);
    return pose;
}

// A body that is not awake is solver body 0, which is not turned, so its rotation goes into the frame.
static void move_frame(const SolverBodies* bodies, JointBundle* bundle, int32_t lane, Transmission* path) {
    const World* world = bodies->world;
    BodyPose a = pose_of(bodies, path, 0);
    BodyPose b = pose_of(bodies, path, 1);
    Vec3d arm = body_pose_arm(world, path->slots[0], &a, world->joints.setups.data[path->joint].points[0]);
    Vec3d from_origin = vec3d_sub(vec3d_add(vec3d_sub(a.center, b.center), arm),
                                  body_pose_arm(world, path->slots[1], &b, vec3d(0, 0, 0)));
    Spline spline = path_spline(world, path->joint);
    path->travel = spline_follow(&spline, rotate_precisely(quat_conjugate(b.rotation), from_origin), path->travel);
    SplinePoint at = spline_at(&spline, path->travel);
    path->tangent = rotate_precisely(b.rotation, at.tangent);
    path->curvature = rotate_precisely(b.rotation, at.curvature);
    path->turning = rotate_precisely(b.rotation, at.turning);

    Quat turn = path->bodies[1] == 0 ? b.rotation : QUAT_IDENTITY;
    Quat frame = quat_mul(turn, at.rotation);
    wide3_set_lane(&bundle->b.local_arm, lane, vec3d_round(rotate_precisely(turn, vec3d_sub(at.point, path->origin))));
    wide3_set_lane(&bundle->elements->frame_b.v, lane, quat_vector(frame));
    bundle->elements->frame_b.w[lane] = frame.w;
}

void transmissions_move_frames(const SolverBodies* bodies, JointBundle* bundle) {
    for (int32_t lane = 0; lane < LANES; lane++) {
        Transmission* transmission = &bundle->elements->transmissions[lane];
        if (transmission->kind == CN_JOINT_PATH) move_frame(bodies, bundle, lane, transmission);
    }
}

static Six row_at_arm(Vec3d direction, Vec3d arm) {
    return (Six){.parts = {direction, vec3d_cross(arm, direction)}};
}

static Vec3d arm_of(const JointBundle* bundle, int32_t side, int32_t lane) {
    return vec3_widen(wide3_lane(side == 0 ? &bundle->a.arm : &bundle->b.arm, lane));
}

static void set_path_rows(const JointBundle* bundle, int32_t lane, Transmission* path) {
    const Six turning = {.parts = {path->turning}};
    for (int32_t side = 0; side < 2; side++) {
        double sign = side == 0 ? 1 : -1;
        Six along = row_at_arm(vec3d_scale(path->tangent, sign), arm_of(bundle, side, lane));
        for (int32_t i = 0; i < 3; i++) {
            Vec3d axis = vec3d_scale(vec3d(i == 0, i == 1, i == 2), sign);
            path->rows[side][i] = row_at_arm(axis, arm_of(bundle, side, lane));
            path->rows[side][3 + i] = (Six){.parts = {{0, 0, 0}, axis}};
            six_add_scaled(&path->rows[side][3 + i], &along, -turning.at[i]);
        }
    }
}

// J M⁻¹ Jᵀ
static double inverse_mass_of(const SolverBodies* bodies, const Transmission* transmission,
                              const TransmittedAxis* axis) {
    double sum = 0;
    for (int32_t i = 0; i < transmission->count; i++) {
        const Response* response = &bodies->responses[transmission->bodies[i]];
        Vec3d v = axis->linear[i];
        Vec3d w = axis->angular[i];
        sum += vec3d_dot(row_widen(response->inverse_mass), vec3d(v.x * v.x, v.y * v.y, v.z * v.z)) +
               vec3d_dot(row_widen(response->inertia_diagonal), vec3d(w.x * w.x, w.y * w.y, w.z * w.z)) +
               2 * vec3d_dot(row_widen(response->inertia_products), vec3d(w.x * w.y, w.x * w.z, w.y * w.z));
    }
    return sum;
}

// Returns the row of a lock or an axis, or null if the bundle has none for that measure.
static JointRow* row_of(JointElements* elements, int32_t measure, bool locked) {
    for (int32_t i = 0; i < (locked ? elements->lock_count : elements->axis_count); i++) {
        JointRow* row = locked ? &elements->locks[i].row : &elements->axes[i].row;
        if (row->measure == measure) return row;
    }
    return NULL;
}

typedef struct Lane {
    const SolverBodies* bodies;
    JointBundle* bundle;
    int32_t index;
    Following following;
    Transmission* transmission;
} Lane;

// Measures an axis of a gear or a pulley into its lock and its elements. `direction` picks its speed out of u.
static void measure_axis(const Lane* lane, int32_t measure, Vec3 direction, TransmittedAxis* axis) {
    Transmission* transmission = lane->transmission;
    BodyPose poses[MOST_TRANSMITTED];
    for (int32_t i = 0; i < transmission->count; i++) {
        Vec3d turn = row_widen(lane->bodies->states[transmission->bodies[i]].turn);
        poses[i] = pose_of(lane->bodies, transmission, i);
        poses[i].turn = vec3d_sub(turn, transmission->turns[i]);
        transmission->turns[i] = turn;
    }
    transmission_measure(lane->bodies->world, transmission->joint, measure, transmission->slots, transmission->count,
                         poses, transmission->axis.counted, axis);
    transmission->inverse_mass = inverse_mass_of(lane->bodies, transmission, axis);
    for (int32_t locked = 0; locked < 2; locked++) {
        JointRow* row = row_of(lane->bundle->elements, measure, locked);
        if (row == NULL) continue;
        wide3_set_lane(&row->direction, lane->index, direction);
        row->value[lane->index] = (float)axis->value;
        if (lane->following == FOLLOW_MEASURES) continue;
        row->inverse_mass[lane->index] = (float)min_d(transmission->inverse_mass, FLT_MAX);
        row->mass[lane->index] = f4_invert_positive(row->inverse_mass)[lane->index];
    }
}

static void measure_gear(const Lane* lane) {
    Transmission* gear = lane->transmission;
    JointElements* elements = lane->bundle->elements;
    measure_axis(lane, CN_AXIS_X, vec3(1, 0, 0), &gear->axis);
    for (int32_t i = 0; i < gear->count; i++)
        gear->rows[i][0] = (Six){.parts = {gear->axis.linear[i], gear->axis.angular[i]}};
    for (int32_t i = 0; i < elements->lock_count && gear->axis.idle; i++) elements->locks[i].used[lane->index] = 0;
}

static void measure_pulley(const Lane* lane) {
    Transmission* pulley = lane->transmission;
    for (int32_t side = 0; side < 2; side++) {
        TransmittedAxis part;
        measure_axis(lane, CN_AXIS_X + side, vec3(side == 0, side == 1, 0), &part);
        Vec3d along = part.linear[side];
        Vec3d first = vec3d_normalize(vec3d_cross(along, fabs(along.x) < 0.5 ? vec3d(1, 0, 0) : vec3d(0, 1, 0)));
        Vec3d arm = arm_of(lane->bundle, side, lane->index);
        pulley->rows[side][side] = row_at_arm(along, arm);
        pulley->rows[side][PULLEY_ACROSS + 2 * side] = row_at_arm(first, arm);
        pulley->rows[side][PULLEY_ACROSS + 2 * side + 1] = row_at_arm(vec3d_cross(along, first), arm);
        pulley->lengths[side] = part.value;
    }
    double ratio = ((const Pulley*)joint_numbers(lane->bodies->world, pulley->joint))->ratio;
    measure_axis(lane, CN_AXIS_DISTANCE, vec3(1, (float)ratio, 0), &pulley->axis);
}

// The frames measure only what is left after the distance along the curve.
static void measure_path(const Lane* lane) {
    JointElements* elements = lane->bundle->elements;
    set_path_rows(lane->bundle, lane->index, lane->transmission);
    for (int32_t locked = 0; locked < 2; locked++) {
        JointRow* row = row_of(elements, CN_AXIS_X, locked);
        if (row == NULL) continue;
        row->value[lane->index] += (float)(lane->transmission->travel - elements->whole_turns[lane->index]);
        elements->angle[lane->index] = row->value[lane->index];
    }
}

void transmissions_measure(const SolverBodies* bodies, JointBundle* bundle, Following following) {
    for (int32_t i = 0; i < LANES; i++) {
        Lane lane = {bodies, bundle, i, following, &bundle->elements->transmissions[i]};
        if (lane.transmission->kind == CN_JOINT_GEAR) measure_gear(&lane);
        if (lane.transmission->kind == CN_JOINT_PULLEY) measure_pulley(&lane);
        if (lane.transmission->kind == CN_JOINT_PATH) measure_path(&lane);
    }
}

void transmission_store(World* world, const Transmission* transmission) {
    if (transmission->kind != CN_JOINT_GEAR) return;
    world->joints.setups.data[transmission->joint].angle = transmission->axis.counted;
    if (transmission->axis.idle) world->joints.records.data[transmission->joint].flags |= JOINT_JUMPED;
}
