#pragma once

#include "solver/soft/soft_step.h"

// Deals the awake contacts into bundles, and lays out the step's arrays. False when memory has run out.
bool bundle_contacts(World* world, SoftStep* step);
