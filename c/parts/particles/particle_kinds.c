// Makes liquids and grains, carries out their commands, and checks their data. The solver moves them.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/particles/particle_kinds.h"

#include "schema/schema.h"
#include "world/bodies/arguments.h"
#include "world/bodies/ballast.h"
#include "world/bodies/bodies.h"
#include "world/tolerances.h"

// Grains do not turn, so only friction keeps a heap from spreading on a floor. Combined with the default floor's, this
// holds the steepest. Test: physics/grains "heaps".
#define GRAIN_FRICTION 1.25F

// A share of the mass of the particles that press on it. A lighter body that joints, contacts or pins hold takes
// ballast up to this, or they and the particles would throw it back and forth. Test: physics/particle-contacts "a full
// bucket".
#define LEAST_SHARE 0.25

// In multiples of the particles' weight, and in spacings. Particles see such a body give by F h² / m. Under a blow,
// which is more than the first, it takes ballast to keep that within the second, or they would pass through a thin one.
// Test: physics/particle-contacts "dropped".
#define STEADY_LOAD 1.5
#define MOST_GIVE 0.03

static const FloatRule HEAD_RULES[] = {
    FLOAT_RULE(cn_Particles, low, high, -4 * CN_MAX_SIZE, 4 * CN_MAX_SIZE),
    FLOAT_RULE(cn_Particles, speed, compression, 0, 4 * CN_MAX_RATE),
};

static const FloatRule PARTICLE_RULES[] = {
    FLOAT_RULE(StoredParticle, position, position, -4 * CN_MAX_SIZE, 4 * CN_MAX_SIZE),
    FLOAT_RULE(StoredParticle, age, age, 0, 2 * CN_MAX_RATE),
    FLOAT_RULE(StoredParticle, velocity, velocity, -2 * CN_MAX_RATE, 2 * CN_MAX_RATE),
    FLOAT_RULE(StoredParticle, pressure, pressure, -CN_MAX_LOAD, CN_MAX_LOAD),
};

static const FloatRule LOAD_RULES[] = {FLOAT_RULE(CarriedLoad, force, torque, -CN_MAX_LOAD, CN_MAX_LOAD),
                                       FLOAT_RULE(CarriedLoad, touching, touching, 0, CN_MAX_LOAD)};

static const Schema* options_schema(bool grains) {
    return grains ? &GRAINS_OPTIONS_SCHEMA : &LIQUID_OPTIONS_SCHEMA;
}

static void* options_of(cn_Particles* data, bool grains) {
    return grains ? (void*)&data->grains : &data->liquid;
}

// The body's shape is the least rest mesh that there is.
static cn_Result make_shape(float spacing, Shape** shape) {
    RestMesh* mesh = rest_mesh_new(DEFORMABLE_ROPE);
    if (mesh == NULL) return CN_OUT_OF_MEMORY;
    if (rest_mesh_define_rope(mesh, (Vec3[]){{0, 0, 0}, {spacing, 0, 0}}, 2) == CN_OK)
        return rest_mesh_publish(mesh, shape);
    rest_mesh_free(mesh);
    return CN_OUT_OF_MEMORY;
}

static cn_Result create(World* world, GamePart* part, void* def, uint32_t size) {
    bool grains = part->head.kind == CN_PART_GRAINS;
    if (!part_size_is(size, options_schema(grains)->size) || !schema_check(options_schema(grains), def))
        return CN_INVALID_ARGUMENT;
    cn_Particles* data = part_allocate(world, part, particles_size(grains, 0));
    if (data == NULL) return CN_OUT_OF_MEMORY;
    memcpy(options_of(data, grains), def, size);
    Particles particles;
    particles_cut(&particles, data, grains);
    Shape* shape;
    cn_Result result = make_shape(particles.spacing, &shape);
    if (result != CN_OK) return result;
    cn_BodyDef body;
    body_def_defaults(world->settings.length_unit, &body);
    body.options.mass = particle_mass(&particles);
    body.options.lock_rotation = 7;
    body.options.linear_damping = body.options.angular_damping = 0;
    if (grains) body.options.material.friction = GRAIN_FRICTION;
    int32_t slot = body_create(world, shape, &body);
    cn_shape_release(shape);
    part->head.hosts[0] = world->bodies.last_id;
    return slot == NONE ? CN_OUT_OF_MEMORY : CN_OK;
}

static bool check(const PartHeader* head, const void* bytes) {
    bool grains = head->kind == CN_PART_GRAINS;
    if (head->size < sizeof(cn_Particles)) return false;
    cn_Particles data = *(const cn_Particles*)bytes;
    if (head->bodies.count != 1 || head->hosts[0] != head->bodies.first || head->hosts[1] != 0 ||
        data.count > CN_MAX_PARTICLES || head->size != particles_size(grains, data.count) ||
        !FOLLOWS_RULES(&data, HEAD_RULES) || !schema_check(options_schema(grains), options_of(&data, grains)))
        return false;
    Particles particles;
    particles_cut(&particles, (cn_Particles*)bytes, grains);
    for (int32_t i = 0; i < (int32_t)data.count; i++) {
        if (!FOLLOWS_RULES(particle_at(&particles, i), PARTICLE_RULES)) return false;
    }
    for (int32_t i = 0; i < PARTICLE_LOAD_COUNT; i++) {
        if (!FOLLOWS_RULES(&particles.loads[i], LOAD_RULES)) return false;
    }
    return data.count <= particles.max_count;
}

