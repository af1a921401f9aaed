#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/contact_points.h"

#include "collide/flattening.h"
#include "contacts/rocking.h"
#include "shapes/convex.h"
#include "world/graph/materials.h"
#include "world/tolerances.h"

// The cosine of about 4 degrees. A patch of a distance field has the normal of one of its triangles, and lies on a face
// that is this near to it. With only exact normals, a field would often have no face to hide the seams of a floor.
// Test: physics/seams "a distance field slides over".
#define FIELD_FACE_COSINE 0.9975F

// In steps. A large round shape counts as flat under a small body, as far as the body can tilt in this time. Half a
// step makes up for the lag of the points, and the rest damps rocking, which would otherwise never end.
// Test: physics/planets "boxes come to rest on a face".
#define TILTING_STEPS 2.0F

#define CENTRAL_FEATURE (1U << 30)

// A point takes the impulse of the old one with its feature. The others share what is left over, so that the load
// carries on through a change of features.
INLINE void inherit_impulses(I4 features, Mask used, Mask bearing, Contact* contact) {
    I4 old_features = (I4)f4_load(contact->features) | ((I4){0, 1, 2, 3} >= i4(contact->point_count));
    F4 old = contact->normal_impulse;
    F4 inherited = f4(0);
    Mask matched = i4(0);
    UNROLLED
    for (int32_t i = 0; i < MANIFOLD_MAX_POINTS; i++) {
        Mask same = used & (features == i4(old_features[i]));
        inherited = f4_max(inherited, f4_keep(same, f4(old[i])));
        matched |= same;
    }
    Mask heirs = used & bearing & ~matched;
    float left = max_f(0, f4_sum(old) - f4_sum(inherited));
    contact->normal_impulse = inherited + f4_keep(heirs, f4(left / max_f(1, f4_sum(f4_keep(heirs, f4(1))))));
    f4_store(contact->features, (F4)(features & used));
}

// Sets the impulses, levers and separations, and returns the friction centre followed by the separation there. As in
// Box3D, the centre is a mean in which points fade out with their separation; counting those still far off would make a
// spinning top wander.
INLINE F4 spread_points(const Manifold* manifold, Vec3 t1, Vec3 t2, Contact* contact) {
    const ManifoldPoint* points[LANES];
    UNROLLED
    for (int32_t i = 0; i < LANES; i++) points[i] = &manifold->points[i < manifold->count ? i : 0];
    Mask used = (I4){0, 1, 2, 3} < i4(manifold->count);
    F4 separation = f4_pick(points, separation);
    I4 features = {(int32_t)points[0]->feature, (int32_t)points[1]->feature, (int32_t)points[2]->feature,
                   (int32_t)points[3]->feature};
    inherit_impulses(features, used, separation < f4(manifold->separation + contact->slop), contact);
    contact->separation = contact->recorded_separation = f4_select(used, separation, f4(UNUSED_SEPARATION));
    if (manifold->count == 1) {
        contact->lever1 = contact->lever2 = f4(0);
        contact->twist_impulse = 0;
        return (F4){points[0]->position.x, points[0]->position.y, points[0]->position.z, points[0]->separation};
    }
    F4 weights = f4_keep(used, f4_max(f4_min(2 - (separation - manifold->separation) / contact->slop, f4(1)), f4(0)));
    Wide3 at = wide3_from(f4_gather(points, position));
    F4x4 terms = f4_transpose(at.x * weights, at.y * weights, at.z * weights, separation * weights);
    F4 center = ((terms.row[0] + terms.row[2]) + (terms.row[1] + terms.row[3])) / f4_sum(weights);
    // (w x d) · n = w · (d x n), and d x n = (d · t2) t1 - (d · t1) t2.
    Wide3 offsets = wide3_keep(used, wide3_sub(at, wide3(vec3_from_row(center))));
    contact->lever1 = wide3_dot(offsets, wide3(t2));
    contact->lever2 = -wide3_dot(offsets, wide3(t1));
    return center;
}

static float drift_limit(const World* world, const Approach* approach, const ToiManifold* toi) {
    if (toi->swept) return 0;
    if (shape_is_round(approach->input.a) || shape_is_round(approach->input.b))
        return ROUND_DRIFT_SLOPS * approach->slop;
    float limit = min_f(DRIFT_SLOPS * approach->slop, toi->manifold.headroom + HEADROOM_SLOPS * approach->slop);
    // A turning body that may yet pass by must not reach its plane on recycled points.
    if (approach->swings && toi->manifold.separation > GRAZING_SLOPS * approach->slop)
        return min_f(limit, toi->manifold.separation);
    // Overlap counts only up to the slop that large shapes have. Any deeper is a crush, which needs fresh points.
    float most = min_f(0.5F * approach->size, MAX_SLOP * world->settings.length_unit - approach->slop);
    float overlap = max_f(0, min_f(-toi->manifold.separation, most));
    // A point beyond the margin may then sink unseen, but no deeper than those that are seen.
    return min_f(limit + DRIFT_PER_OVERLAP * overlap, approach->resting_margin + overlap);
}

