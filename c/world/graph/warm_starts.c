#include "world/graph/warm_starts.h"

#include "world/stages.h"

// A ratio of step lengths: impulses are scaled by at most this, either way. Those of a very short step are mostly
// corrections of error, which would be a kick if they were magnified.
// Test: physics/joint-settings "survives tiny and uneven ones".
#define MAX_RATIO 4.0F

// In contacts or joints that a thread takes at a time. With fewer, threads would contend for work; with more, they
// would share it unevenly. No result depends on it.
// Benchmark: growth "steps of uneven lengths".
#define GRAIN 512

typedef struct Scaling {
    World* world;
    float ratio;
} Scaling;

float warm_start_ratio(float from_dt, float to_dt) {
    return clamp_f(to_dt / from_dt, 1 / MAX_RATIO, MAX_RATIO);
}

void contact_scale_impulses(Contact* contact, float ratio) {
    contact->normal_impulse *= ratio;
    contact->friction_impulse = vec3_scale(contact->friction_impulse, ratio);
    contact->twist_impulse *= ratio;
    contact->rolling_impulse = vec3_scale(contact->rolling_impulse, ratio);
    contact->brief_friction = vec3_scale(contact->brief_friction, ratio);
    contact->total_impulse *= ratio;
    contact->dt *= ratio;
}

void joint_scale_impulses(World* world, int32_t index, float ratio) {
    Joint* joint = &world->joints.records.data[index];
    joint->impulse = vec3_scale(joint->impulse, ratio);
    joint->impulse_length *= ratio;
    JointSetup* setup = &world->joints.setups.data[index];
    if (joint->flags & JOINT_IN_MECHANISM) setup->tension = vec3_scale(setup->tension, ratio);
    if (joint->plan.group == GROUP_POINT) return;
    joint->angular_impulse = vec3_scale(joint->angular_impulse, ratio);
    for (int32_t pull = 0; pull < PULL_COUNT; pull++)
        setup->pull_impulses[pull] = vec3_scale(setup->pull_impulses[pull], ratio);
    for (int32_t axis = setup->first_axis; axis != NONE; axis = world->joints.axes.data[axis].next) {
        for (int32_t element = 0; element < AXIS_ELEMENT_COUNT; element++)
            world->joints.axes.data[axis].impulses[element] *= ratio;
    }
}

static void scale_contacts(void* context, int32_t begin, int32_t end) {
    const Scaling* scaling = context;
    const ContactGraph* graph = &scaling->world->graph;
    for (int32_t i = begin; i < end; i++)
        contact_scale_impulses(&graph->contacts.data[graph->active_contacts.data[i].contact], scaling->ratio);
}

static void scale_joints(void* context, int32_t begin, int32_t end) {
    const Scaling* scaling = context;
    for (int32_t i = begin; i < end; i++)
        joint_scale_impulses(scaling->world, scaling->world->joints.active.data[i].joint, scaling->ratio);
}

void warm_starts_follow_time_step(World* world, float dt) {
    world->step_shrank = world->tick > 0 && dt * MAX_RATIO < world->dt;
    if (dt == world->dt) return;
    Scaling scaling = {world, warm_start_ratio(world->dt, dt)};
    world_run(world, scale_contacts, &scaling, world->graph.active_contacts.count, GRAIN);
    world_run(world, scale_joints, &scaling, world->joints.active.count, GRAIN);
}
