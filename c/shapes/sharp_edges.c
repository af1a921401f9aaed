// An edge is sharp from one side unless some other triangle carries on from it, level or rising towards that side.
#define CN_OPTIMIZE_FOR_SPEED

#include "shapes/surface_data.h"

// tan² 5°. A neighbour that falls away by less counts as level. Otherwise every slight ridge of a terrain would be
// sharp, and would catch sliding bodies.
// Test: c/surface_edges_test "a_ridge_of_more_than_five_degrees".
#define LEVEL 7.654266e-3

// tan² 0.1° and tan² 20°. A neighbour that rises by an angle between them makes a valley. A convex shape spans a
// valley, so it gets no points there. A flatter edge can bear a load, and a shape could sink into a steeper one.
// Test: c/surface_edges_test "every_edge_is_a_crest".
#define LEAST_VALLEY 3.046e-6
#define STEEPEST_VALLEY 0.1325

// tan² of an angle. A neighbour that is folded back on a triangle to within this angle covers nothing. Otherwise a
// duplicated triangle would hide a real rim.
// Test: c/surface_edges_test "duplicates_cover_nothing".
#define FOLDED 1e-6

// Bits for the sides from which a neighbour covers an edge. They are shifted left by the edge's index in its triangle.
#define FRONT 1U
#define BEHIND 8U

// In triangles, and only a bound on the cost. Where more share an edge, they are compared in groups of this size, which
// avoids quadratic time. An edge of a sound mesh has two.
#define MAX_FAN 16

// Shares of the edges' largest coordinate, and of their length. Edges that are within both lie along each other.
// Without the first, rounding would leave a T-junction sharp. The second keeps fine detail from being joined.
// Test: c/surface_edges_test "a_t_junction_is_no_edge".
#define SEAM_ROUNDING (4.0 * FLT_EPSILON)
#define SEAM_DETAIL (1.0 / 128)

// In tree leaves that the search for seams may read: a fixed number, and more for each triangle. It keeps a cloud of
// loose triangles from taking quadratic time. The rims that are left when it runs out stay sharp.
// Test: c/surface_edges_test "a_t_junction_is_no_edge".
#define SEAM_BUDGET (1 << 20)
#define SEAM_BUDGET_EACH 2

// Returns the sides from which edge ab of triangle abc is covered by a neighbour whose third corner is d. The bits
// above CREST_SHIFT give the side from which the two make a valley.
INLINE uint32_t covered_sides(bool swapped, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    Vec3d origin = vec3_widen(a);
    Vec3d edge = vec3d_sub(vec3_widen(b), origin);
    Vec3d away = vec3d_sub(vec3_widen(d), origin);
    Vec3d normal = vec3d_cross(edge, vec3d_sub(vec3_widen(c), origin));

    // Seen along the edge and to one scale, d lies `back` towards c and `rise` |edge| to the front.
    double back = vec3d_dot(normal, vec3d_cross(edge, away));
    double rise = vec3d_dot(normal, away);
    double rise_squared = rise * rise * vec3d_length_squared(edge);
    uint32_t rising = (rise > 0) != swapped ? FRONT : BEHIND;
    bool gentle = back < 0 && rise_squared > LEAST_VALLEY * back * back && rise_squared < STEEPEST_VALLEY * back * back;
    uint32_t valley = gentle ? rising << CREST_SHIFT : 0;
    if (back < 0 && rise_squared <= LEVEL * back * back) return FRONT | BEHIND | valley;
    if (rise_squared <= FOLDED * back * back) return 0;
    return rising | valley;
}

uint32_t edge_cleared_flags(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    return covered_sides(false, a, b, c, d);
}

// Edge k of a slot is number 3 slot + k.
typedef struct TriangleEdge {
    uint32_t tail, head, apex;
} TriangleEdge;

// The constants list the next corner and the one after it, in two bits for each k. That leaves no branch to mispredict.
INLINE TriangleEdge edge_among(const uint32_t corners[3], int32_t k) {
    return (TriangleEdge){corners[k], corners[0x09 >> 2 * k & 3], corners[0x12 >> 2 * k & 3]};
}

INLINE TriangleEdge mesh_edge(const SurfaceData* data, int32_t number) {
    return edge_among(data->triangles[number / 3].corners, number % 3);
}

INLINE TriangleEdge field_edge(const SurfaceData* data, int32_t number) {
    uint32_t corners[3];
    slot_corners(data, number / 3, corners);
    return edge_among(corners, number % 3);
}

// Both triangles see the same angle. So if they run along the edge in opposite directions, as is usual, the result
// holds for the other triangle too.
static uint32_t edge_covered_sides(const Surface* surface, TriangleEdge edge, uint32_t other_apex) {
    return covered_sides(surface->swapped, surface_vertex(surface, edge.tail), surface_vertex(surface, edge.head),
                         surface_vertex(surface, edge.apex), surface_vertex(surface, other_apex));
}

