// Tells a cam switch's notch from its contacts. Plain C++.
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

  // The notches are in their order along the handle's travel.
  CamReader(const CamNotch *notches, uint8_t count) : notches_(notches), count_(count) {}
  // Call often enough to see every notch that the handle passes.
  void see(uint32_t code, uint32_t nowMs);

  // The last notch that was believed. There is none at first, or while unplugged.
  const CamNotch *notch() const { return believed_; }
  // Every contact is open, and no move of the handle accounts for it.
  bool unplugged() const { return unplugged_; }
  uint32_t code() const { return code_; }

 private:
  void follow();
  void believe();

  const CamNotch *const notches_;
  const uint8_t count_;
  const CamNotch *believed_ = nullptr;
  bool unplugged_ = false;

  // Where the handle may be. Bit n is notch n, or the gap after it.
  uint32_t possibleNotches_ = 0xFFFFFFFF, possibleGaps_ = 0xFFFFFFFF;

  uint32_t code_ = 0xFFFFFFFF;
  uint32_t codeSinceMs_ = 0;
  uint16_t waitMs_ = 0;  // 0 once the code has been dealt with
  int8_t match_ = -1;    // the notch that has this code
  bool matchIsInReach_ = false;
};

}  // namespace cab
