// Liquids and grains in the micro-steps of a cluster. A *cloud* is the working copy of one set, sorted by cell.
//
// Both are explicit: a *kick* changes velocities by the forces between neighbours and from walls, and each micro-step
// then moves the particles. Their stiffness is a speed of sound, which follows the load and sets the time between
// kicks. Each particle gathers from its own list, so no two threads write to one, and no sum depends on their number.
//
//   cloud       copies particles in and out, and orders a micro-step
//   neighbors   sorts them, and lists those near each
//   liquid      pressure and viscosity        grains    contacts with friction
//   walls       finds the planes of bodies    loads     gives dynamic bodies their forces
//   sheets      contacts with cloth and soft bodies    crossings  puts back what has passed through a triangle
#pragma once

#include "solver/deformables/stages.h"
#include "world/graph/colliders.h"
#include "world/particles/particles.h"

// In spacings: the side of a cell, which is also how far a liquid's particles feel each other.
#define CELL_SPACINGS 2.0F

// The most particles of a *block*, which is a run of those in one cell.
#define BLOCK_PARTICLES 16

// In particles and in blocks that a thread takes at a time.
// Benchmark: dam-break.
#define PARTICLE_GRAIN 256
#define BLOCK_GRAIN 32

// The planes that one particle keeps: enough for the corner of a bucket, and the ground under it.
#define MOST_WALLS 4

// In spacings. Forces keep a particle about half a spacing from a wall, and nothing takes it nearer than this.
// Test: physics/particle-contacts "does not leak".
#define HARD_RADIUS 0.25F

// In spacings: the mean diameter of a grain, at which a heap takes a cube of the spacing for each.
// Test: physics/grains "keeps its volume".
#define GRAIN_DIAMETER 1.06F

// The particles of one cloud that are near each of another's, or of its own.
typedef struct Neighborhood {
    const struct Cloud* source;
    I4* lists;       // `room` groups of four for each particle. The source's spare particle fills the last.
    uint8_t* groups; // How many of those are in use.
    Wide3* springs;  // Between grains: how far each contact has been sheared, beside its group.
    F4 offset;       // From the source's frame to the cloud's.
    float spacing;   // The mean of the two.
    int32_t room;
} Neighborhood;

// How a body has moved since the walls of this sub-step were found. All is zero for one that does not move.
typedef struct WallMotion {
    F4 center;                // Then, in the cloud's frame.
    F4 seen_shift, seen_turn; // Its partner's, then.
    F4 shift, turn;           // Since, as forces see it.
    F4 belt;                  // The velocity of its surface.
    F4 slip, slip_turn;       // Since the last kick.
    F4 last_shift, last_turn; // Its partner's, after that kick.
    F4 rest, rest_spin;       // What each particle with a wall of it takes, so that momentum is kept.
    Box box;                  // Around where it will be in this sub-step, with the distance at which it is felt.
    Pose carry; // Takes a point that is fixed to it from where it was seen before to where it was seen last.
    Quat seen_rotation;
    bool moves;
    float friction; // With a deformable.
    float lead;     // In seconds: how far ahead forces take it and its particles.
} WallMotion;

// What a dynamic body's walls add up to in a kick: a force and a torque, and how they change as the body moves.
typedef struct WallLoad {
    F4 force, torque;
    Pose pushing, coupling, turning;
    float pressed; // The sum of the forces along the normals, of this many walls.
    int32_t count;
    int32_t walls; // With those that do not press.
    F4 arms;       // The sum of their arms, and of the outer products of those.
    Pose spread;
} WallLoad;

typedef struct Wall {
    int32_t link;
    float grip;  // For a liquid, the share of its plane that no other wall covers. For grains, the friction.
    float least; // How near the particle may come: the hard radius, or less if it was found nearer.
} Wall;

typedef struct Touch {
    F4 normal, weights; // The fourth weight is an overlap that it was found with.
    Particle* points[3];
    Link* link; // Null if there is none.
} Touch;

#define MOST_TOUCHES 2

