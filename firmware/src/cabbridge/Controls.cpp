#include "Controls.h"

#include "Chip.h"

namespace cab {
namespace {

const int16_t FULL_SCALE = 1023;
// A lever's readings are averaged over this long before each sample. With the 4 ms between samples and the 3
// ms of a report, a move reaches the host within 10 ms.
const int32_t AVERAGE_OVER_US = 1500;
const int16_t FLICKER_COUNTS = 1;
const uint8_t LAST_FOUR_SAMPLES = 0b1111;

}  // namespace

void Lever::begin() { chip::setUpAdc(); }

// Takes one reading per pass of the loop: an AVR needs 0.1 ms for each, and a burst would hold up the
// steppers.
void Lever::watch(int32_t usToSample) {
  if (usToSample > 0 && usToSample <= AVERAGE_OVER_US) addReading();
}

void Lever::addReading() {
  sum_ += analogRead(pin_);
  count_++;
}

void Lever::sample(Positions &positions) {
  addReading();
  const int16_t reading = (sum_ + count_ / 2) / count_ >> (chip::ADC_BITS - 10);
  sum_ = count_ = 0;
  int16_t &reported = positions.lever(handle_);
  if (reported == Positions::NO_LEVER || abs(reading - reported) > FLICKER_COUNTS) reported = reading;
}

bool Contact::sampleClosed() {
  history_ = (history_ << 1 | (digitalRead(pin_) == closedLevel_)) & LAST_FOUR_SAMPLES;
  if (history_ == 0 || history_ == LAST_FOUR_SAMPLES) closed_ = history_ != 0;
  return closed_;
}

void Button::sample(Positions &positions) {
  const bool wasPressed = pressed_;
  pressed_ = contact_.sampleClosed();
  if (function_) {
    positions.functionChanges += pressed_ != wasPressed;
  } else if (pressed_) {
    positions.pressedKeys |= 1u << static_cast<uint8_t>(key_);
  }
}

void ReverserSwitch::begin() {
  forward_.begin();
  reverse_.begin();
}

void ReverserSwitch::sample(Positions &positions) {
  const bool forward = forward_.sampleClosed();
  const bool reverse = reverse_.sampleClosed();
  positions.lever(Handle::Reverser) = forward == reverse ? FULL_SCALE / 2 : forward ? FULL_SCALE : 0;
}

}  // namespace cab
