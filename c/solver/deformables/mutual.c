// Finds the contacts between deformables, and within one: points against faces, and edges against edges. They are found
// for the paths that points are on, and hold until those end or a point strays from its own.
//
// Each member's patches are the leaves of a binary tree of boxes, in the order of a heap. A patch also has a *cone*: a
// box around its unit normals, or around a rope's tangents. Two patches that are joined cannot touch if their cones lie
// on one side of a plane (Volino and Magnenat-Thalmann, 1994).
#define CN_OPTIMIZE_FOR_SPEED

#include "geometry/segment.h"
#include "solver/deformables/stages.h"

// The cosine of the widest angle from their mean, 60°, within which normals are on one side of a plane. A crease that
// is nearly shut must be tested already. Test: physics/deformable-contacts "does not pass through itself".
#define ONE_SIDED 0.5F

// In a face's own coordinates. A point may be this far beyond an edge and still meet the face, or it could slip between
// two at a ridge.
// Test: physics/deformable-contacts "does not pass through itself".
#define FACE_OVERHANG 0.1F

// Cosines between the normals of two solids. Under the first they face each other, and may touch: without it, the
// corner of a cube would catch on the side of the one it stands on. Under the second a point may also be deep inside.
// Test: physics/deformable-contacts "a stack of soft cubes".
#define FACING (-0.3F)
#define HEAD_ON (-0.55F)

// Shares of the spacing: how deep in a solid a point is still pushed out, without and with the normals head on.
#define SHALLOW 0.1F
#define DEEP 0.5F

// In multiples of the gap that they keep. Places that are nearer than this in the cloth itself never collide, or a fine
// cloth would be pushed apart by its own thickness.
// Test: physics/cloth "meshes as artists leave them".
#define NEIGHBORING 2.0F

// In margins: how far points may move against each other along the paths that contacts are found for.
// Benchmark: cloth-self.
#define HORIZON_MARGINS 4.0F

// One patch, as the narrow tests read it.
typedef struct Piece {
    Member* member;
    const Patch* patch;
    const int32_t* corners;
    F4 at[PATCH_CORNERS], travel[PATCH_CORNERS];
    Box boxes[PATCH_CORNERS];
    Box box;
} Piece;

typedef struct Meeting {
    Cluster* cluster;
    F4 drift; // The cluster's own velocity, which changes nothing between its members.
    PointContact model;
    Link* links[2]; // From each side to the other.
    float gap;
    Piece pieces[2];
} Meeting;

static int32_t leaf_start(const Member* member) {
    int32_t start = 1;
    while (start < member->own.mesh->patches.count) start *= 2;
    return start;
}

void mutual_lay_out(Member* member, Arena* arena) {
    member->tree = arena_take(arena, 2 * leaf_start(member), sizeof(Box));
    member->cones = arena_take(arena, 2 * leaf_start(member), sizeof(Box));
    member->forecast = arena_take(arena, 2 * member->count, sizeof(F4));
}

static void take_piece(const Cluster* cluster, Member* member, int32_t index, F4 drift, Piece* piece) {
    piece->member = member;
    piece->patch = &member->own.mesh->patches.data[index];
    piece->corners = &member->own.mesh->patch_corners.data[piece->patch->first_corner];
    float padding = member->radius + 0.5F * cluster->mutual_margin;
    Box box = EMPTY_BOX;
    for (int32_t k = 0; k < piece->patch->corner_count; k++) {
        const F4* forecast = &member->forecast[2 * piece->corners[k]];
        F4 at = piece->at[k] = member->particles[piece->corners[k]].base + forecast[0];
        piece->travel[k] = (forecast[1] - drift) * cluster->horizon;
        piece->boxes[k] = box_padded(box_swept((Box){at, at}, piece->travel[k]), padding);
        box = box_union(box, piece->boxes[k]);
    }
    piece->box = box;
}