INLINE uint32_t opposite_sides(uint32_t sides) {
    uint32_t fronts = FRONT | FRONT << CREST_SHIFT;
    return (sides & fronts) * BEHIND | (sides / BEHIND & fronts);
}

INLINE void clear_edge_flags(Surface* surface, int32_t number, uint32_t sides) {
    surface->flags[number / 3] &= (uint16_t) ~(sides << number % 3);
}

static void join_field_edges(Surface* surface, int32_t first, int32_t second) {
    if ((surface->flags[first / 3] | surface->flags[second / 3]) & FLAG_HOLE) return;
    uint32_t sides =
        edge_covered_sides(surface, field_edge(&surface->data, first), field_edge(&surface->data, second).apex);
    clear_edge_flags(surface, first, sides);
    clear_edge_flags(surface, second, sides);
}

// A cell's edges are: low x, high z and the diagonal; then the diagonal, high x and low z.
static void join_field(Surface* surface) {
    int32_t width = surface->data.columns - 1;
    for (int32_t cell = 0; cell < surface->data.slot_count / 2; cell++) {
        join_field_edges(surface, 6 * cell + 2, 6 * cell + 3);
        if (cell % width > 0) join_field_edges(surface, 6 * cell, 6 * (cell - 1) + 4);
        if (cell >= width) join_field_edges(surface, 6 * cell + 5, 6 * (cell - width) + 1);
    }
}

// The state of a search for T-junctions. Edges are matched in the frame of the stored data, but angles are measured in
// the shape's frame, after any scale.
typedef struct Seam {
    Surface* surface;
    int64_t budget;
    int32_t slot;
    Vec3 corners[3]; // Tail, head and apex, in the shape's frame.
    Vec3d tail, along;
    double length, tolerance;
} Seam;

// If an edge of `slot` lies along the seam's edge at distance `at`, returns the distance at which it ends, and writes
// the sides that it covers. Otherwise returns `at`, with no sides.
static double follow_slot(const Seam* seam, int32_t slot, double at, uint32_t* sides) {
    const SurfaceData* data = &seam->surface->data;
    for (int32_t k = 0; k < 3; k++) {
        TriangleEdge edge = mesh_edge(data, 3 * slot + k);
        Vec3d p = vec3d_sub(vec3_widen(data->vertices[edge.tail]), seam->tail);
        Vec3d q = vec3d_sub(vec3_widen(data->vertices[edge.head]), seam->tail);
        double from = vec3d_dot(p, seam->along);
        double to = vec3d_dot(q, seam->along);
        if (from < to && !data->double_sided) continue;
        double end = min_d(max_d(from, to), seam->length);
        if (min_d(from, to) > at + seam->tolerance || end <= at + seam->tolerance) continue;
        bool in_line = true;
        double stations[] = {at, end};
        for (int32_t i = 0; i < 2; i++) {
            Vec3d there = vec3d_add_scaled(p, vec3d_sub(q, p), (stations[i] - from) / (to - from));
            Vec3d gap = vec3d_add_scaled(there, seam->along, -stations[i]);
            in_line &= vec3d_length_squared(gap) <= seam->tolerance * seam->tolerance;
        }
        if (!in_line) continue;
        const Vec3* own = seam->corners;
        *sides =
            covered_sides(seam->surface->swapped, own[0], own[1], own[2], surface_vertex(seam->surface, edge.apex));
        return end;
    }
    *sides = 0;
    return at;
}

// Moves `at` on to where the first of the triangles that cover the edge there ends, and returns the sides they cover.
static uint32_t follow_seam(Seam* seam, double* at) {
    const SurfaceData* data = &seam->surface->data;
    F4 point = row_from_vec3(vec3d_round(vec3d_add_scaled(seam->tail, seam->along, *at + seam->tolerance)));
    Box box = box_padded((Box){point, point}, 2 * (float)seam->tolerance);
    PackedWalk walk;
    packed_walk_begin(&walk, data->nodes, &box);
    uint32_t covered = 0;
    double next = seam->length;
    for (int32_t leaf; (leaf = packed_walk_next(&walk)) != NONE && seam->budget-- > 0;) {
        for (int32_t slot = leaf >> 2; slot <= (leaf >> 2) + (leaf & 3); slot++) {
            if (slot == seam->slot || (seam->surface->flags[slot] & FLAG_SLIVER)) continue;
            uint32_t sides;
            double end = follow_slot(seam, slot, *at, &sides);
            if (sides != 0) next = min_d(next, end);
            covered |= sides;
        }
    }
    *at = next;
    return covered;
}

