#include "Board.h"

#include "Part.h"

namespace cab {
namespace {

const uint32_t BAUD = 115200;
const uint8_t PROTOCOL_VERSION = 1;
const uint8_t MAX_NAME_LENGTH = 32;  // so that $I fits the transmit buffer
const uint16_t SAMPLE_EVERY_US = 5000;
// Well inside the protocol's 100 ms, so that several lines in a row can be lost without a fault.
const uint16_t REPORT_EVERY_US = 40000;

const char *boardName;
LineReader reader;
State state;
Positions positions;
uint32_t sampledUs, reportedUs;
bool introductionDue, reportDue;

// Serial.write() would wait for room, so a line that does not fit is tried again later.
bool trySend(LineWriter &line) {
  const uint8_t length = line.seal();
  if (Serial.availableForWrite() < length) return false;
  Serial.write(line.bytes(), length);
  return true;
}

bool tryIntroduce() {
  LineWriter line('I');
  line.addNumber(PROTOCOL_VERSION);
  line.addText(!Control::first ? "dashboard" : Indicator::first ? "both" : "levers");
  line.addText(boardName, MAX_NAME_LENGTH);
  return trySend(line);
}

bool tryReport() {
  LineWriter line('L');
  for (const int16_t lever : positions.levers) {
    if (lever == Positions::NO_LEVER) {
      line.addText("");
    } else {
      line.addNumber(lever);
    }
  }
  line.addNumber(positions.buttons, 16);
  return trySend(line);
}

void showState() {
  for (Indicator *part = Indicator::first; part; part = part->next) part->show(state);
}

void obey(Fields fields) {
  switch (fields.kind()) {
    case 'S':
      state.takeTrain(fields, millis());
      showState();
      break;
    case 'H':
      state.takeHandles(fields);
      showState();
      break;
    case 'Q':
      introductionDue = true;
      break;
    case 'Z':
      for (Indicator *part = Indicator::first; part; part = part->next) part->home();
      break;
  }
}

// One line at most, so that a flood cannot starve the needles and levers.
void receive() {
  for (int received; (received = Serial.read()) >= 0;) {
    if (reader.feed(received)) return obey(Fields(reader.body()));
  }
}

void sampleControls(uint32_t nowUs) {
  if (nowUs - sampledUs < SAMPLE_EVERY_US) return;
  sampledUs = nowUs;
  const Positions before = positions;
  for (Control *part = Control::first; part; part = part->next) part->sample(positions);
  reportDue |= memcmp(&before, &positions, sizeof positions) != 0 || nowUs - reportedUs >= REPORT_EVERY_US;
  if (reportDue && tryReport()) {
    reportDue = false;
    reportedUs = nowUs;
  }
}

}  // namespace

void begin(const char *name) {
  boardName = name;
  introductionDue = true;
  Serial.begin(BAUD);
  for (Control *part = Control::first; part; part = part->next) part->begin();
  for (Indicator *part = Indicator::first; part; part = part->next) part->begin();
  showState();
}

void update() {
  receive();
  if (state.expire(millis())) showState();
  if (introductionDue && tryIntroduce()) introductionDue = false;
  const uint32_t nowUs = micros();
  for (Indicator *part = Indicator::first; part; part = part->next) part->poll(nowUs);
  if (Control::first) sampleControls(nowUs);
}

}  // namespace cab
