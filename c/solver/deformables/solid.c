// A soft body: explicit finite elements, with cells of eight corners. Each has the stable Neo-Hookean energy of Smith
// and others (2018) at its middle, which takes no square root and recovers from being turned inside out:
//     Ψ = μ (|F|² - 3) / 2 - μ (J - 1) + (λ + μ) (J - 1)² / 2
// The warps that the middle cannot see have springs (Flanagan and Belytschko, 1981), as stiff as a beam in pure
// bending.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/stages.h"

// The most that ω² h² may be. The limit of stability is 3.2, and the fastest mode is only known to a few percent.
// Test: physics/soft-bodies "comes to rest".
#define MOST_PHASE 2.7F

// The greatest λ / μ, at a Poisson's ratio of 0.499. And the least to which λ is lowered at the cap on micro-steps
// before μ is lowered too, at 0.45, since Young's modulus shows more than the last few percent of volume.
#define MOST_LAME_RATIO 499.0F
#define SPARED_LAME_RATIO 9.0F

// In multiples of μ: a further pressure at no volume, which grows with the square of the volume lost. Without it a cell
// with a low Poisson's ratio would be as content as a point.
// Test: physics/soft-bodies "crushed flat".
#define CRUSHING 3.0F

// The least that a dent may leave of a cell's side, squared and inverted, over what it was. A thinner one would need
// ever shorter micro-steps. Test: physics/soft-bodies "keeps a dent".
#define DEEPEST_DENT 4.0F

typedef struct Solid {
    F4* ahead;
    float mu, lambda, hourglass; // As they are in use. `lambda` includes μ.
    float headroom;              // The growth in the square of a cell's side that is stable.
} Solid;

static void lay_out(Member* member, Arena* arena) {
    Solid* solid = member->work = arena_take(arena, 1, sizeof *solid);
    F4* ahead = arena_take(arena, member->count, sizeof(F4));
    if (solid != NULL) solid->ahead = ahead;
}

// μ = E / 2 (1 + ν), and λ = 2 μ ν / (1 - 2 ν).
static Solid material_of(const Member* member) {
    const cn_SoftBodyOptions* options = &member->own.data->soft_body;
    float nu = options->poisson_ratio;
    float mu = options->youngs_modulus / (2 + 2 * nu);
    return (Solid){.ahead = ((const Solid*)member->work)->ahead,
                   .mu = mu,
                   .lambda = mu * (1 + min_f(2 * nu / max_f(1 - 2 * nu, FLT_MIN), MOST_LAME_RATIO))};
}

static float density_of(const Member* member) {
    return member->mass / member->own.mesh->volume;
}

static float shear_rate(const Member* member) {
    return member->own.mesh->shear_rate * (member->own.metrics != NULL ? DEEPEST_DENT : 1);
}

static float rate(const Member* member) {
    Solid solid = material_of(member);
    return sqrtf((solid.lambda * member->own.mesh->bulk_rate + solid.mu * shear_rate(member)) /
                 (density_of(member) * 0.99F * MOST_PHASE));
}

