// Pairs with a cone or a stretched shape, and rounded edges. Shapes at rest meet on a flat face or on the side of a
// cylinder, whose normals are known exactly, so those are tried first. What is left is searched for.
#include "collide/outline.h"
#include "collide/outline_clip.h"
#include "collide/pairings.h"
#include "collide/penetration.h"
#include "geometry/support.h"
#include "shapes/convex.h"

// In slops. If the shapes touch along an axis and overlap by less than this, no other axis can be much better, so the
// search is skipped. Accepting a deeper overlap could overstate the depth by more than a slop.
// Test: c/collide_test "faces_that_meet".
#define SHALLOW_SLOPS 0.75F

// Both in slops. GJK must be precise, since on a curved surface the normal is only as good as the square root of the
// distance's error. The expanding polytope need only find a rough direction, which GJK then refines.
// Test: c/collide_test "meeting_cores_and_coincident_centres".
#define SEARCH_TOLERANCE 2e-6
#define POLYTOPE_TOLERANCE 0.05

// In rounds of GJK. It bounds the cost where the normal settles slowly, as it does near the centre of a round shape. A
// single round would leave the points of a deep overlap off the surfaces.
// Test: c/collide_test "meeting_cores_and_coincident_centres".
#define MAX_REFINEMENTS 8

// The cosine of about 11 degrees. Lines that lie this level with each other get two points, without which stacked logs
// would never rest. Lines that are tilted further touch at one point, so the search for a second is saved.
// Test: c/rolling_test "logs_stack_side_by_side".
#define LEVEL_COSINE 0.98F

#define RIDGE_FEATURE (1U << 29)

// Where two cores are nearest, or deepest in each other.
typedef struct CoreContact {
    Vec3 normal;
    float gap;
    Vec3 on_a;
} CoreContact;

static Axis face_axis(const CollideInput* input, bool of_b, int32_t face, float gap) {
    Vec3 normal = flat_of(of_b ? input->b : input->a, face).normal;
    if (!of_b) return (Axis){AXIS_FACE_A, face, 0, gap, normal};
    return (Axis){AXIS_FACE_B, 0, face, gap, vec3_neg(mat3_mul(&input->b_in_a.rotation, normal))};
}

// Replaces `best` if a face of one shape beats it by `bias`. The other's inscribed ball rules most of them out.
static void offer_faces(const CollideInput* input, bool of_b, float bias, Axis* best) {
    const Shape* shape = of_b ? input->b : input->a;
    const Shape* other = of_b ? input->a : input->b;
    Transform pose = of_b ? transform_inverse(&input->b_in_a) : input->b_in_a;
    int32_t count = flat_count(shape);
    int32_t first =
        shape->hull != NULL ? hull_highest_face(shape->hull, pose.origin, pose.origin).index : pose.origin.y > 0;
    Extreme found = {NONE, best->separation + bias};
    for (int32_t i = 0; i < count && found.value < core_margin(input); i++) {
        int32_t face = i == 0 ? first : i == first ? 0 : i;
        Flat flat = flat_of(shape, face);
        float height = vec3_dot(flat.normal, pose.origin) - flat.offset;
        if (height - core_inner_radius(other) <= found.value || vec3_is_zero(flat.normal)) continue;
        Vec3 down = mat3_transpose_mul(&pose.rotation, vec3_neg(flat.normal));
        float gap = height - vec3_dot(convex_support(other, down), down);
        if (gap > found.value) found = (Extreme){face, gap};
    }
    if (found.index != NONE) *best = face_axis(input, of_b, found.index, found.value);
}

// Of two faces that lie flush, the larger shape's is the steadier.
static Axis best_face(const CollideInput* input) {
    Axis best = {.kind = AXIS_NONE, .separation = -FLT_MAX};
    bool b_first = input->b->core_radius > input->a->core_radius;
    offer_faces(input, b_first, 0, &best);
    offer_faces(input, !b_first, FACE_B_BIAS * input->slop, &best);
    return best;
}

// Clips against a face, and returns whether its points agree with `gap`, the true gap between the cores.
static bool face_will_do(const CollideInput* input, const Axis* face, float gap, Manifold* manifold) {
    clip_outlines(input, face, manifold);
    return manifold->count > 0 && fabsf(manifold->separation + pair_radius(input) - gap) < 0.25F * input->slop;
}

