// A liquid, by weakly compressible smoothed particle hydrodynamics (Monaghan, 1994), with the cubic spline:
//     W = 16 ((1 - q)³ - 4 (1/2 - q)₊³) / π H³,  q = r / H
// With so few neighbours, pressure makes a liquid a little stiff in shear. Wendland's kernel does so twice as much.
// Particles sum volumes and not masses, so two liquids keep a sharp boundary (Solenthaler and Pajarola, 2008). A grain
// counts for its volume, and has no pressure of its own. A wall counts for the particle's layer, mirrored in it.
//
// Pressure is never negative. Surface tension is a pull between particles of one liquid, which is a push at under a
// spacing (Tartakovsky and Meakin, 2005).
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/particles/cloud.h"
#include "world/tolerances.h"

// Eight times what one layer of a lattice gives the next.
// Test: physics/liquids "a level".
#define LAYER_SHARE 1.197F

// In spacings. Nearer than this, a wall's share rises in a straight line, or it would be too stiff for the kicks.
// Test: physics/particle-contacts "a piston".
#define STRAIGHT_NEARNESS 0.48F

// A wall counts as stiff from this far short of pressing, since the body's move may close that.
// Test: physics/particle-contacts "a full bucket".
#define NEARLY_PRESSED 0.03F

// Compressions. Past the first, pressure resists squeezing but gives little back, or a splash in a tank would bounce
// like a ball. Past the second it rises no further. Test: physics/particle-contacts "gains no energy", "a piston".
#define ELASTIC_COMPRESSION 0.03F
#define MOST_COMPRESSION 0.2F

// Per second. That further pressure fades as swelling goes from half of this to one and a half times it. At a first
// kick swelling is unknown, and it fades to a half as neighbours close at the second, which is a share of the speed of
// sound. Test: physics/particle-contacts "gains no energy".
#define SWELLING_RATE 3.0F
#define SPLASHING_SPEED 0.05F

// Surface tension, over the spacing times the pull's factor, which is a pressure.
// Test: physics/liquids "a puddle".
#define TENSION_SHARE 0.0156F

// Times s √(g s): the least kinematic viscosity. With less, particles would jostle for ever.
// Test: physics/liquids "sleeps".
#define LEAST_VISCOSITY 0.04F

// The factor α of what a load adds to that. With none, a liquid would boil under a heavy piston.
// Test: physics/particle-contacts "a piston".
#define SQUEEZED_VISCOSITY 0.5F

// The share of the least which acts at walls. With none, it would swirl in a cup for minutes.
// Test: physics/particle-contacts "a full bucket".
#define WALL_SHARE 0.2F

// In spacings squared: a sixth of the kernel's mean square radius. Evening out velocities by a share β in a time T is a
// kinematic viscosity of β times this over T.
#define KERNEL_SPREAD 0.15F

// The drag of a wall on what flows along it, over ρ u².
// Test: physics/liquids "Martin and Moyce".
#define WALL_DRAG 0.005F

INLINE F4 kernel(F4 q) {
    F4 outer = f4_max(1 - q, f4(0));
    F4 inner = f4_max(0.5F - q, f4(0));
    return outer * outer * outer - 4 * inner * (inner * inner);
}

// The factor on that which gives a source's share of a particle's fullness.
INLINE float kernel_scale(const Neighborhood* near) {
    float ratio = near->source->spacing / (CELL_SPACINGS * near->spacing);
    return ratio * ratio * ratio * (float)(16 / PI);
}

// A layer at a distance of 2 d gives about λ = 6/5 (1 - q)³, with q = d / s. That is exact for a lattice, at a half.
INLINE float layer_slope(float q) {
    float t = 1 - max_f(q, STRAIGHT_NEARNESS);
    return 3 * LAYER_SHARE * t * t;
}

INLINE float layer_fullness(float q) {
    float bend = max_f(q, STRAIGHT_NEARNESS);
    return layer_slope(q) * ((1 - bend) / 3 + bend - q);
}

// In spacings, and at most 1. A particle that is inside a body feels nothing of it, and only leaves.
INLINE float wall_nearness(const Cloud* cloud, int32_t i, int32_t wall) {
    float q = wall_distance_ahead(cloud, i, wall) / cloud->spacing;
    return cloud->walls[wall].least > 0 ? clamp_f(q, HARD_RADIUS, 1) : 1;
}

// `firmness` is the share that it has of the pressure past the elastic one.
INLINE void set_pressure(const Cloud* cloud, int32_t i, float compression, float firmness) {
    cloud->compression[i] = compression;
    float excess = clamp_f(compression, ELASTIC_COMPRESSION, MOST_COMPRESSION) - ELASTIC_COMPRESSION;
    F4 pressed = cloud->ahead[i];
    pressed[3] =
        cloud->own.density * cloud->stiffness * (clamp_f(compression, 0, ELASTIC_COMPRESSION) + firmness * excess);
    cloud->spare[i] = pressed;
}