static Box cone_of(const Piece* piece) {
    const RestMesh* mesh = piece->member->own.mesh;
    const Patch* patch = piece->patch;
    Box cone = EMPTY_BOX;
    for (int32_t i = 0; i < (mesh->kind == DEFORMABLE_ROPE ? patch->edge_count : patch->face_count); i++) {
        const uint8_t* c = mesh->kind == DEFORMABLE_ROPE ? mesh->patch_edges.data[patch->first_edge + i].ends
                                                         : mesh->patch_faces.data[patch->first_face + i].corners;
        F4 direction = piece->at[c[1]] - piece->at[c[0]];
        if (mesh->kind != DEFORMABLE_ROPE) direction = row_cross(direction, piece->at[c[2]] - piece->at[c[0]]);
        direction *= 1 / (row_length(direction) + FLT_MIN);
        cone = box_union(cone, (Box){direction, direction});
    }
    return cone;
}

INLINE bool is_one_sided(Box cone) {
    F4 middle = cone.low + cone.high;
    return row_dot(middle, middle) - row_dot(f4_abs(middle), cone.high - cone.low) > 2 * ONE_SIDED * row_length(middle);
}

static void fit_tree(Meeting* meeting, Member* member) {
    int32_t start = leaf_start(member);
    for (int32_t i = 0; i < start; i++) {
        member->tree[start + i] = member->cones[start + i] = EMPTY_BOX;
        if (i >= member->own.mesh->patches.count) continue;
        take_piece(meeting->cluster, member, i, meeting->drift, meeting->pieces);
        member->tree[start + i] = meeting->pieces->box;
        if (collides_with_itself(&member->own)) member->cones[start + i] = cone_of(meeting->pieces);
    }
    for (int32_t i = start - 1; i > 0; i--) {
        member->tree[i] = box_union(member->tree[2 * i], member->tree[2 * i + 1]);
        member->cones[i] = box_union(member->cones[2 * i], member->cones[2 * i + 1]);
    }
    if (member->own.mesh->kind != DEFORMABLE_SOLID) return;
    member_find_normals(member, 0);
    for (F4* normal = member->normals; normal < member->normals + member->count; normal++)
        *normal /= row_length(*normal) + FLT_MIN;
}

static bool are_neighbors(const Meeting* meeting, const Member* member, const int32_t points[4], F4 weights) {
    F4 apart = f4(0);
    for (int32_t k = 0; k < 4; k++) {
        apart += weights[k] * (member->own.mesh->kind == DEFORMABLE_ROPE
                                   ? (F4){(float)points[k] * member->spacing, 0, 0, 0}
                                   : row_from_vec3(member->own.mesh->points.data[points[k]]));
    }
    return row_length(apart) < NEIGHBORING * meeting->gap;
}

static bool involves(const PointContact* contact, const Particle* particle) {
    return contact->points[0] == particle || contact->points[1] == particle || contact->points[2] == particle ||
           contact->points[3] == particle;
}

// Two points that are tied to each other would otherwise be held apart by their own thickness.
static bool spans_tie(const PointContact* contact, const Link* link, const Member* member) {
    for (const Tie* tie = member->ties; link->tied && tie < member->ties + member->tie_count; tie++) {
        if (tie->link == link && involves(contact, tie->particle) && involves(contact, tie->other)) return true;
    }
    return false;
}

// The first `split` corners are of the piece on `side`, which the normal leads to.
static void add(Meeting* meeting, int32_t side, int32_t split, const uint8_t corners[4], F4 weights, F4 normal) {
    Cluster* cluster = meeting->cluster;
    if (cluster->mutual_count == cluster->mutual_capacity) return;
    PointContact* contact = &cluster->mutual[cluster->mutual_count];
    *contact = meeting->model;
    int32_t points[4];
    F4 apart = f4(0);
    for (int32_t k = 0; k < 4; k++) {
        const Piece* piece = &meeting->pieces[k < split ? side : 1 - side];
        points[k] = piece->corners[corners[k]];
        contact->points[k] = &piece->member->particles[points[k]];
        apart += piece->at[corners[k]] * weights[k];
    }
    if (meeting->links[0] == NULL ? are_neighbors(meeting, meeting->pieces->member, points, weights)
                                  : spans_tie(contact, meeting->links[0], meeting->pieces[0].member) ||
                                        spans_tie(contact, meeting->links[1], meeting->pieces[1].member))
        return;
    contact->link = meeting->links[side];
    contact->normal = normal;
    contact->weights = weights;
    contact_place(cluster, contact, row_dot(normal, apart) - meeting->gap);
    cluster->mutual_count++;
}

