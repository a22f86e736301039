#include "Dial.h"

namespace cab {
namespace {

// How far off the scale a needle stands when it has no reading, as a share of the scale's length.
const float LEAST_SHARE = 0.01f, WANTED_SHARE = 0.04f;

float usedShare(float roomShare) { return roomShare < WANTED_SHARE ? roomShare : WANTED_SHARE; }

}  // namespace

Dial Dial::withRoomPastTop() const {
  Dial dial = *this;
  dial.hasRoomPastTop_ = true;
  return dial;
}

float Dial::position(float reading) const {
  Mark below = marks_ ? marks_[0] : Mark{0, 0};
  if (reading <= below.reading) return below.position;
  if (reading >= top_.reading) return top_.position;
  Mark above = top_;
  for (uint8_t index = 1; index < count_; index++) {
    above = marks_[index];
    if (reading < above.reading) break;
    below = above;
  }
  const float share = (reading - below.reading) / (above.reading - below.reading);
  return below.position + share * (above.position - below.position);
}

float Dial::offScale(float topPosition) const {
  const float first = marks_ ? marks_[0].position : 0, length = top_.position - first;
  if (length == 0) return first;
  const float shareBefore = (length > 0 ? first : first - topPosition) / length;
  if (shareBefore >= LEAST_SHARE) return first - length * usedShare(shareBefore);
  const float sharePast = ((length > 0 ? topPosition : 0) - top_.position) / length;
  if (hasRoomPastTop_ && sharePast >= LEAST_SHARE) return top_.position + length * usedShare(sharePast);
  return position(0);
}

}  // namespace cab
