// Needles that follow an output level: moving-coil meters and servos.
#pragma once

#include "Dial.h"
#include "Part.h"

namespace cab {

class Needle : public Indicator {
 public:
  void show(const State &state) override { moveTo(dial_.position(state.reading(value_))); }

 protected:
  Needle(Value value, Dial dial) : value_(value), dial_(dial) {}
  virtual void moveTo(float position) = 0;

 private:
  const Value value_;
  const Dial dial_;
};

// A call to one of these that survives optimisation stops the build with its message.
void refuseMeterPin() __attribute__((error("A MeterNeedle needs a PWM pin: 3, 5, 6, 9, 10 or 11")));
void refuseServoPin() __attribute__((error("A ServoNeedle needs pin 9 or 10")));

// A moving-coil meter on a PWM pin. Positions are in percent of full output.
class MeterNeedle : public Needle {
 public:
  __attribute__((always_inline)) MeterNeedle(Value value, Dial dial, uint8_t pin)
      : Needle(value, dial), pin_(pin) {
    if (__builtin_constant_p(pin) && !digitalPinHasPWM(pin)) refuseMeterPin();
  }
  void begin() override { pinMode(pin_, OUTPUT); }

 private:
  void moveTo(float percent) override;

  const uint8_t pin_;
};

// A hobby servo. Positions are in degrees, 0 to 180. Timer 1 makes the pulses in hardware, so serial
// interrupts cannot shake the needle; neither of that timer's pins can then drive a meter.
class ServoNeedle : public Needle {
 public:
  __attribute__((always_inline)) ServoNeedle(Value value, Dial dial, uint8_t pin)
      : Needle(value, dial), pin_(pin) {
#ifdef __AVR_ATmega328P__
    if (__builtin_constant_p(pin) && pin != 9 && pin != 10) refuseServoPin();
#endif
  }
  void begin() override;

 private:
  void moveTo(float angle) override;

  const uint8_t pin_;
};

}  // namespace cab
