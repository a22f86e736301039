#include "State.h"

namespace cab {

State::State() {
  for (int32_t &value : values_) value = NONE;
}

void State::takeTrain(Fields fields, uint32_t nowMs) {
  take(fields, Value::Sequence, Value::PeakBuff);
  takenMs_ = nowMs;
  stale_ = false;
}

void State::takeHandles(Fields fields) { take(fields, Value::HandlePower, Value::Reverser); }

void State::take(Fields fields, Value first, Value last) {
  for (uint8_t index = static_cast<uint8_t>(first); index <= static_cast<uint8_t>(last); index++) {
    values_[index] = fields.next();
  }
}

bool State::expire(uint32_t nowMs) {
  if (stale_ || nowMs - takenMs_ < STALE_AFTER_MS) return false;
  stale_ = true;
  return true;
}

float State::reading(Value value) const {
  if (!has(value)) return 0;
  const float onWire = raw(value);
  if (value == Value::Speed || value == Value::StopDistance) return onWire / 10;
  if (value == Value::PeakDraft || value == Value::PeakBuff) return onWire * 10;
  return onWire;
}

bool State::isOn(Signal signal) const {
  return has(Value::Lamps) && (raw(Value::Lamps) & static_cast<uint16_t>(signal)) != 0;
}

uint8_t State::fault() const {
  const int32_t code = raw(Value::Fault);
  return code < 0 ? 0 : code > 9 ? 9 : code;
}

}  // namespace cab
