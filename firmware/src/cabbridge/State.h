// What the host last said about the train, and whether that can still be believed. Plain C++.
#pragma once

#include "Line.h"

namespace cab {

// The fields of $S and then those of $H, in their order on the wire.
enum class Value : uint8_t {
  Sequence,
  Speed,  // km/h
  Limit,
  Atc,
  Power,  // notches on the train's scale
  Brake,
  NextLimit,
  NextLimitDistance,  // m
  StopDistance,
  BrakeCylinder,  // kPa
  BrakePipe,
  Current,  // A
  Lamps,
  Fault,
  PermittedSpeed,
  BrakingDistance,
  PeakDraft,  // kN
  PeakBuff,
  HandlePower,  // notches on the controller's scale
  HandleBrake,
  Reverser,
};

// The lamp bits of $S. Join several with | to mean any of them.
enum class Signal : uint16_t {
  DoorsClosed = 1,
  Emergency = 2,
  AtsWarning = 4,
  AtsBrake = 8,
  AtcBrake = 16,
  Overspeed = 32,
  Horn = 64,
  Reverse = 128,
  Interlock = 256,
};

constexpr Signal operator|(Signal left, Signal right) {
  return static_cast<Signal>(static_cast<uint16_t>(left) | static_cast<uint16_t>(right));
}

// The protocol allows 500 ms. The rest is the time that slow digits need to show their dashes.
const uint16_t STALE_AFTER_MS = 440;

class State {
 public:
  State();
  void takeTrain(Fields fields, uint32_t nowMs);
  void takeHandles(Fields fields);
  // True at the moment when the state goes stale.
  bool expire(uint32_t nowMs);

  // While stale, as at boot, there are no values, no signals and no fault code.
  bool stale() const { return stale_; }
  bool has(Value value) const { return raw(value) != NONE; }
  // In the units noted beside Value; 0 where there is none.
  float reading(Value value) const;
  bool isOn(Signal signal) const;
  // The host's code, from 1 to 9, or 0 when all is well.
  uint8_t fault() const;
  // The integer as it was on the wire, or NONE.
  int32_t raw(Value value) const { return stale_ ? NONE : values_[static_cast<uint8_t>(value)]; }

 private:
  void take(Fields fields, Value first, Value last);

  int32_t values_[static_cast<uint8_t>(Value::Reverser) + 1];
  uint32_t takenMs_ = 0;
  bool stale_ = true;
};

}  // namespace cab
