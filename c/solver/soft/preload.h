// A contact that comes from the coupled solver bears its load with no overlap. As a spring it would now sink by R λ /
// β, and a tall stack would drop. So its surfaces are taken to stand that far proud, for as long as the load lasts.
#pragma once

#include "solver/soft/bundle.h"

#define CONTACT_MAY_PRELOAD (CONTACT_EXACT | CONTACT_PRELOADED)

// After the bundle is prepared.
void preload_bundle(const SoftContacts* contacts, int32_t index);

// After it is stored.
void preload_store(const SoftContacts* contacts, int32_t index);
