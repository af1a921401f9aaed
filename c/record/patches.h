// A state as its difference from an earlier one: runs of bytes, each after its cn_Span.
#pragma once

#include "state/container.h"

// The spans must be in order, and the last must end where the state does.
void patch_write(Writer* writer, const uint8_t* state, const cn_Span* spans, int32_t count);

// Turns the earlier state in the buffer into the later one. The patch need not be trusted.
cn_Result patch_apply(cn_Buffer* state, Reader patch);
