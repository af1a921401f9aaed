// Carries bodies, joints and pairs from one world to their like in another, which is otherwise left as it is. A state
// of one thing (thing.h) holds these records, and a step of only some things (step/shadow.h) passes them directly.
//
// The order of unpacking is: joints' settings, bodies, joints' histories, pairs, and last sleep.
#pragma once

#include "state/stored_contacts.h"
#include "state/stored_world.h"

typedef struct CarriedBody {
    StoredBody stored;
    CachedBody cached;
    Trend trend;
    Depenetration depenetration;
} CarriedBody;

typedef struct CarriedJoint {
    StoredJoint stored;
    cn_JointOptions options;
    CachedJoint cached;
    cn_AxisDef axes[CN_AXIS_COUNT]; // Only the first `stored.axis_count` of these two are set.
    CachedAxis axis_caches[CN_AXIS_COUNT];
} CarriedJoint;

// A pair without its contacts.
typedef struct CarriedPair {
    double clearance; // As in ActivePair, less what both bodies have swung.
    Vec3 axis;
    CachedFeatures features;
} CarriedPair;

// How the records came.
typedef struct Arrival {
    World* world;
    float ratio; // See warm_start_ratio.
    bool cached; // Whether they have their caches, and these fit the bodies' shapes.
} Arrival;

// Makes the world as if its last collision step had been of `dt`, so that arriving impulses keep their bits.
void take_time_step(World* world, float dt);

// For records whose impulses are of a collision step of `dt`. A world that has not stepped yet takes that length for
// its own, so that the impulses need not be scaled there and back.
Arrival arrival_at(World* world, float dt, bool cached);

void body_pack(const World* world, int32_t slot, CarriedBody* carried);
void joint_pack(const World* world, int32_t index, CarriedJoint* carried);
CarriedPair pair_pack(const World* world, int32_t index);

// The body is left awake, and the caller must then refresh or unpack each of its pairs.
void body_unpack(const Arrival* arrival, int32_t slot, const CarriedBody* carried);

// There must be room for the axes. A joint keeps its frames.
void joint_unpack_settings(World* world, int32_t index, const CarriedJoint* carried);
void joint_unpack_history(const Arrival* arrival, int32_t index, const CarriedJoint* carried);

// A pair that is being given its contacts, in their order.
typedef struct PairArrival {
    const Arrival* arrival;
    int32_t index;
    bool flipped; // The body that was side A is side B here.
    bool exact;   // The bodies stand against each other just as they did.
} PairArrival;

// Finds or makes the pair of two bodies, given in the order that they had. It is NONE if they cannot have contacts
// here, or have some already. There must be room for the pair and its contacts.
PairArrival pair_unpack_begin(const Arrival* arrival, int32_t first, int32_t second, bool exact);
void pair_unpack_contact(const PairArrival* pair, Contact* contact);
void pair_unpack_end(const PairArrival* arrived, const CarriedPair* carried);

// All three, for a pair of another world whose bodies stand as `first` and `second` do here.
void pair_carry(const Arrival* arrival, const World* from, int32_t index, int32_t first, int32_t second);

// Room for this many more pairs of any kind, and contacts. False when memory has run out.
bool pairs_reserve_arrivals(World* world, int32_t pairs, int32_t contacts);

// Ends a pair's contacts with no event, and empties its cache, so that others can take their place.
void pair_vacate(World* world, int32_t index);

// Whether a dynamic body has a contact or a joint with a dynamic body for which `is_member` is false.
typedef bool Membership(const void* context, int32_t slot);
bool body_leans_outward(const World* world, int32_t slot, Membership* is_member, const void* context);

// Puts a body's island to sleep, if it is awake.
void body_unpack_sleep(World* world, int32_t slot);
