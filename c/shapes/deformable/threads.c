// Joins a cloth's edges into threads that run as straight as they can: in a grid, its warp and weft. A thread is solved
// exactly, so a load crosses the cloth at once.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/deformable/derive.h"

// The cosine of the sharpest turn that a thread takes, about 63°. A sharper one carries little of its tension on.
// Test: physics/cloth "meshes as artists leave them".
#define SHARPEST_TURN 0.45F

// Of the edges at a point, only this many are paired, so that the hub of a fan costs no more than its edges.
#define MOST_PAIRED 16

// An *end* is twice an edge, plus which of its two points is meant.
typedef struct Weaver {
    RestMesh* mesh;
    const float* widths;
    SortArray order;          // First the ends by their points, and then the threads by family and length.
    IndexArray partners;      // By end: the end with which the thread goes on, or NONE.
    IndexArray path;          // The ends from which each thread's edges start, thread after thread.
    IndexArray marks;         // By point: the last thread that took it, plus one.
    ARRAY(uint8_t) taken;     // By edge.
    ARRAY(uint64_t) families; // By point: a bit for each family that has it.
    uint64_t extra_families;
} Weaver;

static int32_t end_point(const RestMesh* mesh, int32_t end) {
    return mesh->edges.data[end / 2].ends[end % 2];
}

static Vec3 end_span(const RestMesh* mesh, int32_t end) {
    return vec3_sub(mesh->points.data[end_point(mesh, end ^ 1)], mesh->points.data[end_point(mesh, end)]);
}

// The straightest two go together first.
static void pair_ends(Weaver* weaver, const SortEntry* ends, int32_t count) {
    Vec3 directions[MOST_PAIRED];
    int32_t* partners = weaver->partners.data;
    for (int32_t i = 0; i < count; i++)
        directions[i] = vec3_normalize_or(end_span(weaver->mesh, ends[i].value), vec3(0, 0, 0));
    for (;;) {
        int32_t best[2] = {NONE, NONE};
        float straightest = SHARPEST_TURN;
        for (int32_t i = 0; i < count; i++) {
            for (int32_t k = 0; k < i && partners[ends[i].value] == NONE; k++) {
                float cosine = -vec3_dot(directions[i], directions[k]);
                if (partners[ends[k].value] != NONE || cosine <= straightest) continue;
                straightest = cosine;
                best[0] = ends[i].value;
                best[1] = ends[k].value;
            }
        }
        if (best[0] == NONE) return;
        partners[best[0]] = best[1];
        partners[best[1]] = best[0];
    }
}

static void pair_all(Weaver* weaver) {
    SortArray* order = &weaver->order;
    order->count = 0;
    for (int32_t end = 0; end < weaver->partners.count; end++) {
        weaver->partners.data[end] = NONE;
        weaver->taken.data[end / 2] = weaver->widths[end / 2] == 0;
        if (!weaver->taken.data[end / 2])
            array_push(*order, (SortEntry){(uint64_t)end_point(weaver->mesh, end), end, 0});
    }
    sort_entries(order->data, order->count);
    for (int32_t i = 0, next = 0; i < order->count; i = next) {
        while (next < order->count && order->data[next].key == order->data[i].key) next++;
        pair_ends(weaver, &order->data[i], next - i < MOST_PAIRED ? next - i : MOST_PAIRED);
    }
    order->count = 0;
}

