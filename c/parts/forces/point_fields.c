#include "parts/forces/point_fields.h"

#include "parts/forces/field_loads.h"
#include "parts/forces/implicit.h"
#include "parts/forces/particle_fields.h"
#include "parts/forces/sea.h"
#include "world/deformables/point_loads.h"

// In metres a second: the most that an explosion per area gives a point. Cloth has so little mass for its area that a
// blast which shifts a crate would give it kilometres a second, and the air that carries it is no faster than this.
// Test: physics/deformable-forces "a blast per area".
#define MOST_BLAST_SPEED 40.0

// A share of the water's density. One that is lighter than twice this is kept awake by waves that reach it, or it could
// fall asleep in a trough.
// Test: physics/deformable-forces "rides the waves".
#define STIRRING_SHARE 0.5

// A push on each point, for a unit of exposure, and what to do with it once it has been multiplied by that.
typedef struct Pusher {
    const Deformable* own;
    Vec3d center; // Of the deformable, from the source of the push.
    const void* source;
    Vec3d (*at)(const struct Pusher* pusher, Vec3d offset);
    void (*take)(struct Pusher* pusher, int32_t point, Vec3d push);
    Medium* media;
    double factor, most;
} Pusher;

static Vec3d push_at(const Pusher* pusher, int32_t point) {
    return pusher->at(pusher, position_add(pusher->center, pusher->own->points[point].position));
}

static Vec3d edge_of(const Deformable* own, int32_t from, int32_t to) {
    return vec3_widen(vec3_sub(own->points[to].position, own->points[from].position));
}

// A closed surface has a side that faces a push and one that faces away, and each takes half.
static void push_areas(Pusher* pusher) {
    const Deformable* own = pusher->own;
    const RestMesh* mesh = own->mesh;
    bool rope = mesh->kind == DEFORMABLE_ROPE;
    int32_t width = rope ? 2 : 3;
    const IndexArray* corners = rope ? &mesh->elements : &mesh->faces;
    for (int32_t i = 0; i < corners->count; i += width) {
        if (mesh->kind != DEFORMABLE_SOLID && bit_is_set(own->broken, i / width)) continue;
        const int32_t* piece = &corners->data[i];
        Vec3d span = edge_of(own, piece[0], piece[1]);
        Vec3d area =
            vec3d_scale(vec3d_cross(span, edge_of(own, piece[0], piece[width - 1])), mesh->volume > 0 ? 0.25 : 0.5);
        for (int32_t k = 0; k < width; k++) {
            Vec3d push = push_at(pusher, piece[k]);
            Vec3d along = vec3d_normalize(push);
            double seen = rope ? 2 * own->data->rope.radius * vec3d_length(vec3d_cross(span, along))
                               : fabs(vec3d_dot(area, along));
            pusher->take(pusher, piece[k], vec3d_scale(push, seen / width));
        }
    }
}

static double whole_exposure(const World* world, const Deformable* own, uint32_t per) {
    return per == CN_PER_MASS ? world->bodies.records.data[own->slot].mass : 1;
}

// A push per body is shared as the mass is.
static void push_points(const World* world, Pusher* pusher, uint32_t per) {
    if (per == CN_PER_AREA) {
        push_areas(pusher);
        return;
    }
    double whole = whole_exposure(world, pusher->own, per);
    for (int32_t i = 0; i < pusher->own->mesh->points.count; i++)
        pusher->take(pusher, i, vec3d_scale(push_at(pusher, i), whole * pusher->own->mesh->shares.data[i]));
}

static Vec3d same_everywhere(const Pusher* pusher, Vec3d offset) {
    (void)offset;
    return *(const Vec3d*)pusher->source;
}

static void add_size(Pusher* pusher, int32_t point, Vec3d push) {
    (void)point;
    pusher->factor += vec3d_length(push);
}

