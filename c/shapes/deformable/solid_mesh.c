// What a solid's cells give: its surface, the cells in bundles, and how fast it can vibrate.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/matrix_double.h"
#include "shapes/deformable/derive.h"

// Rounds of power iteration. The estimate rises to within a few percent of the fastest mode, which the solver allows
// for.
#define POWER_ROUNDS 30

void cell_modes(const int32_t* corners, const void* points, size_t stride, Vec3 modes[CELL_CORNERS]) {
    for (int32_t i = 0; i < CELL_CORNERS; i++)
        modes[i] = *(const Vec3*)((const char*)points + (size_t)corners[i] * stride);
    for (int32_t bit = 1; bit < CELL_CORNERS; bit *= 2) {
        for (int32_t i = 0; i < CELL_CORNERS; i++) {
            if (i & bit) continue;
            modes[i | bit] = vec3_scale(vec3_sub(modes[i | bit], modes[i]), 0.5F);
            modes[i] = vec3_add(modes[i], modes[i | bit]);
        }
    }
}

Vec3 cell_position(const Vec3 modes[CELL_CORNERS], Vec3 place) {
    Vec3 sum = modes[0];
    for (int32_t i = 1; i < CELL_CORNERS; i++)
        sum = vec3_add_scaled(sum, modes[i], (i & 1 ? place.x : 1) * (i & 2 ? place.y : 1) * (i & 4 ? place.z : 1));
    return sum;
}

Vec3 cell_axes_solve(const Mat3* axes, Vec3 v) {
    Mat3d wide = mat3_widen(axes);
    wide = mat3d_inverse(&wide);
    return vec3d_round(mat3d_mul(&wide, vec3_widen(v)));
}

// Counter-clockwise from outside: -x, +x, -y, +y, -z, +z.
static const uint8_t SIDES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

// The sides that only one cell has. Two cells that share a side name it by the same diagonal.
static bool find_surface(RestMesh* mesh, Allocator* work, SortArray* sides, IndexArray* face_elements) {
    if (!array_zeroed(work, *sides, 6 * mesh->element_count)) return false;
    for (int32_t i = 0; i < sides->count; i++) {
        const int32_t* cell = &mesh->elements.data[i / 6 * CELL_CORNERS];
        sides->data[i] = (SortEntry){sort_key((uint32_t)cell[SIDES[i % 6][0]], (uint32_t)cell[SIDES[i % 6][2]]), i, 0};
    }
    sort_entries(sides->data, sides->count);
    for (int32_t i = 0; i < sides->count; i++) {
        const SortEntry* side = &sides->data[i];
        if ((i > 0 && side[-1].key == side->key) || (i + 1 < sides->count && side[1].key == side->key)) continue;
        if (!array_reserve(&mesh->allocator, mesh->faces, mesh->faces.count + 6) ||
            !array_reserve(work, *face_elements, face_elements->count + 2))
            return false;
        static const uint8_t HALVES[6] = {0, 1, 2, 0, 2, 3};
        for (int32_t k = 0; k < 6; k++) {
            array_push(mesh->faces,
                       mesh->elements.data[side->value / 6 * CELL_CORNERS + SIDES[side->value % 6][HALVES[k]]]);
            if (k < 2) array_push(*face_elements, side->value / 6);
        }
    }
    return true;
}

static void bundle_cell(RestMesh* mesh, int32_t cell) {
    CellBundle* bundle = &mesh->cells.data[cell / LANES];
    int32_t lane = cell % LANES;
    const int32_t* corners = &mesh->elements.data[CELL_CORNERS * (cell < mesh->element_count ? cell : 0)];
    Vec3 modes[CELL_CORNERS];
    cell_modes(corners, mesh->points.data, sizeof(Vec3), modes);
    Mat3 axes = cell_axes(modes);
    for (int32_t i = 0; i < CELL_CORNERS; i++) bundle->corners[i][lane] = corners[i];
    static const uint8_t WARPS[4] = {3, 5, 6, 7};
    for (int32_t i = 0; i < 4; i++)
        wide3_set_lane(&bundle->hourglass[i], lane, cell_axes_solve(&axes, modes[WARPS[i]]));
    Mat3 products = mat3_transpose_after(&axes, &axes);
    Vec3 x = cell_axes_solve(&products, vec3(1, 0, 0));
    Vec3 y = cell_axes_solve(&products, vec3(0, 1, 0));
    bundle->metric.xx[lane] = x.x;
    bundle->metric.xy[lane] = x.y;
    bundle->metric.xz[lane] = x.z;
    bundle->metric.yy[lane] = y.y;
    bundle->metric.yz[lane] = y.z;
    bundle->metric.zz[lane] = cell_axes_solve(&products, vec3(0, 0, 1)).z;
    bundle->determinant[lane] = cell < mesh->element_count ? (float)mat3_volume(&axes) : 0;
}

