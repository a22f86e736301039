#include "State.h"

namespace cab {

State::State() {
  for (int32_t &value : values_) value = NONE;
}

void State::takeTrain(Fields fields, uint32_t nowMs) {
  take(fields, Value::Sequence, Value::PeakBuff);
  takenMs_ = nowMs;
  stale_ = false;
  nudgedNeedle_ = 0;
}

void State::takeHandles(Fields fields) { take(fields, Value::HandlePower, Value::Reverser); }

void State::takeSlowReadings(Fields fields) { take(fields, Value::ClockMs, Value::SignedCurrent); }

void State::takeNudge(Fields fields, uint32_t nowMs) {
  const int32_t needle = fields.next(), hundredths = fields.next();
  if (needle < 1 || needle > 0xFF || hundredths < 0 || hundredths > 0xFFFF) return;
  nudgedNeedle_ = needle;
  nudgedHundredths_ = hundredths;
  takenMs_ = nowMs;
  stale_ = true;
}

void State::take(Fields fields, Value first, Value last) {
  for (uint8_t index = static_cast<uint8_t>(first); index <= static_cast<uint8_t>(last); index++) {
    values_[index] = fields.next();
  }
}

bool State::expire(uint32_t nowMs) {
  if ((stale_ && nudgedNeedle_ == 0) || nowMs - takenMs_ < STALE_AFTER_MS) return false;
  stale_ = true;
  nudgedNeedle_ = 0;
  takeSlowReadings(Fields("T"));  // or the next run would begin with this one's clock
  return true;
}

int32_t State::raw(Value value) const {
  if (stale_) return NONE;
  wantsSlowReadings_ |= value >= Value::ClockMs;
  if (value < Value::Hour) return values_[static_cast<uint8_t>(value)];
  const int32_t clockMs = values_[static_cast<uint8_t>(Value::ClockMs)];
  if (clockMs == NONE) return NONE;
  return clockMs / (value == Value::Hour ? 3600000 : value == Value::Minute ? 60000 : 1000) % 60;
}

// An empty field of $H means only that no controller has that handle.
bool State::isUnknown(Value value) const {
  return !stale_ && !has(value) && (value < Value::HandlePower || value > Value::Reverser);
}

float State::reading(Value value) const {
  if (!has(value)) return 0;
  const float onWire = raw(value);
  if (value == Value::Speed || value == Value::StopDistance || value == Value::SpeedPercent) {
    return onWire / 10;
  }
  if (value == Value::PeakDraft || value == Value::PeakBuff) return onWire * 10;
  return onWire;
}

bool State::isOn(Signal signal) const {
  const uint16_t anyFault = static_cast<uint16_t>(Signal::AnyFault);
  const uint16_t lamps = has(Value::Lamps) ? raw(Value::Lamps) & (anyFault - 1) : 0;
  return ((fault() != 0 ? lamps | anyFault : lamps) & static_cast<uint16_t>(signal)) != 0;
}

uint8_t State::fault() const {
  const int32_t code = raw(Value::Fault);
  return code < 0 ? 0 : code > 9 ? 9 : code;
}

float ValueInUnit::reading(const State &state) const {
  const float KMH_PER_MPH = 1.609344f, KPA_PER_PSI = 6.894757f, KPA_PER_BAR = 100;
  const float usual = state.reading(value);
  if (unit == Usual) return usual;
  return usual / (unit == Mph ? KMH_PER_MPH : unit == Psi ? KPA_PER_PSI : KPA_PER_BAR);
}

}  // namespace cab
