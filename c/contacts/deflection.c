#include "contacts/deflection.h"

#include "collide/outline.h"
#include "collide/pairings.h"
#include "contacts/contact_points.h"
#include "world/graph/materials.h"
#include "world/graph/order.h"

// In contacts. Only this many of the earliest are followed, and the ball is taken not to reach the others. With too
// few, a fast ball would lose its speed in a guide of many pieces.
// Test: c/guide_test "follows_the_guide_and_keeps_its_speed".
#define MAX_HITS 64

// A contact that the straight path closes.
typedef struct Hit {
    float time;
    int32_t contact;
} Hit;

// How far the ball has got along its deflected path. Time is a share of the step.
typedef struct Course {
    int32_t slot;
    float time;
    Vec3 shift;
    Vec3 travel; // For a whole step.
    float lift;  // How deep it began in a face. The course starts on that face, above the ends of its neighbours.
} Course;

static int32_t ground_slot(const Contact* contact, int32_t ball) {
    return contact->body_a == ball ? contact->body_b : contact->body_a;
}

static Vec3 normal_toward(const Contact* contact, int32_t ball) {
    return contact->body_a == ball ? vec3_neg(contact->normal) : contact->normal;
}

static float closing_on(const World* world, const Contact* contact, const Course* course) {
    Vec3 ground = world->bodies.placements.data[ground_slot(contact, course->slot)].travel;
    return vec3_dot(normal_toward(contact, course->slot), vec3_sub(ground, course->travel));
}

static bool is_on_face(const Contact* contact, int32_t ball) {
    return contact->footprints[contact->body_a == ball] != ON_EDGE;
}

static void make_ghost(World* world, const Contact* contact, int32_t ball) {
    world->graph.active_contacts.data[contact->active_index].ghost[contact->body_b == ball] = true;
}

static bool comes_before(const World* world, const Hit* a, const Hit* b) {
    return a->time != b->time ? a->time < b->time : contact_precedes(world, a->contact, b->contact);
}

// Lists in order of time the contacts that the straight path closes, and returns their number. `hits` needs one spare
// entry. `deepest` becomes the deepest contact on a face, with its separation in place of a time.
static int32_t list_hits(World* world, const Course* course, Hit* hits, Hit* deepest) {
    int32_t count = 0;
    for (int32_t edge = world->bodies.records.data[course->slot].first_edge; edge != NONE;
         edge = edge_next(world, edge)) {
        int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact;
        if (index == NONE || body_is_dynamic(world, edge_other(world, edge))) continue;
        for (; index != NONE; index = world->graph.contacts.data[index].next) {
            const Contact* contact = &world->graph.contacts.data[index];
            if (world->graph.active_contacts.data[contact->active_index].disabled) continue;
            Hit hit = {contact->separation[0], index};
            if (is_on_face(contact, course->slot) && hit.time < 0 && comes_before(world, &hit, deepest)) *deepest = hit;
            float gap = max_f(contact->separation[0], 0);
            float closing = closing_on(world, contact, course);
            if (!(closing > gap + contact->slop)) continue;
            hit.time = gap / closing;
            int32_t place = count;
            for (; place > 0 && comes_before(world, &hit, &hits[place - 1]); place--) hits[place] = hits[place - 1];
            hits[place] = hit;
            if (count == MAX_HITS) make_ghost(world, &world->graph.contacts.data[hits[count].contact], course->slot);
            count += count < MAX_HITS;
        }
    }
    return count;
}

// At a slight bend the ball meets the next face within rounding of its edge, where it would pass for a ghost. The face
// stands in for the edge, unless the ball is now more than `depth` behind it.
static void prefer_face(const CollideInput* now, float depth, ToiManifold* toi) {
    int32_t face = flat_toward(now->a, toi->manifold.normal);
    if (face == NONE) return;
    Flat flat = flat_of(now->a, face);
    float gap = vec3_dot(flat.normal, now->b_in_a.origin) - flat.offset - pair_radius(now);
    if (vec3_dot(flat.normal, toi->manifold.normal) < FACE_COSINE || gap < -depth) return;
    manifold_begin(&toi->manifold, flat.normal);
    manifold_offer_core(&toi->manifold, vec3_add(now->b_in_a.origin, toi->ahead), now->b->radius,
                        gap + vec3_dot(flat.normal, toi->ahead) + now->b->radius, FLT_MAX, 0);
    toi_look_back(toi, toi->ahead);
}

