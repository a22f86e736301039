#include "Dial.h"

namespace cab {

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

}  // namespace cab
