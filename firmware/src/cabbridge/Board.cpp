#include "Board.h"

#include <string.h>

#include "Report.h"

namespace cab {
namespace {

const uint32_t BAUD = 115200;
const uint8_t PROTOCOL_VERSION = 1;
const uint8_t MAX_NAME_LENGTH = 32;  // so that $I fits the transmit buffer
const uint8_t STATES_PER_SLOW_READING = 6;
const uint16_t SAMPLE_EVERY_US = 4000;
// Well inside the protocol's 100 ms, so that several lines in a row can be lost without a fault.
const uint16_t REPORT_EVERY_US = 40000;

const char *boardName;
uint16_t boardFingerprint;
LineReader reader;
State state;
Positions positions;
uint32_t sampledUs, reportedUs;
bool introductionDue, reportDue;

// Sends a line if it fits the transmit buffer, since Serial.write() would otherwise wait. It also sends when
// the port reports the most room that it ever has, because some, such as an Uno R4 WiFi's, always report
// none.
bool trySend(LineWriter &line) {
  static int mostRoom = 0;
  const uint8_t length = line.seal();
  const int room = Serial.availableForWrite();
  if (room > mostRoom) mostRoom = room;
  if (room < length && room < mostRoom) return false;
  Serial.write(line.bytes(), length);
  return true;
}

// Functions that build a line are never inlined, so that its 80 bytes are on the stack only while they run.
__attribute__((noinline)) bool tryIntroduce() {
  LineWriter line('I');
  line.addNumber(PROTOCOL_VERSION);
  line.addText(!Control::first ? "dashboard" : Indicator::first ? "both" : "levers");
  line.addText(boardName, MAX_NAME_LENGTH);
  if (boardFingerprint != 0) line.addNumber(boardFingerprint);
  return trySend(line);
}

__attribute__((noinline)) bool tryReport() {
  LineWriter line = reportLine(positions);
  return trySend(line);
}

// An answer that finds no room is dropped, since the host asks many times a second.
__attribute__((noinline)) void tellCamCode(int32_t handle) {
  for (const Control *part = Control::first; part; part = part->next) {
    if (part->camCode(handle) == NONE) continue;
    LineWriter line('W');
    line.addNumber(handle);
    line.addNumber(part->camCode(handle), 16);
    trySend(line);
  }
}

// A request that finds no room is dropped, and the next follows a tenth of a second later.
__attribute__((noinline)) void askForSlowReadings() {
  static uint8_t statesUntilAsking = 0;
  if (!state.wantsSlowReadings() || statesUntilAsking-- > 0) return;
  statesUntilAsking = STATES_PER_SLOW_READING - 1;
  LineWriter line('T');
  trySend(line);
}

void showState() {
  for (Indicator *part = Indicator::first; part; part = part->next) part->show(state);
}

void obey(Fields fields) {
  switch (fields.kind()) {
    case 'S':
      state.takeTrain(fields, millis());
      showState();
      askForSlowReadings();
      break;
    case 'H':
      state.takeHandles(fields);
      showState();
      break;
    case 'T':
      state.takeSlowReadings(fields);  // the next $S shows them
      break;
    case 'N':
      state.takeNudge(fields, millis());
      showState();
      break;
    case 'W':
      tellCamCode(fields.next());
      break;
    case 'Q':
      introductionDue = true;
      break;
    case 'Z':
      for (Indicator *part = Indicator::first; part; part = part->next) part->home();
      break;
  }
}

// Handles at most one line a call, so that a flood cannot starve the needles and levers.
void receive() {
  for (int received; (received = Serial.read()) >= 0;) {
    if (reader.feed(received)) return obey(Fields(reader.body()));
  }
}

void sampleControls(uint32_t nowUs) {
  const int32_t usToSample = sampledUs + SAMPLE_EVERY_US - nowUs;
  for (Control *part = Control::first; part; part = part->next) part->watch(usToSample);
  if (nowUs - sampledUs < SAMPLE_EVERY_US) return;
  // A sample that is a little late does not put off the next.
  sampledUs = nowUs - sampledUs < 2 * SAMPLE_EVERY_US ? sampledUs + SAMPLE_EVERY_US : nowUs;
  const Positions before = positions;
  positions.pressedKeys = 0;
  for (Control *part = Control::first; part; part = part->next) part->sample(positions);
  reportDue |= memcmp(&before, &positions, sizeof positions) != 0 || nowUs - reportedUs >= REPORT_EVERY_US;
  if (reportDue && tryReport()) {
    reportDue = false;
    reportedUs = nowUs;
  }
}

}  // namespace

void begin(const char *name, uint16_t fingerprint) {
  boardName = name;
  boardFingerprint = fingerprint;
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
