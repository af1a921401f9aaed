#include "solver/soft/propping.h"

#include "solver/mechanisms/props.h"

void props_lay_out(SoftStep* step, Selection contacts, Arena* arena) {
    const SolverBodies* bodies = &step->bodies;
    const World* world = bodies->world;
    step->props = NULL;
    if (step->mechanisms.count == 0 || bodies->outweighed == NULL) return;
    int32_t count = 0;
    for (int32_t i = 0; i < contacts.count; i++) {
        const ActiveContact* active = &world->graph.active_contacts.data[selected(contacts, i)];
        if (!(~active->flags & (CONTACT_A_DYNAMIC | CONTACT_B_DYNAMIC))) continue;
        int32_t index = world->work.solver_indices.data[active->body] - 1;
        count += bodies->outweighed[index] && bodies->methods[index] == JOINTS_DIRECTLY;
    }
    if (count == 0) return;
    step->propped = arena_take(arena, bodies->count + 1, sizeof(MechanismBody*));
    step->props = arena_take(arena, count, sizeof(Prop));
}

// One lane's contact, from the side of its dynamic body.
typedef struct PropFrame {
    Vec3 anchor, ground_anchor;
    Six ground_motion;
    double sign; // 1 if the dynamic body is B, and -1 if it is A.
} PropFrame;

// Returns the row for an impulse along a direction at the friction centre, together with a torque.
static PropRow row_of(const PropFrame* frame, Vec3 direction, Vec3 torque, F4* impulses, int32_t lane) {
    Six own = {.parts = {vec3_widen(direction), vec3_widen(vec3_add(vec3_cross(frame->anchor, direction), torque))}};
    Six ground = {
        .parts = {vec3_widen(direction), vec3_widen(vec3_add(vec3_cross(frame->ground_anchor, direction), torque))}};
    return (PropRow){.row = six_scale(&own, frame->sign),
                     .ground_speed = frame->sign * six_dot(&ground, &frame->ground_motion),
                     .impulse = (float*)impulses + lane};
}

static void prop_contact(const SoftStep* step, int32_t index, int32_t lane, Prop* prop) {
    Bundle* bundle = &step->contacts.bundles[index];
    const Contact* contact = &step->bodies.world->graph.contacts.data[step->contacts.members[index][lane]];
    const int32_t sides[2] = {bundle->bodies_a[lane], bundle->bodies_b[lane]};
    const Vec3 anchors[2] = {contact->anchor_a, contact->anchor_b};
    int32_t dynamic_side = contact_is_ground(contact, 0);
    const SolverBody* ground = &step->bodies.states[sides[1 - dynamic_side]];
    PropFrame frame = {anchors[dynamic_side], anchors[1 - dynamic_side], six_from_rows(ground->velocity, ground->spin),
                       2 * dynamic_side - 1};

    const Vec3 tangents[FRICTION_ROWS] = {contact->tangent, wide3_lane(&bundle->tangent2, lane)};
    for (int32_t i = 0; i < FRICTION_ROWS; i++) {
        prop->rows[i] =
            row_of(&frame, tangents[i], vec3(0, 0, 0), i == 0 ? &bundle->slip_impulse1 : &bundle->slip_impulse2, lane);
        if (contact->flags & CONTACT_CONVEYS) prop->rows[i].target = -vec3_dot(contact->surface_velocity, tangents[i]);
    }
    for (int32_t i = 0; i < contact->point_count; i++) {
        Vec3 tilt = vec3_add_scaled(vec3_scale(tangents[0], contact->lever1[i]), tangents[1], contact->lever2[i]);
        prop->rows[FRICTION_ROWS + i] = row_of(&frame, contact->normal, tilt, &bundle->points[i].impulse, lane);
        prop->separations[i] = (float*)&bundle->points[i].separation + lane;
    }
    prop->row_count = FRICTION_ROWS + contact->point_count;
    prop->friction = bundle->friction[lane];
    prop->slop = contact->slop;
    MechanismBody* body = step->propped[sides[dynamic_side]];
    prop->next = body->props;
    body->props = prop;
}

// Bundles go by colour, so each body gets its props in an order that does not depend on the batch.
void props_prepare(const SoftStep* step) {
    if (step->props == NULL) return;
    for (const Mechanism* mechanism = step->mechanisms.items;
         mechanism < step->mechanisms.items + step->mechanisms.count; mechanism++) {
        for (MechanismBody* body = mechanism->bodies; body < mechanism->bodies + mechanism->body_count; body++)
            step->propped[body->body] = body;
    }
    Prop* prop = step->props;
    for (int32_t i = 0; i < step->bundle_count; i++) {
        Bundle* bundle = &step->contacts.bundles[i];
        for (uint32_t set = outweighed_lanes(&step->bodies, bundle, true); set != 0; set &= set - 1) {
            if (bundle->idle) bundle_engage(&step->contacts, bundle);
            prop_contact(step, i, __builtin_ctz(set), prop++);
        }
    }
}
