// Made by cabbridge from a board file. Change that file, or take this over as your own sketch.
#include <CabBridge.h>
using namespace cab;

const Mark part1_speedometer_marks[] = {{0, 0}, {160, 270}};
StepperNeedle part1_speedometer(Value::Speed, Dial(part1_speedometer_marks).withRoomPastTop(), 6, 7, 8, 9, Motor{945, 315, 125, false});
FaultLamp part2_fault_lamp(13);

void setup() { cab::begin("Speedometer", 62004); }

void loop() { cab::update(); }
