#include "meshes.h"

#include <stdlib.h>

#include "awkward.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/surfaces.h"

static cn_MeshDef torus(Random* random, int32_t most) {
    static Soup soup;
    int32_t rings = 3 + random_below(random, most / 12);
    Vec3d center = vec3d(random_scale(random, 0.1, 1e6), 0, 0);
    soup_torus(&soup, random, rings, 5, center, random_scale(random, 1e-8, 1e-2));
    float* vertices = test_allocate(soup.count, sizeof *soup.corners);
    memcpy(vertices, soup.corners, soup.count * sizeof *soup.corners);
    disturb(random, vertices, 9 * soup.count);
    return (cn_MeshDef){.vertices = vertices, .vertex_count = 3 * soup.count, .triangle_count = soup.count};
}

cn_MeshDef awkward_mesh(Random* random, int32_t most) {
    enum {
        TORUS,
        UNINDEXED,
        STRIP,
        FAN,
        SOUP,
        KINDS
    };
    int32_t kind = random_below(random, KINDS);
    if (kind == TORUS) return torus(random, most);
    int32_t count = (int32_t)random_scale(random, 1, most);
    int32_t vertex_count = 8 + (kind == UNINDEXED ? 3 * count : random_below(random, count));
    cn_MeshDef def = {
        .vertices = awkward_points(random, vertex_count), .vertex_count = vertex_count, .triangle_count = count};
    if (kind == UNINDEXED) return def;
    uint32_t* indices = test_allocate(count, 3 * sizeof *indices);
    for (int32_t i = 0; i < 3 * count; i++) {
        int32_t triangle = i / 3;
        indices[i] = kind == SOUP ? random_below(random, vertex_count) : (triangle + i % 3) % vertex_count;
        if (kind == FAN && i % 3 == 0) indices[i] = 0;
    }
    if (random_chance(random, 0.1)) indices[count] = awkward_word(random, vertex_count);
    def.indices = indices;
    return def;
}

void free_mesh(const cn_MeshDef* def) {
    free((void*)def->vertices);
    free((void*)def->indices);
}

bool mesh_is_valid(const cn_MeshDef* def) {
    for (uint32_t i = 0; def->indices != NULL && i < 3 * def->triangle_count; i++) {
        if (def->indices[i] >= def->vertex_count) return false;
    }
    return largest_of(def->vertices, 3 * (int32_t)def->vertex_count) <= CN_MAX_SIZE;
}

void mesh_corners(const cn_MeshDef* def, int32_t triangle, Vec3d corners[3]) {
    for (int32_t k = 0, i = 3 * triangle; k < 3; k++, i++)
        corners[k] = cloud_point(def->vertices, def->indices != NULL ? def->indices[i] : (uint32_t)i);
}

Vec3d area_of(const Vec3d corners[3]) {
    return vec3d_cross(vec3d_sub(corners[1], corners[0]), vec3d_sub(corners[2], corners[0]));
}

double width_of(const Vec3d corners[3]) {
    double length = 0;
    for (int32_t k = 0; k < 3; k++) length = max_d(length, vec3d_length(vec3d_sub(corners[k], corners[(k + 1) % 3])));
    return length > 0 ? vec3d_length(area_of(corners)) / length : 0;
}
