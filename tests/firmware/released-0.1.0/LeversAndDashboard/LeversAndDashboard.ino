// Levers and gauges on one board and one port. README.md has the parts and the wiring.
#include <CabBridge.h>
using namespace cab;

Lever powerLever(Handle::Power, A0);
Lever brakeLever(Handle::Brake, A1);
Button hornButton(Key::Horn, 10);
Button doorButton(Key::Doors, 11);
Button acknowledgeButton(Key::Acknowledge, 12);

StepperNeedle speedometer(Value::Speed, Dial(160, 270), 6, 7, 8, 9);
Tm1637Digits limitDigits(Value::Limit, 2, 4);
Lamp doorLamp(Signal::DoorsClosed, 5);
Buzzer atsBuzzer(Signal::AtsWarning, 3, 2000);
FaultLamp faultLamp(LED_BUILTIN);

void setup() { cab::begin("LeversAndDashboard"); }

void loop() { cab::update(); }
