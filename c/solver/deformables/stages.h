// What the files of this folder do to a cluster. cluster.h says how they fit together.
#pragma once

#include "solver/deformables/cluster.h"

// transfer.c: between the world and a cluster. Laying out goes on without writing once the arena has run out.
void cluster_lay_out(Cluster* cluster, const SortEntry* members, Arena* arena);
void cluster_prepare(Cluster* cluster);
void cluster_store(Cluster* cluster);

// micro_steps.c
void cluster_take_sub_step(Cluster* cluster);
void member_weigh(const Member* member, F4* forces); // Writes the forces that come from outside.

// partners.c
void partners_prepare(Cluster* cluster); // It also makes the links.
void partners_warm_start(Cluster* cluster);
void partners_begin(Cluster* cluster);
void partners_advance(Cluster* cluster);
void partners_end(Cluster* cluster);
void links_store(const Member* member);
Link* member_link(const Member* member, int32_t slot); // NONE is the world.

// How far a point of a partner moves for a *correction*, which is an impulse times the micro-step.
INLINE F4 partner_response(const Partner* partner, F4 arm, F4 correction) {
    F4 spin = pose_rotate(&partner->inverse_inertia, row_cross(arm, correction));
    return (partner->inverse_mass * correction + row_cross(spin, arm)) * partner->reach;
}

// Gives a dynamic partner a correction, and one of its rotation.
INLINE void link_push(const Cluster* cluster, Link* link, F4 correction, F4 twist) {
    Partner* partner = link->partner;
    float rate = 1 / cluster->h;
    F4 shift = partner->inverse_mass * correction;
    F4 turn = pose_rotate(&partner->inverse_inertia, twist);
    link->impulse += correction * rate;
    link->moment += twist * rate;
    partner->added_velocity += shift * rate;
    partner->added_spin += turn * rate;
    partner->shift += shift * partner->reach;
    partner->turn += turn * partner->reach;
}

INLINE void tie_push(const Cluster* cluster, const Tie* tie, F4 correction) {
    link_push(cluster, tie->link, correction, row_cross(tie->arm, correction));
    tie->link->pull += row_length(correction) * row_length(tie->arm) / cluster->h;
}

// ties.c
void ties_count(const World* world, const Deformable* own, int32_t* ties, int32_t* clamps, int32_t* pins);
void ties_prepare(Member* member);
void ties_aim(Member* member);
void ties_merge(Member* member); // With ties_release, for a kind that does not solve its firm ties itself.
void ties_release(Member* member);
void ties_limit(Member* member); // Those that are not firm.
void ties_store(const Member* member);

// damping.c
Vec3d member_mean_velocity(const Member* member);
void member_damp(Member* member, float time);

// air.c
// The points are taken where they will be in `ahead` seconds.
void member_find_normals(Member* member, float ahead);
void member_feel_medium(Member* member);

// obstacles.c
void obstacles_lay_out(Member* member, Arena* arena);
void obstacles_prepare(Member* member);
void obstacles_update(Member* member);

// mutual.c
void mutual_lay_out(Member* member, Arena* arena);
void mutual_update(Cluster* cluster);

// point_contacts.c
void contact_set_friction(const World* world, int32_t slot, int32_t other, PointContact* contact);
// Sets the offset and the overlap, given the separation at the start of this micro-step.
void contact_place(const Cluster* cluster, PointContact* contact, float separation);
// Gives the body what the points' correction owes it, and notes the touch.
void contact_hand_on(const Cluster* cluster, const PointContact* contact, F4 correction, float push, float depth);
void contacts_solve(Cluster* cluster, PointContact* contacts, int32_t count);
