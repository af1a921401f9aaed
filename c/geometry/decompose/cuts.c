// Tries planes across each axis, and then more around the best.
#include "geometry/decompose/pieces.h"

// In bins along an axis, each of which offers one or two planes. With fewer, a good cut could be missed. With more,
// each cut would take longer.
// Benchmark: decompose.
#define BINS 7
#define MAX_PLANES (2 * BINS)

// In vertices, and in cells. Hulls are only compared here, so rough hulls will do, and exact hulls would be slow.
// Benchmark: decompose.
#define ROUGH_VERTICES 40
#define ROUGH_SLACK 0.2

// A share of a piece's bulk, as a bonus for halving it across its length. No single cut shrinks the hulls of a ring, so
// without the bonus its cuts would be arbitrary.
// Test: decomposition/decompose "a ring".
#define EVENNESS 0.08

// A share of a piece's bulk, as a bonus for cutting along a wide face. Without it, a table would not be cut along the
// underside of its top, and would take more hulls.
// Test: decomposition/decompose "becomes a top and legs".
#define FLUSHNESS 0.3

typedef struct CutChoice {
    int32_t axis;
    double place, cost;
} CutChoice;

// A piece's bulk is its volume plus a thin skin, so that flat sheets count too.
static double bulk_of(const SolidPiece* piece) {
    return piece->volume + piece->area / 4;
}

typedef struct CutPlane {
    double place;
    double flush_area; // Of the faces that lie in it.
    double bulk;       // Of the hulls on its two sides.
} CutPlane;

// Lists candidate planes in rising order. A bin gives a plane on either side of its largest face that is square to the
// axis, or else a plane through its middle.
static int32_t list_planes(const PieceBuffers* space, int32_t axis, double low, double high, CutPlane* planes) {
    double width = (high - low) / BINS;
    CutPlane faces[BINS] = {0};
    for (const ClippedEdge* edge = space->edges.data; edge < space->edges.data + space->edges.count; edge++) {
        double place = edge->tail.at[axis];
        if (edge->facing_axis != axis || place < low + 4 * CELL_EPSILON || place > high - 4 * CELL_EPSILON) continue;
        CutPlane* face = &faces[(int32_t)((place - low) / width)];
        if (fabs(place - face->place) < CELL_EPSILON / 2) {
            face->flush_area += edge->facing_area;
        } else if (edge->facing_area > face->flush_area) {
            *face = (CutPlane){place, edge->facing_area, 0};
        }
    }
    int32_t count = 0;
    for (int32_t bin = 0; bin < BINS; bin++) {
        double area = faces[bin].flush_area;
        if (area > 0) planes[count++] = (CutPlane){faces[bin].place - CELL_EPSILON, area, 0};
        planes[count++] = (CutPlane){area > 0 ? faces[bin].place + CELL_EPSILON : low + (bin + 0.5) * width, area, 0};
    }
    return count;
}

// Adds to each plane the bulk of the hull below it, or above it for a negative sign. Each hull is grown from that of
// the previous plane.
static void add_bulks(PieceBuffers* space, Extent box, int32_t axis, int32_t sign, CutPlane* planes, int32_t count) {
    SolidPiece part;
    part.vertex_count = 0;
    double reached = -DBL_MAX;
    for (int32_t i = sign > 0 ? 0 : count - 1; i >= 0 && i < count; i += sign) {
        double limit = sign * planes[i].place;
        cloud_add_vertices(space, part.vertices, part.vertex_count);
        for (const ClippedEdge* edge = space->edges.data; edge < space->edges.data + space->edges.count; edge++) {
            double from = sign * edge->tail.at[axis];
            double to = sign * edge->head.at[axis];
            if (edge->new_tail && from > reached && from <= limit) cloud_add(space, edge->tail);
            if ((from <= limit) == (to <= limit)) continue;
            Vec3d along = vec3d_sub(edge->head.v, edge->tail.v);
            cloud_add(space, (Point){vec3d_add_scaled(edge->tail.v, along, (limit - from) / (to - from))});
        }
        (sign > 0 ? &box.high : &box.low)->at[axis] = planes[i].place;
        cloud_add_corners(space, &box, false);
        cloud_wrap(space, ROUGH_VERTICES, ROUGH_SLACK, &part);
        planes[i].bulk += bulk_of(&part);
        if (part.vertex_count > 0) reached = limit;
    }
}

static void try_planes(PieceBuffers* space, const SolidPiece* piece, int32_t axis, double low, double high,
                       CutChoice* best) {
    CutPlane planes[MAX_PLANES];
    int32_t count = list_planes(space, axis, low, high, planes);
    add_bulks(space, piece->box, axis, 1, planes, count);
    add_bulks(space, piece->box, axis, -1, planes, count);
    Point size = {extent_size(&piece->extent)};
    double longest = max_d(size.v.x, max_d(size.v.y, size.v.z));
    double section = (size.at[(axis + 1) % 3] + 1) * (size.at[(axis + 2) % 3] + 1);
    for (const CutPlane* plane = planes; plane < planes + count; plane++) {
        double thinner = min_d(plane->place - piece->extent.low.at[axis], piece->extent.high.at[axis] - plane->place);
        double favor = EVENNESS * 2 * thinner / longest + FLUSHNESS * min_d(1, plane->flush_area / section);
        double cost = plane->bulk - favor * bulk_of(piece);
        if (cost < best->cost) *best = (CutChoice){axis, plane->place, cost};
    }
}

bool choose_cut(PieceBuffers* space, const SolidPiece* piece, int32_t* axis, double* place) {
    const double* low = piece->extent.low.at;
    const double* high = piece->extent.high.at;
    CutChoice best = {NONE, 0, DBL_MAX};
    clip_surface(space, &piece->box);
    if (space->edges.count == 0) return false;
    for (int32_t i = 0; i < 3; i++) {
        if (high[i] - low[i] > 1) try_planes(space, piece, i, low[i], high[i], &best);
    }
    if (best.axis == NONE) return false;
    int32_t i = *axis = best.axis;
    double reach = (high[i] - low[i]) / BINS;
    try_planes(space, piece, i, max_d(best.place - reach, low[i]), min_d(best.place + reach, high[i]), &best);
    *place = best.place;
    return true;
}
