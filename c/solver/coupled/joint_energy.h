// Keeps an island's joints from adding energy. One long step follows a swing only roughly, so the work of locks, limits
// and steadying terms is charged to a credit, as in a mechanism. A negative credit is a *debt*.
#pragma once

#include "solver/coupled/joint_terms.h"

// `correction` is the x of position correction, or null. An island that hangs from the world pays a small debt by
// slowing down. False if a debt cannot be paid, so that the soft solver must take the step.
bool joint_terms_settle_energy(JointTerms* joints, const Six* correction);

// Stores the credit in the joints, for the next step.
void joint_terms_store_credit(const JointTerms* joints);