typedef struct Cloud {
    Particles own;
    Member* member;
    Cluster* cluster;
    F4 offset; // Its body, from the cluster's origin.

    // These have a spare particle after the last, which is far from all. A grain's radius is the fourth lane of `at`.
    F4 *at, *velocity;
    F4* ahead; // Where forces are taken.
    F4* spare; // A liquid's `ahead` with its pressure, or new velocities. For a search, where each bucket starts.
    float* compression;
    float* fullness;     // Of a liquid: the share of a particle's surroundings that its neighbours fill.
    uint8_t* firmnesses; // See liquid.c.
    uint32_t* tags;      // Of grains, by which their springs know each other.
    F4* wall_springs;

    SortEntry* order;         // Each one's cell, and its index in the part.
    I4 first_cell, last_cell; // The second is from the first.
    int32_t bucket_shift;     // A *bucket* is the cells whose keys differ only in this many low bits.
    int32_t* block_starts;
    float* allowances;           // By block: how much further it may move before its walls must be found anew.
    Neighborhood* neighborhoods; // The first is of its own particles.

    F4* planes; // MOST_WALLS for each particle: a normal, and how far along it the wall is.
    Wall* walls;
    uint8_t* wall_counts;
    int32_t* pressing;   // The particles that have a dynamic wall.
    WallMotion* motions; // By link.
    WallLoad* loads;
    int32_t* surfaces; // The links to bodies that have triangles.
    F4* starts;        // If there are any: where each particle began this sub-step.
    Touch* touches;    // Null unless it may meet a deformable.

    int32_t count, block_count, neighborhood_count, pressing_count, surface_count;
    int32_t dynamic_count; // Its first links, which lead to dynamic bodies.
    float spacing, mass;
    float stiffness;      // The square of the speed of sound in use.
    float friction;       // Between its grains.
    float wall_viscosity; // Of a liquid: its kinematic one over half a spacing.
    float interval;       // From one kick to the next.
    float lead;           // In seconds: how far ahead forces are taken, which damps sound.
    float since;          // From when the walls were found to the end of this micro-step.
    float leaving;        // How far a particle may have left a body in that time.
    float owed;           // The time for which viscosity has not yet acted.
    float burden;         // The greatest mass over area of a dynamic body that it presses on.
    float bearing;        // The mean overlap of grains with dynamic bodies.
    bool grains;
    bool fresh; // It has had no kick since it was sorted.
} Cloud;

INLINE void cloud_run(Cloud* cloud, Task* task, int32_t count, int32_t grain) {
    member_run(cloud->member, task, cloud, count, grain);
}

INLINE F4x4 gather_rows(const F4* rows, const I4* group) {
    const int32_t* indices = (const int32_t*)group;
    return f4_transpose(rows[indices[0]], rows[indices[1]], rows[indices[2]], rows[indices[3]]);
}

INLINE Wide3 wide3_of_row(F4 row) {
    return (Wide3){f4(row[0]), f4(row[1]), f4(row[2])};
}

INLINE F4 wide3_total(Wide3 sums) {
    F4x4 rows = f4_transpose(sums.x, sums.y, sums.z, f4(0));
    return (rows.row[0] + rows.row[1]) + (rows.row[2] + rows.row[3]);
}

// How far a point is from a wall that has moved by a shift and a turn.
INLINE float wall_distance(F4 plane, const WallMotion* motion, F4 shift, F4 turn, F4 point) {
    if (motion->moves) point -= shift + row_cross(turn, point - motion->center);
    return row_dot(plane, point * XYZ) - plane[3];
}

// The same for a particle, as forces see it.
INLINE float wall_distance_ahead(const Cloud* cloud, int32_t i, int32_t wall) {
    const WallMotion* motion = &cloud->motions[cloud->walls[wall].link];
    return wall_distance(cloud->planes[wall], motion, motion->shift, motion->turn,
                         cloud->at[i] + cloud->velocity[i] * motion->lead);
}

// How much too near to a wall a place is, at the end of this micro-step.
INLINE float wall_depth(const Cloud* cloud, int32_t wall, const Partner* partner, F4 place) {
    const WallMotion* motion = &cloud->motions[cloud->walls[wall].link];
    return min_f(cloud->walls[wall].least + cloud->leaving, HARD_RADIUS * cloud->spacing) -
           wall_distance(cloud->planes[wall], motion, partner->shift - motion->seen_shift,
                         partner->turn - motion->seen_turn, place);
}