// Adds K u for the energy V (div u)² / 2 of one cell. The gradient of a corner's weight is A⁻ᵀ times its signs, over 8.
static void add_bulk_forces(const RestMesh* mesh, const int32_t* corners, const Vec3* moves, Vec3* forces) {
    Vec3 modes[CELL_CORNERS];
    cell_modes(corners, mesh->points.data, sizeof(Vec3), modes);
    Mat3 axes = cell_axes(modes);
    float volume = CELL_CORNERS * (float)mat3_volume(&axes);
    Mat3 faces = {vec3_cross(axes.y, axes.z), vec3_cross(axes.z, axes.x), vec3_cross(axes.x, axes.y)};
    Vec3 gradients[CELL_CORNERS];
    float divergence = 0;
    for (int32_t i = 0; i < CELL_CORNERS; i++) {
        gradients[i] = vec3_scale(mat3_mul(&faces, vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)), 1 / volume);
        divergence += vec3_dot(gradients[i], moves[corners[i]]);
    }
    for (int32_t i = 0; i < CELL_CORNERS; i++)
        forces[corners[i]] = vec3_add_scaled(forces[corners[i]], gradients[i], divergence * volume / mesh->volume);
}

// The bulk modulus is by far the greater, so its fastest mode is found by power iteration. A bound from single cells
// would ask for twice the micro-steps.
static void find_rates(RestMesh* mesh, Vec3* moves, Vec3* forces) {
    for (int32_t i = 0; i < mesh->points.count; i++) {
        uint64_t noise = hash_word(hash_word(HASH_SEED, (uint64_t)i), 0);
        moves[i] = vec3((float)(int8_t)(noise >> 8), (float)(int8_t)(noise >> 24), (float)(int8_t)(noise >> 40));
    }
    for (int32_t round = 0; round < POWER_ROUNDS; round++) {
        for (int32_t i = 0; i < mesh->elements.count; i += CELL_CORNERS)
            add_bulk_forces(mesh, &mesh->elements.data[i], moves, forces);
        double squared = 0;
        for (int32_t i = 0; i < mesh->points.count; i++)
            squared += vec3d_length_squared(vec3_widen(forces[i])) / mesh->shares.data[i];
        mesh->bulk_rate = (float)sqrt(squared);
        for (int32_t i = 0; i < mesh->points.count; i++) {
            moves[i] = vec3_scale(forces[i], 1 / (mesh->bulk_rate * mesh->shares.data[i]));
            forces[i] = vec3(0, 0, 0);
        }
    }
    for (int32_t i = 0; i < mesh->cells.count; i++) {
        const WideSym3* metric = &mesh->cells.data[i].metric;
        F4 x = metric->xx + f4_abs(metric->xy) + f4_abs(metric->xz);
        F4 y = metric->yy + f4_abs(metric->xy) + f4_abs(metric->yz);
        F4 z = metric->zz + f4_abs(metric->xz) + f4_abs(metric->yz);
        mesh->shear_rate = max_f(mesh->shear_rate, 2 * f4_greatest(f4_max(x, f4_max(y, z))));
    }
}

bool solid_derive(RestMesh* mesh) {
    Allocator work = {0};
    SortArray sides = {0};
    IndexArray face_elements = {0};
    VectorArray vectors = {0};
    bool made = find_surface(mesh, &work, &sides, &face_elements) &&
                edges_of_faces(mesh->faces.data, face_elements.count, &mesh->allocator, &mesh->edges) &&
                patches_derive(mesh, face_elements.data) && array_zeroed(&work, vectors, 2 * mesh->points.count) &&
                array_zeroed(&mesh->allocator, mesh->cells, (mesh->element_count + LANES - 1) / LANES);
    double sides_length = 0;
    for (int32_t cell = 0; made && cell < LANES * mesh->cells.count; cell++) {
        bundle_cell(mesh, cell);
        F4 trace = wide_sym3_trace(&mesh->cells.data[cell / LANES].metric);
        sides_length += 2 * sqrtf(3 / trace[cell % LANES]);
    }
    mesh->spacing = (float)(sides_length / (LANES * mesh->cells.count));
    if (made) find_rates(mesh, vectors.data, vectors.data + mesh->points.count);
    allocator_release(&work);
    return made;
}
