#include "parts/forces/particle_fields.h"

#include "parts/forces/field.h"
#include "parts/forces/field_loads.h"
#include "parts/forces/implicit.h"
#include "world/deformables/point_loads.h"
#include "world/particles/pushes.h"
#include "world/stages.h"

// In particles that a thread takes at a time. No result depends on it.
// Benchmark: growth "Particles in a wind".
#define FIELD_GRAIN 1024

// ∛n, for n of at least 1, by Newton's method from above.
static double cube_root(double n) {
    double root = sqrt(n);
    for (int32_t i = 0; i < 12; i++) root = (2 * root + n / (root * root)) / 3;
    return root;
}

// What one particle takes of a push. Those that a push per area reaches hide each other, so they share the face of the
// cube that they would fill. That is right for one drop, and the same at any spacing.
static double exposure_of(const Particles* particles, uint32_t per, int32_t reached) {
    return per == CN_PER_MASS   ? particle_mass(particles)
           : per == CN_PER_AREA ? (double)particles->spacing * particles->spacing / cube_root(max_d(reached, 1))
                                : 1.0 / particles->data->count;
}

void explosion_push_particles(World* world, const cn_ExplosionDef* def, const Particles* particles) {
    Vec3d center = vec3d_sub(world->bodies.placements.data[particles->slot].center, def->position);
    int32_t count = (int32_t)particles->data->count;
    int32_t reached = 0;
    for (int32_t i = 0; i < count; i++)
        reached += vec3d_length(position_add(center, particle_at(particles, i)->position)) <= def->radius;
    if (reached == 0 || def->impulse == 0) return;
    double gain = def->impulse * exposure_of(particles, def->per, reached) / particle_mass(particles);
    for (int32_t i = 0; i < count; i++) {
        Vec3d offset = position_add(center, particle_at(particles, i)->position);
        double distance = vec3d_length(offset);
        if (distance > def->radius) continue;
        double share = def->falloff == CN_FALLOFF_LINEAR ? 1 - distance / def->radius : 1;
        particle_kick(world, particles, i,
                      vec3d_scale(distance > 0 ? vec3d_normalize(offset) : world_up(world), share * gain));
    }
    particles_wake(world, particles);
}

// One force on one set.
typedef struct Exposed {
    const World* world;
    const ForceField* field;
    const Sea* sea;
    const Particles* particles;
    Medium* media;
    Vec3d center, velocity; // Its body's. The first is from the field.
    double look_ahead, exposure, gravity_factor;
} Exposed;

INLINE Vec3d velocity_of(const Exposed* exposed, int32_t i) {
    return position_add(exposed->velocity, particle_at(exposed->particles, i)->velocity);
}

// From the field, as it will be when the force is taken.
INLINE Vec3d offset_of(const Exposed* exposed, int32_t i) {
    return vec3d_add_scaled(position_add(exposed->center, particle_at(exposed->particles, i)->position),
                            velocity_of(exposed, i), exposed->look_ahead);
}

static void add_drag(const Exposed* exposed, int32_t i, double share) {
    const ForceField* field = exposed->field;
    const cn_ForceDef* def = field->def;
    Vec3d velocity = velocity_of(exposed, i);
    if (def->per == CN_PER_AREA) {
        medium_add_flow(&exposed->media[i], share * def->linear, share * def->quadratic, field->velocity, velocity);
        return;
    }
    double rate = def->linear + def->quadratic * vec3d_length(vec3d_sub(velocity, field->velocity));
    medium_add_damper(&exposed->media[i], share * rate * exposed->exposure, field->velocity);
}

