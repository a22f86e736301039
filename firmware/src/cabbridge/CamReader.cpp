#include "CamReader.h"

namespace cab {
namespace {

// How long a code must last before it counts.
const uint16_t CERTAIN_MS = 20;  // only the contacts' bounce is left to rule out
const uint16_t DOUBTFUL_MS = 250;
const uint16_t LIKELY_NO_NOTCH_MS = 1000;

uint32_t only(uint8_t index) { return static_cast<uint32_t>(1) << index; }

bool isMixture(uint32_t code, uint32_t one, uint32_t other) {
  return code != one && code != other && ((code ^ one) & (code ^ other)) == 0;
}

}  // namespace

void CamReader::see(uint32_t code, uint32_t nowMs) {
  if (code != code_) {
    code_ = code;
    codeSinceMs_ = nowMs;
    follow();
  } else if (waitMs_ != 0 && nowMs - codeSinceMs_ >= waitMs_) {
    waitMs_ = 0;
    believe();
  }
}

void CamReader::follow() {
  uint32_t gaps = 0;
  match_ = -1;
  for (uint8_t index = 0; index < count_; index++) {
    if (code_ == notches_[index].code) match_ = index;
    if (index + 1 == count_) break;
    if (isMixture(code_, notches_[index].code, notches_[index + 1].code)) gaps |= only(index);
  }
  const uint32_t gapsInReach = possibleGaps_ | possibleNotches_ | possibleNotches_ >> 1;
  const uint32_t notches = match_ < 0 ? 0 : only(match_) & (gapsInReach | gapsInReach << 1);
  gaps &= gapsInReach;
  // A code that fits nowhere is a dirty contact or a loose plug, and says nothing about the handle.
  if (notches || gaps) {
    possibleNotches_ = notches;
    possibleGaps_ = gaps;
  }
  matchIsInReach_ = notches != 0;
  matchingGaps_ = gaps;
  if (notches) {
    waitMs_ = gaps ? DOUBTFUL_MS : CERTAIN_MS;
  } else {
    waitMs_ = gaps || (match_ < 0 && code_ != 0) ? LIKELY_NO_NOTCH_MS : DOUBTFUL_MS;
  }
}

// Whether to distrust a code that matches a notch out of the handle's reach. Such a match may be true, since
// a dirty contact can hide the notches on the way. But it is refused if it would speed the train up, and a
// gap or a newly broken wire would give the same code.
bool CamReader::isFalseMatch() const {
  if (!believed_ || (notches_[match_].position - believed_->position) * fasterWay_ <= 0) return false;
  return matchingGaps_ != 0 || (code_ & ~believed_->code) == 0;
}

// Whether the code fits a gap next to the believed notch. Until a notch is believed, any gap will do.
bool CamReader::isHeldBesideNotch() const {
  if (!believed_) return matchingGaps_ != 0;
  const uint32_t notch = only(believed_ - notches_);
  return (matchingGaps_ & (notch | notch >> 1)) != 0;
}

void CamReader::believe() {
  if (count_ == 0) return;
  const bool isNotch = matchIsInReach_ || (code_ != 0 && match_ >= 0 && !isFalseMatch());
  if (!isNotch && code_ != 0 && isHeldBesideNotch()) return;
  broken_ = !isNotch;
  believed_ = isNotch ? notches_ + match_ : nullptr;
  possibleNotches_ = isNotch ? only(match_) : 0;
  possibleGaps_ = 0;
}

}  // namespace cab
