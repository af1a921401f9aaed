#include "world/deformables/pieces.h"

#include "collide/leaves.h"
#include "math/vector_double.h"

// A guard against rounding, as a share of the distances in a search, by which its box is widened.
#define SEARCH_ROUNDING (8 * FLT_EPSILON)

typedef struct BoxSweep {
    Box box;
    F4 inverse; // Of the travel. It is huge along an axis with none, which keeps NaN out.
    float limit;
} BoxSweep;

INLINE bool sweep_meets(const BoxSweep* sweep, Box box) {
    F4 a = (box.low - sweep->box.high) * sweep->inverse;
    F4 b = (box.high - sweep->box.low) * sweep->inverse;
    F4 leave = f4_max(a, b);
    leave[3] = sweep->limit;
    return f4_greatest(f4_min(a, b)) <= f4_least(leave);
}

static float skin_of(const Deformable* deformable) {
    return deformable->mesh->kind == DEFORMABLE_ROPE ? deformable->data->rope.radius : 0;
}

Box deformable_bounds(const Deformable* deformable) {
    return box_padded((Box){row_from_vec3(deformable->data->low), row_from_vec3(deformable->data->high)},
                      skin_of(deformable));
}

INLINE Box box_of_points(const Deformable* deformable, const int32_t* points, int32_t count) {
    Box box = EMPTY_BOX;
    for (int32_t k = 0; k < count; k++) {
        F4 point = f4_load(&deformable->points[points[k]].position);
        box = box_union(box, (Box){point, point});
    }
    box.low[3] = box.high[3] = 0;
    return box;
}

static void visit_patch(const Deformable* deformable, const Patch* patch, BoxSweep* sweep, PieceVisitor* visit,
                        void* context) {
    const RestMesh* mesh = deformable->mesh;
    const int32_t* corners = &mesh->patch_corners.data[patch->first_corner];
    bool rope = mesh->kind == DEFORMABLE_ROPE;
    for (int32_t i = 0; i < (rope ? patch->edge_count : patch->face_count) && sweep->limit >= 0; i++) {
        const PatchEdge* edge = rope ? &mesh->patch_edges.data[patch->first_edge + i] : NULL;
        const PatchFace* face = rope ? NULL : &mesh->patch_faces.data[patch->first_face + i];
        Piece piece;
        piece.element = rope ? edge->elements[0] : face->element;
        for (int32_t k = 0; k < 3; k++) piece.points[k] = corners[rope ? edge->ends[k > 0] : face->corners[k]];
        if (!sweep_meets(sweep, box_of_points(deformable, piece.points, 3)) ||
            bit_is_set(deformable->broken, piece.element))
            continue;
        for (int32_t k = 0; k < 3; k++) piece.corners[k] = deformable->points[piece.points[k]].position;
        sweep->limit = min_f(sweep->limit, visit(context, &piece));
    }
}

void deformable_visit(const Deformable* deformable, Box box, Vec3 travel, float limit, PieceVisitor* visit,
                      void* context) {
    const RestMesh* mesh = deformable->mesh;
    Box bounds = deformable_bounds(deformable);
    F4 along = row_from_vec3(travel);
    float size = f4_greatest(f4_max(-bounds.low, bounds.high) + f4_abs(along));
    BoxSweep sweep = {box_padded(box, skin_of(deformable) + SEARCH_ROUNDING * size),
                      f4_select(f4_abs(along) > f4(1e-30F), 1 / along, f4(1e30F)), limit};
    if (!sweep_meets(&sweep, bounds)) return;
    for (const Patch* patch = mesh->patches.data; patch < mesh->patches.data + mesh->patches.count && sweep.limit >= 0;
         patch++) {
        if (sweep_meets(&sweep,
                        box_of_points(deformable, &mesh->patch_corners.data[patch->first_corner], patch->corner_count)))
            visit_patch(deformable, patch, &sweep, visit, context);
    }
}

bool piece_shape_make(const Deformable* deformable, const Piece* piece, float padding, PieceShape* made) {
    Shape* shape = &made->flat.shape;
    const Vec3* corners = piece->corners;
    if (deformable->mesh->kind == DEFORMABLE_ROPE) {
        Vec3 half = vec3_scale(vec3_sub(corners[1], corners[0]), 0.5F);
        Mat3* axes = &made->pose.rotation;
        axes->y = vec3_normalize_or(half, vec3(0, 1, 0));
        vec3_tangents(axes->y, &axes->x, &axes->z);
        axes->z = vec3_cross(axes->x, axes->y);
        made->pose.origin = vec3_add(corners[0], half);
        CLEAR_STRUCT(shape);
        shape->core_radius = shape->half_extents.y = vec3_length(half);
        shape->kind = shape->core_radius > 0 ? SHAPE_CAPSULE : SHAPE_SPHERE;
    } else {
        Triangle triangle = {.vertices = {corners[0], corners[1], corners[2]}};
        Vec3 normal = triangle_normal(&triangle);
        if (vec3_is_zero(normal)) return false;
        triangle_shape_make(&triangle, normal, &made->flat);
        made->pose = (Transform){TRANSFORM_IDENTITY.rotation, made->flat.center};
    }
    shape->radius = shape->inner_radius = skin_of(deformable) + padding;
    return true;
}

