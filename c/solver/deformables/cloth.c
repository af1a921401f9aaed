// A cloth. Each thread is solved exactly for the tensions of its edges, four threads at a time and one family after
// another. Shear, bending and pressure are soft, and are forces that are held for as many micro-steps as is stable.
//
// An edge that is squeezed buckles at Euler's load (Choi and Ko, "Stable but Responsive Cloth", 2002). So a mesh of
// triangles folds in any direction, though every edge keeps its length under tension.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/inertia.h"
#include "solver/deformables/stages.h"
#include "world/tolerances.h"

// In multiples of the allowed strain. A greater one calls for shorter micro-steps at once, and not only for inertia.
// Benchmark: cloth.
#define ALARMING_NEED 2.5F

// A point's inertia is at least h² T / L over this, summed over its two edges of a thread. Above a half, a thread under
// a heavy load would zigzag.
// Test: physics/cloth "a hammock".
#define STEADYING 0.4F

// The most that ω² t² may be for shear and for bending, where t is the time for which each is held. Their sum must stay
// under 3.
// Test: physics/cloth "Peirce".
#define SHEAR_PHASE 1.7F
#define BEND_PHASE 1.1F

// In multiples of the weight of the cloth that it stands for. An edge bears this much squeezing however limp the cloth,
// or a coarse one would shrink into a crumple where it should fold. With more, a mesh of triangles would be stiff.
// Test: physics/deformable-contacts "does not pass through itself".
#define LEAST_BUCKLING 30.0F

// A share of its stretch, in a step. With less, a load would bounce for longer at short steps.
// Test: physics/cloth "a hammock".
#define MOST_CREEP 0.9F

// In micro-steps a second. With half as many its error would call for these, and changing between the two would keep it
// awake. Test: physics/deformable-contacts "a tablecloth".
#define LEAST_CLOTH_RATE 479.0F

// A share of a row's diagonal, which is added to it. A straight thread between two pins is otherwise singular in
// floats.
#define REGULARIZATION 1e-5F

// In bundles that a thread takes at a time.
// Benchmark: cloth.
#define BUNDLE_GRAIN 2

typedef struct RowState {
    F4 length;     // At rest, with what it has yielded.
    F4 excess;     // Its stretch beyond that and the elastic one, when this was last measured.
    F4 compliance; // Stretch over tension. Zero where there is no edge.
    F4 buckling;   // The least tension, which is negative.
    F4 tension;
} RowState;

typedef struct Cloth {
    RowState* rows;
    F4* ahead;
    F4* bending;          // Its forces with those from outside, which are mostly held for longer than those of shear.
    int32_t first_bundle; // Of the family in hand.
    int32_t bend_stride;
    float creep;
} Cloth;

static void lay_out(Member* member, Arena* arena) {
    Cloth* cloth = member->work = arena_take(arena, 1, sizeof *cloth);
    Cloth made = {.rows = arena_take(arena, member->own.mesh->rows.count, sizeof(RowState)),
                  .ahead = arena_take(arena, member->count, sizeof(F4)),
                  .bending = arena_take(arena, member->count, sizeof(F4))};
    if (cloth != NULL) *cloth = made;
}

static bool edge_is_torn(const Member* member, int32_t edge) {
    return elements_are_broken(&member->own, member->own.mesh->edges.data[edge].elements);
}

static void drop_torn_edges(const Member* member) {
    const RestMesh* mesh = member->own.mesh;
    RowState* states = ((Cloth*)member->work)->rows;
    for (int32_t i = 0; i < LANES * mesh->rows.count; i++) {
        if (!edge_is_torn(member, mesh->rows.data[i / LANES].edges[i % LANES])) continue;
        RowState* state = &states[i / LANES];
        state->compliance[i % LANES] = state->buckling[i % LANES] = state->tension[i % LANES] = 0;
    }
}

// The indices of a row's points, which are quicker to load one by one than to take from lanes.
INLINE const int32_t* points_of(const ThreadRow* row) {
    return (const int32_t*)&row->points;
}

