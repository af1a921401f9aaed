// Two triangles back to back cancel in a line's winding number. That is right for a fin, or a wall between two solids,
// but anywhere else it opens a hole. The edges tell the cases apart: in a closed surface, triangles run along each edge
// equally often in both directions.
#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/decompose/repeats.h"

#include "base/sort.h"

// All the triangles on three points. Counts are negative for those that run against the order of `corners`.
typedef struct Face {
    uint32_t corners[3]; // Ascending.
    int32_t edges[3];    // From each corner to the next.
    int32_t copies, net;
    int32_t first;  // Twice the index of its first triangle, plus 1 if that runs backward.
    int32_t weight; // The signed number of copies to write, or zero to keep its triangles as they are.
    bool waiting;
} Face;

typedef struct SharedEdge {
    int32_t excess;  // How much more often the faces that are not waiting run up it than down.
    int32_t waiting; // How many faces on this edge are still waiting for a weight.
    // The exclusive or of 3 * face + side over the waiting faces. When only one is left, this names it.
    int32_t sides;
} SharedEdge;

typedef struct Repeats {
    Face* faces;
    SharedEdge* edges;
    int32_t* settled; // Faces, in the order in which they were given a weight.
    int32_t face_count, settled_count;
} Repeats;

static int32_t direction(int32_t side) {
    return side == 2 ? -1 : 1;
}

static void gather_faces(Repeats* work, const uint32_t* corners, int32_t count, SortEntry* entries) {
    for (int32_t t = 0; t < count; t++) {
        const uint32_t* own = corners + 3 * (size_t)t;
        int32_t least = own[1] < own[0];
        if (own[2] < own[least]) least = 2;
        uint32_t b = own[(least + 1) % 3];
        uint32_t c = own[(least + 2) % 3];
        entries[t] = (SortEntry){sort_key(own[least], b < c ? b : c), (int32_t)(b < c ? c : b), 2 * t + (b > c)};
    }
    sort_entries(entries, count);
    for (const SortEntry* entry = entries; entry < entries + count; entry++) {
        if (entry == entries || entry->key != entry[-1].key || entry->value != entry[-1].value) {
            work->faces[work->face_count++] = (Face){
                {(uint32_t)(entry->key >> 32), (uint32_t)entry->key, (uint32_t)entry->value}, .first = INT32_MAX};
        }
        Face* face = &work->faces[work->face_count - 1];
        face->net += entry->payload % 2 ? -1 : 1;
        face->waiting = ++face->copies > 1;
        if (entry->payload < face->first) face->first = entry->payload;
    }
}

static void gather_edges(Repeats* work, SortEntry* entries) {
    int32_t count = 3 * work->face_count;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t* corners = work->faces[i / 3].corners;
        entries[i] = (SortEntry){sort_key(corners[i % 3 == 1], corners[i % 3 == 0 ? 1 : 2]), 0, i};
    }
    sort_entries(entries, count);
    for (int32_t i = 0, last = NONE; i < count; i++) {
        if (i == 0 || entries[i].key != entries[i - 1].key) work->edges[++last] = (SharedEdge){0};
        int32_t side = entries[i].payload;
        Face* face = &work->faces[side / 3];
        SharedEdge* edge = &work->edges[last];
        face->edges[side % 3] = last;
        edge->waiting += face->waiting;
        edge->sides ^= face->waiting ? side : 0;
        edge->excess += face->waiting ? 0 : direction(side % 3) * face->net;
    }
}

static void set_weight(Repeats* work, Face* face, int32_t weight) {
    for (int32_t k = 0; k < 3; k++) work->edges[face->edges[k]].excess += direction(k) * (weight - face->weight);
    face->weight = weight;
}

static void settle(Repeats* work, int32_t index, int32_t weight) {
    Face* face = &work->faces[index];
    set_weight(work, face, weight > face->copies ? face->copies : weight < -face->copies ? -face->copies : weight);
    face->waiting = false;
    for (int32_t k = 0; k < 3; k++) {
        work->edges[face->edges[k]].waiting--;
        work->edges[face->edges[k]].sides ^= 3 * index + k;
    }
    work->settled[work->settled_count++] = index;
}

// Settles each neighbour that is the only face left to close an edge.
static void close_around(Repeats* work, const Face* face) {
    for (int32_t k = 0; k < 3; k++) {
        const SharedEdge* edge = &work->edges[face->edges[k]];
        if (edge->waiting == 1 && edge->excess != 0)
            settle(work, edge->sides / 3, -direction(edge->sides % 3) * edge->excess);
    }
}

static void spread(Repeats* work) {
    for (int32_t i = 0; i < work->settled_count; i++) close_around(work, &work->faces[work->settled[i]]);
}

static bool settled_are_closed(const Repeats* work) {
    for (int32_t i = 0; i < 3 * work->settled_count; i++) {
        if (work->edges[work->faces[work->settled[i / 3]].edges[i % 3]].excess != 0) return false;
    }
    return true;
}

static void choose_weights(Repeats* work) {
    bool all_repeated = true;
    for (const Face* face = work->faces; face < work->faces + work->face_count; face++) {
        all_repeated &= face->copies > 1;
        if (face->copies == 1) close_around(work, face);
    }
    spread(work);
    // The remaining faces close no hole. They form either whole closed parts, which count once, or open sheets, which
    // must go on cancelling so that they do not hide a solid.
    for (int32_t index = 0; index < work->face_count; index++) {
        if (!work->faces[index].waiting) continue;
        work->settled_count = 0;
        settle(work, index, work->faces[index].first % 2 ? -1 : 1);
        spread(work);
        if (all_repeated || settled_are_closed(work)) continue;
        for (int32_t i = 0; i < work->settled_count; i++) set_weight(work, &work->faces[work->settled[i]], 0);
    }
}

static int32_t write_triangles(const Repeats* work, uint32_t* corners) {
    int32_t count = 0;
    for (const Face* face = work->faces; face < work->faces + work->face_count; face++) {
        int32_t net = face->weight != 0 ? face->weight : face->net;
        int32_t copies = face->weight == 0 ? face->copies : net < 0 ? -net : net;
        for (int32_t i = 0; i < copies; i++, count++) {
            bool backward = 2 * i >= copies + net;
            for (int32_t k = 0; k < 3; k++) *corners++ = face->corners[backward ? 2 - k : k];
        }
    }
    return count;
}

int32_t settle_repeats(uint32_t* corners, int32_t triangle_count) {
    size_t count = (size_t)triangle_count;
    SortEntry* entries = memory_allocate(count * 3 * sizeof(SortEntry));
    Repeats work = {.faces = memory_allocate(count * (sizeof(Face) + 3 * sizeof(SharedEdge) + sizeof(int32_t)))};
    int32_t left = NONE;
    if (entries != NULL && work.faces != NULL) {
        work.edges = (SharedEdge*)(work.faces + count);
        work.settled = (int32_t*)(work.edges + 3 * count);
        gather_faces(&work, corners, triangle_count, entries);
        left = triangle_count;
    }
    if (work.face_count < left) {
        gather_edges(&work, entries);
        choose_weights(&work);
        left = write_triangles(&work, corners);
    }
    memory_free(entries);
    memory_free(work.faces);
    return left;
}