typedef struct Winding {
    Vec3 place;
    int32_t turns;
} Winding;

// Counts a face that is straight above the place. Two faces find the same side of the edge that they share, so none is
// counted twice or missed.
static float count_crossing(void* context, const Piece* piece) {
    Winding* winding = context;
    int32_t sides = 0;
    double volume = 0;
    for (int32_t k = 0; k < 3; k++) {
        int32_t next = (k + 1) % 3;
        bool rises = piece->points[k] < piece->points[next];
        Vec3d a = vec3d_sub(vec3_widen(piece->corners[rises ? k : next]), vec3_widen(winding->place));
        Vec3d b = vec3d_sub(vec3_widen(piece->corners[rises ? next : k]), vec3_widen(winding->place));
        double area = a.z * b.x - a.x * b.z;
        // On the edge's line, the place is taken to be a little along x, and far less along z.
        double side = area != 0 ? area : a.z != b.z ? b.z - a.z : a.x - b.x;
        sides += side == 0 ? 0 : (side > 0) == rises ? 1 : -1;
        volume += (rises ? area : -area) * ((double)piece->corners[(k + 2) % 3].y - winding->place.y);
    }
    if (sides * sides == 9 && volume * sides > 0) winding->turns += sides;
    return 1;
}

bool deformable_contains(const Deformable* deformable, Vec3 place) {
    Box bounds = deformable_bounds(deformable);
    Box above = {row_from_vec3(place), row_from_vec3(place)};
    if (deformable->mesh->kind != DEFORMABLE_SOLID || !box_contains(&bounds, &above)) return false;
    above.high[1] = bounds.high[1];
    Winding winding = {place, 0};
    deformable_visit(deformable, above, vec3(0, 0, 0), 1, count_crossing, &winding);
    return winding.turns != 0;
}

typedef struct Overlap {
    const Deformable* deformable;
    float padding;
    const Shape* shape;
    LeafFilter filter;
    Transform back; // From the deformable's frame to the shape's.
    ShapeHit* hit;
    bool found;
} Overlap;

static float try_piece(void* context, const Piece* piece) {
    Overlap* test = context;
    PieceShape made;
    if (!piece_shape_make(test->deformable, piece, test->padding, &made)) return 1;
    Transform pose = {mat3_after(&test->back.rotation, &made.pose.rotation),
                      transform_point(&test->back, made.pose.origin)};
    test->found = shapes_overlap(test->shape, test->filter, &made.flat.shape, &pose, test->hit);
    return test->found ? -1 : 1;
}

bool deformable_overlaps(const Deformable* deformable, float padding, const Shape* shape, LeafFilter filter,
                         const Transform* pose, ShapeHit* hit) {
    Overlap test = {deformable, padding, shape, filter, transform_inverse(pose), hit, false};
    deformable_visit(deformable, box_padded(shape_box_at(shape, pose), padding), vec3(0, 0, 0), 1, try_piece, &test);
    if (test.found) {
        hit->point = transform_point(pose, hit->point);
        hit->normal = mat3_mul(&pose->rotation, hit->normal);
        return true;
    }
    // What meets no piece is wholly inside a soft body, or wholly outside.
    bool compound = shape->kind == SHAPE_COMPOUND;
    for (int32_t n = 0; deformable->mesh->kind == DEFORMABLE_SOLID && n < leaf_count_of(shape); n++) {
        Transform placed;
        const Shape* leaf = leaf_placed(shape, n, pose, &placed);
        if (compound && !leaf_passes(compound_nth_leaf(shape->compound, n), filter)) continue;
        Vec3 place = shape_is_surface(leaf)
                         ? transform_point(&placed, shape_class(leaf)->nearest(leaf, vec3(0, 0, 0), FLT_MAX).point)
                         : placed.origin;
        *hit = (ShapeHit){0, place, vec3_normalize_or(vec3_neg(place), vec3(0, 1, 0)), NONE, NONE, NONE};
        if (deformable_contains(deformable, place)) return true;
    }
    return false;
}
