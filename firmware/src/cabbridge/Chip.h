// What differs from one kind of processor to another, apart from the servos' timers.
#pragma once

#include <Arduino.h>

namespace cab {
namespace chip {

#if defined(ARDUINO_ARCH_RENESAS) || defined(ARDUINO_ARCH_RP2040) || defined(ARDUINO_ARCH_MBED) || \
    defined(ARDUINO_ARCH_SAMD) || defined(ARDUINO_ARCH_SAM)
const uint8_t ADC_BITS = 12, PWM_BITS = 12;
inline void setUpAdc() { analogReadResolution(ADC_BITS); }
inline void setUpPwm() { analogWriteResolution(PWM_BITS); }
#elif defined(ARDUINO_ARCH_ESP32)
// Versions 2 and 3 of this core set the PWM's width with different calls, and both start at 8 bits.
const uint8_t ADC_BITS = 12, PWM_BITS = 8;
inline void setUpAdc() { analogReadResolution(ADC_BITS); }
inline void setUpPwm() {}
#else
// The ADC and PWM widths that Arduino's reference gives as every board's default. An AVR has no more.
const uint8_t ADC_BITS = 10, PWM_BITS = 8;
inline void setUpAdc() {}
inline void setUpPwm() {}
#endif

}  // namespace chip
}  // namespace cab