double deformable_silhouette(const World* world, int32_t slot, Vec3d direction) {
    Deformable own;
    if (!deformable_of_body(world, slot, &own)) return 0;
    direction = vec3d_normalize(direction);
    Pusher pusher = {.own = &own, .source = &direction, .at = same_everywhere, .take = add_size};
    push_areas(&pusher);
    return pusher.factor;
}

static Vec3d blast_at(const Pusher* pusher, Vec3d offset) {
    const cn_ExplosionDef* def = pusher->source;
    double left = 1 - vec3d_length(offset) / def->radius;
    double share = left < 0 ? 0 : def->falloff == CN_FALLOFF_LINEAR ? left : 1;
    return vec3d_scale(vec3d_normalize(offset), share * def->impulse);
}

// `factor` is the inverse of the whole mass. A point that is over the bound already gains no more speed.
static void add_impulse(Pusher* pusher, int32_t point, Vec3d push) {
    if (vec3d_length_squared(push) == 0) return;
    Vec3* velocity = &pusher->own->points[point].velocity;
    Vec3d gain = vec3d_scale(push, pusher->factor / pusher->own->mesh->shares.data[point]);
    *velocity = vec3d_round_within(position_add(gain, *velocity), max_d(pusher->most, vec3_length(*velocity)));
}

void explosion_push_points(World* world, const cn_ExplosionDef* def, int32_t slot) {
    Deformable own;
    Particles particles;
    if (particles_of_body(world, slot, &particles)) explosion_push_particles(world, def, &particles);
    if (!deformable_of_body(world, slot, &own)) return;
    const Body* body = &world->bodies.records.data[slot];
    Pusher pusher = {.own = &own,
                     .center = vec3d_sub(world->bodies.placements.data[slot].center, def->position),
                     .source = def,
                     .at = blast_at,
                     .take = add_impulse,
                     .factor = 1 / body->mass,
                     .most = body->options.max_speed};
    if (def->per == CN_PER_AREA) pusher.most = min_d(pusher.most, MOST_BLAST_SPEED * world->settings.length_unit);
    bool reached = false;
    for (int32_t i = 0; i < own.mesh->points.count && !reached; i++)
        reached = vec3d_length_squared(push_at(&pusher, i)) > 0;
    if (!reached) return;
    push_points(world, &pusher, def->per);
    deformable_share_momentum(world, &own);
}

// One force on one deformable.
typedef struct Exposed {
    World* world;
    const ForceField* field;
    Deformable own;
    Medium* media;
    Vec3d center, velocity; // Its body's. The first is from the field, as it will be when the force is taken.
    double look_ahead;
} Exposed;

static Vec3d offset_of(const Exposed* exposed, int32_t point) {
    const cn_DeformablePoint* own = &exposed->own.points[point];
    return vec3d_add_scaled(position_add(exposed->center, own->position), vec3_widen(own->velocity),
                            exposed->look_ahead);
}

static Vec3d velocity_of(const Exposed* exposed, int32_t point) {
    return position_add(exposed->velocity, exposed->own.points[point].velocity);
}

static Vec3d field_at(const Pusher* pusher, Vec3d offset) {
    const ForceField* field = pusher->source;
    return field_contains(field, offset, 0) ? field_force(field, offset, deformable_spacing(pusher->own))
                                            : vec3d(0, 0, 0);
}

static void add_force(Pusher* pusher, int32_t point, Vec3d push) {
    medium_add_force(&pusher->media[point], vec3d_scale(push, pusher->factor));
}

static void add_field(const Exposed* exposed) {
    const cn_ForceDef* def = exposed->field->def;
    float gravity_factor = exposed->world->bodies.dynamics.data[exposed->own.slot].gravity_factor;
    Pusher pusher = {.own = &exposed->own,
                     .center = exposed->center,
                     .source = exposed->field,
                     .at = field_at,
                     .take = add_force,
                     .media = exposed->media,
                     .factor = def->type == CN_FORCE_TYPE_GRAVITY ? gravity_factor : 1};
    push_points(exposed->world, &pusher, def->per);
}

