#define CN_OPTIMIZE_FOR_SIZE

#include "math/spline.h"

#include <float.h>

#include "math/trig.h"

// Caps on iterations. A sweep over the slopes at least halves their error, and the other two are Newton's method from a
// good start.
#define SWEEPS 48
#define LENGTH_STEPS 3
#define FOLLOWING_STEPS 2

// A cap on cost: a search looks at this many points of each piece, and then follows the curve for this many rounds.
#define SAMPLES 8

// A sine. A curve that is nearer to `up` than this keeps the normal that it came with, since `up` would spin it round.
// Test: physics/paths "goes round a loop".
#define STEEP_SINE 0.5

// A cosine. A curve that comes out of a steep part this near to upside down is in a loop, and stays so. At zero, a
// wagon that left a tower at a right angle would ride upside down.
// Test: physics/paths "leaves a tower upright".
#define LOOP_COSINE 0.8

static Vec3d unit_or(Vec3d v, Vec3d other) {
    double length = vec3d_length(v);
    return length > 1e-100 ? vec3d_scale(v, 1 / length) : other;
}

static Vec3d across(Vec3d v, Vec3d unit) {
    return vec3d_add_scaled(v, unit, -vec3d_dot(v, unit));
}

static Vec3d normal_to(Vec3d tangent, Vec3d near) {
    Vec3d any = across(fabs(tangent.x) < 0.5 ? vec3d(1, 0, 0) : vec3d(0, 1, 0), tangent);
    Vec3d normal = across(near, tangent);
    return vec3d_normalize(vec3d_length_squared(normal) > 1e-12 ? normal : any);
}

// p + t (a + t (b + t c)) for t from 0 to 1, in Hermite's form.
typedef struct Piece {
    Vec3d p, a, b, c;
} Piece;

static Piece piece_of(const Knot* knot) {
    Vec3d chord = vec3d_sub(knot[1].point, knot[0].point);
    Vec3d a = vec3d_scale(knot[0].slope, vec3d_length(chord));
    Vec3d c = vec3d_add_scaled(vec3d_add_scaled(a, knot[1].slope, vec3d_length(chord)), chord, -2);
    return (Piece){knot->point, a, vec3d_sub(vec3d_sub(chord, a), c), c};
}

static Vec3d point_on(const Piece* piece, double t) {
    return vec3d_add_scaled(piece->p, vec3d_add_scaled(piece->a, vec3d_add_scaled(piece->b, piece->c, t), t), t);
}

static Vec3d derivative_on(const Piece* piece, double t) {
    return vec3d_add_scaled(piece->a, vec3d_add_scaled(vec3d_scale(piece->b, 2), piece->c, 3 * t), t);
}

// By Gauss-Legendre quadrature of five points.
static double length_up_to(const Piece* piece, double t) {
    static const double nodes[] = {-0.906179845938664, -0.5384693101056831, 0, 0.5384693101056831, 0.906179845938664};
    static const double weights[] = {0.2369268850561891, 0.4786286704993665, 0.5688888888888889, 0.4786286704993665,
                                     0.2369268850561891};
    double sum = 0;
    for (int32_t i = 0; i < 5; i++) sum += weights[i] * vec3d_length(derivative_on(piece, 0.5 * t * (1 + nodes[i])));
    return 0.5 * t * sum;
}

// With chords of lengths l before a knot and r after it, and their unit vectors, the curvature is continuous if
//     2 (1/l + 1/r) m = (3 before - m₋) / l + (3 after - m₊) / r
// An end has only one of the two terms, and no curvature.
static Vec3d fitted_slope(const Knot* knots, int32_t count, bool closed, int32_t i) {
    Vec3d sum = {0, 0, 0};
    double weight = 0;
    for (int32_t way = -1; way <= 1; way += 2) {
        int32_t other = closed ? (i + way + count - 1) % (count - 1) : i + way;
        if (other < 0 || other >= count) continue;
        Vec3d chord = vec3d_sub(knots[other].point, knots[i].point);
        double inverse = 1 / vec3d_length(chord);
        sum = vec3d_add_scaled(sum, vec3d_sub(vec3d_scale(chord, 3 * way * inverse), knots[other].slope), inverse);
        weight += 2 * inverse;
    }
    return vec3d_scale(sum, 1 / weight);
}

static Vec3d tangent_of(const Knot* knot) {
    return unit_or(knot->slope, vec3d(1, 0, 0));
}

// Gives the last knot a normal, and shares that roll among the steep knots since `first`, by their distances. If
// `first` is steep itself, the curve began there, and all take the whole roll.
static void roll_to(Knot* first, bool steep, Knot* last, Vec3d normal) {
    double angle =
        trig_atan2(vec3d_dot(vec3d_cross(last->normal, normal), tangent_of(last)), vec3d_dot(last->normal, normal));
    for (Knot* knot = first + !steep; knot < last; knot++) {
        SinCos roll = trig_sin_cos(steep ? angle : angle * (knot->start - first->start) / (last->start - first->start));
        knot->normal = vec3d_add_scaled(vec3d_scale(knot->normal, roll.cos),
                                        vec3d_cross(tangent_of(knot), knot->normal), roll.sin);
    }
    last->normal = normal;
}

