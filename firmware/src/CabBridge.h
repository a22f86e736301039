// A replica cab's gauges and levers, connected to cabbridge. Declare each part at the top of the
// sketch, then call cab::begin() in setup() and cab::update() in loop().
#pragma once

#include "cabbridge/Board.h"
#include "cabbridge/Controls.h"
#include "cabbridge/Digits.h"
#include "cabbridge/Lamps.h"
#include "cabbridge/Needles.h"
#include "cabbridge/Steppers.h"