// How deep behind a face a point may be, where either is of a solid.
static float depth_allowed(const Piece* own, int32_t corner, const Member* other, F4 normal) {
    if (own->member->own.mesh->kind != DEFORMABLE_SOLID) return SHALLOW * other->spacing;
    float cosine = row_dot(own->member->normals[own->corners[corner]], normal);
    if (cosine > FACING) return -FLT_MAX;
    if (other->own.mesh->kind != DEFORMABLE_SOLID) return SHALLOW * own->member->spacing;
    return (cosine > HEAD_ON ? SHALLOW : DEEP) * other->spacing;
}

static void try_point(Meeting* meeting, int32_t side, uint8_t corner, const uint8_t* face) {
    const Piece* own = &meeting->pieces[side];
    const Piece* other = &meeting->pieces[1 - side];
    F4 first = other->at[face[1]] - other->at[face[0]];
    F4 second = other->at[face[2]] - other->at[face[0]];
    F4 twice_area = row_cross(first, second);
    float squared = row_dot(twice_area, twice_area);
    if (!(squared > 1e-35F)) return;
    F4 normal = twice_area / sqrtf(squared);
    F4 offset = own->at[corner] - other->at[face[0]];
    F4 travel = own->travel[corner] - (other->travel[face[0]] + other->travel[face[1]] + other->travel[face[2]]) / 3;
    float height = row_dot(normal, offset);
    bool solid = other->member->own.mesh->kind == DEFORMABLE_SOLID;
    // A solid's point knows which side of a cloth it belongs on, even once it has pressed through.
    bool of_solid = own->member->own.mesh->kind == DEFORMABLE_SOLID;
    if (!solid && (of_solid ? -row_dot(own->member->normals[own->corners[corner]], normal) : height) < 0) {
        normal = -normal;
        height = -height;
    }
    if ((solid || of_solid) && -height > depth_allowed(own, corner, other->member, normal)) return;
    float closing = max_f(-row_dot(normal, travel), 0);
    if (height - closing > meeting->gap + meeting->cluster->mutual_margin) return;
    if (height > meeting->gap && closing > 0) offset += travel * min_f((height - meeting->gap) / closing, 1);
    float u = row_dot(twice_area, row_cross(offset, second)) / squared;
    float v = row_dot(twice_area, row_cross(first, offset)) / squared;
    F4 weights = {0, 1 - u - v, u, v};
    if (mask_bits(weights < f4(height > 0.5F * meeting->gap ? -FACE_OVERHANG : -0.1F * FACE_OVERHANG)) != 0) return;
    weights = f4_max(weights, f4(0));
    weights = (F4){1, 0, 0, 0} - weights / f4_sum(weights);
    add(meeting, side, 1, (uint8_t[]){corner, face[0], face[1], face[2]}, weights, normal);
}

