// Works out a cam switch's notch from its contacts. Plain C++.
#pragma once

#include <stdint.h>

namespace cab {

struct CamNotch {
  uint32_t code;    // bit n is set while the contact on the nth pin is closed
  int8_t position;  // see CamHandle
};

// Contacts never change at quite the same moment. So in the gap between two notches the code is a mixture
// of theirs, and in a binary code a mixture can be a third notch's. A handle cannot jump, though. The reader
// follows which notches and gaps it may have reached, and waits longer the more doubtful a code is.
class CamReader {
 public:
  static const uint8_t MAX_NOTCHES = 32;

  // The notches are in their order along the handle's travel. `fasterWay` is 1 if a higher position is more
  // power or less brake, -1 if a lower one is, and 0 if neither.
  CamReader(const CamNotch *notches, uint8_t count, int8_t fasterWay)
      : notches_(notches), count_(count), fasterWay_(fasterWay) {}
  // Call often enough to see every notch that the handle passes.
  void see(uint32_t code, uint32_t nowMs);

  // The last notch that was believed. There is none at first, or while broken.
  const CamNotch *notch() const { return believed_; }
  // No move of the handle accounts for the code: a wire has broken, or the connector is out.
  bool broken() const { return broken_; }
  uint32_t code() const { return code_; }

 private:
  void follow();
  bool isFalseMatch() const;
  bool isHeldBesideNotch() const;
  void believe();

  const CamNotch *const notches_;
  const uint8_t count_;
  const int8_t fasterWay_;
  const CamNotch *believed_ = nullptr;
  bool broken_ = false;

  // Where the handle may be. Bit n is notch n, or the gap after it.
  uint32_t possibleNotches_ = 0xFFFFFFFF, possibleGaps_ = 0xFFFFFFFF;

  uint32_t code_ = 0xFFFFFFFF;
  uint32_t codeSinceMs_ = 0;
  uint16_t waitMs_ = 0;  // 0 once the code has been dealt with
  int8_t match_ = -1;    // the notch that has this code
  bool matchIsInReach_ = false;
  uint32_t matchingGaps_ = 0;  // the gaps in reach that can give this code
};

}  // namespace cab
