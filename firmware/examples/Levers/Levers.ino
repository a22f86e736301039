// Made by cabbridge from a board file. Change that file, or take this over as your own sketch.
#include <CabBridge.h>
using namespace cab;

Lever part1_power_lever(Handle::Power, A0);
Lever part2_brake_lever(Handle::Brake, A1);
ReverserSwitch part3_reverser(A2, A3);
Button part4_horn_button(Key::Horn, 10);
Button part5_doors_button(Key::Doors, 11);
Button part6_acknowledge_button(Key::Acknowledge, 12);
Button part7_pause_button(Key::Pause, A4);

void setup() { cab::begin("Levers", 17426); }

void loop() { cab::update(); }
