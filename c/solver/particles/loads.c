// Gives dynamic bodies the forces of their walls. A body may be far lighter than the particles on it, and would then be
// thrown back and forth. So its move is solved for first, with the stiffness of all its walls, and the forces are taken
// where it ends. They are not quite linear. The body gets what was solved for, and its particles share what is left.
// Dynamic bodies have the first links.
#define CN_OPTIMIZE_FOR_SPEED

#include "math/matrix_double.h"
#include "solver/particles/cloud.h"

// A partner is at the end of the micro-step, and forces are taken the lead after its start.
static void aim(const Cloud* cloud, const Partner* partner, WallMotion* motion) {
    float back = cloud->cluster->h - motion->lead;
    motion->shift = partner->shift - motion->seen_shift - (partner->velocity + partner->last_velocity) * back;
    motion->turn = partner->turn - motion->seen_turn - (partner->spin + partner->last_spin) * back;
    motion->slip = partner->shift - motion->last_shift;
    motion->slip_turn = partner->turn - motion->last_turn;
}

void loads_aim(Cloud* cloud) {
    const Cluster* cluster = cloud->cluster;
    bool first = cluster->elapsed == cluster->h;
    for (int32_t i = 0; i < cloud->member->link_count; i++) {
        const Partner* partner = cloud->member->links[i].partner;
        WallMotion* motion = &cloud->motions[i];
        if (partner == NULL) continue;
        // With less, a body that is lighter than its particles would swing.
        motion->lead = partner->dynamic ? cluster->h : cloud->lead;
        if (!partner->moves) continue;
        if (first) {
            motion->last_shift =
                partner->shift_before - (partner->velocity + partner->last_velocity) * (cloud->interval - cluster->h);
            motion->last_turn =
                partner->turn_before - (partner->spin + partner->last_spin) * (cloud->interval - cluster->h);
        }
        aim(cloud, partner, motion);
    }
}

INLINE void add_outer(Pose* sum, F4 a, F4 b) {
    sum->x += a * b[0];
    sum->y += a * b[1];
    sum->z += a * b[2];
}

INLINE void add_direction(WallLoad* load, F4 direction, F4 arm, float stiffness) {
    F4 lever = row_cross(arm, direction);
    add_outer(&load->pushing, direction * stiffness, direction);
    add_outer(&load->coupling, direction * stiffness, lever);
    add_outer(&load->turning, lever * stiffness, lever);
}

static void sum_loads(Cloud* cloud, bool with_stiffness) {
    memset(cloud->loads, 0, (size_t)cloud->dynamic_count * sizeof(WallLoad));
    for (int32_t k = 0; k < cloud->pressing_count; k++) {
        int32_t i = cloud->pressing[k];
        for (int32_t w = MOST_WALLS * i; w < MOST_WALLS * i + cloud->wall_counts[i]; w++) {
            int32_t link = cloud->walls[w].link;
            const Partner* partner = cloud->member->links[link].partner;
            if (!partner->dynamic) continue;
            F4 spring;
            WallForce force = cloud->grains ? grains_wall_force(cloud, i, w, &spring) : liquid_wall_force(cloud, i, w);
            WallLoad* load = &cloud->loads[link];
            const WallMotion* motion = &cloud->motions[link];
            F4 arm = (cloud->at[i] - motion->center - (partner->shift_before - motion->seen_shift)) * XYZ;
            F4 normal = cloud->planes[w] * XYZ;
            load->force -= force.acceleration;
            load->torque -= row_cross(arm, force.acceleration);
            load->walls++;
            if (!with_stiffness) {
                load->arms += arm;
                add_outer(&load->spread, arm, arm);
            }
            if (!with_stiffness || force.firmness + force.grip == 0) continue;
            load->pressed += row_dot(normal, force.acceleration);
            load->count += force.firmness > 0;
            add_direction(load, normal, arm, force.firmness);
            add_outer(&load->turning, arm * -force.grip, arm);
            F4 spread = f4(force.grip * row_dot(arm, arm));
            F4 held = arm * force.grip;
            load->turning.x[0] += spread[0];
            load->turning.y[1] += spread[0];
            load->turning.z[2] += spread[0];
            load->pushing.x[0] += force.grip;
            load->pushing.y[1] += force.grip;
            load->pushing.z[2] += force.grip;
            load->coupling.x += (F4){0, -held[2], held[1], 0};
            load->coupling.y += (F4){held[2], 0, -held[0], 0};
            load->coupling.z += (F4){-held[1], held[0], 0, 0};
        }
    }
}

