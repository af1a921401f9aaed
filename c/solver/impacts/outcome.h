#pragma once

#include "solver/impacts/impact.h"

// Records the impulses of an impact's contacts and joints, for impacts_report. False when memory has run out.
bool impact_record_impulses(const Impact* impact);

// Puts the bodies that were struck at the starts of their new paths. False when memory has run out.
bool paths_commit(Paths* paths);