// How far a particle has slid along a wall since the last kick.
INLINE F4 wall_slip(const Cloud* cloud, int32_t i, int32_t wall) {
    const WallMotion* motion = &cloud->motions[cloud->walls[wall].link];
    F4 normal = cloud->planes[wall] * XYZ;
    F4 slip = (cloud->velocity[i] - motion->belt) * cloud->interval;
    if (motion->moves) slip -= (motion->slip + row_cross(motion->slip_turn, cloud->at[i] - motion->center)) * XYZ;
    return slip - normal * row_dot(normal, slip);
}

INLINE F4 wall_rest(const Cloud* cloud, int32_t i, int32_t wall) {
    const WallMotion* motion = &cloud->motions[cloud->walls[wall].link];
    return motion->moves ? (motion->rest + row_cross(motion->rest_spin, cloud->at[i] - motion->center)) * XYZ : f4(0);
}

// What a wall does to a particle in a kick, for a unit of its mass: an acceleration, and how that grows with a move of
// the wall along its normal, and in any direction.
typedef struct WallForce {
    F4 acceleration;
    float firmness, grip;
} WallForce;

// cloud.c. Each but the first acts on all the clouds of a cluster.
int32_t cloud_lay_out(Cluster* cluster, Cloud* cloud, const GamePart* part, Arena* arena); // Gives its most links.
void clouds_lay_out_neighborhoods(Cluster* cluster, Arena* arena);
void clouds_prepare(Cluster* cluster);
float clouds_rate(const Cluster* cluster); // The kicks a second that they need.
void clouds_kick(Cluster* cluster);
void clouds_move(Cluster* cluster);
void clouds_store(Cluster* cluster);

// neighbors.c. The lists are for the places that particles will have in `ahead` seconds.
void cloud_sort(Cloud* cloud, float ahead);
void cloud_list_neighbors(Cloud* cloud); // Once every cloud has those places in `ahead`.

// walls.c
void walls_note_poses(Cloud* cloud, bool before); // Of the partners, before this micro-step or after it.
void walls_find(Cloud* cloud);
Collider walls_collider(const Cloud* cloud, int32_t link);           // As it was last seen, from its centre of mass.
Box cloud_swept_box(const Cloud* cloud, int32_t first, int32_t end); // Of the paths of some particles in a sub-step.

// crossings.c
void crossings_undo(Cloud* cloud);

// loads.c
void loads_aim(Cloud* cloud); // Sets the motions for a kick.
void loads_exchange(Cloud* cloud);
void loads_hold_off(Cloud* cloud); // Keeps particles their hard radius from dynamic bodies.

// liquid.c
void liquid_press(void* context, int32_t begin, int32_t end);
void liquid_push(void* context, int32_t begin, int32_t end);
void liquid_smooth(void* context, int32_t begin, int32_t end);
void liquid_add_pressures(const Cloud* cloud, const Neighborhood* neighborhood, F4* velocities, int32_t begin,
                          int32_t end);
void liquid_press_again(Cloud* cloud, int32_t i); // After its walls have moved.
float liquid_smoothing_rate(const Cloud* cloud);  // The passes a second that its viscosity needs, at a share of 1.
float liquid_cohesion(const Cloud* cloud);        // The factor on the pull between its particles.
float liquid_wall_viscosity(const Cloud* cloud);
WallForce liquid_wall_force(const Cloud* cloud, int32_t i, int32_t wall);

// grains.c
float grains_friction(float angle_of_repose);
void grains_take(Cloud* cloud, int32_t i); // Its radius, its tag and the spring of its walls.
void grains_take_springs(const Cloud* cloud, int32_t i);
void grains_store_springs(const Cloud* cloud, int32_t i);
void grains_push(void* context, int32_t begin, int32_t end);
WallForce grains_wall_force(const Cloud* cloud, int32_t i, int32_t wall, F4* spring);

// sheets.c
void sheets_box_patches(Member* member);
void sheets_find(Cloud* cloud);
void sheets_solve(Cloud* cloud);
