#include "Steppers.h"

#include <math.h>

namespace cab {
namespace {

const uint8_t PHASE_COUNT = 6;
// The levels of the motor's four contacts at each phase. Contact 1 is the highest bit.
const uint8_t PHASES[PHASE_COUNT] = {0b1001, 0b1000, 0b1110, 0b0110, 0b0111, 0b0001};
// The coils' pattern repeats after this many steps on a driver. It is a multiple of PHASE_COUNT, so it also
// suits a motor on four pins.
const uint8_t CYCLE_STEPS = 24;
const uint8_t MICROS_RESOLUTION_US = 8;

}  // namespace

Stepper::Stepper(ValueInUnit value, Dial dial, Motor motor)
    : Needle(value, dial),
      motor_(motor),
      stepsPerDegree_(static_cast<float>(motor.sweepSteps) / motor.sweepDegrees),
      stepEveryUs_(1e6 / (stepsPerDegree_ * motor.degreesPerSecond) + MICROS_RESOLUTION_US) {}

// There is no sensor, so suppose that the needle is past its upper stop and drive it all the way down.
// Whole cycles keep the coils' phase at the stop, and so the needle's zero, the same at every homing.
void Stepper::home() {
  if (homing_) return;
  homing_ = true;
  position_ = (motor_.sweepSteps / CYCLE_STEPS + 1) * CYCLE_STEPS + position_ % CYCLE_STEPS;
}

void Stepper::moveTo(float angle) {
  target_ = lround(constrain(angle, 0, motor_.sweepDegrees) * stepsPerDegree_);
}

void Stepper::poll(uint32_t nowUs) {
  const uint16_t goal = homing_ ? 0 : target_;
  if (position_ == goal || nowUs - steppedUs_ < stepEveryUs_) return;
  const bool rising = goal > position_;
  step(rising != motor_.isReversed);
  // Timed from the step itself, so that a late step is never followed by an early one.
  steppedUs_ = micros();
  position_ += rising ? 1 : -1;
  if (position_ == 0) homing_ = false;
}

void StepperNeedle::begin() {
  for (const uint8_t pin : pins_) pinMode(pin, OUTPUT);
  energise();
  home();
}

void StepperNeedle::step(bool forward) {
  phase_ = (phase_ + (forward ? 1 : PHASE_COUNT - 1)) % PHASE_COUNT;
  energise();
}

void StepperNeedle::energise() {
  for (uint8_t contact = 0; contact < 4; contact++) {
    digitalWrite(pins_[contact], bitRead(PHASES[phase_], 3 - contact));
  }
}

void StepDirNeedle::begin() {
  pinMode(stepPin_, OUTPUT);
  pinMode(directionPin_, OUTPUT);
  home();
}

void StepDirNeedle::step(bool forward) {
  // A driver needs each level for 450 ns, which is longer than a fast chip's digitalWrite() takes.
  digitalWrite(directionPin_, forward);
  delayMicroseconds(1);
  digitalWrite(stepPin_, HIGH);
  delayMicroseconds(1);
  digitalWrite(stepPin_, LOW);
}

}  // namespace cab
