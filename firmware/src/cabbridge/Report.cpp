#include "Report.h"

#include <string.h>

namespace cab {
namespace {

const uint8_t HANDLE_COUNT = 3;

bool needsLongForm(const Positions &positions) {
  for (const int8_t notch : positions.notches) {
    if (notch != Positions::NO_CAM) return true;
  }
  for (const Control *part = Control::first; part; part = part->next) {
    if (part->heldFunction()) return true;
  }
  return false;
}

void addHandle(LineWriter &line, int16_t reading, int8_t notch) {
  if (notch == Positions::CAM_BROKEN) {
    line.addText("!");
  } else if (notch == Positions::CAM_UNSETTLED) {
    line.addText("?");
  } else if (notch != Positions::NO_CAM) {
    line.addText(notch < 0 ? "=-" : "=");
    line.addDigits(notch < 0 ? -notch : notch);
  } else if (reading != Positions::NO_LEVER) {
    line.addNumber(reading);
  } else {
    line.addText("");
  }
}

// Whether no earlier part holds this function. Each function is sent once, so that many switches with one
// function cannot crowd another off the line.
bool isFirstToHold(const Control *holder, const char *function) {
  for (const Control *part = Control::first; part != holder; part = part->next) {
    if (part->heldFunction() && strcmp(part->heldFunction(), function) == 0) return false;
  }
  return true;
}

}  // namespace

LineWriter reportLine(const Positions &positions) {
  const bool longForm = needsLongForm(positions);
  LineWriter line(longForm ? 'M' : 'L');
  for (uint8_t handle = 0; handle < HANDLE_COUNT; handle++) {
    addHandle(line, positions.levers[handle], positions.notches[handle]);
  }
  line.addNumber(positions.buttons | positions.pressedKeys, 16);
  if (longForm) {
    line.addNumber(positions.powerNotches);
    line.addNumber(positions.brakeNotches);
    line.addNumber(positions.dynamicNotches);
    for (const Control *part = Control::first; part; part = part->next) {
      const char *function = part->heldFunction();
      if (function && isFirstToHold(part, function)) line.addText(function);
    }
  }
  return line;
}

}  // namespace cab
