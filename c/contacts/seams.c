// While a face holds a collider above its plane, nothing that lies flush with that plane can be in its way. Yet the
// edge of the next tile is near, and gives a contact that leans against the motion. Such a contact is a ghost.
#include "contacts/seams.h"

#include "base/hash.h"
#include "collide/surface_contacts.h"
#include "contacts/contact_index.h"
#include "contacts/contact_points.h"
#include "contacts/deflection.h"
#include "shapes/convex.h"
#include "world/graph/order.h"
#include "world/stages.h"

// In contacts. With fewer supports than this, each is tried against each. With more that would take quadratic time, so
// they are grouped by plane first.
// Benchmark: growth "a compound of bricks on another".
#define FEW_SUPPORTS 32

// In cells for a unit of a normal's component. When supports are grouped, faces lie in one plane if their normals round
// to the same cell. With finer cells, rounding error would split a flat floor into many planes. With far coarser ones,
// a wall would pass for the floor, and its seams would catch.
// Test: physics/supports "along a floor and a wall".
#define NORMAL_CELLS 256.0F

// In bodies, and in pairs, that a thread takes at a time. With fewer, threads would contend for work.
// Benchmark: heap and compounds.
#define BODY_GRAIN 64
#define PAIR_GRAIN 256

// A contact as one of its bodies, the supported one, sees it. The other side is the support.
typedef struct SupportFace {
    const Contact* contact;
    int32_t side, leaf; // Those of the supported body.
    Vec3 normal;        // Toward the supported body.
    Vec3 center;        // On the support's surface, from the supported body's centre of mass.
    float separation;
    Footprint footprint;
} SupportFace;

INLINE int32_t supported_leaf(const Contact* contact, int32_t side) {
    return side == 0 ? contact->leaf_a : contact->leaf_b;
}

static const Shape* shape_on_side(const World* world, const Contact* contact, int32_t side) {
    return collider_shape(world, side == 0 ? contact->body_a : contact->body_b, supported_leaf(contact, side));
}

// Gives a distance field's contact the normal of the face that it lies on.
NOT_INLINED static void straighten(const World* world, SupportFace* face) {
    const Contact* contact = face->contact;
    Collider support = collider_of(world, face->side == 0 ? contact->body_b : contact->body_a,
                                   supported_leaf(contact, 1 - face->side));
    if (support.shape->hull == NULL) return;
    Pose back = pose_turned_back(&support.pose);
    int32_t index = face_under_field(support.shape, pose_rotate_vec3(&back, face->normal));
    if (index != NONE) face->normal = pose_rotate_vec3(&support.pose, hull_normal(support.shape->hull, index));
}

static void set_support_face(const World* world, const Contact* contact, int32_t side, SupportFace* face) {
    Vec3 a_to_b = position_sub(world->bodies.placements.data[contact->body_b].center,
                               world->bodies.placements.data[contact->body_a].center);
    face->contact = contact;
    face->side = side;
    face->leaf = supported_leaf(contact, side);
    face->normal = side == 0 ? vec3_neg(contact->normal) : contact->normal;
    face->center = side == 0 ? vec3_add(contact->anchor_b, a_to_b) : vec3_sub(contact->anchor_a, a_to_b);
    face->separation = f4_least(contact->separation);
    face->footprint = contact->footprints[1 - side];
    if (face->footprint == ON_FACE_AT_RIM) straighten(world, face);
}

// Whether the farthest point of a convex support, in a direction, is above the plane of a face.
static bool rises_above(const World* world, const SupportFace* face, const SupportFace* other, Vec3 toward) {
    const Contact* contact = other->contact;
    Collider collider = collider_of(world, other->side == 0 ? contact->body_b : contact->body_a,
                                    supported_leaf(contact, 1 - other->side));
    Pose back = pose_turned_back(&collider.pose);
    Vec3 direction = pose_rotate_vec3(&back, toward);
    Vec3 top = vec3_from_row(pose_point(&collider.pose, row_from_vec3(convex_support(collider.shape, direction))));
    Vec3 anchor = other->side == 0 ? contact->anchor_b : contact->anchor_a;
    Vec3 from_plane = vec3_add(vec3_sub(top, anchor), vec3_sub(other->center, face->center));
    return vec3_dot(face->normal, from_plane) > FLUSH_SLOPS * contact->slop;
}

// Whether a steep face goes on above the plane, and so is a wall, even if it is touched only at its foot.
static bool is_wall(const World* world, const SupportFace* face, const SupportFace* steep) {
    if (!shape_is_convex(shape_on_side(world, steep->contact, 1 - steep->side))) return steep->footprint == ON_FACE;
    // Of the support's corners on that face, this direction picks the highest.
    return rises_above(world, face, steep, vec3_add_scaled(steep->normal, face->normal, 0.1F));
}

// Only a mesh or height field has several contacts with one collider, and it has judged its own edges.
static bool contacts_share_colliders(const Contact* a, const Contact* b) {
    return a->pair == b->pair && a->leaf_a == b->leaf_a && a->leaf_b == b->leaf_b;
}