// Stress past yield flows: the cell's metric moves toward that of its present shape, at its old volume.
static void dent(const Member* member, float mu) {
    const RestMesh* mesh = member->own.mesh;
    for (int32_t i = 0; i < mesh->cells.count; i++) {
        const CellBundle* cell = &mesh->cells.data[i];
        Wide3 axes[3] = {WIDE3_ZERO, WIDE3_ZERO, WIDE3_ZERO};
        for (int32_t k = 0; k < CELL_CORNERS; k++) {
            F4 p[LANES];
            for (int32_t lane = 0; lane < LANES; lane++)
                p[lane] = particle_position(&member->particles[cell->corners[k][lane]]);
            Wide3 corner = wide3_from(f4_transpose(p[0], p[1], p[2], p[3]));
            for (int32_t axis = 0; axis < 3; axis++)
                axes[axis] = wide3_add_scaled(axes[axis], corner, f4(k >> axis & 1 ? 0.125F : -0.125F));
        }
        WideSym3 s;
        memcpy(&s, member->own.metrics + i * (sizeof s / sizeof(float)), sizeof s);
        WideSym3 c = {wide3_dot(axes[0], axes[0]), wide3_dot(axes[0], axes[1]), wide3_dot(axes[0], axes[2]),
                      wide3_dot(axes[1], axes[1]), wide3_dot(axes[1], axes[2]), wide3_dot(axes[2], axes[2])};
        // The invariants of b = A S Aᵀ are those of C S, and von Mises's stress is μ √(3/2) |dev b|.
        Wide3 columns[3] = {wide_sym3_mul(&c, (Wide3){s.xx, s.xy, s.xz}), wide_sym3_mul(&c, (Wide3){s.xy, s.yy, s.yz}),
                            wide_sym3_mul(&c, (Wide3){s.xz, s.yz, s.zz})};
        F4 mean = (columns[0].x + columns[1].y + columns[2].z) / 3;
        Wide3 diagonal = {columns[0].x - mean, columns[1].y - mean, columns[2].z - mean};
        F4 squared = wide3_dot(diagonal, diagonal) +
                     2 * (columns[0].y * columns[1].x + columns[0].z * columns[2].x + columns[1].z * columns[2].y);
        F4 flow = 1 - member->own.data->soft_body.yield_stress / (mu * f4_sqrt(f4_max(1.5F * squared, f4(FLT_MIN))));
        Mask yields = (flow > f4(0)) & (wide3_dot(axes[0], wide3_cross(axes[1], axes[2])) > 0.25F * cell->determinant);
        if (mask_bits(yields) == 0) continue;
        WideSym3 goal = wide_sym3_invert(&c, f4(0));
        F4* numbers = &s.xx;
        WideSym3 moved;
        for (int32_t k = 0; k < 6; k++) (&moved.xx)[k] = numbers[k] + flow * (mean * (&goal.xx)[k] - numbers[k]);
        // det S = 1 / det A₀², which two steps of Newton's method for the cube root restore.
        Wide3 rows[3] = {
            {moved.xx, moved.xy, moved.xz}, {moved.xy, moved.yy, moved.yz}, {moved.xz, moved.yz, moved.zz}};
        F4 excess = wide3_dot(wide3_scale(rows[0], cell->determinant),
                              wide3_cross(rows[1], wide3_scale(rows[2], cell->determinant)));
        F4 root = (2 + excess) / 3;
        root = (2 * root + excess / (root * root)) / 3;
        yields &= (excess > f4(0.25F)) &
                  (wide_sym3_trace(&moved) < root * (DEEPEST_DENT + 2) / 3 * wide_sym3_trace(&cell->metric));
        for (int32_t k = 0; k < 6; k++) numbers[k] = f4_select(yields, (&moved.xx)[k] / root, numbers[k]);
        memcpy(member->own.metrics + i * (sizeof s / sizeof(float)), &s, sizeof s);
    }
}

// ω² = (λ bulk_rate + μ shear_rate) / ρ. If the micro-step is too long for that, the material is made softer.
static void begin(Member* member) {
    Solid* solid = member->work;
    *solid = material_of(member);
    const RestMesh* mesh = member->own.mesh;
    float budget = MOST_PHASE * density_of(member) / (member->cluster->h * member->cluster->h);
    float least = min_f(solid->lambda, (1 + SPARED_LAME_RATIO) * solid->mu);
    solid->lambda = clamp_f((budget - solid->mu * shear_rate(member)) / mesh->bulk_rate, least, solid->lambda);
    float scale = min_f(1, budget / (solid->lambda * mesh->bulk_rate + solid->mu * shear_rate(member)));
    solid->mu *= scale;
    solid->lambda *= scale;
    solid->headroom = max_f(1, (budget - solid->mu * shear_rate(member)) / (solid->lambda * mesh->bulk_rate));
    cn_Deformable* data = member->own.data;
    data->poisson_ratio = 0.5F * (1 - solid->mu / max_f(solid->lambda, FLT_MIN));
    data->youngs_modulus = solid->hourglass = 2 * solid->mu * (1 + data->poisson_ratio);
    member->stride = 1;
    // A bounce may be over within one step.
    member_damp(member, member->cluster->bodies->h);
    if (member->own.metrics != NULL) dent(member, solid->mu);
}

