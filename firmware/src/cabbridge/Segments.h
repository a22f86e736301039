// What seven-segment digits show. Plain C++.
#pragma once

#include "State.h"

namespace cab {

// Fills `width` digits, the rightmost first: the value, or blanks where there is none; "E 1" for the
// host's fault 1; dashes while the state is stale. Bits 0 to 6 are segments A to G, and bit 7 is the point.
// Decimals give way to a number that needs the room, and a number that is still too wide is clamped.
void drawSegments(const State &state, ValueInUnit value, uint8_t decimals, uint8_t *digits, uint8_t width);

}  // namespace cab
