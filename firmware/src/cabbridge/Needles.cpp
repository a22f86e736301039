#include "Needles.h"

namespace cab {
namespace {

// The frame and the range of Arduino's Servo library, so that angles carry over from it.
const uint16_t SERVO_FRAME_US = 20000;
const float SERVO_SHORTEST_US = 544;
const float SERVO_US_PER_DEGREE = (2400 - SERVO_SHORTEST_US) / 180;
const uint16_t TIMER_TICKS_PER_US = F_CPU / 8 / 1000000;

}  // namespace

void MeterNeedle::moveTo(float percent) { analogWrite(pin_, lround(constrain(percent, 0, 100) * 2.55)); }

void ServoNeedle::begin() {
  // Fast PWM up to ICR1, from the clock divided by 8. The other pin's output is left as it is.
  TCCR1A = (TCCR1A & (_BV(COM1A1) | _BV(COM1B1))) | _BV(WGM11);
  TCCR1B = _BV(WGM13) | _BV(WGM12);
  ICR1 = SERVO_FRAME_US * TIMER_TICKS_PER_US - 1;  // writable only once the mode is set
  TCCR1B |= _BV(CS11);
  pinMode(pin_, OUTPUT);
}

void ServoNeedle::moveTo(float angle) {
  const float pulseUs = SERVO_SHORTEST_US + constrain(angle, 0, 180) * SERVO_US_PER_DEGREE;
  const uint16_t ticks = lround(pulseUs * TIMER_TICKS_PER_US) - 1;
  if (digitalPinToTimer(pin_) == TIMER1A) {
    OCR1A = ticks;
    TCCR1A |= _BV(COM1A1);
  } else if (digitalPinToTimer(pin_) == TIMER1B) {
    OCR1B = ticks;
    TCCR1A |= _BV(COM1B1);
  }
}

}  // namespace cab