// Buoyancy is ρ V (a - g), as for a body, on the share of the particle's cube that is under the surface.
static void add_water(const Exposed* exposed, int32_t i, Vec3d offset) {
    const World* world = exposed->world;
    const cn_ForceDef* def = exposed->field->def;
    Mat3 axes = mat3_from_quat(QUAT_IDENTITY);
    SeaPatch patch = sea_patch(exposed->sea, offset, NULL, &axes);
    double spacing = exposed->particles->spacing;
    double wet = min_d(0.5 + patch.depth / spacing, 1);
    if (!(wet > 0) || !sea_holds(exposed->sea, exposed->field, offset, patch.up)) return;
    Vec3d gravity = gravity_on_body_at(world, exposed->sea->gravity, exposed->particles->slot,
                                       vec3d_add(exposed->field->position, offset));
    Vec3d lift = vec3d_sub(vec3d_scale(patch.acceleration, exposed->gravity_factor), gravity);
    Vec3d current = vec3d_add(exposed->field->velocity, patch.velocity);
    double displaced = def->density * spacing * spacing * spacing;
    double stiffness = wet < 1 ? displaced * vec3d_length(gravity) / spacing : 0;
    double damping = implicit_damping(stiffness, 1 / particle_mass(exposed->particles), world->dt);
    medium_add_force(&exposed->media[i], vec3d_scale(lift, displaced * wet));
    medium_add_damper(&exposed->media[i], damping + def->damping * displaced * wet, current);
    medium_add_flow(&exposed->media[i], 0, 0.5 * def->density * def->drag * wet, current, velocity_of(exposed, i));
}

static void load_particles(void* context, int32_t begin, int32_t end) {
    const Exposed* exposed = context;
    const ForceField* field = exposed->field;
    uint32_t type = field->def->type;
    double factor = exposed->exposure * (type == CN_FORCE_TYPE_GRAVITY ? exposed->gravity_factor : 1);
    for (int32_t i = begin; i < end; i++) {
        Vec3d offset = offset_of(exposed, i);
        if (type == CN_FORCE_TYPE_WATER) {
            add_water(exposed, i, offset);
        } else if (!field_contains(field, offset, 0)) {
            continue;
        } else if (type >= CN_FORCE_TYPE_DRAG) {
            double share = field_falloff(field, vec3d_length(offset));
            if (share > 0) add_drag(exposed, i, share);
        } else {
            medium_add_force(&exposed->media[i],
                             vec3d_scale(field_force(field, offset, exposed->particles->spacing), factor));
        }
    }
}

bool field_load_particles(World* world, const ForceField* field, const Sea* sea, const Particles* particles,
                          ActiveDeformable* active) {
    const cn_ForceDef* def = field->def;
    int32_t slot = particles->slot;
    int32_t count = (int32_t)particles->data->count;
    if (count == 0) return true;
    Exposed exposed = {.world = world,
                       .field = field,
                       .sea = sea,
                       .particles = particles,
                       .media = active_media(world, active, count),
                       .center = vec3d_sub(world->bodies.placements.data[slot].center, field->position),
                       .velocity = vec3_widen(world->bodies.states.data[slot].velocity),
                       .look_ahead = field_look_ahead(world),
                       .gravity_factor = world->bodies.dynamics.data[slot].gravity_factor};
    if (exposed.media == NULL) return false;
    int32_t reached = 0;
    for (int32_t i = 0; i < count && def->per == CN_PER_AREA && def->type < CN_FORCE_TYPE_SPRING; i++)
        reached += field_contains(field, offset_of(&exposed, i), 0);
    exposed.exposure = exposure_of(particles, def->per, reached);
    world_run(world, load_particles, &exposed, count, FIELD_GRAIN);
    // What floats is kept awake by waves that reach it, or it could fall asleep in a trough.
    bool rides = def->type == CN_FORCE_TYPE_WATER && def->wave_height > 0 && particles->density < def->density;
    for (int32_t i = 0; i < count && rides; i++) {
        Vec3d offset = offset_of(&exposed, i);
        Vec3d up = sea_up_at(sea, offset);
        if (vec3d_dot(offset, up) > sea->level + def->wave_height || !sea_holds(sea, field, offset, up)) continue;
        world->bodies.histories.data[slot].quiet_time = 0;
        break;
    }
    return true;
}
