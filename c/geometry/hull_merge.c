#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/hull_merge.h"

#include <string.h>

#define UNMERGED UINT16_MAX

// A corner of a growing face, and the triangle beyond the edge that starts there.
typedef struct FaceCorner {
    uint16_t vertex, beyond;
} FaceCorner;

typedef struct Merger {
    const Triangulation* mesh;
    MergedFaces* faces;
    double tolerance;
    uint16_t degree[HULL_MAX_VERTICES];    // How many edges each vertex has left.
    FaceCorner corners[HULL_MAX_VERTICES]; // Of the growing face.
    int32_t corner_count;
    Vec3d normal; // The sum of its triangles' normals. Weighting by area keeps slivers from tilting it.
} Merger;

static Vec3d corner_position(const Merger* merger, int32_t corner) {
    return grid_position(merger->mesh->vertices[merger->corners[corner % merger->corner_count].vertex]);
}

static bool turns_left(Vec3d a, Vec3d b, Vec3d c, Vec3d normal) {
    return vec3d_dot(vec3d_cross(vec3d_sub(b, a), vec3d_sub(c, b)), normal) > 0;
}

// Whether the face stays flat and convex with a new vertex after `corner`.
static bool vertex_fits(const Merger* merger, int32_t corner, uint16_t vertex, Vec3d normal) {
    Vec3d p = grid_position(merger->mesh->vertices[vertex]);
    double low = 0;
    double high = 0;
    for (int32_t i = 0; i < merger->corner_count; i++) {
        if (merger->corners[i].vertex == vertex) return false;
        double height = vec3d_dot(normal, vec3d_sub(corner_position(merger, i), p));
        low = min_d(low, height);
        high = max_d(high, height);
    }
    Vec3d tail = corner_position(merger, corner);
    Vec3d head = corner_position(merger, corner + 1);
    return high - low <= merger->tolerance * vec3d_length(normal) && turns_left(tail, p, head, normal) &&
           turns_left(corner_position(merger, corner + merger->corner_count - 1), tail, p, normal) &&
           turns_left(p, head, corner_position(merger, corner + 2), normal);
}

// Takes in the triangle beyond the edge that starts at `corner`, if it belongs.
static bool absorb(Merger* merger, int32_t corner) {
    FaceCorner* tail = &merger->corners[corner];
    uint16_t head = merger->corners[(corner + 1) % merger->corner_count].vertex;
    if (merger->faces->face_of_triangle[tail->beyond] != UNMERGED) return false;
    if (merger->degree[tail->vertex] == 3 || merger->degree[head] == 3) return false;

    const HullTriangle* triangle = &merger->mesh->triangles[tail->beyond];
    int32_t at_tail = corner_of(triangle, tail->vertex);
    int32_t at_tip = next_corner(at_tail);
    Vec3d normal = vec3d_add(merger->normal, triangle->normal);
    if (!vertex_fits(merger, corner, triangle->vertices[at_tip], normal)) return false;

    merger->faces->face_of_triangle[tail->beyond] = (uint16_t)merger->faces->count;
    merger->degree[tail->vertex]--;
    merger->degree[head]--;
    merger->normal = normal;
    memmove(tail + 1, tail, (size_t)(merger->corner_count++ - corner) * sizeof *tail);
    tail[0].beyond = triangle->neighbors[at_tail];
    tail[1] = (FaceCorner){triangle->vertices[at_tip], triangle->neighbors[at_tip]};
    return true;
}

static void grow_face(Merger* merger, int32_t seed) {
    MergedFaces* faces = merger->faces;
    const HullTriangle* triangle = &merger->mesh->triangles[seed];
    faces->face_of_triangle[seed] = (uint16_t)faces->count;
    merger->normal = triangle->normal;
    merger->corner_count = 3;
    for (int32_t i = 0; i < 3; i++) merger->corners[i] = (FaceCorner){triangle->vertices[i], triangle->neighbors[i]};

    // A triangle refused once may fit later, when the face is wider and its normal truer.
    for (int32_t before = 0; before != merger->corner_count;) {
        before = merger->corner_count;
        for (int32_t corner = 0; corner < merger->corner_count;) corner += !absorb(merger, corner);
    }

    int32_t start = faces->start[faces->count];
    for (int32_t i = 0; i < merger->corner_count; i++) faces->vertices[start + i] = merger->corners[i].vertex;
    faces->normals[faces->count++] = vec3d_round(vec3d_normalize(merger->normal));
    faces->start[faces->count] = (uint16_t)(start + merger->corner_count);
}

static int32_t largest_unmerged(const Triangulation* mesh, const MergedFaces* faces) {
    int32_t best = NONE;
    double best_size = 0;
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        if (faces->face_of_triangle[i] != UNMERGED) continue;
        double size = vec3d_length_squared(mesh->triangles[i].normal);
        if (size <= best_size) continue;
        best = i;
        best_size = size;
    }
    return best;
}

void hull_merge(const Triangulation* mesh, double tolerance, MergedFaces* faces) {
    Merger merger = {.mesh = mesh, .faces = faces, .tolerance = tolerance};
    faces->count = 0;
    faces->start[0] = 0;
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        faces->face_of_triangle[i] = UNMERGED;
        for (int32_t k = 0; k < 3; k++) merger.degree[mesh->triangles[i].vertices[k]]++;
    }
    for (int32_t seed = largest_unmerged(mesh, faces); seed != NONE; seed = largest_unmerged(mesh, faces)) {
        grow_face(&merger, seed);
    }
}

bool hull_find_flat_edge(const Triangulation* mesh, const MergedFaces* faces, const Vec3* vertices, int32_t ends[2]) {
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        const HullTriangle* triangle = &mesh->triangles[i];
        for (int32_t k = 0; k < 3; k++) {
            int32_t left = faces->face_of_triangle[i];
            int32_t right = faces->face_of_triangle[triangle->neighbors[k]];
            if (left >= right) continue;
            ends[0] = triangle->vertices[k];
            ends[1] = triangle->vertices[next_corner(k)];
            Vec3d edge = vec3d_sub(vec3_widen(vertices[ends[1]]), vec3_widen(vertices[ends[0]]));
            Vec3d bend = vec3d_cross(vec3_widen(faces->normals[left]), vec3_widen(faces->normals[right]));
            if (vec3d_dot(bend, edge) <= FLT_EPSILON * vec3d_length(edge)) return true;
        }
    }
    return false;
}
