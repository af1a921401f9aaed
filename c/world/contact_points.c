#include "world/contact_points.h"

#include "shapes/convex.h"
#include "world/materials.h"
#include "world/rocking.h"
#include "world/tolerances.h"

// A point takes the impulse of the old one with its feature. The others share what is left over, so that the load
// carries on through a change of features.
static void inherit_impulses(const Manifold* manifold, Contact* contact) {
    float old[MANIFOLD_MAX_POINTS];
    float inherited[MANIFOLD_MAX_POINTS] = {0};
    bool is_heir[MANIFOLD_MAX_POINTS] = {false};
    int32_t heirs = 0;
    f4_store(old, contact->normal_impulse);
    for (int32_t i = 0; i < manifold->count; i++) {
        int32_t match = 0;
        while (match < contact->point_count && contact->features[match] != manifold->points[i].feature) match++;
        if (match < contact->point_count) {
            inherited[i] = old[match];
            old[match] = 0;
        } else if (manifold->points[i].separation < manifold->separation + contact->slop) {
            is_heir[i] = true;
            heirs++;
        }
    }
    float share = heirs > 0 ? f4_sum(f4_load(old)) / (float)heirs : 0;
    for (int32_t i = 0; i < MANIFOLD_MAX_POINTS; i++) {
        if (is_heir[i]) inherited[i] = share;
        contact->features[i] = i < manifold->count ? manifold->points[i].feature : 0;
    }
    contact->normal_impulse = f4_load(inherited);
}

// Sets the levers and separations, and returns the friction centre with the separation there. The centre is the mean of
// the points that are about to touch; counting those still far off would make a spinning top drift.
static ManifoldPoint spread_points(const Manifold* manifold, Vec3 t1, Vec3 t2, Contact* contact) {
    const ManifoldPoint* points[LANES];
    for (int32_t i = 0; i < LANES; i++) points[i] = &manifold->points[i < manifold->count ? i : 0];
    F4x4 fields = f4_gather(points, position);
    Mask used = (I4){0, 1, 2, 3} < i4(manifold->count);
    F4 separation = fields.row[3];
    contact->recorded_separation = f4_select(used, separation, f4(UNUSED_SEPARATION));
    if (manifold->count == 1) {
        contact->lever1 = contact->lever2 = f4(0);
        contact->twist_impulse = 0;
        return *points[0];
    }
    F4 weights = f4_keep(used, f4_max(f4_min(2 - (separation - manifold->separation) / contact->slop, f4(1)), f4(0)));
    weights /= f4_sum(weights);
    Wide3 at = wide3_from(fields);
    Vec3 center = {f4_sum(at.x * weights), f4_sum(at.y * weights), f4_sum(at.z * weights)};
    // (w x d) · n = w · (d x n), and d x n = (d · t2) t1 - (d · t1) t2.
    Wide3 offsets = wide3_keep(used, wide3_sub(at, wide3(center)));
    contact->lever1 = wide3_dot(offsets, wide3(t2));
    contact->lever2 = -wide3_dot(offsets, wide3(t1));
    return (ManifoldPoint){center, f4_sum(separation * weights), 0};
}

static float drift_limit(const Approach* approach, const Meeting* meeting) {
    if (meeting->swept) return 0;
    const Shape* a = approach->input.a;
    const Shape* b = approach->input.b;
    bool round = b->hull == NULL || b->radius > 0 || (shape_is_convex(a) && (a->hull == NULL || a->radius > 0));
    float limit = min_f((round ? ROUND_DRIFT_SLOPS : DRIFT_SLOPS) * approach->slop, approach->resting_margin);
    return min_f(limit, meeting->manifold.headroom + HEADROOM_SLOPS * approach->slop);
}

static Footprint footprint_on(const Shape* shape, Vec3 normal, const Contact* contact, int32_t side) {
    return contact_may_have_seams(contact, side) && convex_has_face(shape, normal) ? ON_FACE : ON_EDGE;
}

static void note_footprints(const Frame* frame, Vec3 normal, Footprint on_surface, Contact* contact) {
    const CollideInput* input = &frame->approach.input;
    int32_t host = frame->host_is_b;
    contact->footprints[host] = shape_is_surface(input->a) ? on_surface : footprint_on(input->a, normal, contact, host);
    contact->footprints[1 - host] =
        footprint_on(input->b, mat3_transpose_mul(&input->b_in_a.rotation, vec3_neg(normal)), contact, 1 - host);
}

void contact_take_points(const World* world, const Frame* frame, const Meeting* meeting, Footprint on_surface,
                         Contact* contact) {
    const Manifold* manifold = &meeting->manifold;
    const Mat3* axes = &frame->pose.rotation;
    const Placement* a = &world->placements.data[contact->body_a];
    const Placement* b = &world->placements.data[contact->body_b];
    contact->slop = frame->approach.slop;
    inherit_impulses(manifold, contact);
    contact->point_count = (uint8_t)manifold->count;
    float closing = vec3_dot(manifold->normal, vec3_sub(frame->approach.travel_a, frame->approach.travel_b));
    uint32_t blows = (closing > STRIKING_SLOPS * contact->slop ? CONTACT_STRUCK : 0) |
                     (contact->flags & CONTACT_STRUCK ? CONTACT_WAS_STRUCK : 0);
    contact->flags = (contact->flags & ~(CONTACT_STRUCK | CONTACT_WAS_STRUCK)) | blows;
    note_footprints(frame, manifold->normal, on_surface, contact);

    Vec3 normal = frame->host_is_b ? vec3_neg(manifold->normal) : manifold->normal;
    Vec3 t1;
    Vec3 t2;
    vec3_tangents(normal, &t1, &t2);
    ManifoldPoint center = spread_points(manifold, t1, t2, contact);
    contact->separation = contact->recorded_separation;
    contact->normal = mat3_mul(axes, normal);
    contact->tangent = mat3_mul(axes, t1);

    contact->recorded_rotation_a = a->rotation;
    contact->recorded_rotation_b = b->rotation;
    contact->recorded_offset = position_sub(b->center, a->center);
    contact->drift_limit = blows != 0 ? 0 : drift_limit(&frame->approach, meeting);

    if (frame->approach.input.a->kind == SHAPE_CONE || frame->approach.input.b->kind == SHAPE_CONE) {
        contact_set_drag(world, contact, rim_drag(world, frame, contact, manifold->normal));
    }
    if (meeting->closed < contact->slop)
        center.position =
            vec3_add(center.position, rocking_shift(world, frame, contact, center.position, manifold->normal));
    Vec3 on_host = meeting_point_on_a(meeting, &center);
    Vec3 on_guest = vec3_sub(vec3_add(center.position, vec3_sub(center.position, on_host)), meeting->ahead);
    Vec3 host_anchor = transform_point(&frame->pose, on_host);
    Vec3 guest_anchor = mat3_mul(axes, vec3_sub(on_guest, frame->guest_center));
    contact->anchor_a = frame->host_is_b ? guest_anchor : host_anchor;
    contact->anchor_b = frame->host_is_b ? host_anchor : guest_anchor;
}
