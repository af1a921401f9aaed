#pragma once

// Milliseconds from an arbitrary start. For profiling only: no result may depend on it.
double clock_milliseconds(void);
