#include "geometry/polytope.h"

#include <string.h>

// Shares of a polytope's radius, and a sine. With a shorter edge, a face nearer to the centroid, a warped face or a
// flatter angle, floats could not describe the hull, so hull_build simplifies it. That takes several times as long.
// Test: physics/fracture "pieces of any proportions can be saved and loaded".
#define LEAST_FEATURE 3e-4
#define MOST_WARP 1e-5
#define LEAST_SINE 1e-3

void polytope_begin(Polytope* polytope, const Hull* hull, const Transform* pose) {
    polytope->vertex_count = hull->vertex_count;
    polytope->edge_count = hull->edge_count;
    polytope->face_count = hull->face_count;
    for (int32_t i = 0; i < hull->vertex_count; i++)
        polytope->vertices[i] =
            position_add(mat3_mul_wide(&pose->rotation, vec3_widen(hull_vertex(hull, i))), pose->origin);
    for (int32_t i = 0; i < hull->face_count; i++)
        polytope->normals[i] =
            vec3d_round(vec3d_normalize(mat3_mul_wide(&pose->rotation, vec3_widen(hull_normal(hull, i)))));
    memcpy(polytope->edges, hull->edges, (size_t)hull->edge_count * sizeof *hull->edges);
}

// Shortens the edges that cross the plane, drops those above it, and notes where each face leaves and comes back.
static void cut_edges(Polytope* polytope) {
    int32_t kept = 0;
    for (int32_t i = 0; i < polytope->edge_count; i++) {
        HullEdge edge = polytope->edges[i];
        if (polytope->heights[edge.tail] > 0) edge = (HullEdge){edge.head, edge.tail, edge.right, edge.left};
        double low = polytope->heights[edge.tail];
        double high = polytope->heights[edge.head];
        if (low > 0 || (high > 0 && polytope->vertex_count == POLYTOPE_MAX_VERTICES)) continue;
        if (high > 0) {
            Vec3d tail = polytope->vertices[edge.tail];
            Vec3d along = vec3d_sub(polytope->vertices[edge.head], tail);
            edge.head = (uint16_t)polytope->vertex_count++;
            polytope->vertices[edge.head] = vec3d_add_scaled(tail, along, low / (low - high));
            polytope->heights[edge.head] = 0;
            polytope->crossings[edge.left][0] = polytope->crossings[edge.right][1] = (int16_t)edge.head;
        }
        polytope->edges[kept++] = edge;
    }
    polytope->edge_count = kept;
}

static void drop_vertices_above(Polytope* polytope) {
    int32_t kept = 0;
    for (int32_t i = 0; i < polytope->vertex_count; i++) {
        polytope->places[i] = (uint16_t)kept;
        if (polytope->heights[i] <= 0) polytope->vertices[kept++] = polytope->vertices[i];
    }
    polytope->vertex_count = kept;
    for (HullEdge* edge = polytope->edges; edge < polytope->edges + polytope->edge_count; edge++) {
        edge->tail = polytope->places[edge->tail];
        edge->head = polytope->places[edge->head];
    }
}

bool polytope_cut(Polytope* polytope, Vec3d normal, double offset, double tolerance) {
    bool above = false;
    bool below = false;
    for (int32_t i = 0; i < polytope->vertex_count; i++) {
        double height = polytope->heights[i] = vec3d_dot(normal, polytope->vertices[i]) - offset;
        above |= height > tolerance;
        below |= height < -tolerance;
    }
    if (!above || polytope->face_count == POLYTOPE_MAX_FACES) return false;
    if (!below) {
        polytope->vertex_count = polytope->edge_count = 0;
        return true;
    }
    uint16_t cap = (uint16_t)polytope->face_count++;
    polytope->normals[cap] = vec3d_round(normal);
    for (uint16_t face = 0; face < cap; face++) polytope->crossings[face][0] = polytope->crossings[face][1] = NONE;
    cut_edges(polytope);
    for (uint16_t face = 0; face < cap && polytope->edge_count < POLYTOPE_MAX_EDGES; face++) {
        const int16_t* ends = polytope->crossings[face];
        if (ends[0] != NONE && ends[1] != NONE)
            polytope->edges[polytope->edge_count++] = (HullEdge){(uint16_t)ends[0], (uint16_t)ends[1], face, cap};
    }
    drop_vertices_above(polytope);
    return true;
}

typedef struct Loops {
    int32_t count;
    Vec3 normals[HULL_MAX_FACES];
    uint16_t start[HULL_MAX_FACES + 1];
    uint16_t vertices[2 * HULL_MAX_EDGES];
} Loops;

