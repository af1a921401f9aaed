#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/decompose/facing.h"

#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

// Triangles that are joined by their vertices. Only a closed part has a side, so all that are open count as one.
typedef struct Part {
    uint64_t rim; // A sum over its edges, in which each cancels its reverse.
    double volume;
    uint32_t parent;
    bool is_outer;
} Part;

typedef struct Facing {
    Solid* solid;
    Part* parts; // One for each vertex, of which the roots count, and then the open one.
    uint32_t open;
    Part* visited;
} Facing;

static uint32_t root_of(Part* parts, uint32_t i) {
    while (parts[i].parent != i) i = parts[i].parent = parts[parts[i].parent].parent;
    return i;
}

static Part* part_of(const Facing* facing, int32_t triangle) {
    Part* part = &facing->parts[root_of(facing->parts, facing->solid->welded[3 * (size_t)triangle])];
    return part->rim == 0 ? part : &facing->parts[facing->open];
}

static void corners_of(const Solid* solid, int32_t triangle, Point corners[3]) {
    for (int32_t k = 0; k < 3; k++) corners[k] = solid->points[solid->corners[3 * triangle + k]];
}

static void find_parts(const Facing* facing) {
    const Solid* solid = facing->solid;
    Part* parts = facing->parts;
    for (uint32_t i = 0; i <= facing->open; i++) parts[i] = (Part){.parent = i};
    for (int32_t i = 0; i < 3 * solid->triangle_count; i++) {
        uint64_t from = solid->welded[i];
        uint64_t to = solid->welded[i - i % 3 + (i + 1) % 3];
        Part* joined = &parts[root_of(parts, (uint32_t)from)];
        Part* kept = &parts[root_of(parts, (uint32_t)to)];
        if (joined != kept) kept->rim += joined->rim;
        joined->parent = kept->parent;
        kept->rim += hash_word(HASH_SEED, from << 32 | to) - hash_word(HASH_SEED, to << 32 | from);
    }
    Vec3d middle = vec3d_scale(vec3d_add(solid->extent.low.v, solid->extent.high.v), 0.5);
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        Point p[3];
        corners_of(solid, t, p);
        part_of(facing, t)->volume +=
            vec3d_dot(vec3d_sub(p[0].v, middle), vec3d_cross(vec3d_sub(p[1].v, p[0].v), vec3d_sub(p[2].v, p[0].v)));
    }
}

static bool faces_both_ways(const Facing* facing, bool only_outer) {
    bool found[2] = {false, false};
    for (const Part* part = facing->parts; part <= facing->parts + facing->open; part++)
        found[part->volume < 0] |= part->volume != 0 && (part->is_outer || !only_outer);
    return found[0] && found[1];
}

// Counts, in each node's votes, the axes along which it is within the parts that face one way: in the low four bits for
// outward, and in the high ones for inward. A line through a hole counts all of its nodes.
static void vote_on_side(const Facing* facing, bool inward, uint32_t* listed) {
    const Solid* solid = facing->solid;
    Solid side = *solid;
    side.corners = listed;
    side.triangle_count = 0;
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        if ((part_of(facing, t)->volume < 0) == inward)
            memcpy(listed + 3 * (size_t)side.triangle_count++, solid->corners + 3 * (size_t)t, 3 * sizeof *listed);
    }
    for (int32_t axis = 0; axis < 3; axis++) {
        solid_mark_crossings(&side, axis);
        int32_t count = solid->counts[axis];
        ptrdiff_t stride = solid->strides[axis];
        for (int32_t i = 0; i < solid->strides[2] * solid->counts[2] / count; i++) {
            SolidNode* line = solid->nodes + i % stride + i / stride * stride * count;
            int32_t whole = 0;
            for (int32_t k = 0; k < count; k++) whole += line[k * stride].winding;
            for (int32_t k = 0, winding = 0; k < count; k++) {
                SolidNode* node = &line[k * stride];
                winding += node->winding;
                node->votes += (winding != 0 || whole != 0) << 4 * inward;
                node->winding = 0;
            }
        }
    }
}

static void look_outside(void* context, Point p) {
    const Facing* facing = context;
    const Solid* solid = facing->solid;
    int32_t shift = 4 * (facing->visited->volume < 0);
    for (int32_t i = 0; i < 8; i++) {
        int32_t votes = solid
                            ->nodes[(int32_t)p.v.x + (i & 1) + ((int32_t)p.v.y + (i >> 1 & 1)) * solid->strides[1] +
                                    ((int32_t)p.v.z + (i >> 2)) * solid->strides[2]]
                            .votes;
        facing->visited->is_outer |= (votes >> shift & 15) == 3 && (votes >> (4 - shift) & 15) < 2;
    }
}

static void turn_parts(Facing* facing, uint32_t* listed) {
    Solid* solid = facing->solid;
    vote_on_side(facing, false, listed);
    vote_on_side(facing, true, listed);
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        Point corners[3];
        corners_of(solid, t, corners);
        facing->visited = part_of(facing, t);
        if (!facing->visited->is_outer) sample_triangle(corners, 2, look_outside, facing);
    }
    for (int32_t i = 0; i < solid->strides[2] * solid->counts[2]; i++) solid->nodes[i] = BLANK_NODE;
    if (!faces_both_ways(facing, true)) return;
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        const Part* part = part_of(facing, t);
        if ((part->volume < 0) != part->is_outer) continue;
        uint32_t* corners = solid->corners + 3 * (size_t)t;
        uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}

bool solid_face_alike(Solid* solid) {
    size_t count = 3 * (size_t)solid->triangle_count;
    Facing facing = {.solid = solid};
    for (size_t i = 0; i < count; i++)
        facing.open = solid->welded[i] < facing.open ? facing.open : solid->welded[i] + 1;
    uint64_t bytes = (facing.open + 1ULL) * sizeof(Part) + count * sizeof(uint32_t);
    facing.parts = bytes < SIZE_MAX / 2 ? memory_allocate((size_t)bytes) : NULL;
    if (facing.parts == NULL) return false;
    find_parts(&facing);
    if (faces_both_ways(&facing, false)) turn_parts(&facing, (uint32_t*)(facing.parts + facing.open + 1));
    memory_free(facing.parts);
    return true;
}