static bool aligned_face_will_do(const CollideInput* input, bool of_b, const CoreContact* touch, Manifold* manifold) {
    Vec3 outward = of_b ? mat3_transpose_mul(&input->b_in_a.rotation, vec3_neg(touch->normal)) : touch->normal;
    int32_t face = flat_toward(of_b ? input->b : input->a, outward);
    if (face == NONE) return false;
    Axis axis = face_axis(input, of_b, face, touch->gap);
    return vec3_dot(axis.normal, touch->normal) > FACE_COSINE && face_will_do(input, &axis, touch->gap, manifold);
}

static float bend_at(const Ridge* ridge, float fraction, const Shape* shape) {
    return ridge->bends[0] + (ridge->bends[1] - ridge->bends[0]) * fraction + shape->radius;
}

// Straight lines of the two surfaces that lie along each other get a point at each end of their overlap.
static bool ridges_will_do(const CollideInput* input, const CoreContact* touch, Manifold* manifold) {
    Vec3 normal = touch->normal;
    Ridge a = ridge_toward((Posed){input->a, &TRANSFORM_IDENTITY}, normal);
    Ridge b = ridge_toward((Posed){input->b, &input->b_in_a}, vec3_neg(normal));
    Vec3 along_a = vec3_normalize_or(segment_span(a.line), vec3(0, 0, 0));
    Vec3 along_b = vec3_normalize_or(segment_span(b.line), vec3(0, 0, 0));
    Vec3 across = vec3_cross(along_a, normal);
    if (fabsf(vec3_dot(along_a, along_b)) < LEVEL_COSINE || vec3_length(across) < LEVEL_COSINE ||
        fabsf(vec3_dot(along_b, across)) > PARALLEL_SINE) {
        return false;
    }
    float start = vec3_dot(vec3_sub(b.line.start, a.line.start), vec3_cross(normal, across));
    float length_a = vec3_dot(segment_span(a.line), vec3_cross(normal, across));
    float length_b = vec3_dot(segment_span(b.line), vec3_cross(normal, across));
    float low = max_f(min_f(-start / length_b, (length_a - start) / length_b), 0);
    float high = min_f(max_f(-start / length_b, (length_a - start) / length_b), 1);

    // Lines that cross diverge sideways, and an offset d opens the gap by d² / 2 (ra + rb). Stop at half a slop.
    float bends = min_f(a.bends[0], a.bends[1]) + min_f(b.bends[0], b.bends[1]) + pair_radius(input);
    float reach = max_f(sqrtf(input->slop * bends), 0.5F * input->slop);
    float aside = vec3_dot(vec3_sub(b.line.start, a.line.start), across);
    float skew = vec3_dot(segment_span(b.line), across);
    if (skew == 0 && fabsf(aside) > reach) return false;
    if (skew != 0) {
        low = max_f(low, -aside / skew - reach / fabsf(skew));
        high = min_f(high, -aside / skew + reach / fabsf(skew));
    }
    if (!((high - low) * fabsf(length_b) > input->slop)) return false;

    manifold_begin(manifold, normal);
    for (uint32_t end = 0; end < 2; end++) {
        float at_b = end == 0 ? low : high;
        float at_a = (start + at_b * length_b) / length_a;
        Vec3 on_b = segment_at(b.line, at_b);
        Vec3 offset = vec3_sub(on_b, segment_at(a.line, at_a));
        float gap = vec3_dot(offset, normal);
        // The contact lies nearer to the line of whichever surface curves more sharply.
        float bend_b = bend_at(&b, at_b, input->b);
        float share = bend_b > 0 ? bend_b / (bend_b + max_f(bend_at(&a, at_a, input->a), 0)) : 0;
        on_b = vec3_add_scaled(on_b, vec3_add_scaled(offset, normal, -gap), -share);
        manifold_offer_cores(manifold, input, on_b, gap, RIDGE_FEATURE | end);
    }
    return manifold->count > 0 && manifold->separation + pair_radius(input) < touch->gap + 0.25F * input->slop;
}

static void make_contact(const CollideInput* input, const Axis* face, const CoreContact* touch, Manifold* manifold) {
    if (touch->gap >= core_margin(input)) {
        manifold_report_gap(manifold, input, touch->normal, touch->gap);
        return;
    }
    if (aligned_face_will_do(input, face->kind == AXIS_FACE_B, touch, manifold) ||
        aligned_face_will_do(input, face->kind != AXIS_FACE_B, touch, manifold)) {
        return;
    }
    if (!ridges_will_do(input, touch, manifold)) {
        manifold_begin(manifold, touch->normal);
        manifold_offer_cores(manifold, input, vec3_add_scaled(touch->on_a, touch->normal, touch->gap), touch->gap, 0);
    }
    manifold->headroom = 0;
}

