// Hands the impulses of terms back to their joints.
#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/joint_energy.h"
#include "solver/coupled/joint_records.h"
#include "solver/joints/elements.h"

const JointTerm* joint_terms_sum(const JointTerms* joints, const JointTerm* record, Vec3d sums[2]) {
    sums[0] = sums[1] = vec3d(0, 0, 0);
    const JointTerm* first = record;
    for (; record < joints->records + joints->count && record->bundle == first->bundle && record->lane == first->lane;
         record++) {
        const Term* term = joints->first + (record - joints->records);
        for (int32_t row = 0; row < term->row_count; row++)
            sums[!record->linear] =
                vec3d_add_scaled(sums[!record->linear], record->directions[row], term->multipliers[row]);
    }
    return record;
}

static void store_impulses(const JointTerms* joints, bool unchanged) {
    float share = 1.0F / (float)joints->problem->bodies->world->settings.sub_steps;
    for (const JointTerm *record = joints->records, *end; record < joints->records + joints->count;) {
        JointBundle* bundle = record->bundle;
        int32_t lane = record->lane;
        Vec3d sums[2];
        end = joint_terms_sum(joints, record, sums);
        wide3_set_lane(&bundle->total_impulse, lane, vec3d_round(sums[0]));
        if (bundle->elements != NULL)
            wide3_set_lane(&bundle->elements->total_angular_impulse, lane, vec3d_round(sums[1]));
        if (!unchanged) wide3_set_lane(&bundle->impulse, lane, vec3_scale(vec3d_round(sums[0]), share));
        if (!unchanged && bundle->elements != NULL)
            wide3_set_lane(&bundle->elements->angular_impulse, lane, vec3_scale(vec3d_round(sums[1]), share));
        for (; record < end; record++) {
            const Term* term = &joints->first[record - joints->records];
            for (int32_t row = 0; !unchanged && record->stored != NULL && row < term->row_count; row++)
                record->stored[row][lane] += (float)(record->sign * term->multipliers[row]) * share;
        }
    }
}

// Elements that had no term have no impulse either.
static void clear_impulses(JointBundle* bundle) {
    JointElements* elements = bundle->elements;
    bundle->impulse = WIDE3_ZERO;
    if (elements == NULL) return;
    elements->angular_impulse = WIDE3_ZERO;
    for (int32_t k = 0; k < elements->axis_count; k++)
        memset(elements->axes[k].impulses, 0, sizeof elements->axes[k].impulses);
    for (int32_t k = 0; k < elements->pull_count; k++) elements->pulls[k].impulse = WIDE3_ZERO;
}

static void keep_forces(const JointSolver* solver) {
    for (int32_t i = 0; i < solver->bundle_count; i++) {
        JointBundle* bundle = &solver->bundles[i];
        for (int32_t lane = 0; lane < LANES && solver->layouts[i].members[lane] != NONE; lane++) {
            const Joint* joint = &solver->bodies->world->joints.records.data[solver->layouts[i].members[lane]];
            wide3_set_lane(&bundle->total_impulse, lane, vec3_scale(joint->force, solver->bodies->dt));
            if (bundle->elements != NULL)
                wide3_set_lane(&bundle->elements->total_angular_impulse, lane,
                               vec3_scale(joint->torque, solver->bodies->dt));
        }
    }
}

void joint_terms_store(JointTerms* joints, bool unchanged) {
    JointSolver* solver = &joints->solver;
    if (solver->bundle_count == 0) return;
    World* world = joints->problem->bodies->world;
    joint_terms_measure_ahead(joints);
    // A step leaves velocities along the chords of its swings, and the next step turns them to the tangents. If that
    // step is far shorter, the impulse would read as a great force, so the old impulses and forces are kept.
    unchanged |= world->step_shrank;
    for (int32_t i = 0; i < solver->bundle_count && !unchanged; i++) clear_impulses(&solver->bundles[i]);
    store_impulses(joints, unchanged);
    if (world->step_shrank) keep_forces(solver);
    joint_terms_store_credit(joints);
    solver->stored_flags = JOINT_EXACT;
    joints_store(solver);
}
