// What the host last said about the train, and whether that can still be believed. Plain C++.
#pragma once

#include "Line.h"

namespace cab {

// The fields of $S, $H and $T in their order on the wire, and then the hands of the clock.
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
  ClockMs,    // since midnight
  Position,   // m
  Reservoir,  // kPa
  SpeedPercent,
  TrainReverser,
  SignedCurrent,  // A, negative in dynamic brake
  Hour,
  Minute,
  Second,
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
  AnyFault = 0x8000,  // not on the wire: it is on while the fault code is not 0
};

constexpr Signal operator|(Signal left, Signal right) {
  return static_cast<Signal>(static_cast<uint16_t>(left) | static_cast<uint16_t>(right));
}

// The protocol allows 500 ms to show a stale state. The other 60 ms let slow digits draw their dashes.
const uint16_t STALE_AFTER_MS = 440;

class State {
 public:
  State();
  void takeTrain(Fields fields, uint32_t nowMs);
  void takeHandles(Fields fields);
  void takeSlowReadings(Fields fields);
  // Takes $N, which holds one needle at a position. It replaces the train's state, and goes stale as that
  // does.
  void takeNudge(Fields fields, uint32_t nowMs);
  // True at the moment when the state goes stale.
  bool expire(uint32_t nowMs);

  // While stale, as at boot, there are no values, no signals and no fault code.
  bool stale() const { return stale_; }
  bool has(Value value) const { return raw(value) != NONE; }
  // True if the state is fresh, but the host has left this value out.
  bool isUnknown(Value value) const;
  // A value in the units noted in the Value enum, or 0 if there is none.
  float reading(Value value) const;
  bool isOn(Signal signal) const;
  // The host's fault code, from 1 to 9, or 0 when all is well.
  uint8_t fault() const;
  // The integer as it was on the wire, or NONE.
  int32_t raw(Value value) const;
  // True once any part has looked for a field of $T, which the host sends only when asked.
  bool wantsSlowReadings() const { return wantsSlowReadings_; }
  // The number of the needle that is being calibrated, or 0; and where it is to stand.
  uint8_t nudgedNeedle() const { return nudgedNeedle_; }
  float nudgedPosition() const { return nudgedHundredths_ / 100.0f; }

 private:
  void take(Fields fields, Value first, Value last);

  int32_t values_[static_cast<uint8_t>(Value::SignedCurrent) + 1];
  uint32_t takenMs_ = 0;
  bool stale_ = true;
  mutable bool wantsSlowReadings_ = false;
  uint8_t nudgedNeedle_ = 0;
  uint16_t nudgedHundredths_ = 0;
};

// What a needle or digits show. A plain Value is in its usual unit; inMph(Value::Speed) is in another.
struct ValueInUnit {
  enum Unit : uint8_t { Usual, Mph, Psi, Bar };

  constexpr ValueInUnit(Value shown, Unit in = Usual) : value(shown), unit(in) {}
  float reading(const State &state) const;

  Value value;
  Unit unit;
};

constexpr ValueInUnit inMph(Value value) { return {value, ValueInUnit::Mph}; }
constexpr ValueInUnit inPsi(Value value) { return {value, ValueInUnit::Psi}; }
constexpr ValueInUnit inBar(Value value) { return {value, ValueInUnit::Bar}; }

}  // namespace cab
