// Makes one connected sheet of a mesh as an artist leaves it.
#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/weld.h"
#include "shapes/deformable/derive.h"

// A triangle's height over its longest side. A thinner one is a line to within rounding, and has no normal.
#define SLIVER 1e-5F

double faces_volume(const Vec3* points, const int32_t* faces, int32_t face_count) {
    double sum = 0;
    for (const int32_t* face = faces; face < faces + 3 * face_count; face += 3) {
        sum += vec3d_dot(vec3_widen(vec3_sub(points[face[0]], points[faces[0]])),
                         vec3_widen(face_area_vector(points, face)));
    }
    return sum / 3;
}

// The value of an entry is three times its face, plus the corner at which the side starts.
static bool sort_sides(const int32_t* faces, int32_t face_count, Allocator* work, SortArray* sides) {
    if (!array_zeroed(work, *sides, 3 * face_count)) return false;
    for (int32_t i = 0; i < sides->count; i++) {
        uint32_t a = (uint32_t)faces[i];
        uint32_t b = (uint32_t)faces[i - i % 3 + (i + 1) % 3];
        sides->data[i] = (SortEntry){a < b ? sort_key(a, b) : sort_key(b, a), i, 0};
    }
    sort_entries(sides->data, sides->count);
    return true;
}

bool edges_of_faces(const int32_t* faces, int32_t face_count, Allocator* allocator, EdgeArray* edges) {
    Allocator work = {0};
    SortArray sides = {0};
    bool made = sort_sides(faces, face_count, &work, &sides);
    for (int32_t i = 0; made && i < sides.count; i++) {
        const SortEntry* first = &sides.data[i];
        i += i + 1 < sides.count && first[1].key == first->key;
        MeshEdge edge = {.ends = {(int32_t)(first->key >> 32), (int32_t)(uint32_t)first->key}};
        for (int32_t k = 0; k < 2; k++) {
            int32_t side = k == 0 ? first->value : sides.data[i].value;
            edge.elements[k] = side / 3;
            edge.wings[k] = faces[side - side % 3 + (side + 2) % 3];
        }
        made = array_reserve(allocator, *edges, edges->count + 1);
        if (made) array_push(*edges, edge);
    }
    allocator_release(&work);
    return made;
}

static bool is_sliver(const GivenMesh* given, const uint32_t* corners) {
    Vec3d sides[3];
    double longest = 0;
    for (int32_t k = 0; k < 3; k++) {
        sides[k] = vec3_widen(
            vec3_sub(point_at(given->vertices, corners[(k + 1) % 3]), point_at(given->vertices, corners[k])));
        longest = max_d(longest, vec3d_length_squared(sides[k]));
    }
    return !(vec3d_length(vec3d_cross(sides[0], sides[1])) > SLIVER * longest);
}

// The same for all orders of the corners. Each index fits in 21 bits.
static uint64_t triangle_key(const uint32_t* c) {
    uint64_t least = c[0] < c[1] ? c[0] : c[1];
    uint64_t most = c[0] < c[1] ? c[1] : c[0];
    least = c[2] < least ? c[2] : least;
    most = c[2] > most ? c[2] : most;
    return least << 42 | ((uint64_t)c[0] + c[1] + c[2] - least - most) << 21 | most;
}

// Points and faces keep the order in which they were given.
static void take_faces(const GivenMesh* given, const uint32_t* corners, SortEntry* order, CleanMesh* clean) {
    int32_t* face_of = clean->face_of_triangle.data;
    int32_t* point_of = clean->point_of_vertex.data;
    for (int32_t i = 0; i < given->triangle_count; i++) order[i] = (SortEntry){triangle_key(&corners[3 * i]), i, 0};
    sort_entries(order, given->triangle_count);
    for (int32_t i = 0; i < given->triangle_count; i++) {
        int32_t triangle = order[i].value;
        bool repeats = i > 0 && order[i - 1].key == order[i].key;
        face_of[triangle] = repeats                                    ? face_of[order[i - 1].value]
                            : is_sliver(given, &corners[3 * triangle]) ? NONE
                                                                       : triangle;
        for (int32_t k = 0; k < 3 && face_of[triangle] != NONE; k++) point_of[corners[3 * triangle + k]] = 1;
    }
    clean->points.count = clean->faces.count = 0;
    for (int32_t i = 0; i < given->vertex_count; i++) {
        point_of[i] = point_of[i] == 0 ? NONE : clean->points.count;
        if (point_of[i] != NONE) array_push(clean->points, point_at(given->vertices, (uint32_t)i));
    }
    for (int32_t i = 0; i < given->triangle_count; i++) {
        if (face_of[i] != i) {
            face_of[i] = face_of[i] == NONE ? NONE : face_of[face_of[i]];
            continue;
        }
        face_of[i] = clean->faces.count / 3;
        for (int32_t k = 0; k < 3; k++) array_push(clean->faces, point_of[corners[3 * i + k]]);
    }
    for (int32_t i = 0; i < 3 * given->triangle_count; i++) point_of[given->indices[i]] = point_of[corners[i]];
}

