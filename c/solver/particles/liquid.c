// A liquid, by weakly compressible smoothed particle hydrodynamics (Monaghan, 1994), with Wendland's kernel:
//     W = 21 (1 - q)⁴ (1 + 4 q) / 2 π H³,  q = r / H
// Particles sum volumes and not masses, so two liquids keep a sharp boundary (Solenthaler and Pajarola, 2008). A grain
// counts for its volume, and has no pressure of its own. A wall counts for the particle's layer, mirrored in it.
//
// Pressure may fall a little below zero. Only particles at the surface lack neighbours, so that is surface tension.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/particles/cloud.h"
#include "world/tolerances.h"

// The sum of W times the volume, in a liquid that has settled with a cube of the spacing for each particle.
// Test: physics/liquids "a level".
#define REST_SUM 1.034F

// Pressure rises no further past this. What has been crushed together would otherwise be shot apart.
// Test: physics/particle-contacts "made in".
#define MOST_COMPRESSION 0.15F

// Surface tension, over the spacing times the greatest suction.
// Test: physics/liquids "a puddle".
#define TENSION_SHARE 0.1F

// Times s √(g s): the least kinematic viscosity. With less, particles would jostle for ever.
// Test: physics/liquids "sleeps".
#define LEAST_VISCOSITY 0.04F

// In spacings squared: a sixth of the kernel's mean square radius. Evening out velocities by a share β in a time T is a
// kinematic viscosity of β times this over T.
#define KERNEL_SPREAD 0.133F

// The drag of a wall on what flows along it, over ρ u².
// Test: physics/liquids "Martin and Moyce".
#define WALL_DRAG 0.005F

// The factor on (1 - q)⁴ (1 + 4 q) that gives a source's share of a particle's fullness.
INLINE float kernel_scale(const Neighborhood* near) {
    float ratio = near->source->spacing / (CELL_SPACINGS * near->spacing);
    return ratio * ratio * ratio * (float)(21 / (2 * PI * REST_SUM));
}

// A layer at a distance of 2 d gives λ = 3/4 (1 - q)⁵ (1 + 5 q + 8 q²), with q = d / s.
INLINE float layer_fullness(float q) {
    float t = 1 - q;
    return t * t * t * t * t * (1 + q * (5 + 8 * q)) * (0.75F / REST_SUM);
}

INLINE float layer_slope(float q) {
    float t = 1 - q;
    return t * t * t * t * q * (1 + 4 * q) * (10.5F / REST_SUM);
}

// In spacings, and at most 1. A particle that is inside a body feels nothing of it, and only leaves.
INLINE float wall_nearness(const Cloud* cloud, int32_t i, int32_t wall) {
    const WallMotion* motion = &cloud->motions[cloud->walls[wall].link];
    float q = wall_distance(cloud->planes[wall], motion, motion->shift, motion->turn, cloud->ahead[i]) / cloud->spacing;
    return cloud->walls[wall].least > 0 ? clamp_f(q, HARD_RADIUS, 1) : 1;
}

// `fullness` is what its neighbours give.
INLINE void set_pressure(const Cloud* cloud, int32_t i, float fullness, float modulus, float suction) {
    for (int32_t k = MOST_WALLS * i; k < MOST_WALLS * i + cloud->wall_counts[i]; k++)
        fullness += cloud->walls[k].grip * layer_fullness(wall_nearness(cloud, i, k));
    cloud->compression[i] = fullness - 1;
    F4 pressed = cloud->ahead[i];
    pressed[3] = max_f(modulus * min_f(fullness - 1, MOST_COMPRESSION), -suction);
    cloud->spare[i] = pressed;
}

INLINE float greatest_suction(const Cloud* cloud) {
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
                F4 q = wide3_length(wide3_sub(own, wide3_from(gather_rows(places, group)))) * inverse;
                F4 t = f4_max(1 - q, f4(0));
                t *= t;
                sum += t * t * (1 + 4 * q);
            }
            cloud->fullness[i] = (k == 0 ? 0 : cloud->fullness[i]) + f4_sum(sum) * scale;
        }
    }
    float modulus = cloud->own.density * cloud->stiffness;
    float suction = greatest_suction(cloud);
    for (int32_t i = begin; i < end; i++) set_pressure(cloud, i, cloud->fullness[i], modulus, suction);
}

void liquid_press_again(Cloud* cloud, int32_t i) {
    set_pressure(cloud, i, cloud->fullness[i], cloud->own.density * cloud->stiffness, greatest_suction(cloud));
}

