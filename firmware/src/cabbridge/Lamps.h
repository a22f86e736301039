// Lamps and the buzzer. While the state is stale all are off but the fault lamp.
#pragma once

#include "Part.h"

namespace cab {

// Anything that is on or off. Give LOW as `onLevel` for a relay board that switches on a low input.
class Lamp : public Indicator {
 public:
  Lamp(Signal signal, uint8_t pin, uint8_t onLevel = HIGH) : signal_(signal), pin_(pin), onLevel_(onLevel) {}
  void begin() override;
  void show(const State &state) override { light(state.isOn(signal_)); }

 private:
  void light(bool on) { digitalWrite(pin_, on ? onLevel_ : !onLevel_); }

  const Signal signal_;
  const uint8_t pin_;
  const uint8_t onLevel_;
};

// A lamp that is steadily lit while the host is silent, and flashes the code of any fault that it reports.
class FaultLamp : public Indicator {
 public:
  explicit FaultLamp(uint8_t pin) : pin_(pin) {}
  void begin() override { pinMode(pin_, OUTPUT); }
  void show(const State &state) override;

 private:
  const uint8_t pin_;
  uint8_t fault_ = 0;
  uint32_t faultSinceMs_ = 0;
};

// A passive piezo buzzer. Several may share a pin, and one sounds at a time. tone() takes a timer,
// whose pins cannot then drive a meter: 3 and 11 on an Uno, 9 and 10 on a Mega, and 5 on a Leonardo.
class Buzzer : public Indicator {
 public:
  Buzzer(Signal signal, uint8_t pin, uint16_t pitchHz) : signal_(signal), pin_(pin), pitchHz_(pitchHz) {}
  void begin() override { pinMode(pin_, OUTPUT); }
  void show(const State &state) override;

 private:
  static const Buzzer *sounding_;

  const Signal signal_;
  const uint8_t pin_;
  const uint16_t pitchHz_;
};

// A ring of limit lamps on a chain of 74HC595s; the first limit is QA of the first chip. A limit
// between two lamps lights the lower, so the ring never allows more than the line does.
class LimitRing : public Indicator {
 public:
  // The array must be a global, in rising order.
  template <size_t COUNT>
  LimitRing(Value value, const uint16_t (&limitsKmh)[COUNT], uint8_t dataPin, uint8_t clockPin,
            uint8_t latchPin)
      : value_(value),
        limitsKmh_(limitsKmh),
        count_(COUNT),
        data_(dataPin),
        clock_(clockPin),
        latch_(latchPin) {
    static_assert(COUNT <= 64, "A LimitRing has at most 64 lamps");
  }
  void begin() override;
  void show(const State &state) override;
  void poll(uint32_t nowUs) override;

 private:
  const Value value_;
  const uint16_t *const limitsKmh_;
  const uint8_t count_, data_, clock_, latch_;
  int8_t wantedLamp_ = -1;
  int8_t sendingLamp_ = -1;
  uint8_t chipsLeft_ = 0;
  bool sendDue_ = false;
};

}  // namespace cab