int32_t face_under_field(const Shape* support, Vec3 normal) {
    int32_t nearest = NONE;
    float most = FIELD_FACE_COSINE;
    for (int32_t face = 0; support->kind != SHAPE_STRETCHED && face < support->hull->face_count; face++) {
        float cosine = vec3_dot(hull_normal(support->hull, face), normal);
        if (cosine > most) nearest = face;
        most = max_f(most, cosine);
    }
    return nearest;
}

INLINE Footprint footprint_on(const Shape* shape, Vec3 normal, const Shape* other) {
    if (other->sdf != NULL && shape->hull != NULL)
        return face_under_field(shape, normal) != NONE ? ON_FACE_AT_RIM : ON_EDGE;
    return shape->sdf == NULL && convex_has_face(shape, row_from_vec3(normal)) ? ON_FACE : ON_EDGE;
}

INLINE void set_footprints(const Frame* frame, Vec3 normal, Footprint on_surface, Contact* contact) {
    const CollideInput* input = &frame->approach.input;
    int32_t primary = frame->primary_is_b;
    contact->footprints[0] = contact->footprints[1] = ON_EDGE;
    if (contact_may_have_seams(contact, primary))
        contact->footprints[primary] =
            shape_is_surface(input->a) ? on_surface : footprint_on(input->a, normal, input->b);
    if (contact_may_have_seams(contact, 1 - primary))
        contact->footprints[1 - primary] =
            footprint_on(input->b, mat3_transpose_mul(&input->b_in_a.rotation, vec3_neg(normal)), input->a);
}

void frame_sharpen(Frame* frame, const Contact* contact) {
    CollideInput* input = &frame->approach.input;
    float gap = fabsf(f4_least(contact->separation));
    float rounding = ROUNDING_SLOP * max_f(input->a->core_radius, input->b->core_radius);
    input->slop =
        min_f(input->slop, max_f(EXACT_TOLERANCE_SLOPS * frame->approach.slop, rounding) + EXACT_GAP_SHARE * gap);
}

// Returns `toi`, or a copy with its points on a flat spot if a small dynamic body touches a large round shape.
__attribute__((noinline)) static const ToiManifold*
flattened(const World* world, const Frame* frame, const Contact* contact, const ToiManifold* toi, ToiManifold* copy) {
    const CollideInput* input = &frame->approach.input;
    bool round_is_secondary = shape_may_flatten(input->b, input->a);
    bool rests_b = round_is_secondary == frame->primary_is_b;
    float reach = world->bodies.fits.data[rests_b ? contact->body_b : contact->body_a].outer_radius;
    if (contact_is_ground(contact, rests_b) || frame->approach.turning) return toi;
    // A round shape that rolls over a body at rest does not tilt it, and nor does one that carries it round.
    Vec3 normal = pose_rotate_vec3(&frame->pose, toi->manifold.normal);
    Vec3 spin_a = vec3_cross(world->bodies.states.data[contact->body_a].angular_velocity, normal);
    Vec3 spin_b = vec3_cross(world->bodies.states.data[contact->body_b].angular_velocity, normal);
    float rate = min_f(vec3_length(rests_b ? spin_b : spin_a), vec3_length(vec3_sub(spin_b, spin_a)));
    *copy = *toi;
    toi_flatten(&frame->approach, round_is_secondary, contact->slop / reach + TILTING_STEPS * world->dt * rate, reach,
                copy);
    return copy;
}

// Whether the guard clamped the motion of either body in the last step. It is taken to have, if they came less than
// half as much nearer as their speed says.
INLINE bool was_motion_clamped(const World* world, const Frame* frame, const Contact* contact, float closing) {
    if (!(contact->flags & CONTACT_WAS_STRUCK) || !(contact->flags & CONTACT_STRUCK) ||
        !(frame->approach.turning || closing > frame->approach.size))
        return false;
    Vec3 offset = position_sub(world->bodies.placements.data[contact->body_b].center,
                               world->bodies.placements.data[contact->body_a].center);
    return vec3_dot(contact->normal, vec3_sub(contact->recorded_offset, offset)) < 0.5F * closing;
}

