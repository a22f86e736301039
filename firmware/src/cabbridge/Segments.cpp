#include "Segments.h"

#include <math.h>
#include <string.h>

namespace cab {
namespace {

const uint8_t NUMERALS[] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};
const uint8_t DASH = 0x40;
const uint8_t LETTER_E = 0x79;
const uint8_t POINT = 0x80;

int32_t powerOfTen(uint8_t exponent) {
  int32_t power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

void drawNumber(float number, uint8_t decimals, uint8_t *digits, uint8_t width) {
  const uint8_t room = number < 0 ? width - 1 : width;
  const int32_t largest = powerOfTen(room) - 1;
  if (decimals >= room) decimals = room - 1;
  while (decimals > 0 && fabs(number) * powerOfTen(decimals) >= largest + 0.5) decimals--;
  int32_t rest = lround(fabs(number) * powerOfTen(decimals));
  if (rest > largest) rest = largest;

  const bool negative = number < 0 && rest > 0;
  uint8_t place = 0;
  for (; rest > 0 || place <= decimals; rest /= 10) digits[place++] = NUMERALS[rest % 10];
  if (decimals > 0) digits[decimals] |= POINT;
  if (negative) digits[place] = DASH;
}

}  // namespace

void drawSegments(const State &state, ValueInUnit value, uint8_t decimals, uint8_t *digits, uint8_t width) {
  memset(digits, state.stale() ? DASH : 0, width);
  if (state.fault() != 0) {
    digits[2] = LETTER_E;
    digits[0] = NUMERALS[state.fault()];
  } else if (state.has(value.value)) {
    drawNumber(value.reading(state), decimals, digits, width);
  }
}

}  // namespace cab
