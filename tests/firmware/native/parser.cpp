// The firmware's portable code, as a program for test_parser.py. Standard input is a serial stream.
// Each valid line prints "OFFSET KIND VALUES<tab>DIGITS<tab>BODY<tab>REWRITTEN", where OFFSET is that of
// the byte that ended it, VALUES is the state after it, DIGITS is four digits' segments for the distance
// to the stop with one decimal, and REWRITTEN is the body written back as the text field of an X line.
#include <cstdio>

#include "Segments.h"
#include "State.h"

int main() {
  cab::LineReader reader;
  cab::State state;
  long offset = 0;
  for (int received; (received = getchar_unlocked()) != EOF; offset++) {
    if (!reader.feed(received)) continue;
    const cab::Fields fields(reader.body());
    if (fields.kind() == 'S') state.takeTrain(fields, 0);
    if (fields.kind() == 'H') state.takeHandles(fields);

    printf("%ld %d", offset, fields.kind());
    for (int index = 0; index <= static_cast<int>(cab::Value::Reverser); index++) {
      const cab::Value value = static_cast<cab::Value>(index);
      state.has(value) ? printf(" %d", state.raw(value)) : printf(" none");
    }
    uint8_t digits[4];
    cab::drawSegments(state, cab::Value::StopDistance, 1, digits, sizeof digits);
    printf("\t%02x%02x%02x%02x\t%s\t", digits[3], digits[2], digits[1], digits[0], reader.body());

    cab::LineWriter writer('X');
    writer.addText(reader.body());
    fwrite(writer.bytes(), 1, writer.seal(), stdout);
  }
}
