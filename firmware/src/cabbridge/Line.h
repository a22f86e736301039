// The cab line's envelope, $BODY*CCCC. Plain C++ with no heap, so it builds for any processor.
#pragma once

#include <stdint.h>

namespace cab {

const uint8_t MAX_BODY_BYTES = 73;
const uint8_t ENVELOPE_BYTES = 7;  // $, *, four hex digits and a newline

// The value of an empty field, or of one that is not an integer.
const int32_t NONE = -2147483647L - 1;

// Finds the valid lines in a stream that arrives a byte at a time.
class LineReader {
 public:
  // True when this byte ends a valid line, whose body then holds until the next call.
  bool feed(uint8_t received);
  const char *body() const { return body_; }

 private:
  enum class Expecting : uint8_t { Start, Body, Checksum, End };

  bool takeBody(uint8_t received);
  bool takeChecksum(uint8_t received);

  Expecting expecting_ = Expecting::Start;
  char body_[MAX_BODY_BYTES + 1] = {};
  uint8_t length_ = 0;
  uint8_t checkedDigits_ = 0;
  uint16_t crc_ = 0;
};

// Walks along the fields of a body.
class Fields {
 public:
  explicit Fields(const char *body);
  // The line's kind, such as 'S'. 0 unless the kind is one character, as all known kinds are.
  char kind() const { return kind_; }
  // The next field's integer, or NONE if it has none or the fields have run out.
  int32_t next();

 private:
  const char *rest_;
  char kind_;
};

// Builds one line. What does not fit is left off, so the line is always valid.
class LineWriter {
 public:
  explicit LineWriter(char kind);
  void addNumber(uint32_t number, uint8_t base = 10);
  // Appends digits to the last field, with no comma.
  void addDigits(uint32_t number, uint8_t base = 10);
  // Adds a text field. A character that a field cannot hold becomes an underscore.
  void addText(const char *text, uint8_t maxLength = MAX_BODY_BYTES);
  // Ends the line, and returns its length.
  uint8_t seal();
  const uint8_t *bytes() const { return bytes_; }

 private:
  void add(uint8_t character);

  uint8_t bytes_[MAX_BODY_BYTES + ENVELOPE_BYTES];
  uint8_t length_ = 1;
  uint16_t crc_;
};

}  // namespace cab