static cn_Result set_options(World* world, Particles* particles, void* options, uint32_t size) {
    bool grains = particles->grains;
    if (!part_size_is(size, options_schema(grains)->size) || !schema_check(options_schema(grains), options))
        return CN_INVALID_ARGUMENT;
    cn_Particles changed = *particles->data;
    memcpy(options_of(&changed, grains), options, size);
    if (!arg_holds((grains ? changed.grains.spacing : changed.liquid.spacing) == particles->spacing, "spacing",
                   "cannot change") ||
        !arg_holds((grains ? changed.grains.max_count : changed.liquid.max_count) >= changed.count, "max_count",
                   "must not be less than the count"))
        return CN_INVALID_ARGUMENT;
    if (memcmp(options, options_of(particles->data, grains), size) == 0) return CN_OK;
    *particles->data = changed;
    particles_cut(particles, particles->data, grains);
    particles_weigh(world, particles);
    return CN_OK;
}

static Seed given_seed(const void* context, int32_t i) {
    const cn_NewParticles* given = context;
    return (Seed){((const Position*)(given + 1))[i], given->velocity};
}

static cn_Result add(World* world, Particles* particles, const cn_NewParticles* given, uint32_t size) {
    if (!arg_in_range("size", size, sizeof *given, INT32_MAX) ||
        !part_size_is(size, sizeof *given + (uint64_t)given->count * sizeof(Position)) ||
        !arg_vector("velocity", given->velocity, CN_MAX_RATE) ||
        !arg_holds(given->count <= particles->max_count - particles->data->count, "positions",
                   "would make more particles than max_count allows"))
        return CN_INVALID_ARGUMENT;
    const Position* positions = (const Position*)(given + 1);
    const Position* center = particles->data->count == 0 ? &positions[given->count / 2]
                                                         : &world->bodies.placements.data[particles->slot].center;
    for (uint32_t i = 0; i < given->count; i++) {
        if (!arg_holds(position_is_valid(&positions[i]), "positions", "must be in range") ||
            !arg_holds(vec3_within(position_sub(positions[i], *center), CN_PARTICLE_RANGE * particles->spacing),
                       "position", "is over 16384 spacings from the other particles: make another set for it"))
            return CN_INVALID_ARGUMENT;
    }
    return particles_add(world, particles, (int32_t)given->count, given_seed, given) ? CN_OK : CN_OUT_OF_MEMORY;
}

static cn_Result remove_listed(World* world, Particles* particles, const uint32_t* indices, uint32_t size) {
    if (!part_size_is(size, size / 4 * 4)) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < size / 4; i++) {
        if (!arg_inside(arg_in_range("", indices[i], 0, particles->data->count - 1.0), "indices", (int32_t)i))
            return CN_INVALID_ARGUMENT;
    }
    for (uint32_t i = 0; i < size / 4; i++) particle_mark(particle_at(particles, (int32_t)indices[i]));
    particles_sweep(world, particles);
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    Particles particles;
    if (!part_command_is_below(which, CN_PARTICLES_COMMAND_REMOVE + 1) ||
        !arg_holds(particles_of_part(world, part, &particles), "id", "names particles that have lost their body"))
        return CN_INVALID_ARGUMENT;
    return which == CN_PARTICLES_COMMAND_SET   ? set_options(world, &particles, arguments, size)
           : which == CN_PARTICLES_COMMAND_ADD ? add(world, &particles, arguments, size)
                                               : remove_listed(world, &particles, arguments, size);
}

static bool switched(World* world, GamePart* part) {
    int32_t slot = part_host(world, part, 0);
    cn_BodyOptions options = world->bodies.records.data[slot].options;
    options.enabled = part->head.enabled;
    return body_set_options(world, slot, &options);
}

static bool ballast_bearers(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        Particles particles;
        if (!particles_of_part(world, part_in(world, batch, i), &particles) || !body_is_awake(world, particles.slot))
            continue;
        double mass = world->bodies.records.data[particles.slot].mass;
        double h = world->dt / (double)world->settings.sub_steps;
        for (const CarriedLoad* load = particles.loads; load < particles.loads + PARTICLE_LOAD_COUNT && load->body != 0;
             load++) {
            int32_t slot = id_map_find(&world->bodies.ids, load->body);
            if (slot == NONE || !body_is_dynamic(world, slot) || !body_is_awake(world, slot) ||
                (!body_is_held(world, slot) && body_next_pin(world, slot, NULL) == NULL))
                continue;
            double blow =
                vec3d_length(vec3_widen(load->force)) - STEADY_LOAD * mass * USUAL_GRAVITY * speed_unit(world);
            double needed =
                max_d(LEAST_SHARE * load->touching, min_d(blow * h * h / (MOST_GIVE * particles.spacing), 2 * mass));
            ballast_add_drag(world, slot, vec3d(0.5 * world->bodies.fits.data[slot].outer_radius, 0, 0),
                             needed / ballast_mass_for(world, 1));
        }
    }
    return true;
}

#define PARTICLES_KIND(schema)                                                                                         \
    {                                                                                                                  \
        .create = create, .command = command, .check = check, .switched = switched,                                    \
        .hooks = {[PARTS_BEFORE_SOLVE] = ballast_bearers}, .def = {.head = &(schema)},                                 \
        .data = {.head = &PARTICLES_SCHEMA}, .settings = {.head = &(schema)}, .set_command = CN_PARTICLES_COMMAND_SET  \
    }

const PartKind LIQUID_KIND = PARTICLES_KIND(LIQUID_OPTIONS_SCHEMA);
const PartKind GRAINS_KIND = PARTICLES_KIND(GRAINS_OPTIONS_SCHEMA);
