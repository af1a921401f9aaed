#include "solver/soft/propping.h"

#include "solver/mechanisms/props.h"

typedef struct Node {
    Mechanism* mechanism;
    int32_t index;
} Node;

// Whether a contact of a mechanism is a prop, given its solver bodies. Side A is not read if it is the ground. A load
// that has just left a link is still in the impulse of its contact with the ground, and passes could not take it back.
INLINE bool is_prop(const SolverBodies* bodies, const Contact* contact, int32_t a, int32_t b) {
    const Backing* backings = bodies->backings;
    if (contact->flags & CONTACT_A_DYNAMIC) return is_prop_between(&backings[a], &backings[b], contact->flags);
    float weight = backings[b].mass * USUAL_GRAVITY * speed_unit(bodies->world) * bodies->h;
    return backings[b].ground_props || f4_sum(contact->normal_impulse) > LOPSIDED_RATIO * weight;
}

uint32_t propped_lanes(const SoftContacts* contacts, int32_t index) {
    const SolverBodies* bodies = contacts->bodies;
    const Bundle* bundle = &contacts->bundles[index];
    uint32_t lanes = 0;
    for (uint32_t set = bodies->backings != NULL ? bundle->dynamic_b : 0; set != 0; set &= set - 1) {
        int32_t lane = __builtin_ctz(set);
        if (bodies->methods[bundle->bodies_b[lane] - 1] != JOINTS_DIRECTLY) continue;
        const Contact* contact = &bodies->world->graph.contacts.data[contacts->members[index][lane]];
        lanes |= (uint32_t)is_prop(bodies, contact, bundle->bodies_a[lane], bundle->bodies_b[lane]) << lane;
    }
    return lanes;
}

void props_lay_out(SoftStep* step, Selection contacts, Arena* arena) {
    const SolverBodies* bodies = &step->bodies;
    const World* world = bodies->world;
    const int32_t* indices = world->work.solver_indices.data;
    step->props = NULL;
    if (step->mechanisms.count == 0 || bodies->backings == NULL) return;
    int32_t count = 0;
    for (int32_t i = 0; i < contacts.count; i++) {
        const ActiveContact* active = &world->graph.active_contacts.data[selected(contacts, i)];
        if (bodies->methods[indices[active->body] - 1] != JOINTS_DIRECTLY) continue;
        const Contact* contact = &world->graph.contacts.data[active->contact];
        count += is_prop(bodies, contact, indices[active->body], indices[contact->body_b]);
    }
    if (count == 0) return;
    step->nodes = arena_take(arena, bodies->count + 1, sizeof(Node));
    step->props = arena_take(arena, count, sizeof(Prop));
}

// One lane's contact. Side 0 is a dynamic body.
typedef struct PropFrame {
    Vec3 anchors[2];
    Six ground_motion; // Zero if side 1 is dynamic too.
    double sign;       // 1 if side 0 is B, and -1 if it is A.
} PropFrame;

// Fills the row for an impulse along a direction at the friction centre, together with a torque.
static void set_row(const PropFrame* frame, Vec3 direction, Vec3 torque, float* impulse, PropRow* row) {
    for (int32_t side = 0; side < 2; side++) {
        Six own = {.parts = {vec3_widen(direction),
                             vec3_widen(vec3_add(vec3_cross(frame->anchors[side], direction), torque))}};
        row->sides[side] = six_scale(&own, side == 0 ? frame->sign : -frame->sign);
    }
    row->ground_speed = six_dot(&row->sides[1], &frame->ground_motion);
    row->target = 0;
    row->impulse = impulse;
}

static void prop_contact(const SoftStep* step, int32_t index, int32_t lane, Prop* prop) {
    Bundle* bundle = &step->contacts.bundles[index];
    const Contact* contact = &step->bodies.world->graph.contacts.data[step->contacts.members[index][lane]];
    const int32_t sides[2] = {bundle->bodies_a[lane], bundle->bodies_b[lane]};
    const Vec3 anchors[2] = {contact->anchor_a, contact->anchor_b};
    int32_t first = contact_is_ground(contact, 0);
    const SolverBody* second = &step->bodies.states[sides[!first]];
    bool on_ground = !contact_links_islands(contact);
    PropFrame frame = {{anchors[first], anchors[!first]},
                       on_ground ? six_from_rows(second->velocity, second->spin) : SIX_ZERO,
                       2 * first - 1};

    const Vec3 tangents[FRICTION_ROWS] = {contact->tangent, wide3_lane(&bundle->tangent2, lane)};
    for (int32_t i = 0; i < FRICTION_ROWS; i++) {
        F4* impulses = i == 0 ? &bundle->slip_impulse1 : &bundle->slip_impulse2;
        set_row(&frame, tangents[i], vec3(0, 0, 0), (float*)impulses + lane, &prop->rows[i]);
        if (contact->flags & CONTACT_CONVEYS) prop->rows[i].target = -vec3_dot(contact->surface_velocity, tangents[i]);
    }
    for (int32_t i = 0; i < contact->point_count; i++) {
        Vec3 tilt = vec3_add_scaled(vec3_scale(tangents[0], contact->lever1[i]), tangents[1], contact->lever2[i]);
        set_row(&frame, contact->normal, tilt, (float*)&bundle->points[i].impulse + lane,
                &prop->rows[FRICTION_ROWS + i]);
        prop->separations[i] = (float*)&bundle->points[i].separation + lane;
    }
    prop->row_count = FRICTION_ROWS + contact->point_count;
    prop->friction = bundle->friction[lane];
    prop->nodes[0] = step->nodes[sides[first]].index;
    prop->nodes[1] = on_ground ? NONE : step->nodes[sides[!first]].index;
    Mechanism* mechanism = step->nodes[sides[first]].mechanism;
    prop->next = mechanism->props;
    mechanism->props = prop;
}

// Bundles go by colour, so each body gets its props in an order that does not depend on the batch.
void props_prepare(const SoftStep* step) {
    if (step->props == NULL) return;
    for (Mechanism* mechanism = step->mechanisms.items; mechanism < step->mechanisms.items + step->mechanisms.count;
         mechanism++) {
        for (int32_t i = 0; i < mechanism->body_count; i++)
            step->nodes[mechanism->bodies[i].body] = (Node){mechanism, i};
    }
    Prop* prop = step->props;
    for (int32_t i = 0; i < step->bundle_count; i++) {
        Bundle* bundle = &step->contacts.bundles[i];
        for (uint32_t set = propped_lanes(&step->contacts, i); set != 0; set &= set - 1) {
            if (bundle->idle) bundle_engage(&step->contacts, bundle);
            prop_contact(step, i, __builtin_ctz(set), prop++);
        }
    }
}
