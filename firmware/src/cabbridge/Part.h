// The two kinds of part. Each adds itself to a list when it is declared, so a sketch's loop never changes.
#pragma once

#include <Arduino.h>

#include "State.h"

namespace cab {

// Links every object of a kind into one list. They must last for ever, as globals do.
template <typename Kind>
class Enlisted {
 public:
  static Kind *first;
  Kind *const next;

  Enlisted(const Enlisted &) = delete;

 protected:
  Enlisted() : next(first) { first = static_cast<Kind *>(this); }
};

template <typename Kind>
Kind *Enlisted<Kind>::first = nullptr;

// A part that shows something. No method may wait: the serial buffer fills in 5 ms.
class Indicator : public Enlisted<Indicator> {
 public:
  virtual void begin() = 0;
  // Called after begin(), for each new state, and when the state goes stale.
  virtual void show(const State &state) = 0;
  // Called on every pass of the loop, to do the next small piece of any slow work.
  virtual void poll(uint32_t /* nowUs */) {}
  virtual void home() {}
};

enum class Handle : uint8_t { Power, Brake, Reverser };

// The fields of $L and $M. A change in any of them is reported at once.
struct Positions {
  static const int16_t NO_LEVER = -1;
  static const int8_t NO_CAM = -128, CAM_UNSETTLED = -127, CAM_BROKEN = -126;

  int16_t &lever(Handle handle) { return levers[static_cast<uint8_t>(handle)]; }
  int8_t &notch(Handle handle) { return notches[static_cast<uint8_t>(handle)]; }

  int16_t levers[3] = {NO_LEVER, NO_LEVER, NO_LEVER};
  uint16_t buttons = 0;
  // More bits for `buttons`. These are cleared before each sample, so several switches can share one.
  uint16_t pressedKeys = 0;
  uint16_t functionChanges = 0;  // counts the changes of every heldFunction()
  int8_t notches[3] = {NO_CAM, NO_CAM, NO_CAM};
  uint8_t powerNotches = 0, brakeNotches = 0, dynamicNotches = 0;
};

// A part that the driver moves.
class Control : public Enlisted<Control> {
 public:
  virtual void begin() = 0;
  // Called every 4 ms, for the part to update its own fields of `positions`.
  virtual void sample(Positions &positions) = 0;
  // Called on every pass of the loop, for a part that must look at its pins more often than that.
  virtual void watch(int32_t /* usToSample */) {}
  // The host's name for the function that this part is holding down, such as "emergency", or nullptr.
  virtual const char *heldFunction() const { return nullptr; }
  // A bit for each closed contact if this part is the cam switch of `handle`, and otherwise NONE.
  virtual int32_t camCode(int32_t /* handle */) const { return NONE; }
};

}  // namespace cab