// At a T-junction an edge shares its line with others, but not its ends. It is covered if all of its length is.
static void join_seam(Seam* seam, int32_t number) {
    Surface* surface = seam->surface;
    TriangleEdge edge = mesh_edge(&surface->data, number);
    Vec3 tail = surface->data.vertices[edge.tail];
    Vec3 head = surface->data.vertices[edge.head];
    Vec3d span = vec3d_sub(vec3_widen(head), vec3_widen(tail));
    seam->slot = number / 3;
    seam->corners[0] = surface_point(surface, tail);
    seam->corners[1] = surface_point(surface, head);
    seam->corners[2] = surface_vertex(surface, edge.apex);
    seam->tail = vec3_widen(tail);
    seam->along = vec3d_normalize(span);
    seam->length = vec3d_length(span);
    float reach = f4_greatest(row_from_vec3(vec3_max(vec3_abs(tail), vec3_abs(head))));
    seam->tolerance = min_d(SEAM_ROUNDING * max_d(reach, 8 * seam->length), SEAM_DETAIL * seam->length);
    uint32_t sides = FRONT | BEHIND;
    for (double at = 0; sides != 0 && at + seam->tolerance < seam->length;) sides &= follow_seam(seam, &at);
    clear_edge_flags(surface, number, sides);
}

// Compares edges that have the same two ends. On a one-sided mesh, a triangle that is wound the other way lets bodies
// through, and so covers nothing.
static void join_fan(Seam* seam, const int32_t* numbers, int32_t count) {
    Surface* surface = seam->surface;
    TriangleEdge edges[MAX_FAN];
    for (int32_t i = 0; i < count; i++) edges[i] = mesh_edge(&surface->data, numbers[i]);
    uint32_t sides[MAX_FAN];
    for (int32_t i = 0; i < count; i++) {
        sides[i] = 0;
        for (int32_t j = 0; j < i; j++) {
            bool alike = edges[j].tail == edges[i].tail;
            if (alike && !surface->data.double_sided) continue;
            uint32_t covered = edge_covered_sides(surface, edges[i], edges[j].apex);
            sides[i] |= covered;
            sides[j] |= alike ? opposite_sides(covered) : covered;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        clear_edge_flags(surface, numbers[i], sides[i]);
        if (sides[i] == 0 && seam->budget > 0) join_seam(seam, numbers[i]);
    }
}

// The end of an edge that is not `vertex`.
INLINE uint32_t other_end(const SurfaceData* data, int32_t number, uint32_t vertex) {
    TriangleEdge edge = mesh_edge(data, number);
    return edge.tail ^ edge.head ^ vertex;
}

// Edges are chained by their lower end, and then each chain by the higher, which takes linear time at any valence.
static bool join_mesh(Surface* surface) {
    const SurfaceData* data = &surface->data;
    size_t vertices = (size_t)data->vertex_count;
    int32_t* by_lower = memory_allocate((3 * vertices + 3 * (size_t)data->slot_count) * sizeof *by_lower);
    if (by_lower == NULL) return false;
    int32_t* by_higher = by_lower + vertices;
    int32_t* ends = by_higher + vertices; // The higher ends that the chain at hand has.
    int32_t* next = ends + vertices;
    memset(by_lower, 0xff, 2 * vertices * sizeof *by_lower);
    for (int32_t slot = 0; slot < data->slot_count; slot++) {
        if (surface->flags[slot] & FLAG_SLIVER) continue;
        I4 tails = (I4)f4_load(&data->triangles[slot]);
        I4 heads = __builtin_shufflevector(tails, tails, 1, 2, 0, 3);
        I4 lower = i4_select(tails < heads, tails, heads);
        UNROLLED
        for (int32_t k = 0; k < 3; k++) {
            next[3 * slot + k] = by_lower[lower[k]];
            by_lower[lower[k]] = 3 * slot + k;
        }
    }
    Seam seam = {.surface = surface, .budget = SEAM_BUDGET + (int64_t)SEAM_BUDGET_EACH * data->slot_count};
    for (size_t vertex = 0; vertex < vertices; vertex++) {
        int32_t end_count = 0;
        for (int32_t number = by_lower[vertex], following; number != NONE; number = following) {
            uint32_t end = other_end(data, number, (uint32_t)vertex);
            if (by_higher[end] == NONE) ends[end_count++] = (int32_t)end;
            following = next[number];
            next[number] = by_higher[end];
            by_higher[end] = number;
        }
        for (int32_t i = 0; i < end_count; i++) {
            for (int32_t* chain = &by_higher[ends[i]]; *chain != NONE;) {
                int32_t fan[MAX_FAN];
                int32_t count = 0;
                for (; count < MAX_FAN && *chain != NONE; *chain = next[*chain]) fan[count++] = *chain;
                join_fan(&seam, fan, count);
            }
        }
    }
    memory_free(by_lower);
    return true;
}

bool surface_find_sharp_edges(Surface* surface) {
    for (int32_t slot = 0; slot < surface->data.slot_count; slot++) surface->flags[slot] |= EDGE_FLAGS;
    if (surface->data.triangles != NULL) return join_mesh(surface);
    join_field(surface);
    return true;
}
