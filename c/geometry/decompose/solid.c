// Lines along the three axes vote on what is inside, after Nooruddin and Turk, "Simplification and Repair of Polygonal
// Models Using Volumetric Techniques" (2003). Winding numbers let parts overlap, and face either way.
#include "geometry/decompose/solid.h"

#include "geometry/decompose/facing.h"

// In grid nodes, and in cells along the longest side. They bound the time and memory that the grid takes.
// Benchmark: decompose.
#define MAX_NODES 250e3
#define MAX_CELLS_ALONG 256

// In cells, summed over the sides of all triangles' boxes, and only a bound on the cost. A mesh of many large triangles
// that would cover more gets a coarser grid.
#define MAX_COVERAGE 4e6

// In cells, between the mesh and the first node, and no tuning. The whole cell leaves a border of nodes outside the
// mesh, which fill_regions takes for one region. The rest is a guard against rounding: 2 - φ is far from every simple
// fraction, so faces at round coordinates do not pass through nodes.
#define MARGIN 1.381966

// In votes, of which each of a node's three lines gives 0, 1 or 2. A region is filled if all of its nodes have a
// majority and a third of them are unanimous. A stricter rule would leave a mesh with holes hollow, and a looser rule
// would fill a bowl.
// Test: decomposition/decompose "with holes" and "a bowl and a crate".
#define MAJORITY 4
#define UNANIMITY 6

static void triangle_at(const Solid* solid, int32_t triangle, Point corners[3], Extent* extent) {
    *extent = EMPTY_EXTENT;
    for (int32_t k = 0; k < 3; k++) {
        corners[k] = solid->points[solid->corners[3 * triangle + k]];
        extent_add(extent, corners[k]);
    }
}

static double choose_cell(const Solid* solid) {
    double area = 0;
    double length = 0;
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        Point corners[3];
        Extent extent;
        triangle_at(solid, t, corners, &extent);
        Vec3d size = extent_size(&extent);
        area += size.x * size.y + size.y * size.z + size.z * size.x;
        length += size.x + size.y + size.z;
    }
    Vec3d size = extent_size(&solid->extent);
    double cell = max_d(size.x, max_d(size.y, size.z)) / MAX_CELLS_ALONG;
    while ((size.x / cell + 4) * (size.y / cell + 4) * (size.z / cell + 4) > MAX_NODES ||
           (area / cell + length) / cell > MAX_COVERAGE + 8.0 * solid->triangle_count) {
        cell *= 1.05;
    }
    return cell;
}

// The sign of the crossing of a triangle by the line through `p` along an axis, or zero. Two triangles that share an
// edge get opposite values for it, ties included, so no line slips between them.
static int32_t crossing(const Point corners[3], Point p, int32_t axis, double* where) {
    int32_t u = (axis + 1) % 3;
    int32_t v = (axis + 2) % 3;
    int32_t sides = 0;
    double total = 0;
    double sum = 0;
    for (int32_t k = 0; k < 3; k++) {
        const double* a = corners[(k + 1) % 3].at;
        const double* b = corners[(k + 2) % 3].at;
        double weight = (a[u] - p.at[u]) * (b[v] - p.at[v]) - (a[v] - p.at[v]) * (b[u] - p.at[u]);
        double side = weight != 0 ? weight : a[v] != b[v] ? a[v] - b[v] : b[u] - a[u];
        sides += (side > 0) - (side < 0);
        total += weight;
        sum += weight * corners[k].at[axis];
    }
    if (sides / 3 == 0 || total == 0) return 0;
    *where = sum / total;
    return sides / 3;
}

// A tally of the crossings along a line so far.
typedef struct Tally {
    int8_t winding;
    bool odd;
} Tally;

static void tally_add(Tally* tally, int32_t winding, bool odd) {
    tally->winding = (int8_t)(tally->winding + winding);
    tally->odd ^= odd;
}

// A line's vote on a point: 2 for inside, and 0 for outside. A line with an odd number of crossings has gone through a
// hole, and abstains with 1. Otherwise, if its total winding is not zero, it has crossed a flipped triangle, and goes
// by parity.
static int32_t vote(Tally before, Tally whole) {
    if (whole.odd) return 1;
    return (whole.winding == 0 ? before.winding != 0 : before.odd) ? 2 : 0;
}

void solid_mark_crossings(Solid* solid, int32_t axis) {
    int32_t u = (axis + 1) % 3;
    int32_t v = (axis + 2) % 3;
    for (int32_t t = 0; t < solid->triangle_count; t++) {
        Point corners[3];
        Extent extent;
        triangle_at(solid, t, corners, &extent);
        for (int32_t i = (int32_t)ceil(extent.low.at[u]); i <= extent.high.at[u]; i++) {
            for (int32_t j = (int32_t)ceil(extent.low.at[v]); j <= extent.high.at[v]; j++) {
                Point p = {0};
                p.at[u] = i;
                p.at[v] = j;
                double where;
                int32_t sign = crossing(corners, p, axis, &where);
                if (sign == 0) continue;
                SolidNode* node = &solid->nodes[i * solid->strides[u] + j * solid->strides[v] +
                                                ((int32_t)where + 1) * solid->strides[axis]];
                node->winding = (int8_t)(node->winding + sign);
                node->crossed = !node->crossed;
            }
        }
    }
}

