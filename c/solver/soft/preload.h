// A contact that comes from the coupled solver bears its load with no overlap. As a spring it would sink by R λ / β,
// and a tall stack would drop. So that much is taken off its separations, as a *preload*, for as long as the load
// lasts.
#pragma once

#include "solver/soft/bundle.h"

#define CONTACT_MAY_PRELOAD (CONTACT_EXACT | CONTACT_PRELOADED)

// Takes the preloads off a bundle's separations, after it is prepared.
void preload_bundle(const SoftContacts* contacts, int32_t index);

// Adds the preloads back to the contacts' separations, after the bundle is stored.
void preload_store(const SoftContacts* contacts, int32_t index);
