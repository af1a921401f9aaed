// One sub-step of a cluster.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/inertia.h"
#include "solver/deformables/stages.h"
#include "solver/particles/cloud.h"

// In points that a thread takes at a time: a microsecond or two of work.
// Benchmark: cloth.
#define POINT_GRAIN 1024

// In micro-steps a second: the fewest, so that a long step changes nothing but the cost.
// Test: physics/ropes "a hanging chain".
#define LEAST_RATE 239.0F

// Per second. The rate falls no faster than this once the error allows, or it would swing up and down.
// Benchmark: cloth.
#define RATE_DECAY 12.0F

// The most that the rate grows for added inertia in one sub-step, since a single impact adds much for a moment.
// Benchmark: cloth-draped.
#define RATE_GROWTH 1.5F

// A share of the spacing. A body may close this far in a micro-step, or it would stretch what it hits before the
// micro-steps had grown short enough.
// Test: physics/deformable-contacts "small, fast".
#define STRIKING_SHARE 0.5F

static float striking_rate(const Member* member) {
    float speed = 0;
    for (const Link* link = member->links; link < member->links + member->link_count; link++) {
        if (link->edge == NONE || link->partner == NULL || !link->partner->moves || link->arm > 0) continue;
        speed =
            max_f(speed, row_length(link->partner->velocity + link->partner->last_velocity - member->body_velocity));
    }
    return speed / (STRIKING_SHARE * member->spacing);
}

static int32_t steps_for(const Cluster* cluster, float rate) {
    return (int32_t)clamp_f(ceilf(min_f(rate, MOST_MICRO_RATE) * cluster->bodies->h * 0.9999F), 1, MOST_MICRO_STEPS);
}

static void choose_steps(Cluster* cluster) {
    float rate = LEAST_RATE;
    for (const Member* member = cluster->members; member < cluster->members + cluster->member_count; member++) {
        rate = max_f(rate, max_f(member->own.data->rate, striking_rate(member)));
        if (member->behavior->rate != NULL) rate = max_f(rate, member->behavior->rate(member));
    }
    cluster->steps = steps_for(cluster, rate);
    if (cluster->cloud_count > 0) {
        int32_t kicks = steps_for(cluster, max_f(clouds_rate(cluster), LEAST_RATE));
        cluster->kick_stride = (cluster->steps + kicks - 1) / kicks;
        cluster->steps = kicks * cluster->kick_stride;
    }
    float h = cluster->bodies->h / (float)cluster->steps;
    float ratio = cluster->h / h * (cluster->h / h);
    bool first = cluster->elapsed == 0;
    cluster->h = h;
    cluster->stiffened = first ? 1 : max_f(ratio, 1);
    for (int32_t i = 0; ratio != 1 && i < cluster->member_count; i++)
        inertia_rescale(&cluster->members[i], ratio, first);
}

// Both what a micro-step leaves of a strain and the inertia that it needs go with the square of its length.
static void follow_error(Member* member) {
    const Cluster* cluster = member->cluster;
    if (member->behavior->adapt != NULL) member->behavior->adapt(member);
    float wanted =
        sqrtf(max_f(take_greatest(&member->error), min_f(inertia_adapt(member), RATE_GROWTH * RATE_GROWTH))) /
        cluster->h;
    float* rate = &member->own.data->rate;
    *rate = min_f(max_f(wanted, *rate / (1 + RATE_DECAY * cluster->bodies->h)), MOST_MICRO_RATE);
    if (*rate < LEAST_RATE) *rate = 0;
}

static void begin_member(Member* member) {
    Cluster* cluster = member->cluster;
    F4 velocity = cluster->bodies->states[member->index].velocity * XYZ;
    F4 gain = velocity - member->body_velocity;
    member->body_velocity = velocity;
    member->acceleration = gain / cluster->bodies->h;
    cluster->momentum = vec3d_add_scaled(cluster->momentum, row_widen(gain), member->mass);
    if (member->medium != NULL) member_feel_medium(member);
    if (member->behavior->begin != NULL) member->behavior->begin(member);
}