static void vote_along(SolidNode* line, int32_t count, ptrdiff_t stride) {
    Tally whole = {0};
    Tally before = {0};
    for (int32_t i = 0; i < count; i++) tally_add(&whole, line[i * stride].winding, line[i * stride].crossed);
    for (int32_t i = 0; i < count; i++) {
        SolidNode* node = &line[i * stride];
        tally_add(&before, node->winding, node->crossed);
        node->votes += vote(before, whole);
        node->winding = 0;
        node->crossed = false;
    }
}

// Keeps `nearest` if it is the node's nearest point so far. At this stage, nodes hold squared distances.
static void offer(SolidNode* node, const float place[3], Vec3 nearest) {
    float x = nearest.x - place[0];
    float y = nearest.y - place[1];
    float z = nearest.z - place[2];
    float squared = x * x + y * y + z * z;
    if (squared >= node->distance) return;
    node->distance = squared;
    node->nearest = nearest;
}

// Propagates nearest points from node to node along a line, forward and then backward.
static void spread_along(SolidNode* line, int32_t count, ptrdiff_t stride, float place[3], int32_t axis) {
    for (int32_t step = 1; step >= -1; step -= 2) {
        for (int32_t i = step > 0 ? 1 : count - 2; i >= 0 && i < count; i += step) {
            const SolidNode* from = &line[(i - step) * stride];
            place[axis] = (float)i;
            if (from->distance < FLT_MAX) offer(&line[i * stride], place, from->nearest);
        }
    }
}

static void sweep(Solid* solid, int32_t axis) {
    int32_t u = (axis + 1) % 3;
    int32_t v = (axis + 2) % 3;
    solid_mark_crossings(solid, axis);
    for (int32_t i = 0; i < solid->counts[u]; i++) {
        for (int32_t j = 0; j < solid->counts[v]; j++) {
            SolidNode* line = &solid->nodes[i * solid->strides[u] + j * solid->strides[v]];
            float place[3];
            place[u] = (float)i;
            place[v] = (float)j;
            vote_along(line, solid->counts[axis], solid->strides[axis]);
            spread_along(line, solid->counts[axis], solid->strides[axis], place, axis);
        }
    }
}

// One of the eight nodes around a point.
INLINE SolidNode* node_near(const Solid* solid, Point p, int32_t which, float place[3]) {
    int32_t x = (int32_t)p.v.x + (which & 1);
    int32_t y = (int32_t)p.v.y + (which >> 1 & 1);
    int32_t z = (int32_t)p.v.z + (which >> 2);
    place[0] = (float)x;
    place[1] = (float)y;
    place[2] = (float)z;
    return &solid->nodes[x + y * solid->strides[1] + z * solid->strides[2]];
}

static void seed(void* solid, Point p) {
    for (int32_t which = 0; which < 8; which++) {
        float place[3];
        SolidNode* node = node_near(solid, p, which, place);
        offer(node, place, vec3d_round(p.v));
    }
}

// Fills each connected region of open nodes with `least` votes or more, if a third of its nodes have `enough`.
static void fill_regions(Solid* solid, int32_t total, int32_t least, int32_t enough, int32_t* queue) {
    SolidNode* nodes = solid->nodes;
    for (int32_t i = 0; i < total; i++) nodes[i].seen = nodes[i].solid || nodes[i].votes < least;
    for (int32_t first = 0; first < total; first++) {
        if (nodes[first].seen) continue;
        nodes[first].seen = true;
        queue[0] = first;
        int32_t count = 1;
        int32_t sure = 0;
        for (int32_t i = 0; i < count; i++) {
            sure += nodes[queue[i]].votes >= enough;
            for (int32_t side = 0; side < 6; side++) {
                // Rows may wrap around, since all of the border is one region.
                int32_t next = queue[i] + (side < 3 ? solid->strides[side] : -solid->strides[side - 3]);
                if (next < 0 || next >= total || nodes[next].seen) continue;
                nodes[next].seen = true;
                queue[count++] = next;
            }
        }
        for (int32_t i = 0; first > 0 && 3 * sure > count && i < count; i++) nodes[queue[i]].solid = true;
    }
}

