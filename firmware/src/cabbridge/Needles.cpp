#include "Needles.h"

#include <math.h>

#include "Chip.h"

namespace cab {

uint8_t Needle::declared_ = 0;

void Needle::show(const State &state) {
  if (state.nudgedNeedle() == number_) {
    moveTo(state.nudgedPosition());
  } else if (state.isUnknown(value_.value)) {
    moveTo(dial_.offScale(topPosition()));
  } else {
    moveTo(dial_.position(value_.reading(state)));
  }
}

void MeterNeedle::begin() {
  chip::setUpPwm();
  pinMode(pin_, OUTPUT);
}

void MeterNeedle::moveTo(float percent) {
  const float levelsPerPercent = ((1 << chip::PWM_BITS) - 1) / 100.0;
  analogWrite(pin_, lround(constrain(percent, 0, 100) * levelsPerPercent));
}

}  // namespace cab