// Whether `face` makes a ghost of `other`. A face that opposes it is never hidden, or the floor and the underside of a
// wall would hide each other.
static bool hides(const World* world, const SupportFace* face, const SupportFace* other) {
    float cosine = vec3_dot(face->normal, other->normal);
    float slop = other->contact->slop;
    if (face->leaf != other->leaf || cosine > SAME_NORMAL_COSINE ||
        (other->footprint != ON_EDGE && fabsf(cosine) > SLOPE_COSINE))
        return false;
    if (!may_be_hidden(other->separation, face->separation, cosine, slop)) return false;
    Vec3 b_from_a = vec3_sub(world->bodies.placements.data[face->contact->body_b].travel,
                             world->bodies.placements.data[face->contact->body_a].travel);
    float depth = hidden_depth(face->separation, face->contact->normal, b_from_a, slop);
    // Each leaning triangle of a distance field has points all over the flat ground before it, far from its own plane.
    // So their middle stands for them all, on a support that is nowhere above the face.
    if (shape_on_side(world, other->contact, other->side)->sdf != NULL &&
        shape_is_convex(shape_on_side(world, other->contact, 1 - other->side)) &&
        !rises_above(world, face, other, face->normal))
        return vec3_dot(face->normal, vec3_sub(other->center, face->center)) >= -depth;
    if (other->footprint == ON_EDGE && contacts_share_colliders(face->contact, other->contact)) return false;
    for (int32_t i = 0; i < other->contact->point_count; i++) {
        Vec3 point = vec3_add(other->center, contact_point_offset(other->contact, i));
        float height = vec3_dot(face->normal, vec3_sub(point, face->center));
        if (!in_range(height, -depth, FLUSH_SLOPS * slop)) return false;
    }
    return other->footprint == ON_EDGE || !is_wall(world, face, other);
}

// Steps through the contacts of a body with the ground, or else through those of one pair.
typedef struct SupportWalk {
    int32_t edge, contact;
    bool one_pair;
} SupportWalk;

INLINE bool next_contact(const World* world, SupportWalk* walk) {
    while (walk->edge != NONE) {
        int32_t side = side_of_edge(walk->edge);
        const Contact* contacts = world->graph.contacts.data;
        const Pair* pair = &world->graph.pairs.data[pair_of_edge(walk->edge)];
        walk->contact = walk->contact == NONE ? pair->contact : contacts[walk->contact].next;
        if (walk->contact == NONE || (!walk->one_pair && body_is_dynamic(world, pair->bodies[1 - side]))) {
            walk->contact = NONE;
            walk->edge = walk->one_pair ? NONE : edge_next(world, walk->edge);
        } else {
            return true;
        }
    }
    return false;
}

static bool next_support(const World* world, SupportWalk* walk, SupportFace* found) {
    if (!next_contact(world, walk)) return false;
    set_support_face(world, &world->graph.contacts.data[walk->contact], side_of_edge(walk->edge), found);
    return true;
}

static void hide_behind(World* world, const SupportFace* faces, int32_t face_count, const SupportFace* others,
                        int32_t count) {
    ActiveContact* active = world->graph.active_contacts.data;
    for (const SupportFace* face = faces; face < faces + face_count; face++) {
        if (face->footprint == ON_EDGE || active[face->contact->active_index].disabled) continue;
        for (const SupportFace* other = others; other < others + count; other++) {
            if (hides(world, face, other)) active[other->contact->active_index].ghost[other->side] = true;
        }
    }
}

static uint64_t plane_key(const SupportFace* face) {
    Vec3 cells = vec3_scale(face->normal, NORMAL_CELLS);
    float height = vec3_dot(face->normal, face->center) / face->contact->slop;
    float rounded[] = {rintf(cells.x) + 0.0F, rintf(cells.y) + 0.0F, rintf(cells.z) + 0.0F, rintf(height) + 0.0F};
    return hash_words((uint32_t)face->leaf, rounded, 4);
}

static bool is_firmer(const World* world, int32_t contact, int32_t other) {
    float separations[] = {f4_least(world->graph.contacts.data[contact].separation),
                           f4_least(world->graph.contacts.data[other].separation)};
    return separations[0] != separations[1] ? separations[0] < separations[1] : contact_precedes(world, contact, other);
}

// Of the faces in one plane under one leaf, the one with the least separation stands for all.
static void mark_repeats(const World* world, SupportWalk walk) {
    IndexLink* links = world->work.index_links.data;
    int32_t root = NONE;
    for (SupportFace face; next_support(world, &walk, &face);) {
        int32_t contact = walk.contact;
        links[contact].supported_side = (uint8_t)face.side;
        links[contact].repeats = true;
        if (face.footprint == ON_EDGE || world->graph.active_contacts.data[face.contact->active_index].disabled)
            continue;
        int32_t first = index_add(world, &root, plane_key(&face), contact);
        int32_t* firmest = &links[first].firmest;
        if (first == contact) *firmest = contact;
        if (*firmest != contact && !is_firmer(world, contact, *firmest)) continue;
        links[*firmest].repeats = true;
        links[*firmest = contact].repeats = false;
    }
}

