// Which contacts an impact acts through, and how.
#pragma once

#include "solver/impacts/paths.h"

// No impact moves more bodies at once. The solvers pass it on to the rest.
#define MOST_IMPACT_BODIES 64

// Whether a contact that closes at this speed rebounds.
bool contact_bounces(const World* world, const Contact* contact, const Closure* closure, float speed);

// Whether it is an impact though it does not. Springs would overshoot, and throw the striker back.
bool contact_may_thud(const World* world, const Contact* contact);
bool contact_thuds(const World* world, const Contact* contact, const Closure* closure, float speed);

// Whether an impact here could move the whole island, and is therefore followed through all of it.
bool impact_goes_deep(const World* world, const Contact* contact);

// Whether a contact that touches can only stop its bodies: it has no restitution, or a load presses it shut.
bool contact_supports(const World* world, const Contact* contact, const Closure* closure);
