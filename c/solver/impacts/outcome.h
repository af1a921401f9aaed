#pragma once

#include "solver/impacts/blow.h"

// Keeps what a blow's contacts and joints bore, for impacts_report. False when memory has run out.
bool blow_note_impulses(const Blow* blow);

// Puts the bodies that were struck at the starts of their new paths. False when memory has run out.
bool paths_commit(Paths* paths);