// a = Σ V (p₀ + p₁) 20 (1 - q)³ r / ρ H², in the kernel's scale.
void liquid_add_pressures(const Cloud* cloud, const Neighborhood* neighborhood, F4* velocities, int32_t begin,
                          int32_t end) {
    const Neighborhood near = *neighborhood;
    const F4* places = near.source->grains ? near.source->ahead : near.source->spare;
    const F4* own_places = cloud->grains ? cloud->ahead : cloud->spare;
    Mask presses = i4(near.source->grains ? 0 : -1);
    float support = CELL_SPACINGS * near.spacing;
    F4 inverse = f4(1 / support);
    float scale = 20 * kernel_scale(&near) * cloud->interval / (cloud->own.density * support * support);
    for (int32_t i = begin; i < end; i++) {
        Wide3 own = wide3_of_row(own_places[i] + near.offset);
        F4 pressure = f4(cloud->grains ? 0 : own_places[i][3]);
        const I4* group = &near.lists[(size_t)i * (size_t)near.room];
        Wide3 sum = WIDE3_ZERO;
        for (const I4* last = group + near.groups[i]; group < last; group++) {
            F4x4 other = gather_rows(places, group);
            Wide3 apart = wide3_sub(own, wide3_from(other));
            F4 t = f4_max(1 - wide3_length(apart) * inverse, f4(0));
            sum = wide3_add_scaled(sum, apart, t * t * (t * (pressure + f4_keep(presses, other.row[3]))));
        }
        velocities[i] += wide3_total(sum) * scale;
    }
}

// The wall's drag is that of a layer at rest on it, ν u / (s / 2), and of turbulence. It is taken implicitly.
WallForce liquid_wall_force(const Cloud* cloud, int32_t i, int32_t wall) {
    float q = wall_nearness(cloud, i, wall);
    if (q == 1) return (WallForce){0};
    const WallMotion* motion = &cloud->motions[cloud->walls[wall].link];
    F4 normal = cloud->planes[wall] * XYZ;
    float share = cloud->walls[wall].grip;
    float slope = share * layer_slope(q) / cloud->spacing;
    float rate = 1 / cloud->interval;
    F4 slip = cloud->velocity[i] -
              (motion->slip + row_cross(motion->slip_turn, cloud->at[i] - motion->center)) * (XYZ * rate);
    slip -= normal * row_dot(normal, slip);
    float viscosity = cloud->own.data->liquid.viscosity / cloud->own.density;
    float drag = (2 * viscosity / cloud->spacing + WALL_DRAG * row_length(slip)) / cloud->spacing * share *
                 min_f(layer_fullness(q) / layer_fullness(0.5F), 2);
    drag /= 1 + drag * cloud->interval;
    return (WallForce){normal * (cloud->spare[i][3] / cloud->own.density * slope) - slip * drag,
                       cloud->compression[i] > 0 ? cloud->stiffness * slope * slope : 0, drag * rate};
}

void liquid_push(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    for (int32_t i = begin; i < end; i++) {
        F4 acceleration = cloud->member->acceleration;
        for (int32_t k = MOST_WALLS * i; k < MOST_WALLS * i + cloud->wall_counts[i]; k++)
            acceleration += liquid_wall_force(cloud, i, k).acceleration;
        cloud->velocity[i] += acceleration * cloud->interval;
    }
    for (int32_t k = 0; k < cloud->neighborhood_count; k++)
        liquid_add_pressures(cloud, &cloud->neighborhoods[k], cloud->velocity, begin, end);
}

float liquid_smoothing_rate(const Cloud* cloud) {
    float spacing = cloud->spacing;
    float least = LEAST_VISCOSITY * spacing * sqrtf(USUAL_GRAVITY * speed_unit(cloud->cluster->world) * spacing);
    return max_f(cloud->own.data->liquid.viscosity / cloud->own.density, least) / (KERNEL_SPREAD * spacing * spacing);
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
                F4 q = wide3_length(wide3_sub(own, wide3_from(gather_rows(places, group)))) * inverse;
                F4 t = f4_max(1 - q, f4(0));
                t *= t;
                F4 weights = t * t * (1 + 4 * q);
                const int32_t* indices = (const int32_t*)group;
                UNROLLED
                for (int32_t lane = 0; lane < LANES; lane++)
                    sum += (velocities[indices[lane]] - velocity) * weights[lane];
            }
            cloud->spare[i] += sum * scale;
        }
    }
}
