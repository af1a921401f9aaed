// Keeps an island's joints from adding energy. One long step follows a swing only roughly, so what its locks, limits
// and steadying terms do is charged to a credit, as in a mechanism.
#pragma once

#include "solver/coupled/joint_terms.h"

// `mending` is the change that moved the bodies besides, or null. An island that hangs from the world pays a small debt
// by slowing down. False if there is a debt that cannot be paid, so that the soft solver must take the step.
bool joint_terms_settle_energy(JointTerms* joints, const Six* mending);

// Leaves the credit with the joints, for the next step.
void joint_terms_store_credit(const JointTerms* joints);