static bool is_cylinder(const Shape* shape) {
    return shape->kind == SHAPE_CONE && shape->cap_radii[0] == shape->cap_radii[1];
}

// For a cylinder, writes its axis to `spine` as a segment and returns that. Returns any other shape unchanged.
static const Shape* spine_of(const Shape* shape, Shape* spine) {
    if (!is_cylinder(shape)) return shape;
    spine->kind = SHAPE_CAPSULE;
    spine->half_extents = vec3(0, shape->half_extents.y, 0);
    spine->core_radius = shape->half_extents.y;
    return spine;
}

// On its side a cylinder is a swollen segment, whose distance from a polyhedron or another segment GJK finds exactly.
static bool touch_on_side(const CollideInput* input, Vec3d start, CoreContact* touch) {
    const Shape* a = input->a;
    const Shape* b = input->b;
    if (!(core_is_polytope(a) || is_cylinder(a)) || !(core_is_polytope(b) || is_cylinder(b))) return false;
    float widths = a->cap_radii[0] + b->cap_radii[0];
    if (widths == 0) return false;
    Shape spines[2];
    CorePair pair = {spine_of(a, &spines[0]), spine_of(b, &spines[1]), &input->b_in_a};
    Simplex simplex;
    CoreGap found = core_pair_search(&pair, start, core_margin(input) + widths, 0, &simplex);
    Vec3 normal = vec3d_round(found.normal);
    *touch = (CoreContact){normal, (float)(found.gap - widths),
                           vec3_add_scaled(simplex_point_on_a(&simplex), normal, a->cap_radii[0])};
    if (touch->gap >= core_margin(input)) return true;
    float past_ends =
        a->cap_radii[0] * fabsf(normal.y) + b->cap_radii[0] * fabsf(vec3_dot(normal, input->b_in_a.rotation.y));
    return found.gap > 0 && touch->gap > -SHALLOW_SLOPS * input->slop && past_ends < 0.25F * input->slop;
}

// Refines the direction of least penetration. Each round moves the cores just clear of each other along the best normal
// so far. Their nearest points then give a normal that is no worse, and the normal stops changing where the depth is
// least.
static CoreContact refine(const CollideInput* input, CoreGap best) {
    Transform apart = input->b_in_a;
    CorePair pair = {input->a, input->b, &apart};
    Simplex simplex;
    for (int32_t i = 0; i < MAX_REFINEMENTS; i++) {
        double shift = 0.25 * input->slop - best.gap;
        apart.origin = vec3_add(input->b_in_a.origin, vec3d_round(vec3d_scale(best.normal, shift)));
        CoreGap found = core_pair_search(&pair, best.normal, DBL_MAX, SEARCH_TOLERANCE * input->slop, &simplex);
        found.gap -= vec3d_dot(found.normal, vec3d_sub(vec3_widen(apart.origin), vec3_widen(input->b_in_a.origin)));
        double swerve = shift * vec3d_length(vec3d_sub(found.normal, best.normal));
        best = found;
        if (swerve < 0.05 * input->slop) break;
    }
    return (CoreContact){vec3d_round(best.normal), (float)best.gap, simplex_point_on_a(&simplex)};
}

static CoreContact touch_anywhere(const CollideInput* input, Vec3d start) {
    CorePair pair = {input->a, input->b, &input->b_in_a};
    Simplex simplex;
    CoreGap found = core_pair_search(&pair, start, core_margin(input), SEARCH_TOLERANCE * input->slop, &simplex);
    if (found.gap > 0) return (CoreContact){vec3d_round(found.normal), (float)found.gap, simplex_point_on_a(&simplex)};
    return refine(input, core_pair_penetration(&pair, &simplex, found, POLYTOPE_TOLERANCE * input->slop));
}

NOT_INLINED void collide_curved(const CollideInput* input, Manifold* manifold) {
    Axis face = best_face(input);
    if (face.separation >= core_margin(input)) {
        manifold_report_gap(manifold, input, face.normal, face.separation);
        return;
    }
    bool shallow = face.separation > -SHALLOW_SLOPS * input->slop;
    if (shallow && face_will_do(input, &face, face.separation, manifold)) return;

    Vec3 guess = face.kind != AXIS_NONE ? face.normal : vec3_normalize_or(input->b_in_a.origin, vec3(0, 1, 0));
    Vec3d start = vec3d_normalize(vec3_widen(guess));
    CoreContact touch;
    if (!touch_on_side(input, start, &touch)) touch = touch_anywhere(input, start);
    make_contact(input, &face, &touch, manifold);
}
