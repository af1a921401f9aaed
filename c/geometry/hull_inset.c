#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/hull_inset.h"

#include "math/vector_double.h"

// Each plane adds at most one corner to a face.
#define MAX_CORNERS (HULL_MAX_VERTICES + HULL_MAX_FACES)

typedef struct InsetFace {
    Vec3d corners[MAX_CORNERS];
    int32_t count;
} InsetFace;

static void keep_below(const InsetFace* in, Vec3d normal, double offset, InsetFace* out) {
    out->count = 0;
    for (int32_t i = 0; i < in->count && out->count + 2 <= MAX_CORNERS; i++) {
        Vec3d from = in->corners[i];
        Vec3d to = in->corners[(i + 1) % in->count];
        double start = vec3d_dot(normal, from) - offset;
        double end = vec3d_dot(normal, to) - offset;
        if (start <= 0) out->corners[out->count++] = from;
        if ((start <= 0) != (end <= 0)) {
            out->corners[out->count++] = vec3d_add_scaled(from, vec3d_sub(to, from), start / (start - end));
        }
    }
}

// A face of the inset, swollen again, lies within the old face. So it is the old face moved in and cut by the others.
static const InsetFace* inset_face(const Hull* hull, int32_t face, double depth, InsetFace buffers[2]) {
    InsetFace* outline = &buffers[0];
    outline->count = 0;
    for (int32_t i = hull->face_start[face]; i < hull->face_start[face + 1]; i++) {
        Vec3d vertex = vec3_widen(hull_vertex(hull, hull->face_vertices[i]));
        Vec3d normal = vec3_widen(hull_normal(hull, face));
        outline->corners[outline->count++] =
            vec3d_add_scaled(vertex, normal, hull_offset(hull, face) - depth - vec3d_dot(normal, vertex));
    }
    for (int32_t other = 0; other < hull->face_count; other++) {
        if (other == face) continue;
        InsetFace* out = &buffers[outline == &buffers[0]];
        keep_below(outline, vec3_widen(hull_normal(hull, other)), hull_offset(hull, other) - depth, out);
        outline = out;
    }
    return outline;
}

// Returns how many corners the faces have in all, and writes them unless `points` is null.
static int32_t gather_corners(const Hull* hull, double depth, float* points) {
    InsetFace buffers[2];
    int32_t count = 0;
    for (int32_t face = 0; face < hull->face_count; face++) {
        const InsetFace* outline = inset_face(hull, face, depth, buffers);
        count += outline->count;
        for (int32_t i = 0; points != NULL && i < outline->count; i++) {
            *points++ = (float)outline->corners[i].x;
            *points++ = (float)outline->corners[i].y;
            *points++ = (float)outline->corners[i].z;
        }
    }
    return count;
}

cn_Result hull_inset(const Hull* hull, float depth, Hull** inset, Vec3* centroid) {
    int32_t count = gather_corners(hull, depth, NULL);
    float* points = memory_allocate((size_t)count * 3 * sizeof *points);
    if (points == NULL) return CN_OUT_OF_MEMORY;
    gather_corners(hull, depth, points);
    cn_Result result = hull_build(points, count, inset, centroid);
    memory_free(points);
    return result;
}
