#include <string.h>

#include "Digits.h"

namespace cab {
namespace {

const uint8_t WRITE_IN_SEQUENCE = 0x40;
const uint8_t FROM_FIRST_DIGIT = 0xC0;
const uint8_t DISPLAY_ON = 0x88;
const uint8_t ACKNOWLEDGE_BIT = 8;
// The time between signal edges. Many modules have large capacitors on both wires, which then rise slowly.
const uint8_t EDGE_EVERY_US = 100;
const uint32_t REWRITE_EVERY_US = 250000;

// The wires are open-drain: the module pulls them up, and the chip pulls data down to acknowledge.
void setWire(uint8_t pin, bool high) { pinMode(pin, high ? INPUT : OUTPUT); }

}  // namespace

void Tm1637Digits::begin() {
  setWire(clock_, HIGH);
  setWire(data_, HIGH);
}

void Tm1637Digits::show(const State &state) { drawSegments(state, value_, decimals_, digits_, WIDTH); }

void Tm1637Digits::poll(uint32_t nowUs) {
  if (nowUs - edgeUs_ < EDGE_EVERY_US) return;
  if (next_ == Next::Message && !composeMessage(nowUs)) return;
  sendEdge();
  edgeUs_ = micros();
}

// Builds the next message, or returns false if none is due. A message is three commands in a row: the write
// mode, the address with the digits, and display on with the brightness.
bool Tm1637Digits::composeMessage(uint32_t nowUs) {
  const uint8_t message[MESSAGE_BYTES] = {
      WRITE_IN_SEQUENCE, FROM_FIRST_DIGIT, digits_[3], digits_[2], digits_[1], digits_[0],
      static_cast<uint8_t>(DISPLAY_ON | brightness_)};
  if (memcmp(message, message_, MESSAGE_BYTES) == 0 && nowUs - edgeUs_ < REWRITE_EVERY_US) return false;
  memcpy(message_, message, MESSAGE_BYTES);
  byteIndex_ = 0;
  return true;
}

void Tm1637Digits::sendEdge() {
  switch (next_) {
    case Next::Message:
    case Next::Start:
      setWire(data_, LOW);
      next_ = Next::Bit;
      break;
    case Next::Bit:
      setWire(clock_, LOW);
      setWire(data_, bitIndex_ == ACKNOWLEDGE_BIT || (message_[byteIndex_] >> bitIndex_ & 1));
      next_ = Next::Clock;
      break;
    case Next::Clock:
      setWire(clock_, HIGH);
      next_ = Next::Bit;
      if (bitIndex_++ == ACKNOWLEDGE_BIT) {
        bitIndex_ = 0;
        byteIndex_++;
        const bool commandEnds = byteIndex_ == 1 || byteIndex_ >= MESSAGE_BYTES - 1;
        if (commandEnds) next_ = Next::PrepareStop;
      }
      break;
    case Next::PrepareStop:
      setWire(clock_, LOW);
      setWire(data_, LOW);
      next_ = Next::StopClock;
      break;
    case Next::StopClock:
      setWire(clock_, HIGH);
      next_ = Next::Stop;
      break;
    case Next::Stop:
      setWire(data_, HIGH);
      next_ = byteIndex_ == MESSAGE_BYTES ? Next::Message : Next::Start;
      break;
  }
}

}  // namespace cab
