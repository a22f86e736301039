#include "CamSwitch.h"

namespace cab {

void CamSwitch::begin() {
  for (uint8_t wire = 0; wire < pinCount_; wire++) pinMode(pins_[wire], INPUT_PULLUP);
}

void CamSwitch::watch(int32_t) {
  uint32_t code = 0;
  for (uint8_t wire = pinCount_; wire-- > 0;) code = code << 1 | (digitalRead(pins_[wire]) == LOW);
  reader_.see(code, millis());
}

void CamSwitch::sample(Positions &positions) {
  const CamNotch *notch = reader_.notch();
  int8_t position = Positions::CAM_UNSETTLED;
  if (reader_.broken()) position = Positions::CAM_BROKEN;
  if (notch) position = notch->position;

  if (handle_ == CamHandle::Combined) {
    positions.notch(Handle::Power) = !notch || position > 0 ? position : 0;
    positions.notch(Handle::Brake) = !notch ? position : position < 0 ? -position : 0;
  } else {
    positions.notch(static_cast<Handle>(handle_)) = position;
  }
  if (counts_.power) positions.powerNotches = counts_.power;
  if (counts_.serviceBrake) positions.brakeNotches = counts_.serviceBrake;
  if (counts_.dynamicBrake) positions.dynamicNotches = counts_.dynamicBrake;
}

int32_t CamSwitch::camCode(int32_t handle) const {
  return handle == static_cast<int32_t>(handle_) ? static_cast<int32_t>(reader_.code()) : NONE;
}

}  // namespace cab
