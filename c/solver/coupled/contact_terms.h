// Contacts as terms. Each has a patch, and also a ball term if it has rolling resistance.
#pragma once

#include "solver/coupled/pressure_center.h"
#include "solver/coupled/problem.h"

// The data of a contact that its patch does not hold.
typedef struct ContactTerm {
    Contact* contact;
    Term* term; // The patch. The term for rolling resistance, if there is one, comes next.
    PressureCenter pressure;
    double approach; // The friction centre's speed of approach, before the solve.
    F4 separation;   // At the end of the step.
} ContactTerm;

#define CONTACT_ROWS(flags) (PATCH_ROWS + ((flags)&CONTACT_ROLLS ? 3 : 0))

void contact_term_prepare(Problem* problem, Contact* contact, ContactTerm* record);

// Sets the bound on rolling resistance from the load. Returns the change, as a speed.
double contact_term_follow(const ContactTerm* record);

// Advances the separations by the speeds of `term`, which is the contact's own or its copy for position correction.
void contact_term_advance(const Problem* problem, ContactTerm* record, const Term* term);

// Sets the target speed to zero for the points that closed a gap fast in this step. False if there are none.
bool contact_term_stop(const Problem* problem, const ContactTerm* record);

// With `unchanged`, the contact's stored impulses are left exactly as they are.
void contact_term_store(const Problem* problem, const ContactTerm* record, bool unchanged);

// The sum of the contact's normal impulses.
double contact_term_load(const ContactTerm* record);