void member_weigh(const Member* member, F4* forces) {
    const float* shares = member->own.mesh->shares.data;
    F4 weight = member->acceleration * member->mass;
    for (int32_t i = 0; i < member->count; i++) forces[i] = weight * shares[i];
    for (int32_t i = 0; member->air != NULL && i < member->count; i++) forces[i] += member->air[i];
}

static void predict(void* context, int32_t begin, int32_t end) {
    const Member* member = context;
    const F4* forces = member->forces;
    F4 h = XYZ * member->cluster->h;
    Particle* particles = member->particles;
    for (int32_t i = begin; i < end; i++) {
        F4 shift = particles[i].shift;
        F4 velocity = particles[i].velocity + forces[i] * (h * shift[3]);
        particles[i].velocity = velocity;
        particles[i].previous = shift * XYZ;
        particles[i].shift = shift + velocity * h;
    }
}

// Only corrections change the velocity, so the rounding of the free move does not feed back.
static void settle(void* context, int32_t begin, int32_t end) {
    const Member* member = context;
    F4 h = XYZ * member->cluster->h;
    F4 rate = XYZ / member->cluster->h;
    for (Particle* particle = member->particles + begin; particle < member->particles + end; particle++) {
        F4 velocity = particle->velocity;
        particle->velocity = velocity + (particle->shift - (particle->previous + velocity * h)) * rate;
    }
}

static void move_members(void* context, int32_t begin, int32_t end) {
    const Cluster* cluster = context;
    for (Member* member = cluster->members + begin; member < cluster->members + end; member++) {
        if ((cluster->step - 1) % member->stride == 0) member->behavior->find_forces(member);
        member_run(member, predict, member, member->count, POINT_GRAIN);
        ties_aim(member);
        member->behavior->constrain(member);
    }
}

static void find_obstacles(void* context, int32_t begin, int32_t end) {
    const Cluster* cluster = context;
    for (Member* member = cluster->members + begin; member < cluster->members + end; member++) {
        if (member->patches != NULL) obstacles_update(member);
    }
}

static void run_members(Cluster* cluster, Task* task) {
    if (cluster->shared && cluster->member_count > 1) {
        batch_run(cluster->bodies, task, cluster, cluster->member_count, 1);
    } else {
        task(cluster, 0, cluster->member_count);
    }
}

// Contacts with rigid bodies come last, so that nothing is left inside one.
static void take_micro_step(Cluster* cluster) {
    Member* const end = cluster->members + cluster->member_count;
    partners_advance(cluster);
    if (cluster->cloud_count > 0) clouds_kick(cluster);
    run_members(cluster, move_members);
    for (Member* member = cluster->members; member < end; member++) member->behavior->release(member);
    for (Member* member = cluster->members; member < end; member++) ties_limit(member);
    if (cluster->mutual_capacity > 0) {
        mutual_update(cluster);
        contacts_solve(cluster, cluster->mutual, cluster->mutual_count);
    }
    if (cluster->cloud_count > 0) clouds_move(cluster);
    run_members(cluster, find_obstacles);
    for (Member* member = cluster->members; member < end; member++) {
        for (int32_t i = 0; member->patches != NULL && i < member->own.mesh->patches.count; i++) {
            if (member->patches[i].count > 0)
                contacts_solve(cluster, member->patches[i].contacts, member->patches[i].count);
        }
        member_run(member, settle, member, member->count, POINT_GRAIN);
    }
}

void cluster_take_sub_step(Cluster* cluster) {
    Member* const end = cluster->members + cluster->member_count;
    partners_begin(cluster);
    choose_steps(cluster);
    for (Member* member = cluster->members; member < end; member++) begin_member(member);
    for (cluster->step = 1; cluster->step <= cluster->steps; cluster->step++) {
        cluster->elapsed += cluster->h;
        take_micro_step(cluster);
    }
    for (Member* member = cluster->members; member < end; member++) follow_error(member);
    partners_end(cluster);
}