INLINE float compression_of(const Cloud* cloud, int32_t i) {
    float fullness = cloud->fullness[i];
    for (int32_t k = MOST_WALLS * i; k < MOST_WALLS * i + cloud->wall_counts[i]; k++)
        fullness += cloud->walls[k].grip * layer_fullness(wall_nearness(cloud, i, k));
    return fullness - 1;
}

float liquid_cohesion(const Cloud* cloud) {
    return cloud->own.data->liquid.surface_tension / (TENSION_SHARE * cloud->spacing);
}

void liquid_press(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    for (int32_t k = 0; k < cloud->neighborhood_count; k++) {
        const Neighborhood near = cloud->neighborhoods[k];
        const F4* places = near.source->ahead;
        F4 inverse = f4(1 / (CELL_SPACINGS * near.spacing));
        float scale = kernel_scale(&near);
        for (int32_t i = begin; i < end; i++) {
            Wide3 own = wide3_of_row(cloud->ahead[i] + near.offset);
            const I4* group = &near.lists[(size_t)i * (size_t)near.room];
            F4 sum = f4(0);
            for (const I4* last = group + near.groups[i]; group < last; group++) {
                sum += kernel(wide3_length(wide3_sub(own, wide3_from(gather_rows(places, group)))) * inverse);
            }
            cloud->fullness[i] = (k == 0 ? 0 : cloud->fullness[i]) + f4_sum(sum) * scale;
        }
    }
    const cn_Particles* data = cloud->own.data;
    float first = clamp_f(1.5F - data->closing / (SPLASHING_SPEED * data->sound_speed), 0.5F, 1);
    float per_change = 1 / (SWELLING_RATE * cloud->interval);
    for (int32_t i = begin; i < end; i++) {
        float compression = compression_of(cloud, i);
        float firmness =
            cloud->fresh ? first : clamp_f(1.5F + (compression - cloud->compression[i]) * per_change, 0, 1);
        cloud->firmnesses[i] = (uint8_t)(firmness > 0 ? 255 * firmness : 0);
        set_pressure(cloud, i, compression, firmness);
    }
}

void liquid_press_again(Cloud* cloud, int32_t i) {
    set_pressure(cloud, i, compression_of(cloud, i), (float)cloud->firmnesses[i] / 255);
}

// a = Σ V (p₀ + p₁) 3 ((1 - q)² - (1 - 2 q)₊²) r / ρ q H², in the kernel's scale. The pull is (1 - q)² (q - 1/2).
void liquid_add_pressures(const Cloud* cloud, const Neighborhood* neighborhood, F4* velocities, int32_t begin,
                          int32_t end) {
    const Neighborhood near = *neighborhood;
    const F4* places = near.source->grains ? near.source->ahead : near.source->spare;
    const F4* own_places = cloud->grains ? cloud->ahead : cloud->spare;
    Mask presses = i4(near.source->grains ? 0 : -1);
    F4 cohesion = f4(near.source == cloud ? min_f(liquid_cohesion(cloud), cloud->own.density * cloud->stiffness) : 0);
    float support = CELL_SPACINGS * near.spacing;
    F4 inverse = f4(1 / support);
    float scale = 3 * kernel_scale(&near) * cloud->interval / (cloud->own.density * support * support);
    for (int32_t i = begin; i < end; i++) {
        Wide3 own = wide3_of_row(own_places[i] + near.offset);
        F4 pressure = f4(cloud->grains ? 0 : own_places[i][3]);
        const I4* group = &near.lists[(size_t)i * (size_t)near.room];
        Wide3 sum = WIDE3_ZERO;
        for (const I4* last = group + near.groups[i]; group < last; group++) {
            F4x4 other = gather_rows(places, group);
            Wide3 apart = wide3_sub(own, wide3_from(other));
            F4 q = wide3_length(apart) * inverse + 1e-9F;
            F4 outer = f4_max(1 - q, f4(0));
            F4 inner = f4_max(1 - 2 * q, f4(0));
            F4 pressures = pressure + f4_keep(presses, other.row[3]);
            sum = wide3_add_scaled(
                sum, apart, (outer * outer * (pressures + cohesion * (0.5F - q)) - inner * inner * pressures) / q);
        }
        velocities[i] += wide3_total(sum) * scale;
    }
}

