#include "Lamps.h"

namespace cab {
namespace {

const uint16_t FLASH_MS = 200;
const uint8_t PAUSE_IN_FLASH_LENGTHS = 4;

}  // namespace

void Lamp::begin() {
  light(false);  // first, or a relay that switches on a low input would click at every boot
  pinMode(pin_, OUTPUT);
}

void FaultLamp::show(const State &state) {
  if (state.fault() != fault_) {
    fault_ = state.fault();
    faultSinceMs_ = millis();
  }
  bool lit = state.stale();
  if (fault_ != 0) {
    const uint8_t beat = (millis() - faultSinceMs_) / FLASH_MS % (2 * fault_ + PAUSE_IN_FLASH_LENGTHS);
    lit = beat < 2 * fault_ && beat % 2 == 0;
  }
  digitalWrite(pin_, lit);
}

const Buzzer *Buzzer::sounding_ = nullptr;

void Buzzer::show(const State &state) {
  const bool on = state.isOn(signal_);
  if (on && !sounding_) {
    sounding_ = this;
    tone(pin_, pitchHz_);
  } else if (!on && sounding_ == this) {
    sounding_ = nullptr;
    noTone(pin_);
  }
}

void LimitRing::begin() {
  pinMode(data_, OUTPUT);
  pinMode(clock_, OUTPUT);
  pinMode(latch_, OUTPUT);
}

void LimitRing::show(const State &state) {
  wantedLamp_ = -1;
  if (state.has(value_)) {
    const int32_t limitKmh = state.reading(value_);
    while (wantedLamp_ + 1 < count_ && limitsKmh_[wantedLamp_ + 1] <= limitKmh) wantedLamp_++;
  }
  sendDue_ = true;  // even with no change, so that noise cannot leave the wrong lamp lit
}

// Shifts out one chip's lamps per pass of the loop, the farthest chip first.
void LimitRing::poll(uint32_t) {
  if (chipsLeft_ == 0) {
    if (!sendDue_) return;
    sendDue_ = false;
    sendingLamp_ = wantedLamp_;
    chipsLeft_ = (count_ + 7) / 8;
    digitalWrite(latch_, LOW);
  }
  chipsLeft_--;
  const bool onThisChip = sendingLamp_ >= 0 && sendingLamp_ / 8 == chipsLeft_;
  shiftOut(data_, clock_, MSBFIRST, onThisChip ? 1 << sendingLamp_ % 8 : 0);
  if (chipsLeft_ == 0) digitalWrite(latch_, HIGH);
}

}  // namespace cab
