// Joints in the sub-steps: those that are solved by passes, and those of mechanisms.
#include "solver/soft/constraint_set.h"
#include "solver/soft/propping.h"

// Mechanisms are found first, since each joint's bundle depends on its method.
static void lay_out_joints(SoftStep* step, const Batch* batch, Arena* arena) {
    mechanisms_lay_out(&step->mechanisms, &step->joints, &step->bodies, batch, arena);
    joints_lay_out(&step->joints, &step->bodies, batch->joints, arena);
}

static void prepare_joints(SoftStep* step) {
    joints_prepare(&step->joints);
}

static void warm_start_joints(SoftStep* step) {
    joints_warm_start(&step->joints);
}

static void push_joints(SoftStep* step) {
    joints_push(&step->joints);
}

static void relax_joints(SoftStep* step) {
    joints_relax(&step->joints);
}

static void store_joints(SoftStep* step) {
    joints_store(&step->joints);
}

const ConstraintSet JOINT_SET = {
    .lay_out = lay_out_joints,
    .stages[STAGE_PREPARE] = prepare_joints,
    .stages[STAGE_WARM_START] = warm_start_joints,
    .stages[STAGE_PUSH] = push_joints,
    .stages[STAGE_RELAX] = relax_joints,
    .stages[STAGE_STORE] = store_joints,
};

static void run_mechanisms(SoftStep* step, Task* task) {
    batch_run(&step->bodies, task, &step->mechanisms, step->mechanisms.count, step->mechanisms.grain);
}

static void lay_out_props(SoftStep* step, const Batch* batch, Arena* arena) {
    props_lay_out(step, batch->contacts, arena);
}

static void prepare_mechanisms(SoftStep* step) {
    run_mechanisms(step, mechanisms_prepare);
    props_prepare(step);
}

static void warm_start_mechanisms(SoftStep* step) {
    run_mechanisms(step, mechanisms_warm_start);
}

static void push_mechanisms(SoftStep* step) {
    run_mechanisms(step, mechanisms_push);
}

static void finish_mechanisms(SoftStep* step) {
    run_mechanisms(step, mechanisms_relax);
}

const ConstraintSet MECHANISM_SET = {
    .lay_out = lay_out_props,
    .stages[STAGE_PREPARE] = prepare_mechanisms,
    .stages[STAGE_WARM_START] = warm_start_mechanisms,
    .stages[STAGE_PUSH] = push_mechanisms,
    .stages[STAGE_FINISH] = finish_mechanisms,
};
