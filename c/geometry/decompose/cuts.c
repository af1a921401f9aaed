// Tries planes across each axis, and then more around the best.
#include "geometry/decompose/pieces.h"

#define BINS 7
#define MAX_PLANES (2 * BINS)

// Hulls are only compared here, so rough ones will do.
#define ROUGH_VERTICES 40
#define ROUGH_SLACK 0.2

// No single cut takes air out of a ring. This share of a piece's bulk favours halving it across its length.
#define EVENNESS 0.08

// Nor out of a table. This share favours a cut along a wide face, such as the underside of its top.
#define FLUSHNESS 0.3

typedef struct Cut {
    int32_t axis;
    double place, cost;
} Cut;

// The volume with a skin, so that sheets count too.
static double bulk_of(const Piece* piece) {
    return piece->volume + piece->area / 4;
}

typedef struct Plane {
    double place;
    double flush_area; // Of the faces that lie in it.
    double bulk;       // Of the hulls on its two sides.
} Plane;

// In each bin, the two sides of the largest face that lies across the axis, or else the middle. In rising order.
static int32_t list_planes(const Workshop* shop, int32_t axis, double low, double high, Plane* planes) {
    double width = (high - low) / BINS;
    Plane faces[BINS] = {0};
    for (const ClippedEdge* edge = shop->edges.data; edge < shop->edges.data + shop->edges.count; edge++) {
        double place = edge->tail.at[axis];
        if (edge->facing_axis != axis || place < low + 4 * HAIR || place > high - 4 * HAIR) continue;
        Plane* face = &faces[(int32_t)((place - low) / width)];
        if (fabs(place - face->place) < HAIR / 2) {
            face->flush_area += edge->facing_area;
        } else if (edge->facing_area > face->flush_area) {
            *face = (Plane){place, edge->facing_area, 0};
        }
    }
    int32_t count = 0;
    for (int32_t bin = 0; bin < BINS; bin++) {
        double area = faces[bin].flush_area;
        if (area > 0) planes[count++] = (Plane){faces[bin].place - HAIR, area, 0};
        planes[count++] = (Plane){area > 0 ? faces[bin].place + HAIR : low + (bin + 0.5) * width, area, 0};
    }
    return count;
}

// Adds to each plane the bulk of what is below it, or above it for a negative sign. Each hull grows from the
// last.
static void add_bulks(Workshop* shop, Extent box, int32_t axis, int32_t sign, Plane* planes, int32_t count) {
    Piece part;
    part.vertex_count = 0;
    double reached = -DBL_MAX;
    for (int32_t i = sign > 0 ? 0 : count - 1; i >= 0 && i < count; i += sign) {
        double limit = sign * planes[i].place;
        cloud_add_vertices(shop, part.vertices, part.vertex_count);
        for (const ClippedEdge* edge = shop->edges.data; edge < shop->edges.data + shop->edges.count; edge++) {
            double from = sign * edge->tail.at[axis];
            double to = sign * edge->head.at[axis];
            if (edge->new_tail && from > reached && from <= limit) cloud_add(shop, edge->tail);
            if ((from <= limit) == (to <= limit)) continue;
            Vec3d along = vec3d_sub(edge->head.v, edge->tail.v);
            cloud_add(shop, (Point){vec3d_add_scaled(edge->tail.v, along, (limit - from) / (to - from))});
        }
        (sign > 0 ? &box.high : &box.low)->at[axis] = planes[i].place;
        cloud_add_corners(shop, &box, false);
        cloud_wrap(shop, ROUGH_VERTICES, ROUGH_SLACK, &part);
        planes[i].bulk += bulk_of(&part);
        if (part.vertex_count > 0) reached = limit;
    }
}

static void try_planes(Workshop* shop, const Piece* piece, int32_t axis, double low, double high, Cut* best) {
    Plane planes[MAX_PLANES];
    int32_t count = list_planes(shop, axis, low, high, planes);
    add_bulks(shop, piece->box, axis, 1, planes, count);
    add_bulks(shop, piece->box, axis, -1, planes, count);
    Point size = {extent_size(&piece->extent)};
    double longest = max_d(size.v.x, max_d(size.v.y, size.v.z));
    double section = (size.at[(axis + 1) % 3] + 1) * (size.at[(axis + 2) % 3] + 1);
    for (const Plane* plane = planes; plane < planes + count; plane++) {
        double thinner = min_d(plane->place - piece->extent.low.at[axis], piece->extent.high.at[axis] - plane->place);
        double favor = EVENNESS * 2 * thinner / longest + FLUSHNESS * min_d(1, plane->flush_area / section);
        double cost = plane->bulk - favor * bulk_of(piece);
        if (cost < best->cost) *best = (Cut){axis, plane->place, cost};
    }
}

bool choose_cut(Workshop* shop, const Piece* piece, int32_t* axis, double* place) {
    const double* low = piece->extent.low.at;
    const double* high = piece->extent.high.at;
    Cut best = {NONE, 0, DBL_MAX};
    clip_surface(shop, &piece->box);
    if (shop->edges.count == 0) return false;
    for (int32_t i = 0; i < 3; i++) {
        if (high[i] - low[i] > 1) try_planes(shop, piece, i, low[i], high[i], &best);
    }
    if (best.axis == NONE) return false;
    int32_t i = *axis = best.axis;
    double reach = (high[i] - low[i]) / BINS;
    try_planes(shop, piece, i, max_d(best.place - reach, low[i]), min_d(best.place + reach, high[i]), &best);
    *place = best.place;
    return true;
}