INLINE F4x4 gather(const Particle* particles, const int32_t* points) {
    const Particle* p[LANES] = {particles + points[0], particles + points[1], particles + points[2],
                                particles + points[3]};
    return f4_transpose(p[0]->base + p[0]->shift, p[1]->base + p[1]->shift, p[2]->base + p[2]->shift,
                        p[3]->base + p[3]->shift);
}

// k = Y w / L, and an edge buckles at π² B w / L².
static void prepare(Member* member) {
    const RestMesh* mesh = member->own.mesh;
    const cn_ClothOptions* options = &member->own.data->cloth;
    RowState* states = ((Cloth*)member->work)->rows;
    float least = LEAST_BUCKLING * USUAL_GRAVITY * speed_unit(member->cluster->world) * member->mass / mesh->measure;
    float creep = ((Cloth*)member->work)->creep = creep_share(member, MOST_CREEP);
    Wide3 next = WIDE3_ZERO;
    for (int32_t i = mesh->rows.count - 1; i >= 0; i--) {
        const ThreadRow* row = &mesh->rows.data[i];
        Wide3 point = wide3_from(gather(member->particles, points_of(row)));
        F4 stretch = f4_keep(row->width > f4(0), wide3_length(wide3_sub(next, point)) - row->length);
        F4 elastic = f4(0);
        for (int32_t lane = 0; lane < LANES; lane++)
            elastic[lane] = row->width[lane] > 0 ? member->own.points[row->points[lane]].tension : 0;
        F4 allowed = allowed_stretch(row->length, creep);
        F4 viscous = viscous_share(elastic, creep);
        F4 yield = first_yield(stretch, elastic * row->length, allowed, creep, viscous);
        F4 compliance = (1 - viscous) * row->length / (options->stretch_stiffness * row->width);
        F4 buckling = -row->width * f4_max((float)(PI * PI) * options->bend_stiffness / (row->length * row->length),
                                           least * row->length);
        states[i] = (RowState){row->length + yield, f4_min(stretch - yield, allowed),
                               f4_keep(row->width > f4(0), f4_max(compliance, f4(FLT_MIN))), buckling, buckling};
        next = point;
    }
    if (member->own.data->broken_count > 0) drop_torn_edges(member);
    // Pressure pushes an open cloth along.
    member->cluster->anchored |= options->pressure != 0 && mesh->volume == 0;
}

// The refreshes a second that shear needs, with the gas within, and those that bending does.
static F4 soft_rates(const Member* member) {
    const RestMesh* mesh = member->own.mesh;
    const cn_ClothOptions* options = &member->own.data->cloth;
    float gas = mesh->volume > 0 ? fabsf(options->pressure) * mesh->measure / mesh->volume * mesh->measure : 0;
    F4 squares = {(options->shear_stiffness * mesh->shear_rate + gas) / SHEAR_PHASE,
                  options->bend_stiffness * mesh->bend_rate / BEND_PHASE, 0, 0};
    return f4_sqrt(squares / member->mass) * 1.001F;
}

// The square of the rate at which a micro-step of pressure strains it by what is allowed, for each pascal. That moves
// it by p h² / σ, and it is about as round as a ball of its area.
static float swelling_rate(const Member* member) {
    float area = member->own.mesh->measure;
    return area / (member->mass * ALLOWED_STRAIN * sqrtf(area / (float)(4 * PI)));
}

static float rate(const Member* member) {
    return max_f(max_f(LEAST_CLOTH_RATE, f4_greatest(soft_rates(member))),
                 sqrtf(fabsf(member->own.data->cloth.pressure) * swelling_rate(member)));
}

// The most of `count` intervals that a force may be held for, in refreshes that are as even as can be.
static int32_t stride_for(float rate, float interval, int32_t count) {
    int32_t longest = (int32_t)clamp_f(1 / (rate * interval + FLT_MIN), 1, (float)count);
    int32_t refreshes = (count + longest - 1) / longest;
    return (count + refreshes - 1) / refreshes;
}