static void try_points(Meeting* meeting, int32_t side) {
    const Piece* own = &meeting->pieces[side];
    const Piece* other = &meeting->pieces[1 - side];
    uint8_t near[PATCH_CORNERS + LANES];
    int32_t count = 0;
    bool solid = other->member->own.mesh->kind == DEFORMABLE_SOLID;
    float depth = solid ? SHALLOW * other->member->spacing : 0;
    Box reach = box_padded(other->box, depth);
    for (int32_t k = 0; k < own->patch->owned_count; k++) {
        near[count] = (uint8_t)k;
        count += boxes_overlap(&own->boxes[k], &reach);
    }
    for (int32_t group = 0; group < count; group += LANES) {
        const Box* b[LANES];
        I4 points;
        for (int32_t lane = 0; lane < LANES; lane++) {
            uint8_t corner = near[group + lane < count ? group + lane : group];
            b[lane] = &own->boxes[corner];
            points[lane] = own->member == other->member ? own->corners[corner] : NONE;
        }
        Wide3 low = wide3_from(f4_gather(b, low));
        Wide3 high = wide3_from(f4_gather(b, high));
        Mask used = group + (I4){0, 1, 2, 3} < count;
        for (int32_t i = 0; i < other->patch->face_count; i++) {
            const PatchFace* face = &other->member->own.mesh->patch_faces.data[other->patch->first_face + i];
            const uint8_t* c = face->corners;
            Box box =
                box_padded(box_union(box_union(other->boxes[c[0]], other->boxes[c[1]]), other->boxes[c[2]]), depth);
            Mask meets = used & (low.x <= box.high[0]) & (low.y <= box.high[1]) & (low.z <= box.high[2]) &
                         (high.x >= box.low[0]) & (high.y >= box.low[1]) & (high.z >= box.low[2]) &
                         (points != other->corners[c[0]]) & (points != other->corners[c[1]]) &
                         (points != other->corners[c[2]]);
            for (uint32_t lanes = mask_bits(meets); lanes != 0 && !bit_is_set(other->member->own.broken, face->element);
                 lanes &= lanes - 1)
                try_point(meeting, side, near[group + __builtin_ctz(lanes)], c);
        }
    }
}

// The normal of a solid along one of its edges. It is zero for a rope or a cloth.
static F4 outward_at(const Piece* piece, const uint8_t* ends, float along) {
    const Member* member = piece->member;
    if (member->own.mesh->kind != DEFORMABLE_SOLID) return f4(0);
    return member->normals[piece->corners[ends[0]]] * (1 - along) + member->normals[piece->corners[ends[1]]] * along;
}

// Where either is nearest at an end, two surfaces meet by a point and a face. A rope has no faces, and two hems can
// meet beside theirs: those are `bare`.
static void try_edge(Meeting* meeting, const uint8_t* a, const uint8_t* b, bool bare) {
    const Piece* own = &meeting->pieces[0];
    const Piece* other = &meeting->pieces[1];
    F4 u = own->at[a[1]] - own->at[a[0]];
    F4 v = other->at[b[1]] - other->at[b[0]];
    F4 offset = own->at[a[0]] - other->at[b[0]];
    F4x4 terms = f4_transpose(u * v, u * offset, v * offset, u * u);
    F4 dots = terms.row[0] + terms.row[1] + terms.row[2];
    float vv = row_dot(v, v);
    float crossed = dots[3] * vv - dots[0] * dots[0];
    float s = crossed > 1e-4F * dots[3] * vv ? (dots[0] * dots[2] - dots[1] * vv) / crossed : -1;
    float t = (dots[0] * s + dots[2]) / vv;
    if (!(s >= 0 && s <= 1 && t >= 0 && t <= 1)) {
        if (!bare) return;
        t = clamp_f((dots[0] * clamp_f(s, 0, 1) + dots[2]) / vv, 0, 1);
        s = clamp_f((dots[0] * t - dots[1]) / dots[3], 0, 1);
    }
    F4 apart = offset + u * s - v * t;
    float distance = row_length(apart);
    if (!(distance > 1e-3F * meeting->gap)) return;
    F4 normal = apart / distance;
    // So does a solid's edge. One of the two at most is a solid's.
    F4 inward = outward_at(other, b, t) - outward_at(own, a, s);
    float facing = row_dot(inward, normal);
    if (facing < FACING) {
        if (distance > SHALLOW * (own->member->own.mesh->kind == DEFORMABLE_SOLID ? own : other)->member->spacing)
            return;
        normal = -normal;
        distance = -distance;
    } else if (facing < -FACING && row_dot(inward, inward) > 0) {
        return;
    }
    F4 travel =
        own->travel[a[0]] * (1 - s) + own->travel[a[1]] * s - other->travel[b[0]] * (1 - t) - other->travel[b[1]] * t;
    if (distance + min_f(row_dot(normal, travel), 0) < meeting->gap + meeting->cluster->mutual_margin)
        add(meeting, 0, 2, (uint8_t[]){a[0], a[1], b[0], b[1]}, (F4){1 - s, s, t - 1, -t}, normal);
}

