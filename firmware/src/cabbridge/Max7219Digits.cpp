#include "Digits.h"

namespace cab {
namespace {

const uint8_t FIRST_DIGIT = 1;
const uint8_t DECODE_MODE = 9;
const uint8_t INTENSITY = 10;
const uint8_t SCAN_LIMIT = 11;
const uint8_t AWAKE = 12;
const uint8_t DISPLAY_TEST = 15;
const uint16_t WRITE_EVERY_US = 2000;

// Reorders a digit's segments for the chip, which also has the point in bit 7, but A to G in bits 6 to 0.
uint8_t inChipOrder(uint8_t segments) {
  uint8_t reordered = segments >> 7;
  for (uint8_t segment = 0; segment < 7; segment++) reordered = reordered << 1 | bitRead(segments, segment);
  return reordered;
}

}  // namespace

void Max7219Digits::begin() {
  digitalWrite(load_, HIGH);
  pinMode(load_, OUTPUT);
  pinMode(data_, OUTPUT);
  pinMode(clock_, OUTPUT);
}

// Writes one register at a time, in an endless cycle. The wake-up register comes last, so that the digits'
// random power-up contents are never lit.
void Max7219Digits::poll(uint32_t nowUs) {
  if (nowUs - wroteUs_ < WRITE_EVERY_US) return;
  wroteUs_ = nowUs;
  const uint8_t settings[][2] = {
      {DISPLAY_TEST, 0}, {DECODE_MODE, 0}, {INTENSITY, brightness_}, {SCAN_LIMIT, WIDTH - 1}, {AWAKE, 1}};
  if (turn_ < WIDTH) {
    write(FIRST_DIGIT + turn_, inChipOrder(digits_[turn_]));
  } else {
    write(settings[turn_ - WIDTH][0], settings[turn_ - WIDTH][1]);
  }
  if (++turn_ == WIDTH + sizeof settings / sizeof *settings) turn_ = 0;
}

void Max7219Digits::write(uint8_t address, uint8_t content) {
  digitalWrite(load_, LOW);
  shiftOut(data_, clock_, MSBFIRST, address);
  shiftOut(data_, clock_, MSBFIRST, content);
  digitalWrite(load_, HIGH);
}

}  // namespace cab
