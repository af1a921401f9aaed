#include "geometry/hull.h"

#include <string.h>

#include "math/vector_double.h"

static int32_t group_count(int32_t items) {
    return (items + 3) / 4;
}

static void pack_vertices(const HullFaces* faces, VertexGroup* groups) {
    for (int32_t i = 0; i < 4 * group_count(faces->vertex_count); i++) {
        Vec3 vertex = faces->vertices[i < faces->vertex_count ? i : faces->vertex_count - 1];
        groups[i >> 2].x[i & 3] = vertex.x;
        groups[i >> 2].y[i & 3] = vertex.y;
        groups[i >> 2].z[i & 3] = vertex.z;
    }
}

static float support_distance(const HullFaces* faces, Vec3 normal) {
    double farthest = -DBL_MAX;
    for (int32_t i = 0; i < faces->vertex_count; i++) {
        farthest = max_d(farthest, vec3d_dot(vec3_widen(normal), vec3_widen(faces->vertices[i])));
    }
    return (float)farthest;
}

static void pack_planes(const HullFaces* faces, PlaneGroup* groups) {
    for (int32_t i = 0; i < 4 * group_count(faces->face_count); i++) {
        Vec3 normal = faces->normals[i < faces->face_count ? i : faces->face_count - 1];
        groups[i >> 2].x[i & 3] = normal.x;
        groups[i >> 2].y[i & 3] = normal.y;
        groups[i >> 2].z[i & 3] = normal.z;
        groups[i >> 2].offset[i & 3] = support_distance(faces, normal);
    }
}

static uint16_t vertex_after(const HullFaces* faces, int32_t face, int32_t corner) {
    return faces->face_vertices[corner + 1 < faces->face_start[face + 1] ? corner + 1 : faces->face_start[face]];
}

// A counting sort of the faces' corners by vertex. `heads` gets the vertex that follows each in its face.
static void sort_corners(const HullFaces* faces, uint16_t* vertex_start, uint16_t* vertex_faces, uint16_t* heads) {
    memset(vertex_start, 0, (size_t)(faces->vertex_count + 1) * sizeof *vertex_start);
    for (int32_t i = 0; i < faces->face_start[faces->face_count]; i++) vertex_start[faces->face_vertices[i]]++;
    for (int32_t v = 0; v < faces->vertex_count; v++) vertex_start[v + 1] += vertex_start[v];
    for (int32_t face = faces->face_count - 1; face >= 0; face--) {
        for (int32_t corner = faces->face_start[face]; corner < faces->face_start[face + 1]; corner++) {
            uint16_t place = --vertex_start[faces->face_vertices[corner]];
            vertex_faces[place] = (uint16_t)face;
            heads[place] = vertex_after(faces, face, corner);
        }
    }
}

static void pair_edges(const Hull* hull, const uint16_t* heads, HullEdge* edges) {
    for (int32_t tail = 0; tail < hull->vertex_count; tail++) {
        for (int32_t out = hull->vertex_start[tail]; out < hull->vertex_start[tail + 1]; out++) {
            uint16_t head = heads[out];
            if (head < tail) continue;
            int32_t back = hull->vertex_start[head];
            while (heads[back] != tail) back++;
            *edges++ = (HullEdge){(uint16_t)tail, head, hull->vertex_faces[out], hull->vertex_faces[back]};
        }
    }
}

Hull* hull_create(const HullFaces* faces) {
    size_t corners = faces->face_start[faces->face_count];
    size_t face_starts = (size_t)faces->face_count + 1;
    size_t vertex_starts = (size_t)faces->vertex_count + 1;
    size_t header = (sizeof(Hull) + sizeof(PlaneGroup) - 1) / sizeof(PlaneGroup) * sizeof(PlaneGroup);
    char* block =
        memory_allocate(header + group_count(faces->face_count) * sizeof(PlaneGroup) +
                        group_count(faces->vertex_count) * sizeof(VertexGroup) + corners / 2 * sizeof(HullEdge) +
                        (face_starts + vertex_starts + 2 * corners) * sizeof(uint16_t));
    if (block == NULL) return NULL;

    PlaneGroup* planes = (PlaneGroup*)(block + header);
    VertexGroup* vertices = (VertexGroup*)(planes + group_count(faces->face_count));
    HullEdge* edges = (HullEdge*)(vertices + group_count(faces->vertex_count));
    uint16_t* face_start = (uint16_t*)(edges + corners / 2);
    uint16_t* face_vertices = face_start + face_starts;
    uint16_t* vertex_start = face_vertices + corners;
    uint16_t* vertex_faces = vertex_start + vertex_starts;
    Hull* hull = (Hull*)block;
    *hull = (Hull){
        .vertex_count = faces->vertex_count,
        .face_count = faces->face_count,
        .edge_count = (int32_t)(corners / 2),
        .vertices = vertices,
        .planes = planes,
        .edges = edges,
        .face_start = face_start,
        .face_vertices = face_vertices,
        .vertex_start = vertex_start,
        .vertex_faces = vertex_faces,
    };

    uint16_t heads[2 * HULL_MAX_EDGES];
    pack_planes(faces, planes);
    pack_vertices(faces, vertices);
    memcpy(face_start, faces->face_start, face_starts * sizeof *face_start);
    memcpy(face_vertices, faces->face_vertices, corners * sizeof *face_vertices);
    sort_corners(faces, vertex_start, vertex_faces, heads);
    pair_edges(hull, heads, edges);
    return hull;
}

void hull_move(Hull* hull, Vec3 shift) {
    VertexGroup* vertices = (VertexGroup*)hull->vertices;
    for (int32_t i = 0; i < 4 * group_count(hull->vertex_count); i++) {
        vertices[i >> 2].x[i & 3] += shift.x;
        vertices[i >> 2].y[i & 3] += shift.y;
        vertices[i >> 2].z[i & 3] += shift.z;
    }
    PlaneGroup* planes = (PlaneGroup*)hull->planes;
    for (int32_t i = 0; i < 4 * group_count(hull->face_count); i++) {
        planes[i >> 2].offset[i & 3] += vec3_dot(hull_normal(hull, i), shift);
    }
}
