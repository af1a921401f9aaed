// Particles against the faces of cloth and soft bodies. These contacts are hard, and are solved as a deformable's own
// are, so its light points get the inertia that the load calls for.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/tangents.h"
#include "shapes/triangle_shape.h"
#include "solver/deformables/inertia.h"
#include "solver/particles/cloud.h"

// In spacings: how far a liquid's particle stands off a face, and how deep it may press before the face's points get
// more inertia. Test: physics/particle-contacts "a sheet".
#define STANDING_OFF 0.45F
#define PRESSING_DEPTH 0.02F

// Normals whose cosine is over this are of one touch.
// Test: physics/particle-contacts "a sheet".
#define SAME_TOUCH 0.9F

// Per second: how fast an overlap that a touch was found with is let out. At once, it would throw the particle.
// Test: physics/particle-contacts "a sheet".
#define LETTING_OUT_RATE 60.0F

INLINE Box point_path(const Particle* point, float h) {
    F4 at = particle_position(point);
    return box_swept((Box){at, at}, point->velocity * (XYZ * h));
}

void sheets_box_patches(Member* member) {
    const RestMesh* mesh = member->own.mesh;
    Box* boxes = member->patch_boxes;
    boxes[mesh->patches.count] = EMPTY_BOX;
    for (int32_t i = 0; i < mesh->patches.count; i++) {
        const Patch* patch = &mesh->patches.data[i];
        boxes[i] = EMPTY_BOX;
        for (int32_t k = 0; k < patch->corner_count && patch->face_count > 0; k++)
            boxes[i] =
                box_union(boxes[i], point_path(&member->particles[mesh->patch_corners.data[patch->first_corner + k]],
                                               member->cluster->bodies->h));
        boxes[mesh->patches.count] = box_union(boxes[mesh->patches.count], boxes[i]);
    }
}

INLINE float standing_off(const Cloud* cloud, int32_t i, const Member* member) {
    return (cloud->grains ? cloud->at[i][3] : STANDING_OFF * cloud->spacing) + member->radius;
}

// The fourth lane of a touch's normal is its distance while they are being found.
static void offer(Touch* touches, const Touch* touch) {
    int32_t place =
        touches[0].link == NULL || (touches[1].link != NULL && touches[0].normal[3] > touches[1].normal[3]) ? 0 : 1;
    for (int32_t k = 0; k < MOST_TOUCHES; k++) {
        if (touches[k].link != NULL && row_dot(touches[k].normal * XYZ, touch->normal) > SAME_TOUCH) place = k;
    }
    if (touches[place].link == NULL || touch->normal[3] < touches[place].normal[3]) touches[place] = *touch;
}

static void try_face(Cloud* cloud, Link* link, Particle* points[3], int32_t first, int32_t end, Box block) {
    float h = cloud->cluster->bodies->h;
    Box box = box_union(point_path(points[0], h), box_union(point_path(points[1], h), point_path(points[2], h)));
    if (!boxes_overlap(&box, &block)) return;
    Triangle triangle = {0};
    for (int32_t k = 0; k < 3; k++) triangle.vertices[k] = vec3_from_row(particle_position(points[k]) - cloud->offset);
    Obstacle obstacle = {.triangle = &triangle, .front = triangle_normal(&triangle)};
    if (vec3_is_zero(obstacle.front)) return;
    const Vec3* v = triangle.vertices;
    F4 velocity = (points[0]->velocity + points[1]->velocity + points[2]->velocity) * (XYZ / 3);
    for (int32_t i = first; i < end; i++) {
        Vec3 at = vec3_from_row(cloud->at[i]);
        float radius = standing_off(cloud, i, link->other);
        F4 travel = (cloud->velocity[i] - velocity) * h;
        float reach = radius + 0.5F * cloud->spacing + row_length(travel);
        if (fabsf(vec3_dot(obstacle.front, vec3_sub(at, v[0]))) > reach) continue;
        Tangent tangent = tangent_near_point(&obstacle, at);
        F4 normal = row_from_vec3(tangent.normal);
        if (tangent.distance + min_f(row_dot(normal, travel), 0) > radius + 0.5F * cloud->spacing) continue;
        Vec3 point = vec3_add_scaled(at, tangent.normal, -tangent.distance);
        F4 weights = f4_max(f4(0), (F4){signed_area(v[1], v[2], point, obstacle.front),
                                        signed_area(v[2], v[0], point, obstacle.front),
                                        signed_area(v[0], v[1], point, obstacle.front), 0});
        weights /= f4_sum(weights) + FLT_MIN;
        weights[3] = max_f(0, radius - tangent.distance);
        normal[3] = tangent.distance;
        offer(&cloud->touches[MOST_TOUCHES * i], &(Touch){normal, weights, {points[0], points[1], points[2]}, link});
    }
}