// The edges of a patch that reach into another, with room to fill the last group of four.
typedef struct EdgeList {
    const uint8_t* ends[PATCH_CORNERS + LANES];
    Box boxes[PATCH_CORNERS + LANES];
    int32_t hems[PATCH_CORNERS + LANES]; // All ones at the border of a cloth.
    int32_t count;
} EdgeList;

static void list_edges(const Piece* own, const Piece* other, EdgeList* list) {
    int32_t count = 0;
    for (int32_t i = 0; i < own->patch->edge_count; i++) {
        const PatchEdge* edge = &own->member->own.mesh->patch_edges.data[own->patch->first_edge + i];
        list->ends[count] = edge->ends;
        list->hems[count] =
            -(own->member->own.mesh->kind == DEFORMABLE_CLOTH && edge->elements[0] == edge->elements[1]);
        list->boxes[count] = box_union(own->boxes[edge->ends[0]], own->boxes[edge->ends[1]]);
        count +=
            boxes_overlap(&list->boxes[count], &other->box) && !elements_are_broken(&own->member->own, edge->elements);
    }
    list->count = count;
    for (int32_t i = count; count > 0 && i < count + LANES; i++) {
        list->ends[i] = list->ends[0];
        list->boxes[i] = EMPTY_BOX;
        list->hems[i] = 0;
    }
}

// Whether the lines are nearest strictly within both edges. Edges that share a point are not.
INLINE Mask cross_within(const WideSegment* a, const WideSegment* b) {
    Wide3 offset = wide3_sub(b->start, a->start);
    F4 aa = wide3_dot(a->span, a->span);
    F4 ab = wide3_dot(a->span, b->span);
    F4 bb = wide3_dot(b->span, b->span);
    F4 along_a = wide3_dot(a->span, offset);
    F4 along_b = wide3_dot(b->span, offset);
    F4 crossed = aa * bb - ab * ab;
    F4 s = along_a * bb - along_b * ab;
    F4 t = along_a * ab - along_b * aa;
    return (f4_min(s, t) > 1e-3F * crossed) & (f4_max(s, t) < (1 - 1e-3F) * crossed);
}

static void try_edges(Meeting* meeting, bool same) {
    const Piece* own = &meeting->pieces[0];
    const Piece* other = &meeting->pieces[1];
    EdgeList first;
    EdgeList second;
    list_edges(own, other, &first);
    if (first.count == 0) return;
    list_edges(other, own, &second);
    for (int32_t group = 0; group < second.count; group += LANES) {
        const Box* b = &second.boxes[group];
        const uint8_t* const* c = &second.ends[group];
        Wide3 low = wide3_from(f4_transpose(b[0].low, b[1].low, b[2].low, b[3].low));
        Wide3 high = wide3_from(f4_transpose(b[0].high, b[1].high, b[2].high, b[3].high));
        Wide3 points[2];
        for (int32_t k = 0; k < 2; k++)
            points[k] = wide3_from(
                f4_transpose(other->at[c[0][k]], other->at[c[1][k]], other->at[c[2][k]], other->at[c[3][k]]));
        WideSegment edges = {points[0], wide3_sub(points[1], points[0])};
        for (int32_t i = 0; i < (same && group + LANES < first.count ? group + LANES : first.count); i++) {
            const float* box = (const float*)&first.boxes[i];
            Mask near = (low.x <= box[4]) & (low.y <= box[5]) & (low.z <= box[6]) & (high.x >= box[0]) &
                        (high.y >= box[1]) & (high.z >= box[2]);
            if (mask_bits(near) == 0) continue;
            const uint8_t* a = first.ends[i];
            const int32_t* hems = &second.hems[group];
            Mask bare = i4(-1);
            if (meeting->model.between_surfaces) {
                bare = first.hems[i] & (I4){hems[0], hems[1], hems[2], hems[3]};
                Wide3 start = wide3(vec3_from_row(own->at[a[0]]));
                near &= bare | cross_within(&(WideSegment){start, wide3(vec3_from_row(own->at[a[1]] - own->at[a[0]]))},
                                            &edges);
            }
            for (uint32_t lanes = mask_bits(near); lanes != 0; lanes &= lanes - 1) {
                const uint8_t* e = c[__builtin_ctz(lanes)];
                I4 ours = {own->corners[a[0]], own->corners[a[0]], own->corners[a[1]], own->corners[a[1]]};
                I4 theirs = {other->corners[e[0]], other->corners[e[1]], other->corners[e[0]], other->corners[e[1]]};
                if (own->member != other->member ||
                    (mask_bits(ours == theirs) == 0 && (!same || i < group + __builtin_ctz(lanes))))
                    try_edge(meeting, a, e, bare[__builtin_ctz(lanes)]);
            }
        }
    }
}

