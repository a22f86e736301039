// Made by cabbridge from a board file. Change that file, or take this over as your own sketch.
#include <CabBridge.h>
using namespace cab;

Lever part1_power_lever(Handle::Power, A0);
Lever part2_brake_lever(Handle::Brake, A1);
Button part3_horn_button(Key::Horn, 10);
Button part4_doors_button(Key::Doors, 11);
Button part5_acknowledge_button(Key::Acknowledge, 12);
const Mark part6_speedometer_marks[] = {{0, 0}, {160, 270}};
StepperNeedle part6_speedometer(Value::Speed, Dial(part6_speedometer_marks).withRoomPastTop(), 6, 7, 8, 9, Motor{945, 315, 125, false});
Tm1637Digits part7_limit_digits(Value::Limit, 2, 4, 0, 4);
Lamp part8_door_lamp(Signal::DoorsClosed, 5);
Buzzer part9_ats_buzzer(Signal::AtsWarning, 3, 2000);
FaultLamp part10_fault_lamp(13);

void setup() { cab::begin("LeversAndDashboard", 62004); }

void loop() { cab::update(); }
