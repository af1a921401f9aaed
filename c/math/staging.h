// Cuts long kernels into stages. V8 does all the loads of a block first and puts its arithmetic off until a store needs
// it, so a long block spills nearly every value. It also repeats that arithmetic in each branch that uses the result.
// A value that is *staged* is stored where it is worked out, which prevents both. It is returned unchanged.
#pragma once

#include "math/wide.h"

INLINE F4 f4_staged(F4 x) {
#ifdef __EMSCRIPTEN__
    volatile F4 stored = x;
    (void)&stored;
#endif
    return x;
}

INLINE Wide3 wide3_staged(Wide3 v) {
    f4_staged(v.x);
    f4_staged(v.y);
    f4_staged(v.z);
    return v;
}

INLINE WideQuat wide_quat_staged(WideQuat q) {
    wide3_staged(q.v);
    f4_staged(q.w);
    return q;
}
