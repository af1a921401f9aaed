// Contacts as terms: a patch each, and a ball against rolling for those that resist it.
#pragma once

#include "solver/coupled/contact_spot.h"
#include "solver/coupled/problem.h"

// What a patch does not know of its contact.
typedef struct ContactTerm {
    Contact* contact;
    Term* term; // The ball, if there is one, comes next.
    Spot spot;
    double approach; // Of the friction centre, before the solve.
    F4 separation;   // As the step leaves it.
} ContactTerm;

#define CONTACT_ROWS(flags) (PATCH_ROWS + ((flags)&CONTACT_ROLLS ? 3 : 0))

void contact_term_prepare(Problem* problem, Contact* contact, ContactTerm* record);

// Sets the bound on rolling resistance from the load. Returns the change, as a speed.
double contact_term_follow(const ContactTerm* record);

// Moves the separations by the speeds of a term: its own, or a copy.
void contact_term_advance(const Problem* problem, ContactTerm* record, const Term* term);

// Asks the points that were struck to stop. False if there are none.
bool contact_term_stop(const Problem* problem, const ContactTerm* record);

// With `unchanged`, the contact keeps the very bits of its impulses.
void contact_term_store(const Problem* problem, const ContactTerm* record, bool unchanged);

// The sum of its normal impulses.
double contact_term_load(const ContactTerm* record);
