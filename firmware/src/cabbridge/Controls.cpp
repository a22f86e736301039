#include "Controls.h"

namespace cab {
namespace {

const int16_t FULL_SCALE = 1023;
const int16_t FLICKER_COUNTS = 1;
const uint8_t LAST_THREE_SAMPLES = 0b111;

}  // namespace

void Lever::sample(Positions &positions) {
  const int16_t reading = analogRead(pin_);
  int16_t &reported = positions.lever(handle_);
  if (reported == Positions::NO_LEVER || abs(reading - reported) > FLICKER_COUNTS) reported = reading;
}

bool Contact::sampleClosed() {
  history_ = (history_ << 1 | (digitalRead(pin_) == LOW)) & LAST_THREE_SAMPLES;
  if (history_ == 0 || history_ == LAST_THREE_SAMPLES) closed_ = history_ != 0;
  return closed_;
}

void Button::sample(Positions &positions) {
  bitWrite(positions.buttons, static_cast<uint8_t>(key_), contact_.sampleClosed());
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