// Finds the contact's point again, along the rest of the course. False if that leaves its collider behind.
static bool collide_on_course(const World* world, const Course* course, Contact* contact) {
    bool ball_is_a = contact->body_a == course->slot;
    Collider ball = body_collider(world, course->slot);
    Collider ground =
        collider_of(world, ground_slot(contact, course->slot), ball_is_a ? contact->leaf_b : contact->leaf_a);
    Frame frame;
    frame_make(world, &ground, &ball, 0, &frame);
    frame.primary_is_b = ball_is_a;
    // Triangles smooth their own seams, and a plane has none.
    if (!shape_is_convex(ground.shape) || frame.approach.turning) return true;

    Pose back = pose_turned_back(&frame.pose);
    Approach rest = frame.approach;
    Vec3 start = vec3_add_scaled(pose_rotate_vec3(&back, course->shift), rest.travel_a, -course->time);
    rest.input.b_in_a.origin = vec3_add(rest.input.b_in_a.origin, start);
    rest.travel_a = vec3_scale(rest.travel_a, 1 - course->time);
    rest.travel_b = vec3_scale(pose_rotate_vec3(&back, course->travel), 1 - course->time);
    // Friction or a bounce may yet bring the ball here, so a miss keeps its plane too.
    rest.input.margin += vec3_length(frame.approach.travel_b) + vec3_length(frame.approach.travel_a);
    ToiManifold toi;
    if (!toi_find(&rest, &(CollideCache){0}, &toi)) return false;
    Vec3 ahead = vec3_add(start, toi.ahead);
    float closed = toi.closed;
    toi_look_back(&toi, start);
    toi.ahead = ahead;
    toi.closed += closed;
    toi.swept = true;
    prefer_face(&frame.approach.input, course->lift + GRAZING_SLOPS * contact->slop, &toi);
    if (toi.manifold.separation < min_f(contact->separation[0], -course->lift) - contact->slop) return false;

    uint16_t flags = contact->flags;
    contact_take_points(world, &frame, &toi, ON_EDGE, contact);
    contact->flags = flags;
    // A drag without its flag would resist only while the contact shared a bundle with one that rolls.
    if (!(flags & CONTACT_ROLLS)) contact_set_drag(world, contact, 0);
    return true;
}

// Advances the course to the contact's plane, and turns it to run along that plane.
static void slide_onto(const World* world, const Contact* contact, Course* course) {
    Vec3 normal = normal_toward(contact, course->slot);
    Vec3 ground = world->bodies.placements.data[ground_slot(contact, course->slot)].travel;
    float gap =
        max_f(contact->separation[0] + vec3_dot(normal, vec3_add_scaled(course->shift, ground, -course->time)), 0);
    float closing = closing_on(world, contact, course);
    if (!(closing * (1 - course->time) > gap)) return;
    course->time += gap / closing;
    course->shift = vec3_add_scaled(course->shift, course->travel, gap / closing);
    course->travel = vec3_add_scaled(course->travel, normal, closing);
}

void deflect_ball(World* world, int32_t slot) {
    Course course = {.slot = slot, .travel = world->bodies.placements.data[slot].travel};
    Hit hits[MAX_HITS + 1];
    Hit deepest = {0};
    int32_t count = list_hits(world, &course, hits, &deepest);
    if (deepest.time < 0) {
        course.lift = -deepest.time;
        course.shift = vec3_scale(normal_toward(&world->graph.contacts.data[deepest.contact], slot), course.lift);
    }
    for (int32_t i = 0; i < count; i++) {
        Contact* contact = &world->graph.contacts.data[hits[i].contact];
        bool stands = (i == 0 || hits[i].time == 0) && is_on_face(contact, slot);
        if (stands || collide_on_course(world, &course, contact)) {
            slide_onto(world, contact, &course);
        } else {
            make_ghost(world, contact, slot);
        }
    }
}