static void add_drag(const Exposed* exposed) {
    const ForceField* field = exposed->field;
    const cn_ForceDef* def = field->def;
    double whole = whole_exposure(exposed->world, &exposed->own, def->per);
    for (int32_t i = 0; i < exposed->own.mesh->points.count; i++) {
        double share = 1;
        if (field->bounded || def->falloff != CN_FALLOFF_NONE) {
            Vec3d offset = offset_of(exposed, i);
            share = field_contains(field, offset, 0) ? field_falloff(field, vec3d_length(offset)) : 0;
            if (share == 0) continue;
        }
        Vec3d velocity = velocity_of(exposed, i);
        if (def->per == CN_PER_AREA) {
            medium_add_flow(&exposed->media[i], share * def->linear, share * def->quadratic, field->velocity, velocity);
            continue;
        }
        double rate = def->linear + def->quadratic * vec3d_length(vec3d_sub(velocity, field->velocity));
        medium_add_damper(&exposed->media[i], share * rate * whole * exposed->own.mesh->shares.data[i],
                          field->velocity);
    }
}

// A point in water.
typedef struct Bather {
    double depth;
    Vec3d current, lift; // The second is a - g, where a is the water's acceleration.
    float wet;           // The share of its volume that is under water.
    float waterplane;    // How fast that grows with depth.
    float whole;         // The sum of the weights of those two.
    bool inside;
} Bather;

static Bather bather_at(const Exposed* exposed, const Sea* sea, Vec3d gravity, int32_t point) {
    const World* world = exposed->world;
    Vec3d offset = offset_of(exposed, point);
    Mat3 axes = mat3_from_quat(QUAT_IDENTITY);
    SeaPatch patch = sea_patch(sea, offset, NULL, &axes);
    Vec3d surge = vec3d_scale(patch.acceleration, world->bodies.dynamics.data[exposed->own.slot].gravity_factor);
    return (Bather){.depth = patch.depth,
                    .current = vec3d_add(exposed->field->velocity, patch.velocity),
                    .lift = vec3d_sub(surge, gravity),
                    .inside = sea_holds(sea, exposed->field, offset, patch.up)};
}

// Each corner of an element stands for the part of it that is nearest, which is centred halfway to the middle. That
// part is as tall as the deviation of the corners' depths, which is exact for a level cell and an upright segment.
static void wet_element(const Deformable* own, const int32_t* corners, double fall, Bather* bathers) {
    int32_t count = element_corners(own->mesh->kind);
    double mean = 0;
    for (int32_t k = 0; k < count; k++) mean += bathers[corners[k]].depth / count;
    double thickness = 2 * deformable_radius(own);
    double squared = thickness * thickness;
    for (int32_t k = 0; k < count; k++) {
        double deviation = bathers[corners[k]].depth - mean;
        squared += deviation * deviation / count;
    }
    double height = max_d(sqrt(squared), CN_MIN_SIZE);
    for (int32_t k = 0; k < count; k++) {
        Bather* bather = &bathers[corners[k]];
        double depth = 0.5 * (bather->depth + mean);
        bather->wet += (float)clamp_d(0.5 + depth / height, 0, 1);
        bather->waterplane += fabs(depth) < 0.5 * height + fall ? (float)(1 / height) : 0;
        bather->whole++;
    }
}

static double volume_of(const Deformable* own) {
    double radius = deformable_radius(own);
    return own->mesh->kind == DEFORMABLE_ROPE    ? PI * radius * radius * own->data->paid_out
           : own->mesh->kind == DEFORMABLE_CLOTH ? 2 * radius * own->mesh->measure
                                                 : own->mesh->measure;
}

