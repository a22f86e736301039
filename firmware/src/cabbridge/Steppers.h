// Instrument steppers: the X27, the VID29 and their kin. Positions are in degrees from the lower stop.
#pragma once

#include "Needles.h"

namespace cab {

struct Motor {
  uint16_t sweepSteps;  // from stop to stop
  uint16_t sweepDegrees;
  uint16_t degreesPerSecond;
  bool isReversed;
};

// 125 degrees a second is the most at which a VID29 may start and stop without a ramp; an X27 allows 250.
constexpr Motor X27 = {945, 315, 125, false};
constexpr Motor X27_MICROSTEPPED = {3780, 315, 125, false};

// The same motor, homing to its other stop and turning the other way.
constexpr Motor reversed(Motor motor) {
  return {motor.sweepSteps, motor.sweepDegrees, motor.degreesPerSecond, !motor.isReversed};
}

class Stepper : public Needle {
 public:
  void poll(uint32_t nowUs) override;
  void home() override;

 protected:
  Stepper(ValueInUnit value, Dial dial, Motor motor);
  virtual void step(bool forward) = 0;

 private:
  void moveTo(float angle) override;
  float topPosition() const override { return motor_.sweepDegrees; }

  const Motor motor_;
  const float stepsPerDegree_;
  const uint32_t stepEveryUs_;
  uint32_t steppedUs_ = 0;
  uint16_t position_ = 0;
  uint16_t target_ = 0;
  bool homing_ = false;
};

// A motor wired straight to four pins, in the order of its contacts.
class StepperNeedle : public Stepper {
 public:
  StepperNeedle(ValueInUnit value, Dial dial, uint8_t pin1, uint8_t pin2, uint8_t pin3, uint8_t pin4,
                Motor motor = X27)
      : Stepper(value, dial, motor), pins_{pin1, pin2, pin3, pin4} {}
  void begin() override;

 private:
  void step(bool forward) override;
  void energise();

  const uint8_t pins_[4];
  uint8_t phase_ = 0;
};

// A motor behind a step and direction driver, such as a VID6606. Direction is high going up the scale.
class StepDirNeedle : public Stepper {
 public:
  StepDirNeedle(ValueInUnit value, Dial dial, uint8_t stepPin, uint8_t directionPin,
                Motor motor = X27_MICROSTEPPED)
      : Stepper(value, dial, motor), stepPin_(stepPin), directionPin_(directionPin) {}
  void begin() override;

 private:
  void step(bool forward) override;

  const uint8_t stepPin_;
  const uint8_t directionPin_;
};

}  // namespace cab
