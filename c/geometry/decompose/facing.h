// Parts of one mesh that face opposite ways, as a mirrored half does. Their windings would cancel where they cross.
#pragma once

#include "geometry/decompose/solid.h"

// If parts that reach the outside face both ways, turns all such parts outward, and those that lie wholly within others
// inward, as cavities. The nodes must be blank, and are left so. False when memory has run out.
bool solid_face_alike(Solid* solid);
