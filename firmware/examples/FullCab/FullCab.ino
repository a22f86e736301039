// Made by cabbridge from a board file. Change that file, or take this over as your own sketch.
#include <CabBridge.h>
using namespace cab;

const Mark part1_speedometer_marks[] = {{0, 0}, {40, 67.5}, {80, 135}, {120, 202.5}, {160, 270}};
StepperNeedle part1_speedometer(Value::Speed, Dial(part1_speedometer_marks).withRoomPastTop(), 6, 7, 8, 9, Motor{945, 315, 125, false});
const Mark part2_brake_gauge_marks[] = {{0, 0}, {250, 50}, {500, 100}};
MeterNeedle part2_brake_gauge(Value::BrakeCylinder, part2_brake_gauge_marks, 5);
Tm1637Digits part3_limit_digits(Value::Limit, 2, 4, 0, 4);
const uint16_t part4_atc_ring_limits[] = {0, 15, 25, 45, 55, 65, 75, 90};
LimitRing part4_atc_ring(Value::Atc, part4_atc_ring_limits, 11, 12, 10);
Lamp part5_door_lamp(Signal::DoorsClosed, A0);
Lamp part6_emergency_lamp(Signal::Emergency, A1);
Lamp part7_ats_lamp(Signal::AtsWarning | Signal::AtsBrake, A2);
Lamp part8_atc_lamp(Signal::AtcBrake, A3);
Lamp part9_overspeed_lamp(Signal::Overspeed, A4);
Buzzer part10_ats_buzzer(Signal::AtsWarning, 3, 2000);
Buzzer part11_horn(Signal::Horn, 3, 440);
FaultLamp part12_fault_lamp(13);

void setup() { cab::begin("FullCab", 3727); }

void loop() { cab::update(); }
