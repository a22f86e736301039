// The firmware's cam reader, as a program for test_cams.py. Each line of standard input is one trial:
// "COUNT CODE... STEPS (CODE MS)...". Each line of output is what the reader believed, as "MS:INDEX" at each
// change, with -1 for broken. A later notch is more power.
#include <iostream>
#include <vector>

#include "CamReader.h"

int main() {
  for (size_t count; std::cin >> count; std::cout << '\n') {
    std::vector<cab::CamNotch> notches(count);
    for (size_t index = 0; index < count; index++) {
      std::cin >> notches[index].code;
      notches[index].position = index;
    }
    cab::CamReader reader(notches.data(), count, 1);
    const uint32_t startMs = 0xFFFFFF00;  // so that the clock wraps
    uint32_t steps, elapsedMs = 0;
    long shown = -2;
    for (std::cin >> steps; steps > 0; steps--) {
      uint32_t code, lastsMs;
      for (std::cin >> code >> lastsMs; lastsMs > 0; lastsMs--, elapsedMs++) {
        reader.see(code, startMs + elapsedMs);
        const long now = reader.broken() ? -1 : reader.notch() ? reader.notch() - notches.data() : -2;
        if (now != shown) std::cout << elapsedMs << ':' << (shown = now) << ' ';
      }
    }
  }
}