static void begin(Member* member) {
    const Cluster* cluster = member->cluster;
    for (int32_t i = 0; cluster->stiffened > 1 && i < member->own.mesh->rows.count; i++) {
        RowState* state = &((Cloth*)member->work)->rows[i];
        state->length += further_yield(state->excess, f4(cluster->stiffened));
    }
    F4 rates = soft_rates(member);
    // Pressure turns with the faces, and feeds a flutter if it is held.
    int32_t stride = member->stride =
        member->own.data->cloth.pressure != 0 ? 1 : stride_for(f4_greatest(rates), cluster->h, cluster->steps);
    int32_t bend_stride = ((Cloth*)member->work)->bend_stride =
        rates[1] * cluster->bodies->h < 1
            ? cluster->steps
            : stride * stride_for(rates[1], cluster->h * (float)stride, (cluster->steps + stride - 1) / stride);
    float excess = rates[1] * cluster->h * (float)bend_stride / 1.001F;
    member->own.data->bend_stiffness = member->own.data->cloth.bend_stiffness / max_f(1, excess * excess);
}

ASSERT_LANE(Diagonal, ends[1], 2, length);
ASSERT_LANE(Diagonal, ends[1], 3, rate);

// The force along a diagonal is 2 G times its stretch. `most` is the greatest stiffness, times a rate, that is stable.
static void add_shear(const Member* member, const F4* at, float most) {
    const RestMesh* mesh = member->own.mesh;
    float stiffness = member->own.data->cloth.shear_stiffness;
    bool torn = member->own.data->broken_count > 0;
    F4* forces = member->forces;
    for (int32_t first = 0; first < mesh->diagonals.count; first += LANES) {
        const Diagonal* d[LANES];
        F4 spans[LANES];
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) {
            d[lane] = &mesh->diagonals.data[first + lane < mesh->diagonals.count ? first + lane : first];
            spans[lane] = at[d[lane]->ends[1]] - at[d[lane]->ends[0]];
        }
        F4x4 fields = f4_gather(d, ends[1]);
        Wide3 span = wide3_from(f4_transpose(spans[0], spans[1], spans[2], spans[3]));
        F4 scales =
            2 * f4_min(f4(stiffness), most / fields.row[3]) * (1 - fields.row[2] / (wide3_length(span) + 1e-18F));
        Mask acts = first + (I4){0, 1, 2, 3} < mesh->diagonals.count;
        for (int32_t lane = 0; torn && lane < LANES; lane++) acts[lane] &= edge_is_torn(member, d[lane]->edge) - 1;
        scales = f4_keep(acts, scales);
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) {
            F4 force = spans[lane] * scales[lane];
            forces[d[lane]->ends[0]] += force;
            forces[d[lane]->ends[1]] -= force;
        }
    }
}

// The energy is B (|H| - H₀)² / 2, where H is the weighted sum of the points.
static void add_bending(const Member* member, const F4* at, float most) {
    const RestMesh* mesh = member->own.mesh;
    float stiffness = member->own.data->cloth.bend_stiffness;
    bool torn = member->own.data->broken_count > 0;
    F4* forces = ((const Cloth*)member->work)->bending;
    for (const Hinge* hinge = mesh->hinges.data; hinge < mesh->hinges.data + mesh->hinges.count; hinge++) {
        const int32_t* sides = mesh->edges.data[hinge->edge].elements;
        if (torn && (bit_is_set(member->own.broken, sides[0]) || bit_is_set(member->own.broken, sides[1]))) continue;
        const int32_t* p = hinge->points;
        F4 w = hinge->weights;
        F4 first = at[p[0]];
        F4 curvature = (at[p[1]] - first) * w[1] + (at[p[2]] - first) * w[2] + (at[p[3]] - first) * w[3];
        float scale = stiffness * hinge->rate > most ? most / hinge->rate : stiffness;
        if (hinge->curvature > 0) scale *= max_f(1 - hinge->curvature / (row_length(curvature) + FLT_MIN), -1);
        F4 force = curvature * scale;
        UNROLLED
        for (int32_t k = 0; k < 4; k++) forces[p[k]] -= force * w[k];
    }
}

