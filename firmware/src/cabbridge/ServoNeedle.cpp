#include <math.h>

#include "Needles.h"

namespace cab {
namespace {

// The frame and the range of Arduino's Servo library, so that angles carry over from it.
const uint16_t FRAME_US = 20000;
const float SHORTEST_US = 544;
const float US_PER_DEGREE = (2400 - SHORTEST_US) / 180;

#if defined(ARDUINO_ARCH_AVR) && defined(ICR1)

const uint16_t TICKS_PER_US = F_CPU / 8 / 1000000;

// One output of a 16-bit timer. All such timers have their bits where timer 1 has them.
struct TimerOutput {
  volatile uint8_t *controlA, *controlB;
  volatile uint16_t *top, *compare;
  uint8_t connectBit;
};

#define TIMER_OUTPUT(n, x) \
  case TIMER##n##x:        \
    return {&TCCR##n##A, &TCCR##n##B, &ICR##n, &OCR##n##x, _BV(COM##n##x##1)};

TimerOutput timerOutput(uint8_t pin) {
  switch (digitalPinToTimer(pin)) {
    TIMER_OUTPUT(1, A) TIMER_OUTPUT(1, B)
#ifdef ICR3
    TIMER_OUTPUT(3, A)
#endif
#ifdef ICR5  // a Mega
    TIMER_OUTPUT(3, B) TIMER_OUTPUT(3, C)
    TIMER_OUTPUT(4, A) TIMER_OUTPUT(4, B) TIMER_OUTPUT(4, C)
    TIMER_OUTPUT(5, A) TIMER_OUTPUT(5, B) TIMER_OUTPUT(5, C)
#endif
  }
  return {};
}

// Fast PWM up to `top`, from the clock divided by 8. The timer's other outputs are left as they are.
void startTimer(uint8_t pin) {
  const TimerOutput output = timerOutput(pin);
  if (!output.top) return;
  *output.controlA = (*output.controlA & ~_BV(WGM10)) | _BV(WGM11);
  *output.controlB = _BV(WGM13) | _BV(WGM12);
  *output.top = FRAME_US * TICKS_PER_US - 1;  // writable only once the mode is set
  *output.controlB |= _BV(CS11);
}

bool pulseByTimer(uint8_t pin, float pulseUs) {
  const TimerOutput output = timerOutput(pin);
  if (!output.top) return false;
  *output.compare = lround(pulseUs * TICKS_PER_US) - 1;
  *output.controlA |= output.connectBit;
  return true;
}

#else

void startTimer(uint8_t) {}
bool pulseByTimer(uint8_t, float) { return false; }

#endif

uint32_t lastPulsedPassUs;

}  // namespace

void ServoNeedle::begin() {
  startTimer(pin_);
  pinMode(pin_, OUTPUT);
}

void ServoNeedle::moveTo(float angle) {
  const float pulseUs = SHORTEST_US + constrain(angle, 0, 180) * US_PER_DEGREE;
  if (!pulseByTimer(pin_, pulseUs)) polledPulseUs_ = lround(pulseUs);
}

// A pulse blocks the loop for up to 2.4 ms, so only one servo is pulsed per pass, or serial input would be
// lost.
void ServoNeedle::poll(uint32_t nowUs) {
  if (polledPulseUs_ == 0 || nowUs - pulsedUs_ < FRAME_US || nowUs == lastPulsedPassUs) return;
  pulsedUs_ = lastPulsedPassUs = nowUs;
  const uint32_t startUs = micros();
  digitalWrite(pin_, HIGH);
  while (micros() - startUs < polledPulseUs_) continue;
  digitalWrite(pin_, LOW);
}

}  // namespace cab
