// What air, water and other standing forces do to a deformable's points.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/stages.h"

// A share of the drag across a surface, which also acts along it. With none, a flag would hang limp in any wind.
// Test: physics/deformable-forces "a flag".
#define SKIN_FRICTION 0.03F

INLINE F4 position_ahead(const Particle* particle, float time) {
    return particle->base + (particle->shift + particle->velocity * time) * XYZ;
}

void member_find_normals(Member* member, float ahead) {
    const RestMesh* mesh = member->own.mesh;
    memset(member->normals, 0, (size_t)member->count * sizeof(F4));
    bool torn = member->own.data->broken_count > 0 && mesh->kind == DEFORMABLE_CLOTH;
    for (int32_t i = 0; i < mesh->faces.count; i += 3) {
        if (torn && bit_is_set(member->own.broken, i / 3)) continue;
        const int32_t* face = &mesh->faces.data[i];
        F4 first = position_ahead(&member->particles[face[0]], ahead);
        F4 third = row_cross(position_ahead(&member->particles[face[1]], ahead) - first,
                             position_ahead(&member->particles[face[2]], ahead) - first) *
                   (XYZ / 6);
        for (int32_t k = 0; k < 3; k++) member->normals[face[k]] += third;
    }
}

// The part of a velocity that meets a point's share of the surface, and that share's area.
static F4 facing(const Member* member, int32_t i, F4 velocity, float* area) {
    if (member->own.mesh->kind == DEFORMABLE_ROPE) {
        const Particle* particles = member->particles;
        F4 along =
            particle_position(&particles[i + (i + 1 < member->count)]) - particle_position(&particles[i - (i > 0)]);
        *area = 2 * member->radius * member->own.data->paid_out * member->own.mesh->shares.data[i];
        return velocity - along * (row_dot(along, velocity) / (row_dot(along, along) + FLT_MIN));
    }
    F4 normal = member->normals[i];
    float squared = row_dot(normal, normal);
    // A closed surface has a side that faces the flow and one that faces away, and each takes half.
    *area = sqrtf(squared) * (member->own.mesh->volume > 0 ? 0.5F : 1);
    return normal * (row_dot(normal, velocity) / (squared + FLT_MIN));
}

// F = force - damping v - (linear + quadratic |u|) A u, where u is the velocity against the flow. It is held for the
// sub-step, so a point that is too light for that takes on inertia, as a body takes ballast. A steady state is then
// exact whatever the point bears.
void member_feel_medium(Member* member) {
    Cluster* cluster = member->cluster;
    float h = cluster->bodies->h;
    if (member->own.mesh->kind != DEFORMABLE_ROPE) member_find_normals(member, 0);
    Vec3d sum = {0};
    for (int32_t i = 0; i < member->count; i++) {
        const Medium* medium = &member->medium[i];
        Particle* particle = &member->particles[i];
        F4 velocity = (particle->velocity - f4_load(&medium->flow)) * XYZ;
        float area;
        F4 met = facing(member, i, velocity, &area);
        met += (velocity - met) * SKIN_FRICTION;
        float quadratic = medium->quadratic * area;
        float drag = medium->linear * area + quadratic * row_length(velocity);
        F4 force = (f4_load(&medium->force) - particle->velocity * medium->damping) * XYZ;
        member->air[i] = f4_finite(force - met * drag);
        sum = vec3d_add(sum, row_widen(member->air[i]));
        // The drag at the speed that the force alone would reach is √(quadratic |force|).
        float inertia = 2 * h * (medium->damping + max_f(drag, sqrtf(quadratic * row_length(force))));
        if (!(inertia * particle->velocity[3] > 1)) continue;
        particle->shift[3] = min_f(particle->shift[3], 1 / min_f(inertia, CN_MAX_LOAD));
        cluster->anchored = true;
    }
    cluster->momentum = vec3d_add_scaled(cluster->momentum, sum, h);
}