// With R for the body's response, its move is Δ = R (f - K Δ).
static void solve_move(const Partner* partner, const WallLoad* load, float scale, F4* shift, F4* turn) {
    Pose coupling = pose_turned_back(&load->coupling);
    const F4 forces[7] = {load->pushing.x,  load->pushing.y,  load->pushing.z, load->coupling.x,
                          load->coupling.y, load->coupling.z, load->force};
    const F4 torques[7] = {coupling.x,      coupling.y,      coupling.z,  load->turning.x,
                           load->turning.y, load->turning.z, load->torque};
    double rows[6][7];
    for (int32_t column = 0; column < 7; column++) {
        F4 moved = partner->inverse_mass * forces[column] * scale;
        F4 turned = pose_rotate(&partner->inverse_inertia, torques[column]) * scale;
        for (int32_t k = 0; k < 6; k++) rows[k][column] = (double)(k < 3 ? moved[k] : turned[k - 3]) + (k == column);
    }
    for (int32_t k = 0; k < 6; k++) {
        int32_t pivot = k;
        for (int32_t row = k + 1; row < 6; row++) pivot = fabs(rows[row][k]) > fabs(rows[pivot][k]) ? row : pivot;
        double inverse = 1 / rows[pivot][k];
        for (int32_t column = k; column < 7; column++) {
            double value = rows[pivot][column] * inverse;
            rows[pivot][column] = rows[k][column];
            rows[k][column] = value;
        }
        for (int32_t row = 0; row < 6; row++) {
            double factor = row == k ? 0 : rows[row][k];
            for (int32_t column = k; column < 7; column++) rows[row][column] -= factor * rows[k][column];
        }
    }
    *shift = f4_finite((F4){(float)rows[0][6], (float)rows[1][6], (float)rows[2][6], 0});
    *turn = f4_finite((F4){(float)rows[3][6], (float)rows[4][6], (float)rows[5][6], 0});
}

static void push_body(Cloud* cloud, int32_t index) {
    Link* link = &cloud->member->links[index];
    const WallLoad* load = &cloud->loads[index];
    WallMotion* motion = &cloud->motions[index];
    // An acceleration times this is a correction.
    float scale = cloud->mass * cloud->interval * cloud->cluster->h;
    F4 shift;
    F4 turn;
    solve_move(link->partner, load, scale * link->partner->reach, &shift, &turn);
    Pose coupling = pose_turned_back(&load->coupling);
    F4 force = f4_finite(load->force - pose_rotate(&load->pushing, shift) - pose_rotate(&load->coupling, turn));
    F4 torque = f4_finite(load->torque - pose_rotate(&coupling, shift) - pose_rotate(&load->turning, turn));
    link_push(cloud->cluster, link, force * scale, torque * scale);
    link->touching = max_f(link->touching, cloud->mass * (float)load->count);
    const BodyStore* bodies = &cloud->cluster->world->bodies;
    double radius = max_f(bodies->fits.data[link->slot].outer_radius, cloud->spacing);
    if (load->count > 0)
        cloud->burden = max_f(cloud->burden,
                              (float)min_d(bodies->records.data[link->slot].mass / (2 * radius * radius), CN_MAX_MASS));
    motion->shift += shift;
    motion->turn += turn;
    motion->slip += shift;
    motion->slip_turn += turn;
    motion->rest = -force;
    motion->rest_spin = -torque;
    if (cloud->grains && load->count > 0)
        cloud->bearing =
            max_f(cloud->bearing, load->pressed * cloud->spacing / (cloud->stiffness * (float)load->count));
}