// Puts the corners of each face in order. False unless they close up as a hull's must.
static bool find_loops(Polytope* polytope, Loops* loops) {
    int32_t face_count = polytope->edge_count - polytope->vertex_count + 2;
    if (polytope->vertex_count > HULL_MAX_VERTICES || face_count > HULL_MAX_FACES) return false;
    uint16_t* next = polytope->places;
    loops->count = loops->start[0] = 0;
    for (int32_t face = 0; face < polytope->face_count; face++) {
        int32_t corners = 0;
        uint16_t first = 0;
        for (const HullEdge* edge = polytope->edges; edge < polytope->edges + polytope->edge_count; edge++) {
            if (edge->left != face && edge->right != face) continue;
            first = edge->left == face ? edge->tail : edge->head;
            next[first] = edge->left == face ? edge->head : edge->tail;
            corners++;
        }
        if (corners == 0) continue;
        if (corners < 3 || loops->count >= face_count) return false;
        uint16_t at = first;
        for (int32_t i = 0; i < corners; i++) {
            if (at >= polytope->vertex_count) return false;
            loops->vertices[loops->start[loops->count] + i] = at;
            uint16_t following = next[at];
            next[at] = UINT16_MAX;
            at = following;
        }
        if (at != first) return false;
        loops->normals[loops->count] = polytope->normals[face];
        loops->start[loops->count + 1] = (uint16_t)(loops->start[loops->count] + corners);
        loops->count++;
    }
    return loops->count == face_count;
}

// The mean of the centroids of the tetrahedra from one vertex to a fan over each face, weighted by their volumes.
static Vec3d find_centroid(const Polytope* polytope, const Loops* loops) {
    Vec3d apex = polytope->vertices[0];
    Vec3d moment = vec3d(0, 0, 0);
    double total = 0;
    for (int32_t face = 0; face < loops->count; face++) {
        Vec3d a = vec3d_sub(polytope->vertices[loops->vertices[loops->start[face]]], apex);
        for (int32_t i = loops->start[face] + 2; i < loops->start[face + 1]; i++) {
            Vec3d b = vec3d_sub(polytope->vertices[loops->vertices[i - 1]], apex);
            Vec3d c = vec3d_sub(polytope->vertices[loops->vertices[i]], apex);
            double weight = vec3d_dot(a, vec3d_cross(b, c));
            moment = vec3d_add_scaled(moment, vec3d_add(a, vec3d_add(b, c)), weight / 4);
            total += weight;
        }
    }
    return total > 0 ? vec3d_add_scaled(apex, moment, 1 / total) : apex;
}

// The vertices have been rounded about the centroid.
static bool suits_floats(const Polytope* polytope, double radius) {
    double least = LEAST_FEATURE * radius;
    for (const HullEdge* edge = polytope->edges; edge < polytope->edges + polytope->edge_count; edge++) {
        Vec3d tail = vec3_widen(polytope->rounded[edge->tail]);
        Vec3d along = vec3d_sub(vec3_widen(polytope->rounded[edge->head]), tail);
        Vec3d left = vec3_widen(polytope->normals[edge->left]);
        Vec3d right = vec3_widen(polytope->normals[edge->right]);
        if (vec3d_length_squared(along) < least * least ||
            min_d(vec3d_dot(left, tail), vec3d_dot(right, tail)) < least ||
            max_d(fabs(vec3d_dot(left, along)), fabs(vec3d_dot(right, along))) > MOST_WARP * radius ||
            vec3d_length_squared(vec3d_cross(left, right)) < LEAST_SINE * LEAST_SINE)
            return false;
    }
    return radius > CN_MIN_SIZE;
}

cn_Result polytope_hull(Polytope* polytope, Hull** hull, Vec3* centroid) {
    Loops loops;
    if (find_loops(polytope, &loops)) {
        *centroid = vec3d_round(find_centroid(polytope, &loops));
        double squared = 0;
        for (int32_t i = 0; i < polytope->vertex_count; i++) {
            Vec3d offset = vec3d_sub(polytope->vertices[i], vec3_widen(*centroid));
            polytope->rounded[i] = vec3d_round(offset);
            squared = max_d(squared, vec3d_length_squared(offset));
        }
        if (suits_floats(polytope, sqrt(squared))) {
            *hull = hull_create(&(HullFaces){polytope->vertex_count, loops.count, polytope->rounded, loops.normals,
                                             loops.start, loops.vertices});
            return *hull != NULL ? CN_OK : CN_OUT_OF_MEMORY;
        }
    }
    for (int32_t i = 0; i < polytope->vertex_count; i++) polytope->rounded[i] = vec3d_round(polytope->vertices[i]);
    return hull_build(&polytope->rounded->x, polytope->vertex_count, hull, centroid);
}
