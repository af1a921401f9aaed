#pragma once

#include "solver/impacts/impact.h"

// Keeps what an impact's contacts and joints bore, for impacts_report. False when memory has run out.
bool impact_note_impulses(const Impact* impact);

// Puts the bodies that were struck at the starts of their new paths. False when memory has run out.
bool paths_commit(Paths* paths);