static bool patches_are_joined(const RestMesh* mesh, int32_t a, int32_t b) {
    const Patch* first = &mesh->patches.data[a];
    const Patch* second = &mesh->patches.data[b];
    for (int32_t i = second->first_corner + second->owned_count; i < second->first_corner + second->corner_count; i++) {
        int32_t point = mesh->patch_corners.data[i];
        if (mesh->owners.data[point] == a) return true;
        for (int32_t k = first->owned_count; k < first->corner_count; k++) {
            if (mesh->patch_corners.data[first->first_corner + k] == point) return true;
        }
    }
    return a == b;
}

// Within one member, `a` is never after `b`.
static void try_patches(Meeting* meeting, Member* members[2], int32_t a, int32_t b) {
    bool itself = members[0] == members[1];
    const Box* cones = members[0]->cones + leaf_start(members[0]);
    if (itself && is_one_sided(box_union(cones[a], cones[b])) && patches_are_joined(members[0]->own.mesh, a, b)) return;
    // The two mostly move together, so their boxes are tighter about their own motion.
    const RestMesh* mesh = members[0]->own.mesh;
    const int32_t* corners = &mesh->patch_corners.data[mesh->patches.data[a].first_corner];
    F4 drift = f4(0);
    for (int32_t k = 0; k < mesh->patches.data[a].corner_count; k++) drift += members[0]->forecast[2 * corners[k] + 1];
    for (int32_t side = 0; side < 2; side++)
        take_piece(meeting->cluster, members[side], side == 0 ? a : b,
                   drift / (float)mesh->patches.data[a].corner_count, &meeting->pieces[side]);
    if (!boxes_overlap(&meeting->pieces[0].box, &meeting->pieces[1].box)) return;
    try_points(meeting, 0);
    if (!itself || a != b) try_points(meeting, 1);
    // Edges that cross in solids cut in by less than a cell, and their sides would be hard to tell.
    if (members[0]->own.mesh->kind != DEFORMABLE_SOLID || members[1]->own.mesh->kind != DEFORMABLE_SOLID)
        try_edges(meeting, itself && a == b);
}

static void try_members(Meeting* meeting, Member* own, Link* link) {
    Member* members[2] = {own, link != NULL ? link->other : own};
    meeting->links[0] = link;
    meeting->links[1] = link != NULL ? member_link(link->other, own->own.slot) : NULL;
    for (int32_t side = 0; link != NULL && side < 2; side++) meeting->links[side]->twin = meeting->links[1 - side];
    meeting->gap = members[0]->radius + members[1]->radius;
    meeting->model = (PointContact){.count = 4,
                                    .leaf = NONE,
                                    .material = NONE,
                                    .between_surfaces = members[0]->own.mesh->kind != DEFORMABLE_ROPE &&
                                                        members[1]->own.mesh->kind != DEFORMABLE_ROPE};
    contact_set_friction(meeting->cluster->world, own->own.slot, members[1]->own.slot, &meeting->model);
    const int32_t starts[2] = {leaf_start(members[0]), leaf_start(members[1])};
    // Each level of two trees of at most 2¹⁶ leaves adds at most two entries.
    int32_t stack[72][2] = {{1, 1}};
    for (int32_t count = 1; count > 0;) {
        int32_t a = stack[--count][0];
        int32_t b = stack[count][1];
        bool same = link == NULL && a == b;
        if (!boxes_overlap(&members[0]->tree[a], &members[1]->tree[b])) continue;
        // Any run of a rope's patches is joined.
        if (same && own->own.mesh->kind == DEFORMABLE_ROPE && own->own.data->broken_count == 0 &&
            is_one_sided(own->cones[a]))
            continue;
        if (a >= starts[0] && b >= starts[1]) {
            try_patches(meeting, members, a - starts[0], b - starts[1]);
            continue;
        }
        bool splits_a = a < starts[0] && (a <= b || b >= starts[1]);
        for (int32_t k = 0; k < 2 + same; k++, count++) {
            stack[count][0] = same ? 2 * a + k / 2 : splits_a ? 2 * a + k : a;
            stack[count][1] = same ? 2 * a + (k + 1) / 2 : splits_a ? b : 2 * b + k;
        }
    }
}