// It is a third of Σ x · N, and leaves the normals renewed.
static float volume_within(Member* member, float ahead) {
    member_find_normals(member, ahead);
    F4 sum = f4(0);
    for (const Particle* particle = member->particles; particle < member->particles + member->count; particle++) {
        sum += (particle_position(particle) + particle->velocity * ahead - particle_position(member->particles)) *
               member->normals[particle - member->particles];
    }
    return f4_finite(f4(f4_sum(sum) / 3))[0];
}

// The gas in a closed cloth keeps p V, and leaves through any tear. A pressure that the shortest micro-step cannot hold
// is lowered.
static void add_pressure(Member* member) {
    const cn_Deformable* data = member->own.data;
    float rest = member->own.mesh->volume;
    if (rest > 0 && data->broken_count > 0) return;
    float volume = volume_within(member, force_lead(member->cluster, member->stride));
    float most = MOST_MICRO_RATE * MOST_MICRO_RATE / swelling_rate(member);
    float pressure = clamp_f(data->cloth.pressure, -most, most) * (rest > 0 ? rest / max_f(volume, 0.25F * rest) : 1);
    for (int32_t i = 0; i < member->count; i++) member->forces[i] += member->normals[i] * pressure;
}

// It gives the most that a stiffness times a rate may be, at this phase.
static float look_ahead(const Member* member, int32_t stride, float phase) {
    F4* at = ((const Cloth*)member->work)->ahead;
    F4 ahead = XYZ * force_lead(member->cluster, stride);
    for (int32_t i = 0; i < member->count; i++)
        at[i] = particle_position(&member->particles[i]) + member->particles[i].velocity * ahead;
    float held = member->cluster->h * (float)stride;
    return phase * member->mass / (held * held);
}

static void find_forces(Member* member) {
    const Cloth* cloth = member->work;
    const cn_ClothOptions* options = &member->own.data->cloth;
    if ((member->cluster->step - 1) % cloth->bend_stride == 0) {
        member_weigh(member, cloth->bending);
        if (options->bend_stiffness > 0)
            add_bending(member, cloth->ahead, look_ahead(member, cloth->bend_stride, BEND_PHASE));
    }
    memcpy(member->forces, cloth->bending, (size_t)member->count * sizeof(F4));
    if (options->shear_stiffness > 0) add_shear(member, cloth->ahead, look_ahead(member, member->stride, SHEAR_PHASE));
    if (options->pressure != 0) add_pressure(member);
}

// What the way back along a thread needs of each edge.
typedef struct Elimination {
    Wide3 direction;
    F4 inverse_mass; // Of its first point.
    F4 value, gain;  // λ = value - the next edge's gain × its λ.
} Elimination;

