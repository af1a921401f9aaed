// Cairn: 3D rigid-body physics. These headers are the whole C API, and list what the WebAssembly module exports.
//
// Y is up, angles are radians, and vectors are in world axes unless they are called local. Quaternions are normalised
// on entry. A call that returns anything but CN_OK has changed nothing, apart from a step that runs out of memory.
// Use a world from one thread at a time. Shapes are immutable and may be shared by any worlds on any threads.
// Pointer arguments must not be null unless a function says so. Include this file, and not its parts.
#ifndef CAIRN_H
#define CAIRN_H

#include "cairn/abi.h"
#include "cairn/accelerometer.h"
#include "cairn/base.h"
#include "cairn/bodies.h"
#include "cairn/character.h"
#include "cairn/deformables.h"
#include "cairn/events.h"
#include "cairn/exact.h"
#include "cairn/flight.h"
#include "cairn/forces.h"
#include "cairn/fracture.h"
#include "cairn/host.h"
#include "cairn/joints.h"
#include "cairn/participants.h"
#include "cairn/particles.h"
#include "cairn/parts.h"
#include "cairn/queries.h"
#include "cairn/ragdoll.h"
#include "cairn/recordings.h"
#include "cairn/saved_data.h"
#include "cairn/shapes.h"
#include "cairn/sized_calls.h"
#include "cairn/things.h"
#include "cairn/transmissions.h"
#include "cairn/vehicle.h"
#include "cairn/world.h"

#endif