bool solid_sample(Solid* solid) {
    if (solid->cell == 0) solid->cell = choose_cell(solid);
    solid->origin = vec3d_add_scaled(solid->extent.low.v, vec3d(1, 1, 1), -MARGIN * solid->cell);
    solid->extent = EMPTY_EXTENT;
    for (int32_t i = 0; i < solid->point_count; i++) {
        solid->points[i].v = vec3d_scale(vec3d_sub(solid->points[i].v, solid->origin), 1 / solid->cell);
        extent_add(&solid->extent, solid->points[i]);
    }
    int32_t total = 1;
    for (int32_t axis = 0; axis < 3; axis++) {
        solid->strides[axis] = total;
        total *= solid->counts[axis] = (int32_t)solid->extent.high.at[axis] + 3;
    }
    solid->nodes = memory_allocate((size_t)total * (sizeof(SolidNode) + sizeof(int32_t)));
    if (solid->nodes == NULL) return false;
    for (int32_t i = 0; i < total; i++) solid->nodes[i] = BLANK_NODE;
    if (!solid_face_alike(solid)) return false;

    for (int32_t t = 0; t < solid->triangle_count; t++) {
        Point corners[3];
        Extent extent;
        triangle_at(solid, t, corners, &extent);
        sample_triangle(corners, SOLID_NOISE, seed, solid);
    }
    for (int32_t axis = 0; axis < 3; axis++) sweep(solid, axis);
    // A mesh with small holes is enclosed along every axis nearly everywhere, and a bowl is not. The second pass fills
    // the pockets where the lines through several holes meet.
    int32_t* queue = (int32_t*)(solid->nodes + total);
    fill_regions(solid, total, MAJORITY, UNANIMITY, queue);
    fill_regions(solid, total, 0, MAJORITY - 1, queue);
    for (SolidNode* node = solid->nodes; node < solid->nodes + total; node++) {
        node->distance = node->solid ? 0 : sqrtf(node->distance);
    }
    return true;
}

// Each node's distance, less the way from that node to the point, is a lower bound. This takes the greatest.
double solid_clearance(const Solid* solid, Point p, double least) {
    float distance = (float)least;
    for (int32_t which = 0; which < 8; which++) {
        float place[3];
        float own = node_near(solid, p, which, place)->distance;
        if (own <= distance) continue;
        distance = max_f(distance, own - vec3_length(vec3_sub(vec3d_round(p.v), vec3(place[0], place[1], place[2]))));
    }
    return distance;
}

static int32_t votes_at(const Solid* solid, Point p) {
    Tally whole[3] = {0};
    Tally before[3] = {0};
    for (const uint32_t* at = solid->corners; at < solid->corners + 3 * (size_t)solid->triangle_count; at += 3) {
        Point corners[3] = {solid->points[at[0]], solid->points[at[1]], solid->points[at[2]]};
        int32_t spanned = 0;
        for (int32_t axis = 0; axis < 3; axis++) {
            double x = p.at[axis];
            int32_t above = (corners[0].at[axis] > x) + (corners[1].at[axis] > x) + (corners[2].at[axis] > x);
            spanned += above == 1 || above == 2;
        }
        for (int32_t axis = 0; spanned >= 2 && axis < 3; axis++) {
            double where;
            int32_t sign = crossing(corners, p, axis, &where);
            if (sign == 0) continue;
            tally_add(&whole[axis], sign, true);
            if (where < p.at[axis]) tally_add(&before[axis], sign, true);
        }
    }
    return vote(before[0], whole[0]) + vote(before[1], whole[1]) + vote(before[2], whole[2]);
}

bool solid_buries(const Solid* solid, Point p) {
    float place[3];
    for (int32_t which = 0; which < 8; which++) {
        if (!node_near(solid, p, which, place)->solid) return false;
    }
    return true;
}

bool solid_has_node(const Solid* solid, Point p) {
    float place[3];
    return node_near(solid, p, 0, place)->solid;
}

bool solid_contains(const Solid* solid, Point p) {
    float place[3];
    for (int32_t which = 0; which < 8; which++) {
        const SolidNode* node = node_near(solid, p, which, place);
        if (!node->solid && node->votes >= MAJORITY) return false;
    }
    return solid_buries(solid, p) || (solid_clearance(solid, p, 0) < SOLID_NOISE && votes_at(solid, p) >= MAJORITY);
}

// Samples in rows parallel to the shortest edge, so that a sliver's cost is in proportion to its length.
void sample_triangle(const Point corners[3], double spacing, void (*visit)(void* context, Point p), void* context) {
    double lengths[3];
    int32_t apex = 0;
    for (int32_t k = 0; k < 3; k++) {
        lengths[k] = vec3d_length(vec3d_sub(corners[(k + 1) % 3].v, corners[(k + 2) % 3].v)) / spacing;
        if (lengths[k] < lengths[apex]) apex = k;
    }
    Vec3d side = vec3d_sub(corners[(apex + 1) % 3].v, corners[apex].v);
    Vec3d base = vec3d_sub(corners[(apex + 2) % 3].v, corners[(apex + 1) % 3].v);
    int32_t rows = (int32_t)max_d(lengths[(apex + 1) % 3], lengths[(apex + 2) % 3]) + 1;
    for (int32_t row = 0; row <= rows; row++) {
        double share = (double)row / rows;
        Vec3d start = vec3d_add_scaled(corners[apex].v, side, share);
        int32_t steps = (int32_t)(lengths[apex] * share) + 1;
        for (int32_t i = 0; i <= steps; i++) visit(context, (Point){vec3d_add_scaled(start, base, share * i / steps)});
    }
}