// With λ = h² T, each taut edge has (w₀ + w₁ + α) λ - w₀ cos θ₀ λ₋ - w₁ cos θ₁ λ₊ = its stretch.
INLINE void eliminate(const Member* member, const ThreadRow* rows, const RowState* states, int32_t edges,
                      Elimination* out) {
    float squared = member->cluster->h * member->cluster->h;
    F4 inverse_squared = f4(1 / squared);
    const Particle* particles = member->particles;
    F4x4 first = gather(particles, points_of(rows));
    Wide3 last_direction = WIDE3_ZERO;
    F4 last_pivot = f4(0);
    F4 last_value = f4(0);
    for (int32_t i = 0; i < edges; i++) {
        F4x4 second = gather(particles, points_of(&rows[i + 1]));
        Wide3 span = wide3_sub(wide3_from(second), wide3_from(first));
        F4 length = f4_sqrt(wide3_dot(span, span) + FLT_MIN);
        Wide3 direction = wide3_scale(span, 1 / length);
        const RowState* state = &states[i];
        F4 stretch = length - state->length;
        F4 sum = first.row[3] + second.row[3];
        F4 least = state->buckling * squared;
        // It is no longer buckled once that push would straighten it.
        Mask taut = (state->compliance > f4(0)) & ((state->tension > state->buckling) | (stretch > least * sum));
        F4 coupling = f4_keep(taut, -first.row[3] * wide3_dot(direction, last_direction));
        F4 gain = coupling * last_pivot;
        F4 pivot =
            f4_keep(taut, 1 / (sum * (1 + REGULARIZATION) + state->compliance * inverse_squared - gain * coupling));
        last_value = f4_select(taut, (stretch - coupling * last_value) * pivot, least);
        out[i] = (Elimination){direction, first.row[3], last_value, gain};
        first = second;
        last_direction = direction;
        last_pivot = pivot;
    }
    out[edges].inverse_mass = first.row[3];
    out[edges].gain = f4(0);
}

INLINE void move_point(F4* shift, F4 row) {
    *shift = f4_keep((Mask){-1, -1, -1, 0}, *shift) + row;
}

// The spare point is left alone, since threads on other cores end at it too. The last lane has the shortest thread.
INLINE void scatter(Particle* particles, const int32_t* points, int32_t count, Wide3 correction, F4 inverse_mass) {
    F4x4 rows = f4_transpose(correction.x * inverse_mass, correction.y * inverse_mass, correction.z * inverse_mass,
                             inverse_mass);
    if (points[LANES - 1] != count) {
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) move_point(&particles[points[lane]].shift, rows.row[lane]);
    } else {
        for (int32_t lane = 0; points[lane] != count; lane++)
            move_point(&particles[points[lane]].shift, rows.row[lane]);
    }
}

// A point gets the inertia that its tension calls for before it is moved, so that no leap in tension can throw it.
INLINE void substitute(const Member* member, const ThreadRow* rows, RowState* states, int32_t edges,
                       const Elimination* in) {
    float squared = member->cluster->h * member->cluster->h;
    F4 inverse_squared = f4(1 / squared);
    Wide3 next_pull = WIDE3_ZERO;
    F4 next = f4(0);
    F4 next_load = f4(FLT_MIN);
    Particle* particles = member->particles;
    int32_t count = member->count;
    for (int32_t i = edges - 1; i >= 0; i--) {
        F4 least = states[i].buckling * squared;
        next = f4_max(least, in[i].value - in[i + 1].gain * next);
        states[i].tension = f4_select(next > least, next * inverse_squared, states[i].buckling);
        Wide3 pull = wide3_scale(in[i].direction, next);
        F4 load = f4_max(f4(FLT_MIN), next / rows[i].length);
        scatter(particles, points_of(&rows[i + 1]), count, wide3_sub(next_pull, pull),
                f4_min(in[i + 1].inverse_mass, STEADYING / (load + next_load)));
        next_pull = pull;
        next_load = load;
    }
    scatter(particles, points_of(rows), count, next_pull, f4_min(in->inverse_mass, STEADYING / next_load));
}

static void solve_bundles(void* context, int32_t begin, int32_t end) {
    Member* member = context;
    const Cloth* cloth = member->work;
    const RestMesh* mesh = member->own.mesh;
    Elimination work[THREAD_POINTS];
    for (int32_t bundle = cloth->first_bundle + begin; bundle < cloth->first_bundle + end; bundle++) {
        int32_t start = mesh->bundle_starts.data[bundle];
        int32_t edges = mesh->bundle_starts.data[bundle + 1] - start - 1;
        eliminate(member, &mesh->rows.data[start], &cloth->rows[start], edges, work);
        substitute(member, &mesh->rows.data[start], &cloth->rows[start], edges, work);
    }
}

