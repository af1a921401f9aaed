#pragma once

#include "include/cairn/fracture.h"

// All of cn_body_fracture but destroying the body, which a recording has as a call of its own. A replay can then hand
// that over to its caller, as it does any other.
cn_Result fracture_make_pieces(cn_World* world, cn_BodyId id, const cn_FractureDef* def, cn_Fracture* fracture);