static void fit_normals(Knot* knots, int32_t count, bool closed, Vec3d up) {
    Vec3d normal = up;
    Vec3d before = {0, 0, 0};
    Knot* settled = NULL;
    for (Knot* knot = knots; knot < knots + count; knot++) {
        Vec3d tangent = tangent_of(knot);
        // The least rotation that takes one tangent to the next.
        double share = vec3d_dot(normal, tangent) / max_d(FLT_EPSILON, 1 + vec3d_dot(before, tangent));
        normal = knot->normal = normal_to(tangent, vec3d_add_scaled(normal, vec3d_add(before, tangent), -share));
        before = tangent;
        bool closes = closed && knot == knots + count - 1;
        if (!closes && !(vec3d_length(across(up, tangent)) > STEEP_SINE)) continue;
        Vec3d level = normal_to(tangent, up);
        bool loops = settled != NULL && vec3d_dot(level, normal) < -LOOP_COSINE;
        normal = closes ? knots->normal : vec3d_scale(level, loops ? -1 : 1);
        roll_to(settled != NULL ? settled : knots, settled == NULL && !closes, knot, normal);
        settled = knot;
    }
}

void spline_fit(Knot* knots, int32_t count, bool closed, Vec3d up) {
    for (int32_t i = 0; i < count; i++) knots[i].slope = vec3d(0, 0, 0);
    for (int32_t sweep = 0; sweep < SWEEPS; sweep++) {
        for (int32_t i = 0; i < count - closed; i++) knots[i].slope = fitted_slope(knots, count, closed, i);
    }
    if (closed) knots[count - 1].slope = knots[0].slope;
    knots[0].start = 0;
    for (int32_t i = 1; i < count; i++) {
        Piece piece = piece_of(&knots[i - 1]);
        knots[i].start = knots[i - 1].start + length_up_to(&piece, 1);
    }
    fit_normals(knots, count, closed, up);
}

// With the normal n = r⊥ / |r⊥|, where r goes from one knot's normal to the next, and b = t x n, the frame rolls at
//     (r' · b - (t · r)(κ · b)) / |r⊥|
static void set_frame(Vec3d leaning, Vec3d rate, SplinePoint* at) {
    Vec3d normal = normal_to(at->tangent, leaning);
    Vec3d binormal = vec3d_cross(at->tangent, normal);
    double roll = vec3d_dot(vec3d_add_scaled(rate, at->curvature, -vec3d_dot(at->tangent, leaning)), binormal) /
                  max_d(FLT_EPSILON, vec3d_dot(leaning, normal));
    at->turning = vec3d_add_scaled(vec3d_cross(at->tangent, at->curvature), at->tangent, roll);
    at->rotation = quat_from_mat3(&(Mat3){vec3d_round(at->tangent), vec3d_round(normal), vec3d_round(binormal)});
}

SplinePoint spline_at(const Spline* spline, double distance) {
    double whole = spline_length(spline);
    if (spline->closed) distance -= whole * floor(distance / whole);
    double within = clamp_d(distance, 0, whole);
    int32_t low = 0;
    for (int32_t high = spline->count - 1; high - low > 1;) {
        int32_t middle = (low + high) / 2;
        *(spline->knots[middle].start <= within ? &low : &high) = middle;
    }
    const Knot* knot = &spline->knots[low];
    Piece piece = piece_of(knot);
    double length = knot[1].start - knot[0].start;
    double t = (within - knot->start) / length;
    for (int32_t i = 0; i < LENGTH_STEPS; i++) {
        double speed = max_d(vec3d_length(derivative_on(&piece, t)), FLT_EPSILON * length);
        t = clamp_d(t - (knot->start + length_up_to(&piece, t) - within) / speed, 0, 1);
    }
    Vec3d derivative = derivative_on(&piece, t);
    SplinePoint at = {.tangent = unit_or(derivative, vec3d(1, 0, 0))};
    at.point = vec3d_add_scaled(point_on(&piece, t), at.tangent, distance - within);
    // At a cusp the curve has no speed to divide by.
    double inverse = distance == within ? 1 / max_d(vec3d_length(derivative), 1e-3 * length) : 0;
    Vec3d second = vec3d_add_scaled(vec3d_scale(piece.b, 2), piece.c, 6 * t);
    at.curvature = vec3d_scale(across(second, at.tangent), inverse * inverse);
    Vec3d change = vec3d_sub(knot[1].normal, knot[0].normal);
    set_frame(vec3d_add_scaled(knot->normal, change, t), vec3d_scale(change, inverse), &at);
    return at;
}

// A point outside a bend would overshoot by its distance times the curvature.
double spline_follow(const Spline* spline, Vec3d point, double near) {
    for (int32_t i = 0; i < FOLLOWING_STEPS; i++) {
        SplinePoint at = spline_at(spline, near);
        Vec3d offset = vec3d_sub(point, at.point);
        near += vec3d_dot(offset, at.tangent) / max_d(1, 1 - vec3d_dot(offset, at.curvature));
    }
    return near;
}

double spline_search(const Spline* spline, Vec3d point, double near) {
    double least = DBL_MAX;
    double found = 0;
    for (const Knot* knot = spline->knots; knot < spline->knots + spline->count - 1; knot++) {
        Piece piece = piece_of(knot);
        for (int32_t i = 0; i <= SAMPLES; i++) {
            double squared = vec3d_length_squared(vec3d_sub(point_on(&piece, (double)i / SAMPLES), point));
            if (!(squared < least)) continue;
            least = squared;
            found = knot->start + length_up_to(&piece, (double)i / SAMPLES);
        }
    }
    for (int32_t i = 0; i < SAMPLES; i++) found = spline_follow(spline, point, found);
    double whole = spline_length(spline);
    return spline->closed ? found + whole * floor((near - found) / whole + 0.5) : found;
}