// Follows one thread until it ends, meets itself or is full, and gives the end with which the next would start.
static int32_t follow(Weaver* weaver, int32_t end) {
    const RestMesh* mesh = weaver->mesh;
    int32_t start = weaver->path.count;
    int32_t mark = weaver->order.count + 1;
    uint64_t used = weaver->families.data[end_point(mesh, end)];
    weaver->marks.data[end_point(mesh, end)] = mark;
    for (; end != NONE && !weaver->taken.data[end / 2]; end = weaver->partners.data[end ^ 1]) {
        int32_t point = end_point(mesh, end ^ 1);
        if (weaver->marks.data[point] == mark || weaver->path.count - start == THREAD_POINTS - 1) break;
        weaver->marks.data[point] = mark;
        weaver->taken.data[end / 2] = true;
        used |= weaver->families.data[point];
        array_push(weaver->path, end);
    }
    uint64_t family = ~used != 0 ? (uint64_t)__builtin_ctzll(~used) : 64 + weaver->extra_families++;
    for (int32_t i = 2 * start; family < 64 && i < 2 * weaver->path.count; i++)
        weaver->families.data[end_point(mesh, weaver->path.data[i / 2] ^ (i % 2))] |= 1ULL << family;
    int32_t length = weaver->path.count - start;
    array_push(weaver->order, (SortEntry){sort_key((uint32_t)family, THREAD_POINTS - length), start, length});
    return end;
}

// Threads that have ends are followed first. What is left are loops.
static void follow_all(Weaver* weaver) {
    for (int32_t loops = 0; loops < 2; loops++) {
        for (int32_t start = 0; start < weaver->partners.count; start++) {
            if (!loops && weaver->partners.data[start] != NONE) continue;
            for (int32_t end = start; end != NONE && !weaver->taken.data[end / 2];) end = follow(weaver, end);
        }
    }
    sort_entries(weaver->order.data, weaver->order.count);
}

// The first thread is the longest.
static bool add_bundle(Weaver* weaver, const SortEntry* threads, int32_t count) {
    RestMesh* mesh = weaver->mesh;
    if (!array_reserve(&mesh->allocator, mesh->rows, mesh->rows.count + threads->payload + 1)) return false;
    for (int32_t i = 0; i <= threads->payload; i++) {
        ThreadRow row = {.points = i4(mesh->points.count), .length = f4(1)};
        for (int32_t lane = 0; lane < count && i <= threads[lane].payload; lane++) {
            bool last = i == threads[lane].payload;
            int32_t end = weaver->path.data[threads[lane].value + i - last];
            row.points[lane] = end_point(mesh, end ^ last);
            if (last) continue;
            row.length[lane] = vec3_length(end_span(mesh, end));
            row.width[lane] = weaver->widths[end / 2];
            row.edges[lane] = end / 2;
        }
        array_push(mesh->rows, row);
    }
    array_push(mesh->bundle_starts, mesh->rows.count);
    return true;
}

static bool bundle_all(Weaver* weaver) {
    RestMesh* mesh = weaver->mesh;
    const SortEntry* end = weaver->order.data + weaver->order.count;
    if (!array_renew(&mesh->allocator, mesh->bundle_starts, weaver->order.count + 1) ||
        !array_renew(&mesh->allocator, mesh->family_starts, weaver->order.count + 1))
        return false;
    array_push(mesh->bundle_starts, 0);
    array_push(mesh->family_starts, 0);
    for (const SortEntry* first = weaver->order.data; first < end;) {
        const SortEntry* next = first;
        while (next < end && next - first < LANES && next->key >> 32 == first->key >> 32) next++;
        if (!add_bundle(weaver, first, (int32_t)(next - first))) return false;
        if (next == end || next->key >> 32 != first->key >> 32)
            array_push(mesh->family_starts, mesh->bundle_starts.count - 1);
        first = next;
    }
    return true;
}

bool threads_derive(RestMesh* mesh, const float* widths) {
    Allocator work = {0};
    Weaver weaver = {.mesh = mesh, .widths = widths};
    bool made = array_zeroed(&work, weaver.order, 2 * mesh->edges.count) &&
                array_zeroed(&work, weaver.partners, 2 * mesh->edges.count) &&
                array_renew(&work, weaver.path, mesh->edges.count) &&
                array_zeroed(&work, weaver.marks, mesh->points.count) &&
                array_zeroed(&work, weaver.taken, mesh->edges.count) &&
                array_zeroed(&work, weaver.families, mesh->points.count);
    if (made) {
        pair_all(&weaver);
        follow_all(&weaver);
    }
    made = made && bundle_all(&weaver);
    allocator_release(&work);
    return made;
}
