#pragma once

#include "parts/forces/field.h"

// Adds a force's loads to the awake bodies that it acts on, for this collision step.
void field_add_loads(World* world, const GamePart* part);