// Only the worst edge goes at a time. All those of a thread bear much the same tension, and one tear relieves them.
static void tear(const Member* member) {
    const RestMesh* mesh = member->own.mesh;
    const RowState* states = ((const Cloth*)member->work)->rows;
    float worst = member->own.data->cloth.tear_tension;
    int32_t edge = NONE;
    for (int32_t i = 0; i < mesh->rows.count; i++) {
        const ThreadRow* row = &mesh->rows.data[i];
        if (mask_bits(states[i].tension > worst * row->width) == 0) continue;
        F4 tensions = f4_keep(row->width > f4(0), states[i].tension / row->width);
        worst = f4_greatest(tensions);
        edge = row->edges[f4_greatest_lane(tensions)];
    }
    if (edge == NONE) return;
    for (int32_t k = 0; k < 2; k++) deformable_break(&member->own, mesh->edges.data[edge].elements[k]);
    drop_torn_edges(member);
}

static void constrain(Member* member) {
    Cloth* cloth = member->work;
    const IndexArray* starts = &member->own.mesh->family_starts;
    ties_merge(member);
    for (int32_t i = 0; i + 1 < starts->count; i++) {
        cloth->first_bundle = starts->data[i];
        member_run(member, solve_bundles, member, starts->data[i + 1] - starts->data[i], BUNDLE_GRAIN);
    }
    if (member->own.data->cloth.tear_tension > 0) tear(member);
}

static void adapt(Member* member) {
    const RestMesh* mesh = member->own.mesh;
    const Cloth* cloth = member->work;
    F4x4 next = {0};
    F4 worst = f4(0);
    for (int32_t i = mesh->rows.count - 1; i >= 0; i--) {
        const ThreadRow* row = &mesh->rows.data[i];
        RowState* state = &cloth->rows[i];
        F4x4 point = gather(member->particles, points_of(row));
        F4 stretch = wide3_length(wide3_sub(wide3_from(next), wide3_from(point))) - state->length;
        Mask acts = (state->compliance > f4(0)) & (point.row[3] + next.row[3] > f4(0));
        F4 excess = f4_keep(acts, stretch - f4_max(state->tension, f4(0)) * state->compliance);
        F4 need = excess / allowed_stretch(row->length, cloth->creep);
        F4 yield = further_yield(excess, inertia_growth(need));
        state->length += yield;
        state->excess = excess - yield;
        worst = f4_max(worst, need);
        next = point;
        for (uint32_t lanes = mask_bits(need > f4(SPARE_NEED)); lanes != 0; lanes &= lanes - 1) {
            int32_t lane = __builtin_ctz(lanes);
            for (int32_t k = 0; k < 2; k++) particle_need(&member->particles[row[k].points[lane]], need[lane]);
        }
    }
    raise_to(&member->error, f4_greatest(worst) / ALARMING_NEED);
}

// Each point keeps the greatest elastic strain of the edges that start at it, which the next step must not yield.
static void store(Member* member) {
    const RestMesh* mesh = member->own.mesh;
    const RowState* states = ((const Cloth*)member->work)->rows;
    for (int32_t i = 0; i < member->count; i++) member->own.points[i].tension = 0;
    for (int32_t i = 0; i < mesh->rows.count; i++) {
        const ThreadRow* row = &mesh->rows.data[i];
        F4 strain =
            f4_keep(row->width > f4(0), states[i].tension / (member->own.data->cloth.stretch_stiffness * row->width));
        for (uint32_t lanes = mask_bits(strain > f4(0.1F * ALLOWED_STRAIN)); lanes != 0; lanes &= lanes - 1) {
            float* kept = &member->own.points[row->points[__builtin_ctz(lanes)]].tension;
            *kept = max_f(*kept, min_f(strain[__builtin_ctz(lanes)], CN_MAX_RATE));
        }
    }
    if (mesh->volume > 0) member->own.data->volume = volume_within(member, 0);
}

const Behavior CLOTH_BEHAVIOR = {lay_out, prepare, rate, begin, adapt, find_forces, constrain, ties_release, store};