// The wall's drag is that of a layer at rest on it, ν u / (s / 2), and of turbulence. It does no more than stop it.
WallForce liquid_wall_force(const Cloud* cloud, int32_t i, int32_t wall) {
    float q = wall_nearness(cloud, i, wall);
    if (q == 1) return (WallForce){0};
    F4 normal = cloud->planes[wall] * XYZ;
    float share = cloud->walls[wall].grip;
    float slope = share * layer_slope(q) / cloud->spacing;
    float rate = 1 / cloud->interval;
    F4 slip = wall_slip(cloud, i, wall) * rate;
    float drag = (cloud->wall_viscosity + WALL_DRAG * row_length(slip)) * share * (2 * (1 - q) / cloud->spacing);
    drag = min_f(drag, rate);
    return (WallForce){normal * (cloud->spare[i][3] / cloud->own.density * slope) - slip * drag,
                       cloud->compression[i] > -NEARLY_PRESSED ? cloud->stiffness * slope * slope : 0, drag * rate};
}

void liquid_push(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    for (int32_t i = begin; i < end; i++) {
        F4 acceleration = cloud->member->acceleration;
        for (int32_t k = MOST_WALLS * i; k < MOST_WALLS * i + cloud->wall_counts[i]; k++)
            acceleration += liquid_wall_force(cloud, i, k).acceleration + wall_rest(cloud, i, k);
        cloud->velocity[i] += acceleration * cloud->interval;
    }
    for (int32_t k = 0; k < cloud->neighborhood_count; k++)
        liquid_add_pressures(cloud, &cloud->neighborhoods[k], cloud->velocity, begin, end);
}

static float least_viscosity(const Cloud* cloud) {
    return LEAST_VISCOSITY * cloud->spacing * sqrtf(USUAL_GRAVITY * speed_unit(cloud->cluster->world) * cloud->spacing);
}

// Pressure makes particles slip into closer packings, with an energy that grows with it. Only a load from outside
// counts, so that free flows stay thin: ν = α s √(p / ρ - 2 g (h + 2 s)), for a mean pressure p and a height h.
static float squeezed_viscosity(const Cloud* cloud) {
    const cn_Particles* data = cloud->own.data;
    Vec3 gravity = cloud->cluster->world->settings.gravity;
    float weight = 2 * vec3_dot(vec3_abs(gravity), vec3_sub(data->high, data->low)) +
                   4 * USUAL_GRAVITY * speed_unit(cloud->cluster->world) * cloud->spacing;
    float pressure = data->sound_speed * data->sound_speed * data->compression;
    return SQUEEZED_VISCOSITY * cloud->spacing * sqrtf(max_f(pressure - weight, 0));
}

float liquid_smoothing_rate(const Cloud* cloud) {
    return max_f(cloud->own.data->liquid.viscosity / cloud->own.density,
                 least_viscosity(cloud) + squeezed_viscosity(cloud)) /
           (KERNEL_SPREAD * cloud->spacing * cloud->spacing);
}

float liquid_wall_viscosity(const Cloud* cloud) {
    return max_f(cloud->own.data->liquid.viscosity / cloud->own.density, WALL_SHARE * least_viscosity(cloud)) * 2 /
           cloud->spacing;
}

// Both of two clouds work out the same exchange of momentum, which the lighter can bear.
static float smoothing_share(const Cloud* cloud, const Neighborhood* near) {
    const Cloud* source = near->source;
    float rates[2] = {cloud->grains ? FLT_MAX : liquid_smoothing_rate(cloud),
                      source->grains ? FLT_MAX : liquid_smoothing_rate(source)};
    return min_f(min_f(rates[0], rates[1]) * cloud->owed, 1) * min_f(source->own.density / cloud->own.density, 1);
}

void liquid_smooth(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    memcpy(cloud->spare + begin, cloud->velocity + begin, (size_t)(end - begin) * sizeof(F4));
    for (int32_t k = 0; k < cloud->neighborhood_count; k++) {
        const Neighborhood near = cloud->neighborhoods[k];
        if (near.springs != NULL) continue;
        const F4* places = near.source->ahead;
        const F4* velocities = near.source->velocity;
        F4 inverse = f4(1 / (CELL_SPACINGS * near.spacing));
        float scale = kernel_scale(&near) * smoothing_share(cloud, &near);
        for (int32_t i = begin; i < end; i++) {
            Wide3 own = wide3_of_row(cloud->ahead[i] + near.offset);
            F4 velocity = cloud->velocity[i];
            const I4* group = &near.lists[(size_t)i * (size_t)near.room];
            F4 sum = f4(0);
            for (const I4* last = group + near.groups[i]; group < last; group++) {
                F4 weights = kernel(wide3_length(wide3_sub(own, wide3_from(gather_rows(places, group)))) * inverse);
                const int32_t* indices = (const int32_t*)group;
                UNROLLED
                for (int32_t lane = 0; lane < LANES; lane++)
                    sum += (velocities[indices[lane]] - velocity) * weights[lane];
            }
            cloud->spare[i] += sum * scale;
        }
    }
}
