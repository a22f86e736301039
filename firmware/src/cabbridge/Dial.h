// Where a needle must stand for each reading. Plain C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace cab {

// A position is in degrees for a stepper or a servo, and in percent of full output for a meter.
struct Mark {
  float reading;
  float position;
};

class Dial {
 public:
  // An even scale that starts from zero.
  Dial(float topReading, float topPosition) : top_{topReading, topPosition} {}

  // A correction table, in rising order of reading. The array must be a global.
  template <size_t COUNT>
  Dial(const Mark (&marks)[COUNT]) : marks_(marks), count_(COUNT), top_(marks[COUNT - 1]) {
    static_assert(COUNT >= 2 && COUNT <= 255, "A correction table needs from 2 to 255 marks");
  }

  // The same dial, for a needle that nothing stops from going a little beyond the last mark.
  Dial withRoomPastTop() const;

  // The needle's position for a reading: linear between two marks, and clamped at the first and the last.
  float position(float reading) const;
  // Where the needle shows that it has no reading: a little before the first mark, or else, if that is
  // allowed, past the last. If its travel, from 0 to `topPosition`, has room for neither, it stands at zero.
  float offScale(float topPosition) const;

 private:
  const Mark *marks_ = nullptr;
  uint8_t count_ = 0;
  bool hasRoomPastTop_ = false;
  Mark top_;
};

}  // namespace cab
