#include "Line.h"

namespace cab {
namespace {

const uint16_t CRC_START = 0xFFFF;
const uint8_t CRC_DIGITS = 4;
const uint8_t MAX_NUMBER_DIGITS = 9;  // any more could overflow 32 bits

// CRC-16/CCITT-FALSE.
uint16_t addToCrc(uint16_t crc, uint8_t character) {
  crc ^= static_cast<uint16_t>(character) << 8;
  for (uint8_t shifts = 0; shifts < 8; shifts++) {
    crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
  }
  return crc;
}

uint8_t digitCharacter(uint8_t digit) { return digit < 10 ? '0' + digit : 'A' + digit - 10; }

uint8_t crcCharacter(uint16_t crc, uint8_t index) { return digitCharacter(crc >> (12 - 4 * index) & 0xF); }

bool fitsInBody(uint8_t character) {
  return character >= ' ' && character <= '~' && character != '$' && character != '*';
}

const char *endOfField(const char *text) {
  while (*text != ',' && *text != '\0') text++;
  return text;
}

}  // namespace

bool LineReader::feed(uint8_t received) {
  if (received == '$') {
    expecting_ = Expecting::Body;
    length_ = checkedDigits_ = 0;
    crc_ = CRC_START;
    return false;
  }
  if (expecting_ == Expecting::Body && takeBody(received)) return false;
  if (expecting_ == Expecting::Checksum && takeChecksum(received)) return false;
  const bool complete = expecting_ == Expecting::End && (received == '\n' || received == '\r');
  expecting_ = Expecting::Start;
  return complete;
}

bool LineReader::takeBody(uint8_t received) {
  if (received == '*' && length_ > 0) {
    body_[length_] = '\0';
    expecting_ = Expecting::Checksum;
    return true;
  }
  if (!fitsInBody(received) || length_ == MAX_BODY_BYTES) return false;
  body_[length_++] = received;
  crc_ = addToCrc(crc_, received);
  return true;
}

bool LineReader::takeChecksum(uint8_t received) {
  if (received != crcCharacter(crc_, checkedDigits_)) return false;
  if (++checkedDigits_ == CRC_DIGITS) expecting_ = Expecting::End;
  return true;
}

Fields::Fields(const char *body) : rest_(endOfField(body)), kind_(rest_ == body + 1 ? *body : 0) {}

int32_t Fields::next() {
  if (*rest_ == '\0') return NONE;
  const char *digit = rest_ + 1;
  rest_ = endOfField(digit);
  const bool negative = *digit == '-';
  if (negative) digit++;
  if (digit == rest_ || rest_ - digit > MAX_NUMBER_DIGITS) return NONE;
  int32_t number = 0;
  for (; digit != rest_; digit++) {
    if (*digit < '0' || *digit > '9') return NONE;
    number = number * 10 + (*digit - '0');
  }
  return negative ? -number : number;
}

LineWriter::LineWriter(char kind) : crc_(CRC_START) {
  bytes_[0] = '$';
  add(kind);
}

void LineWriter::addNumber(uint32_t number, uint8_t base) {
  add(',');
  addDigits(number, base);
}

void LineWriter::addText(const char *text, uint8_t maxLength) {
  add(',');
  for (; *text != '\0' && maxLength > 0; text++, maxLength--) {
    add(fitsInBody(*text) && *text != ',' ? *text : '_');
  }
}

uint8_t LineWriter::seal() {
  uint8_t end = length_;
  bytes_[end++] = '*';
  for (uint8_t index = 0; index < CRC_DIGITS; index++) bytes_[end++] = crcCharacter(crc_, index);
  bytes_[end++] = '\n';
  return end;
}

void LineWriter::add(uint8_t character) {
  if (length_ > MAX_BODY_BYTES) return;
  bytes_[length_++] = character;
  crc_ = addToCrc(crc_, character);
}

void LineWriter::addDigits(uint32_t number, uint8_t base) {
  if (number >= base) addDigits(number / base, base);
  add(digitCharacter(number % base));
}

}  // namespace cab