// As the particles would move if they were one rigid body, of which each is a ball as wide as the spacing.
static void share_rest(Cloud* cloud, int32_t index) {
    const WallLoad* load = &cloud->loads[index];
    WallMotion* motion = &cloud->motions[index];
    float count = (float)load->walls;
    F4 force = motion->rest + load->force;
    F4 mean = load->arms / count;
    F4 torque = motion->rest_spin + load->torque - row_cross(mean, force);
    Pose spread = load->spread;
    add_outer(&spread, -load->arms, mean);
    float trace = spread.x[0] + spread.y[1] + spread.z[2] + 0.1F * count * cloud->spacing * cloud->spacing;
    Mat3d inertia = mat3_widen(&(Mat3){vec3_from_row((F4){trace, 0, 0, 0} - spread.x),
                                       vec3_from_row((F4){0, trace, 0, 0} - spread.y),
                                       vec3_from_row((F4){0, 0, trace, 0} - spread.z)});
    inertia = mat3d_inverse(&inertia);
    motion->rest_spin = f4_finite(row_from_vec3(vec3d_round(mat3d_mul(&inertia, row_widen(torque)))));
    F4 moved = cloud->member->links[index].partner->shift_before - motion->seen_shift;
    motion->rest = force / count - row_cross(motion->rest_spin, mean + moved);
}

void loads_exchange(Cloud* cloud) {
    cloud->bearing = cloud->burden = 0;
    if (cloud->pressing_count > 0) {
        sum_loads(cloud, true);
        for (int32_t i = 0; i < cloud->dynamic_count; i++) {
            if (cloud->loads[i].walls > 0) push_body(cloud, i);
        }
        for (int32_t k = 0; k < cloud->pressing_count && !cloud->grains; k++)
            liquid_press_again(cloud, cloud->pressing[k]);
        sum_loads(cloud, false);
        for (int32_t i = 0; i < cloud->dynamic_count; i++) {
            if (cloud->loads[i].walls > 0) share_rest(cloud, i);
        }
    }
    for (int32_t i = 0; i < cloud->member->link_count; i++) {
        const Partner* partner = cloud->member->links[i].partner;
        if (partner == NULL) continue;
        cloud->motions[i].last_shift = partner->shift;
        cloud->motions[i].last_turn = partner->turn;
    }
}

void loads_hold_off(Cloud* cloud) {
    const Cluster* cluster = cloud->cluster;
    for (int32_t k = 0; k < cloud->pressing_count; k++) {
        int32_t i = cloud->pressing[k];
        for (int32_t w = MOST_WALLS * i; w < MOST_WALLS * i + cloud->wall_counts[i]; w++) {
            Link* link = &cloud->member->links[cloud->walls[w].link];
            if (!link->partner->dynamic) continue;
            float depth = wall_depth(cloud, w, link->partner, cloud->at[i] + cloud->velocity[i] * cluster->h);
            if (!(depth > 0)) continue;
            F4 normal = cloud->planes[w] * XYZ;
            F4 arm = (cloud->at[i] - cloud->motions[cloud->walls[w].link].center) * XYZ;
            // One that is inside leaves as if the body were not there to be pushed, or it would throw a light one.
            float other = cloud->walls[w].least > 0 ? row_dot(normal, partner_response(link->partner, arm, normal)) : 0;
            F4 correction = normal * (depth / (1 / cloud->mass + other));
            cloud->velocity[i] += correction / (cloud->mass * cluster->h);
            if (cloud->walls[w].least > 0) link_push(cluster, link, -correction, row_cross(correction, arm));
        }
    }
}
