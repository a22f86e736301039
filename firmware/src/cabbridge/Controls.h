// Levers, switches and buttons. The board sends raw readings; notches are the host's business.
#pragma once

#include "Part.h"

namespace cab {

// A potentiometer with its wiper on an analog pin.
class Lever : public Control {
 public:
  Lever(Handle handle, uint8_t pin) : handle_(handle), pin_(pin) {}
  void begin() override {}
  void sample(Positions &positions) override;

 private:
  const Handle handle_;
  const uint8_t pin_;
};

// A switch from a pin to ground, debounced.
class Contact {
 public:
  explicit Contact(uint8_t pin) : pin_(pin) {}
  void begin() { pinMode(pin_, INPUT_PULLUP); }
  bool sampleClosed();

 private:
  const uint8_t pin_;
  uint8_t history_ = 0;
  bool closed_ = false;
};

// The buttons that the host knows without being told. Key(5) to Key(15) are free to map.
enum class Key : uint8_t { Horn, Doors, Acknowledge, Pause, Resync };

class Button : public Control {
 public:
  Button(Key key, uint8_t pin) : key_(key), contact_(pin) {}
  void begin() override { contact_.begin(); }
  void sample(Positions &positions) override;

 private:
  const Key key_;
  Contact contact_;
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
