// The conversation with the host, on Serial.
#pragma once

namespace cab {

// Call once, in setup(). The board introduces itself with the first 32 characters of `name`.
void begin(const char *name);

// Call from loop(), which must not delay().
void update();

}  // namespace cab