// Turns the corners into the sums that weigh them by 1, x, y, xy, z, xz, yz and xyz.
INLINE void to_modes(Wide3 v[CELL_CORNERS]) {
    _Pragma("GCC unroll 3") for (int32_t bit = 1; bit < CELL_CORNERS; bit *= 2) {
        _Pragma("GCC unroll 8") for (int32_t i = 0; i < CELL_CORNERS; i++) {
            if (i & bit) continue;
            Wide3 difference = wide3_sub(v[i | bit], v[i]);
            v[i] = wide3_add(v[i], v[i | bit]);
            v[i | bit] = difference;
        }
    }
}

// The transpose of that.
INLINE void from_modes(Wide3 v[CELL_CORNERS]) {
    _Pragma("GCC unroll 3") for (int32_t bit = 1; bit < CELL_CORNERS; bit *= 2) {
        _Pragma("GCC unroll 8") for (int32_t i = 0; i < CELL_CORNERS; i++) {
            if (i & bit) continue;
            Wide3 low = wide3_sub(v[i], v[i | bit]);
            v[i | bit] = wide3_add(v[i], v[i | bit]);
            v[i] = low;
        }
    }
}

// With F = A A₀⁻¹ and S the metric, ∂Ψ/∂A = μ A S + p cof A / det A₀. `v` holds 8 A and the warps, and gets the forces
// on them. Gives the growth in the square of the cell's largest side, which stiffens it as much.
INLINE F4 cell_forces(const Solid* solid, const CellBundle* cell, const WideSym3* s, Wide3 v[CELL_CORNERS]) {
    WideMat3 a = {v[1], v[2], v[4]};
    WideMat3 sides = {wide3_cross(a.y, a.z), wide3_cross(a.z, a.x), wide3_cross(a.x, a.y)};
    F4 inverse = f4_invert_positive(64 * cell->determinant);
    F4 gained = wide3_dot(a.x, sides.x) * inverse * 0.125F - 1;
    Wide3 scaled[3] = {wide3_scale(sides.x, inverse), wide3_scale(sides.y, inverse), wide3_scale(sides.z, inverse)};
    F4 growth = f4_max(
        wide3_dot(scaled[0], scaled[0]) / cell->metric.xx,
        f4_max(wide3_dot(scaled[1], scaled[1]) / cell->metric.yy, wide3_dot(scaled[2], scaled[2]) / cell->metric.zz));
    F4 lost = f4_clamp(-gained, f4(0), f4(1));
    F4 pressure =
        solid->lambda * f4_min(f4(1), solid->headroom / growth) * gained - solid->mu * (1 + CRUSHING * lost * lost);
    F4 swelling = -cell->determinant * pressure;
    F4 shearing = -0.125F * solid->mu * cell->determinant;
    WideMat3 force = {
        wide3_add_scaled(wide3_scale(scaled[0], swelling), wide_mat3_mul(&a, (Wide3){s->xx, s->xy, s->xz}), shearing),
        wide3_add_scaled(wide3_scale(scaled[1], swelling), wide_mat3_mul(&a, (Wide3){s->xy, s->yy, s->yz}), shearing),
        wide3_add_scaled(wide3_scale(scaled[2], swelling), wide_mat3_mul(&a, (Wide3){s->xz, s->yz, s->zz}), shearing)};
    // A warp of q in a cube of half side a stores E V q² / 6 a².
    F4 warping = solid->hourglass / -72 * cell->determinant * wide_sym3_trace(&cell->metric);
    UNROLLED
    for (int32_t i = 0; i < 4; i++) {
        Wide3* warp = &v[i == 0 ? 3 : 4 + i];
        Wide3 rest = cell->hourglass[i];
        *warp = wide3_scale(wide3_sub(*warp, wide_mat3_mul(&a, rest)), warping);
        force =
            (WideMat3){wide3_sub(force.x, wide3_scale(*warp, rest.x)), wide3_sub(force.y, wide3_scale(*warp, rest.y)),
                       wide3_sub(force.z, wide3_scale(*warp, rest.z))};
    }
    v[0] = WIDE3_ZERO;
    v[1] = force.x;
    v[2] = force.y;
    v[4] = force.z;
    return growth;
}