static bool has_strayed(const Cluster* cluster) {
    float time = cluster->elapsed - cluster->found_at;
    if (time > 1.001F * cluster->horizon) return true;
    if (cluster->unhindered) return false;
    F4 farthest = f4(0);
    for (const Member* member = cluster->members; member < cluster->members + cluster->member_count; member++) {
        for (int32_t i = 0; i < member->count; i++)
            farthest = f4_max(farthest, f4_abs(member->particles[i].shift -
                                               (member->forecast[2 * i] + member->forecast[2 * i + 1] * time)));
    }
    return f4_greatest(farthest * XYZ) > 0.5F * cluster->mutual_margin;
}

// One rope that runs one way is nowhere near meeting itself, and cannot be within a step.
static bool runs_straight(const Member* member) {
    if (member->own.mesh->kind != DEFORMABLE_ROPE || member->own.data->broken_count > 0) return false;
    F4 chord = member->particles[member->count - 1].base - member->particles->base;
    float least = 0.5F * row_length(chord) * member->spacing;
    for (const Particle* particle = member->particles; particle < member->particles + member->count - 1; particle++) {
        if (!(row_dot(chord, particle[1].base - particle->base) > least)) return false;
    }
    return true;
}

// Points are taken to go on as they do in this micro-step: for a sub-step, or for longer if they are slow.
static void forecast(Meeting* meeting) {
    Cluster* cluster = meeting->cluster;
    Box velocities = EMPTY_BOX;
    for (const Member* member = cluster->members; member < cluster->members + cluster->member_count; member++) {
        for (int32_t i = 0; i < member->count; i++) {
            const Particle* particle = &member->particles[i];
            F4 velocity = (particle->shift - particle->previous) * (XYZ / cluster->h);
            member->forecast[2 * i] = particle->previous * XYZ;
            member->forecast[2 * i + 1] = velocity;
            velocities = box_union(velocities, (Box){velocity, velocity});
        }
    }
    meeting->drift = 0.5F * (velocities.low + velocities.high);
    cluster->found_at = cluster->elapsed - cluster->h;
    cluster->horizon =
        clamp_f(HORIZON_MARGINS * cluster->mutual_margin / (f4_greatest(velocities.high - velocities.low) + FLT_MIN),
                cluster->bodies->h, cluster->world->dt);
}

void mutual_update(Cluster* cluster) {
    if (!has_strayed(cluster)) return;
    cluster->unhindered = cluster->member_count == 1 && runs_straight(cluster->members);
    if (cluster->unhindered) {
        cluster->horizon = FLT_MAX / 2;
        return;
    }
    Meeting meeting;
    meeting.cluster = cluster;
    forecast(&meeting);
    Member* const end = cluster->members + cluster->member_count;
    for (Member* member = cluster->members; member < end; member++) fit_tree(&meeting, member);
    cluster->mutual_count = 0;
    for (Member* member = cluster->members; member < end; member++) {
        if (collides_with_itself(&member->own)) try_members(&meeting, member, NULL);
        for (Link* link = member->links; link < member->links + member->link_count; link++) {
            if (link->edge != NONE && link->other > member && link->other->cloud == NULL)
                try_members(&meeting, member, link);
        }
    }
}