// Buoyancy is ρ V (a - g), as for a body. It is a spring too stiff for a light point, which is damped to match.
static bool add_water(const Exposed* exposed, const Sea* sea) {
    World* world = exposed->world;
    const Deformable* own = &exposed->own;
    const RestMesh* mesh = own->mesh;
    const cn_ForceDef* def = exposed->field->def;
    Bather* bathers = part_scratch(world, (uint64_t)mesh->points.count * sizeof *bathers);
    if (bathers == NULL) return false;
    Vec3d gravity = gravity_on_body(world, sea->gravity, own->slot);
    double strength = vec3d_length(gravity);
    for (int32_t i = 0; i < mesh->points.count; i++) bathers[i] = bather_at(exposed, sea, gravity, i);
    for (int32_t i = 0; i < mesh->elements.count; i += element_corners(mesh->kind))
        wet_element(own, &mesh->elements.data[i], strength * world->dt * world->dt, bathers);

    double mass = world->bodies.records.data[own->slot].mass;
    double displaced = def->density * volume_of(own);
    bool stirred = false;
    for (int32_t i = 0; i < mesh->points.count; i++) {
        const Bather* bather = &bathers[i];
        if (!bather->inside) continue;
        stirred |= fabs(bather->depth) < def->wave_height;
        double wet = bather->wet / bather->whole;
        double share = mesh->shares.data[i];
        double stiffness = displaced * strength * bather->waterplane / bather->whole;
        double damping = def->damping * displaced * wet + implicit_damping(stiffness, 1 / mass, world->dt);
        medium_add_force(&exposed->media[i], vec3d_scale(bather->lift, displaced * wet * share));
        medium_add_damper(&exposed->media[i], damping * share, bather->current);
        if (wet > 0)
            medium_add_flow(&exposed->media[i], 0, 0.5 * def->density * def->drag * wet, bather->current,
                            velocity_of(exposed, i));
    }
    if (stirred && displaced > STIRRING_SHARE * mass) world->bodies.histories.data[own->slot].quiet_time = 0;
    return true;
}

static bool load_deformable(World* world, const ForceField* field, const Sea* sea, ActiveDeformable* active) {
    if (active == NULL || !field_accepts(world, field, active->slot)) return true;
    Exposed exposed = {.world = world,
                       .field = field,
                       .velocity = vec3_widen(world->bodies.states.data[active->slot].velocity),
                       .look_ahead = field_look_ahead(world)};
    exposed.center = vec3d_add_scaled(vec3d_sub(world->bodies.placements.data[active->slot].center, field->position),
                                      exposed.velocity, exposed.look_ahead);
    double radius = deformable_outer_radius(world, active->slot) + field->def->wave_height;
    bool water = field->def->type == CN_FORCE_TYPE_WATER;
    if (!field_contains(field, exposed.center, radius) ||
        (water && vec3d_dot(exposed.center, sea_up_at(sea, exposed.center)) > sea->level + radius))
        return true;
    const GamePart* part = &world->parts.list.data[active->part];
    Particles particles;
    if (particles_of_part(world, part, &particles)) return field_load_particles(world, field, sea, &particles, active);
    deformable_of_part(world, part, &exposed.own);
    if ((exposed.media = deformable_media(world, active, &exposed.own)) == NULL) return false;
    if (water) return add_water(&exposed, sea);
    (field->def->type >= CN_FORCE_TYPE_DRAG ? add_drag : add_field)(&exposed);
    return true;
}

bool field_load_points(World* world, const GamePart* part, GravityFields gravity) {
    if (!force_acts_by_point(part_data(world, part))) return true;
    ForceField field = field_of(world, part, field_look_ahead(world));
    Sea sea =
        field.def->type == CN_FORCE_TYPE_WATER ? sea_of(world, &field, gravity, field_look_ahead(world)) : (Sea){0};
    for (int32_t i = 0; i < field.id_count; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, field.ids[i]);
        if (slot != NONE && !load_deformable(world, &field, &sea, deformable_find_active(world, slot))) return false;
    }
    for (int32_t i = 0; !field.def->listed && i < world->work.deformables.active.count; i++) {
        if (!load_deformable(world, &field, &sea, &world->work.deformables.active.data[i])) return false;
    }
    return true;
}