static void find_forces(Member* member) {
    float ahead = force_lead(member->cluster, 1);
    const Solid* solid = member->work;
    const RestMesh* mesh = member->own.mesh;
    F4* at = solid->ahead;
    F4* forces = member->forces;
    F4 origin = member->particles->base;
    for (int32_t i = 0; i < member->count; i++) {
        const Particle* particle = &member->particles[i];
        at[i] = (particle->base - origin) + (particle->shift + particle->velocity * ahead);
    }
    member_weigh(member, forces);
    F4 growth = f4(0);
    for (int32_t i = 0; i < mesh->cells.count; i++) {
        const CellBundle* cell = &mesh->cells.data[i];
        const int32_t* corners = (const int32_t*)cell->corners;
        Wide3 v[CELL_CORNERS];
        _Pragma("GCC unroll 8") for (int32_t k = 0; k < CELL_CORNERS; k++) {
            const int32_t* c = corners + LANES * k;
            v[k] = wide3_from(f4_transpose(at[c[0]], at[c[1]], at[c[2]], at[c[3]]));
        }
        WideSym3 metric = cell->metric;
        if (member->own.metrics != NULL)
            memcpy(&metric, member->own.metrics + i * (sizeof metric / sizeof(float)), sizeof metric);
        to_modes(v);
        growth = f4_max(growth, cell_forces(solid, cell, &metric, v));
        from_modes(v);
        _Pragma("GCC unroll 8") for (int32_t k = 0; k < CELL_CORNERS; k++) {
            F4x4 rows = f4_transpose(v[k].x, v[k].y, v[k].z, f4(0));
            UNROLLED
            for (int32_t lane = 0; lane < LANES; lane++) forces[corners[LANES * k + lane]] += rows.row[lane];
        }
    }
    raise_to(&member->error, f4_greatest(growth) / solid->headroom);
}

static void store(Member* member) {
    const RestMesh* mesh = member->own.mesh;
    double sum = 0;
    for (const int32_t* corners = mesh->elements.data; corners < mesh->elements.data + mesh->elements.count;
         corners += CELL_CORNERS) {
        F4 p[CELL_CORNERS];
        for (int32_t k = 0; k < CELL_CORNERS; k++) p[k] = particle_position(&member->particles[corners[k]]);
        sum += row_dot((p[1] - p[0]) + (p[3] - p[2]) + (p[5] - p[4]) + (p[7] - p[6]),
                       row_cross((p[2] - p[0]) + (p[3] - p[1]) + (p[6] - p[4]) + (p[7] - p[5]),
                                 (p[4] - p[0]) + (p[5] - p[1]) + (p[6] - p[2]) + (p[7] - p[3])));
    }
    member->own.data->volume = f4_finite(f4((float)(sum / 64 / mesh->volume) * mesh->measure))[0];
}

const Behavior SOLID_BEHAVIOR = {lay_out, NULL, rate, begin, NULL, find_forces, ties_merge, ties_release, store};