// A body that spins or closes fast can take many impacts on its corners in a step, of which the solver sees one. It
// would hover at full speed while it took the others. So this returns a copy of `toi` with a point under the body's
// centre of mass, which stands for them all.
__attribute__((noinline)) static const ToiManifold* with_central_point(const World* world, const Frame* frame,
                                                                       const Contact* contact, const ToiManifold* toi,
                                                                       ToiManifold* copy) {
    const CollideInput* input = &frame->approach.input;
    float primary_radius =
        world->bodies.fits.data[frame->primary_is_b ? contact->body_b : contact->body_a].outer_radius;
    float secondary_radius =
        world->bodies.fits.data[frame->primary_is_b ? contact->body_a : contact->body_b].outer_radius;
    bool on_secondary = secondary_radius <= primary_radius || !shape_is_convex(input->a);
    if (on_secondary && input->b->core_radius == 0 && secondary_radius == input->b->radius) return toi;
    Pose back = pose_turned_back(&frame->pose);
    Vec3 center = vec3_from_row(on_secondary ? frame->secondary_center + row_from_vec3(toi->ahead)
                                             : -pose_rotate(&back, frame->pose.origin));
    *copy = *toi;
    Manifold* manifold = &copy->manifold;
    int32_t nearest = 0;
    int32_t farthest = 0;
    for (int32_t i = 1; i < manifold->count; i++) {
        if (manifold->points[i].separation < manifold->points[nearest].separation) nearest = i;
        if (manifold->points[i].separation >= manifold->points[farthest].separation) farthest = i;
    }
    float height = vec3_dot(vec3_sub(manifold->points[nearest].position, center), manifold->normal);
    manifold->points[manifold->count < MANIFOLD_MAX_POINTS ? manifold->count++ : farthest] =
        (ManifoldPoint){vec3_add_scaled(center, manifold->normal, height), manifold->separation, CENTRAL_FEATURE};
    return copy;
}

void contact_take_points(const World* world, const Frame* frame, const ToiManifold* toi, Footprint on_surface,
                         Contact* contact) {
    const Pose* axes = &frame->pose;
    const Placement* a = &world->bodies.placements.data[contact->body_a];
    const Placement* b = &world->bodies.placements.data[contact->body_b];
    contact->slop = frame->approach.slop;

    float closing = vec3_dot(toi->manifold.normal, vec3_sub(frame->approach.travel_a, frame->approach.travel_b));
    contact_set_struck(contact, closing > STRIKING_SLOPS * contact->slop);
    ToiManifold copy;
    const CollideInput* input = &frame->approach.input;
    if (was_motion_clamped(world, frame, contact, closing)) {
        toi = with_central_point(world, frame, contact, toi, &copy);
    } else if (shape_may_flatten(input->a, input->b) || shape_may_flatten(input->b, input->a)) {
        toi = flattened(world, frame, contact, toi, &copy);
    }
    const Manifold* manifold = &toi->manifold;
    set_footprints(frame, manifold->normal, on_surface, contact);

    Vec3 normal = frame->primary_is_b ? vec3_neg(manifold->normal) : manifold->normal;
    Vec3 t1;
    Vec3 t2;
    vec3_tangents(normal, &t1, &t2);
    F4 center = spread_points(manifold, t1, t2, contact);
    contact->point_count = (uint8_t)manifold->count;
    contact->normal = pose_rotate_vec3(axes, normal);
    contact->tangent = pose_rotate_vec3(axes, t1);

    contact->recorded_rotation_a = a->rotation;
    contact->recorded_rotation_b = b->rotation;
    contact->recorded_offset = position_sub(b->center, a->center);
    contact->drift_limit =
        contact->flags & (CONTACT_STRUCK | CONTACT_WAS_STRUCK) ? 0 : drift_limit(world, &frame->approach, toi);
    if (contact->flags & CONTACT_EXACT)
        contact->drift_limit = min_f(contact->drift_limit, EXACT_DRIFT_SLOPS * contact->slop +
                                                               EXACT_GAP_SHARE * max_f(0, manifold->separation));

    F4 to_secondary = row_from_vec3(manifold->normal) * (0.5F * (center[3] - toi->closed));
    bool has_rims = shape_has_rims(input->a) || shape_has_rims(input->b);
    bool rocks = primary_may_rock(frame) || secondary_may_rock(frame);
    if (has_rims || rocks) {
        // Points that were found ahead are where the impact will land, so they do not lag.
        bool lags = toi->closed < contact->slop;
        float drag = lags && has_rims ? rim_drag(world, frame, contact, manifold) : 0;
        if (lags && rocks) {
            Rocking rocking = rocking_of(world, frame, contact, vec3_from_row(center), manifold->normal);
            center += row_from_vec3(rocking.shift);
            drag += rocking.drag;
            if (rocking.drag > 0) contact->rolling_impulse = rocking.rolling_impulse;
        }
        if (drag > 0 || (contact->flags & CONTACT_ROLLS)) contact_set_drag(world, contact, drag);
    }
    Vec3 primary_anchor = vec3_from_row(pose_point(axes, center - to_secondary));
    Vec3 secondary_anchor =
        vec3_from_row(pose_rotate(axes, center + to_secondary - row_from_vec3(toi->ahead) - frame->secondary_center));
    *(frame->primary_is_b ? &contact->anchor_b : &contact->anchor_a) = primary_anchor;
    *(frame->primary_is_b ? &contact->anchor_a : &contact->anchor_b) = secondary_anchor;
}