static void flip(int32_t* face) {
    int32_t second = face[1];
    face[1] = face[2];
    face[2] = second;
}

// Floods the piece that has `seed`, and winds it as most of its faces were. `across` has the side that each side meets.
// A face's `sense` is 1 if it agrees with the seed, -1 if not, and 0 until it is reached.
static void wind_piece(int32_t* faces, const int32_t* across, int32_t* sense, int32_t* queue, int32_t seed) {
    int32_t count = 1;
    int32_t majority = 0;
    sense[queue[0] = seed] = 1;
    for (int32_t i = 0; i < count; i++) {
        majority += sense[queue[i]];
        for (int32_t side = 3 * queue[i]; side < 3 * queue[i] + 3; side++) {
            int32_t other = across[side];
            if (other == NONE || sense[other / 3] != 0) continue;
            sense[queue[count++] = other / 3] = faces[other] == faces[side] ? -sense[queue[i]] : sense[queue[i]];
        }
    }
    for (int32_t i = 0; i < count; i++) {
        if ((sense[queue[i]] < 0) != (majority < 0)) flip(&faces[3 * queue[i]]);
    }
}

static bool wind(CleanMesh* clean, Allocator* work, SortArray* sides, IndexArray* numbers) {
    int32_t count = clean->faces.count / 3;
    if (!sort_sides(clean->faces.data, count, work, sides) || !array_zeroed(work, *numbers, 5 * count)) return false;
    int32_t* across = numbers->data;
    int32_t* sense = across + 3 * count;
    clean->closed = true;
    for (int32_t i = 0, end; i < sides->count; i = end) {
        for (end = i; end < sides->count && sides->data[end].key == sides->data[i].key; end++)
            across[sides->data[end].value] = NONE;
        clean->closed &= (end - i) % 2 == 0;
        for (int32_t k = 0; end - i == 2 && k < 2; k++) across[sides->data[i + k].value] = sides->data[i + 1 - k].value;
    }
    for (int32_t face = 0; face < count; face++) {
        if (sense[face] == 0) wind_piece(clean->faces.data, across, sense, sense + count, face);
    }
    clean->volume = faces_volume(clean->points.data, clean->faces.data, count);
    for (int32_t face = 0; clean->closed && clean->volume < 0 && face < count; face++)
        flip(&clean->faces.data[3 * face]);
    clean->volume = fabs(clean->volume);
    return true;
}

bool clean_mesh_make(const GivenMesh* given, CleanMesh* clean) {
    Allocator work = {0};
    IndexArray numbers = {0};
    SortArray order = {0};
    int32_t corner_count = 3 * given->triangle_count;
    bool made = array_zeroed(&work, numbers, corner_count) && array_zeroed(&work, order, given->triangle_count) &&
                array_zeroed(&clean->allocator, clean->points, given->vertex_count) &&
                array_zeroed(&clean->allocator, clean->faces, corner_count) &&
                array_zeroed(&clean->allocator, clean->point_of_vertex, given->vertex_count) &&
                array_zeroed(&clean->allocator, clean->face_of_triangle, given->triangle_count) &&
                weld_corners(given->vertices, (uint32_t)given->vertex_count,
                             memcpy(numbers.data, given->indices, (size_t)corner_count * sizeof(uint32_t)),
                             (uint32_t)given->triangle_count);
    if (made) take_faces(given, (const uint32_t*)numbers.data, order.data, clean);
    made = made && wind(clean, &work, &order, &numbers);
    allocator_release(&work);
    return made;
}
