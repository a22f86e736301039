// Needles that follow an output level: moving-coil meters and servos.
#pragma once

#include "Dial.h"
#include "Part.h"

namespace cab {

class Needle : public Indicator {
 public:
  void show(const State &state) override;

 protected:
  Needle(ValueInUnit value, Dial dial) : value_(value), dial_(dial), number_(++declared_) {}
  virtual void moveTo(float position) = 0;
  // The highest position that the needle can reach, or 0 if that is unknown.
  virtual float topPosition() const { return 0; }

 private:
  static uint8_t declared_;

  const ValueInUnit value_;
  const Dial dial_;
  const uint8_t number_;  // the needle's number in $N: 1 for the first in the sketch
};

#ifdef ARDUINO_ARCH_AVR
// A call to one of these that survives optimisation stops the build with its message.
void refuseMeterPin()
    __attribute__((error("A MeterNeedle needs a PWM pin: on an Uno, 3, 5, 6, 9, 10 or 11")));
void refuseServoPin() __attribute__((error("A ServoNeedle needs pin 9 or 10")));
#endif

// A moving-coil meter on a PWM pin. Positions are in percent of full output.
class MeterNeedle : public Needle {
 public:
  __attribute__((always_inline)) MeterNeedle(ValueInUnit value, Dial dial, uint8_t pin)
      : Needle(value, dial), pin_(pin) {
#ifdef ARDUINO_ARCH_AVR
    if (__builtin_constant_p(pin) && !digitalPinHasPWM(pin)) refuseMeterPin();
#endif
  }
  void begin() override;

 private:
  void moveTo(float percent) override;
  float topPosition() const override { return 100; }

  const uint8_t pin_;
};

// A hobby servo. Positions are in degrees, 0 to 180.
// On a pin of an AVR's 16-bit timer the timer makes the pulses, so serial interrupts cannot shake the
// needle; none of that timer's pins can then drive a meter. On any other pin or chip, poll() times them.
class ServoNeedle : public Needle {
 public:
  __attribute__((always_inline)) ServoNeedle(ValueInUnit value, Dial dial, uint8_t pin)
      : Needle(value, dial), pin_(pin) {
#ifdef __AVR_ATmega328P__
    if (__builtin_constant_p(pin) && pin != 9 && pin != 10) refuseServoPin();
#endif
  }
  void begin() override;
  void poll(uint32_t nowUs) override;

 private:
  void moveTo(float angle) override;
  float topPosition() const override { return 180; }

  const uint8_t pin_;
  uint16_t polledPulseUs_ = 0;  // stays 0 where a timer makes the pulses
  uint32_t pulsedUs_ = 0;
};

}  // namespace cab
