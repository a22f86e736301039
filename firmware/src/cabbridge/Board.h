// The conversation with the host, on Serial.
#pragma once

#include <stdint.h>

namespace cab {

// Call once, in setup(). The board introduces itself with the first 32 characters of `name`.
// A sketch made from a board file also gives a `fingerprint`, by which `firmware calibrate` recognises it.
void begin(const char *name, uint16_t fingerprint = 0);

// Call from loop(), which must not delay().
void update();

}  // namespace cab
