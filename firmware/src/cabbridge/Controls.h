// Levers, switches and buttons. The board sends a lever's reading, and the host finds its notch.
#pragma once

#include "Part.h"

namespace cab {

// A potentiometer with its wiper on an analog pin. It reports the mean of several readings, from 0 to 1023.
class Lever : public Control {
 public:
  Lever(Handle handle, uint8_t pin) : handle_(handle), pin_(pin) {}
  void begin() override;
  void watch(int32_t usToSample) override;
  void sample(Positions &positions) override;

 private:
  void addReading();

  const Handle handle_;
  const uint8_t pin_;
  uint32_t sum_ = 0;
  uint16_t count_ = 0;
};

// A switch from a pin to ground, debounced.
class Contact {
 public:
  explicit Contact(uint8_t pin, uint8_t closedLevel = LOW) : pin_(pin), closedLevel_(closedLevel) {}
  void begin() { pinMode(pin_, INPUT_PULLUP); }
  bool sampleClosed();

 private:
  const uint8_t pin_, closedLevel_;
  uint8_t history_ = 0;
  bool closed_ = false;
};

// The buttons that the host knows without being told. Key(5) to Key(15) are free to map.
enum class Key : uint8_t { Horn, Doors, Acknowledge, Pause, Resync };

// Give HIGH as `pressedLevel` for a switch that opens when it is pressed, as a stop button does.
class Button : public Control {
 public:
  Button(Key key, uint8_t pin, uint8_t pressedLevel = LOW) : key_(key), contact_(pin, pressedLevel) {}
  // Any function, by the host's name for it, such as "emergency".
  Button(const char *function, uint8_t pin, uint8_t pressedLevel = LOW)
      : function_(function), contact_(pin, pressedLevel) {}
  void begin() override { contact_.begin(); }
  void sample(Positions &positions) override;
  const char *heldFunction() const override { return pressed_ ? function_ : nullptr; }

 private:
  const Key key_ = Key::Horn;
  const char *const function_ = nullptr;
  Contact contact_;
  bool pressed_ = false;
};

// An on-off-on switch with its common on ground. It is neutral unless exactly one side is closed.
class ReverserSwitch : public Control {
 public:
  ReverserSwitch(uint8_t forwardPin, uint8_t reversePin) : forward_(forwardPin), reverse_(reversePin) {}
  void begin() override;
  void sample(Positions &positions) override;

 private:
  Contact forward_, reverse_;
};

}  // namespace cab