static void find_for_blocks(void* context, int32_t begin, int32_t end) {
    Cloud* cloud = context;
    const Member* own = cloud->member;
    for (int32_t block = begin; block < end; block++) {
        int32_t first = cloud->block_starts[block];
        int32_t last = cloud->block_starts[block + 1];
        for (int32_t k = MOST_TOUCHES * first; k < MOST_TOUCHES * last; k++) cloud->touches[k].link = NULL;
        Box swept = cloud_swept_box(cloud, first, last);
        for (Link* link = own->links; link < own->links + cloud->dynamic_count; link++) {
            const Member* member = link->other;
            if (member == NULL || member->cloud != NULL) continue;
            const RestMesh* mesh = member->own.mesh;
            Box box = box_padded((Box){swept.low + cloud->offset, swept.high + cloud->offset},
                                 1.1F * cloud->spacing + member->radius);
            if (!boxes_overlap(&box, &member->patch_boxes[mesh->patches.count])) continue;
            for (int32_t i = 0; i < mesh->patches.count; i++) {
                const Patch* patch = &mesh->patches.data[i];
                const int32_t* corners = &mesh->patch_corners.data[patch->first_corner];
                for (int32_t f = 0; f < patch->face_count && boxes_overlap(&box, &member->patch_boxes[i]); f++) {
                    const PatchFace* face = &mesh->patch_faces.data[patch->first_face + f];
                    if (bit_is_set(member->own.broken, face->element)) continue;
                    Particle* points[3];
                    for (int32_t k = 0; k < 3; k++) points[k] = &member->particles[corners[face->corners[k]]];
                    try_face(cloud, link, points, first, last, box);
                }
            }
        }
    }
}

void sheets_find(Cloud* cloud) {
    cloud_run(cloud, find_for_blocks, cloud->block_count, BLOCK_GRAIN);
    for (int32_t i = 0; i < cloud->dynamic_count; i++) {
        Link* link = &cloud->member->links[i];
        if (link->other == NULL || link->other->cloud != NULL) continue;
        link->twin = member_link(link->other, cloud->own.slot);
        PointContact material = {.leaf = NONE, .material = NONE};
        contact_set_friction(cloud->cluster->world, cloud->own.slot, link->slot, &material);
        cloud->motions[i].friction = cloud->grains ? material.friction : 0;
    }
}

static void solve(Cloud* cloud, int32_t i, Touch* touch) {
    float h = cloud->cluster->h;
    F4 normal = touch->normal * XYZ;
    F4 apart = cloud->at[i] + cloud->velocity[i] * h + cloud->offset;
    F4 slip = cloud->velocity[i] * h;
    float inverse = 1 / cloud->mass;
    for (int32_t k = 0; k < 3; k++) {
        const Particle* point = touch->points[k];
        apart -= particle_position(point) * touch->weights[k];
        slip -= (point->shift - point->previous) * (XYZ * touch->weights[k]);
        inverse += point->shift[3] * touch->weights[k] * touch->weights[k];
    }
    touch->weights[3] *= 1 - LETTING_OUT_RATE * h;
    float depth = standing_off(cloud, i, touch->link->other) - touch->weights[3] - row_dot(normal, apart);
    if (!(depth > 0)) return;
    slip -= normal * row_dot(normal, slip);
    float friction = cloud->motions[touch->link - cloud->member->links].friction;
    F4 correction = (normal * depth - slip * min_f(1, friction * depth / (row_length(slip) + FLT_MIN))) / inverse;
    cloud->velocity[i] += correction / (cloud->mass * h);
    for (int32_t k = 0; k < 3; k++) {
        Particle* point = touch->points[k];
        point->shift -= correction * (point->shift[3] * touch->weights[k]);
        particle_need(point, min_f(depth * touch->weights[k] / (PRESSING_DEPTH * cloud->spacing), 1.1F));
    }
    touch->link->impulse -= correction / h;
    if (touch->link->twin != NULL) touch->link->twin->impulse += correction / h;
}

void sheets_solve(Cloud* cloud) {
    for (int32_t k = 0; k < MOST_TOUCHES * cloud->count; k++) {
        if (cloud->touches[k].link != NULL) solve(cloud, k / MOST_TOUCHES, &cloud->touches[k]);
    }
}
