// A home-made controller: two levers, a reverser and four buttons. README.md has the parts and the wiring.
#include <CabBridge.h>
using namespace cab;

Lever powerLever(Handle::Power, A0);
Lever brakeLever(Handle::Brake, A1);
ReverserSwitch reverser(A2, A3);  // delete this line if you have none, or the train stays in neutral
Button hornButton(Key::Horn, 10);
Button doorButton(Key::Doors, 11);
Button acknowledgeButton(Key::Acknowledge, 12);
Button pauseButton(Key::Pause, A4);

void setup() { cab::begin("Levers"); }

void loop() { cab::update(); }
