// The line that tells the host where the controls are.
#pragma once

#include "Part.h"

namespace cab {

// $L, or else $M where there is a cam switch or a held function, which $L has no fields for.
LineWriter reportLine(const Positions &positions);

}  // namespace cab
