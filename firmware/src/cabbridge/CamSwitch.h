// A real master controller's cam switch: contacts from several pins to ground, with a code for each notch.
// CabBridge.h leaves this out, because sketches may have a CamSwitch of their own.
#pragma once

#include "CamReader.h"
#include "Part.h"

namespace cab {

// A notch's position counts up from off for power, and down for dynamic brake. A brake's counts up from
// release. A combined handle's counts up for power and down for brake. A reverser's is 1, 0 or -1.
// Emergency is one beyond the last service notch.
enum class CamHandle : uint8_t { Power, Brake, Reverser, Combined };

struct CamCounts {
  uint8_t power, serviceBrake, dynamicBrake;
};

class CamSwitch : public Control {
 public:
  // The arrays must be globals.
  template <size_t PINS, size_t NOTCHES>
  CamSwitch(CamHandle handle, const uint8_t (&pins)[PINS], const CamNotch (&notches)[NOTCHES],
            CamCounts counts)
      : handle_(handle),
        pins_(pins),
        pinCount_(PINS),
        counts_(counts),
        reader_(notches, NOTCHES, handle == CamHandle::Reverser ? 0 : handle == CamHandle::Brake ? -1 : 1) {
    static_assert(PINS <= 31 && NOTCHES <= CamReader::MAX_NOTCHES, "At most 31 wires and 32 notches");
  }
  // A cam switch whose codes have yet to be learned. It never reports a notch.
  template <size_t PINS>
  CamSwitch(CamHandle handle, const uint8_t (&pins)[PINS])
      : handle_(handle), pins_(pins), pinCount_(PINS), counts_{0, 0, 0}, reader_(nullptr, 0, 0) {}

  void begin() override;
  void watch(int32_t usToSample) override;
  void sample(Positions &positions) override;
  int32_t camCode(int32_t handle) const override;

 private:
  const CamHandle handle_;
  const uint8_t *const pins_;
  const uint8_t pinCount_;
  const CamCounts counts_;
  CamReader reader_;
};

}  // namespace cab
