// Seven-segment modules. Each is written a little at a time, and rewritten now and then so that
// it recovers from noise or from being plugged in late.
#pragma once

#include "Part.h"
#include "Segments.h"

namespace cab {

// Four digits on a TM1637, whose module has its own pull-up resistors. Brightness is 0 to 7.
class Tm1637Digits : public Indicator {
 public:
  Tm1637Digits(ValueInUnit value, uint8_t clockPin, uint8_t dataPin, uint8_t decimals = 0,
               uint8_t brightness = 4)
      : value_(value),
        clock_(clockPin),
        data_(dataPin),
        decimals_(decimals),
        brightness_(brightness < 7 ? brightness : 7) {}
  void begin() override;
  void show(const State &state) override;
  void poll(uint32_t nowUs) override;

 private:
  static const uint8_t WIDTH = 4;
  static const uint8_t MESSAGE_BYTES = WIDTH + 3;
  enum class Next : uint8_t { Message, Start, Bit, Clock, PrepareStop, StopClock, Stop };

  bool composeMessage(uint32_t nowUs);
  void sendEdge();

  const ValueInUnit value_;
  const uint8_t clock_, data_, decimals_, brightness_;
  uint8_t digits_[WIDTH] = {};
  uint8_t message_[MESSAGE_BYTES] = {};
  Next next_ = Next::Message;
  uint8_t byteIndex_ = 0;
  uint8_t bitIndex_ = 0;
  uint32_t edgeUs_ = 0;
};

// Up to eight digits on a MAX7219, with DIG0 on the right. Brightness is 0 to 15.
class Max7219Digits : public Indicator {
 public:
  Max7219Digits(ValueInUnit value, uint8_t dataPin, uint8_t clockPin, uint8_t loadPin, uint8_t decimals = 0,
                uint8_t brightness = 8)
      : value_(value),
        data_(dataPin),
        clock_(clockPin),
        load_(loadPin),
        decimals_(decimals),
        brightness_(brightness < 15 ? brightness : 15) {}
  void begin() override;
  void show(const State &state) override { drawSegments(state, value_, decimals_, digits_, WIDTH); }
  void poll(uint32_t nowUs) override;

 private:
  static const uint8_t WIDTH = 8;

  void write(uint8_t address, uint8_t content);

  const ValueInUnit value_;
  const uint8_t data_, clock_, load_, decimals_, brightness_;
  uint8_t digits_[WIDTH] = {};
  uint8_t turn_ = 0;
  uint32_t wroteUs_ = 0;
};

}  // namespace cab
