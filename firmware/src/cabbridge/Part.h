// The two kinds of part. Declaring one enlists it, so a sketch's loop never changes.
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

// The fields of $L.
struct Positions {
  static const int16_t NO_LEVER = -1;

  int16_t &lever(Handle handle) { return levers[static_cast<uint8_t>(handle)]; }

  int16_t levers[3] = {NO_LEVER, NO_LEVER, NO_LEVER};
  uint16_t buttons = 0;
};

// A part that the driver moves.
class Control : public Enlisted<Control> {
 public:
  virtual void begin() = 0;
  // Called every 5 ms, to bring its own share of the positions up to date.
  virtual void sample(Positions &positions) = 0;
};

}  // namespace cab