// Only the supports of one leaf hide each other, so they are indexed by leaf.
static void mark_many_ghosts(World* world, SupportWalk start) {
    const IndexLink* links = world->work.index_links.data;
    mark_repeats(world, start);
    int32_t root = NONE;
    SupportFace face;
    for (SupportWalk walk = start; next_support(world, &walk, &face);)
        index_add(world, &root, (uint32_t)face.leaf, walk.contact);
    for (SupportWalk walk = start; next_support(world, &walk, &face);) {
        if (links[walk.contact].repeats) continue;
        for (int32_t i = *index_link(world, &root, (uint32_t)face.leaf); i != NONE; i = links[i].alike) {
            SupportFace other;
            set_support_face(world, &world->graph.contacts.data[i], links[i].supported_side, &other);
            hide_behind(world, &face, 1, &other, 1);
        }
    }
}

// Only a leaf that has a face and another support can have a ghost, and most have not. Leaves are told apart here by
// their lowest five bits, which can only keep too many.
static void mark_ghosts(World* world, SupportWalk start) {
    SupportFace supports[FEW_SUPPORTS];
    uint32_t seen = 0;
    uint32_t repeated = 0;
    uint32_t on_faces = 0;
    int32_t count = 0;
    for (SupportWalk walk = start; count < FEW_SUPPORTS && next_contact(world, &walk); count++) {
        const Contact* contact = supports[count].contact = &world->graph.contacts.data[walk.contact];
        int32_t side = supports[count].side = side_of_edge(walk.edge);
        int32_t bit = supports[count].leaf = supported_leaf(contact, side) & 31;
        repeated |= seen & 1U << bit;
        seen |= 1U << bit;
        on_faces |= (uint32_t)(contact->footprints[1 - side] != ON_EDGE) << bit;
    }
    if (count == FEW_SUPPORTS) {
        mark_many_ghosts(world, start);
        return;
    }
    uint32_t suspect = repeated & on_faces;
    if (suspect == 0) return;
    int32_t kept = 0;
    for (const SupportFace* support = supports; support < supports + count; support++) {
        if (suspect >> support->leaf & 1) set_support_face(world, support->contact, support->side, &supports[kept++]);
    }
    hide_behind(world, supports, kept, supports, kept);
}

// Lists the first contact of each pair that has several. Nothing here branches on what it loads, so the cache misses
// overlap.
static int32_t list_crowded_pairs(const World* world, const ActivePair* pairs, int32_t count, int32_t* firsts) {
    int32_t touching = 0;
    for (int32_t i = 0; i < count; i++) {
        firsts[touching] = world->graph.pairs.data[pairs[i].pair].contact;
        touching += firsts[touching] != NONE;
    }
    int32_t crowded = 0;
    for (int32_t i = 0; i < touching; i++) {
        firsts[crowded] = firsts[i];
        crowded += world->graph.contacts.data[firsts[i]].next != NONE;
    }
    return crowded;
}

// Marks the ghosts at the seams between the children of a dynamic compound.
static void find_pair_ghosts(void* context, int32_t begin, int32_t end) {
    World* world = context;
    for (; begin < end; begin += PAIR_GRAIN) {
        int32_t firsts[PAIR_GRAIN];
        int32_t count = list_crowded_pairs(world, &world->graph.active_pairs[PAIR_COMPLEX].data[begin],
                                           end - begin < PAIR_GRAIN ? end - begin : PAIR_GRAIN, firsts);
        for (int32_t i = 0; i < count; i++) {
            const Contact* first = &world->graph.contacts.data[firsts[i]];
            for (int32_t side = 0; side < 2 && contact_links_islands(first); side++) {
                if (contact_may_have_seams(first, 1 - side))
                    mark_ghosts(world, (SupportWalk){2 * first->pair + side, NONE, true});
            }
        }
    }
}

static void find_ghosts(void* context, int32_t begin, int32_t end) {
    World* world = context;
    for (int32_t i = begin; i < end; i++) {
        int32_t slot = world->awake.bodies.data[i];
        if (world->graph.ground_counts.data[slot] < 2) continue;
        if (world->bodies.shapes.data[slot]->kind == SHAPE_SPHERE) deflect_ball(world, slot);
        mark_ghosts(world, (SupportWalk){world->bodies.records.data[slot].first_edge, NONE, false});
    }
}

bool seams_find_ghosts(World* world) {
    if (world->graph.bodies_near_seams + world->graph.active_pairs[PAIR_COMPLEX].count == 0) return true;
    if (!array_renew(&world->allocator, world->work.index_links, world->graph.contact_slots.used)) return false;
    if (world->graph.bodies_near_seams > 0) world_run(world, find_ghosts, world, world->awake.bodies.count, BODY_GRAIN);
    world_run(world, find_pair_ghosts, world, world->graph.active_pairs[PAIR_COMPLEX].count, PAIR_GRAIN);
    return true;
}
