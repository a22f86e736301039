// Speed, brake pressure, the limit in digits, an ATC ring, lamps and a buzzer. README.md has the parts
// and the wiring. Any part may be left unwired.
#include <CabBridge.h>
using namespace cab;

// Correction tables: {km/h, degrees} and {kPa, percent of full output}. Edit them to suit your dials.
const Mark SPEED_DIAL[] = {{0, 0}, {40, 67.5}, {80, 135}, {120, 202.5}, {160, 270}};
const Mark PRESSURE_DIAL[] = {{0, 0}, {250, 50}, {500, 100}};
const uint16_t RING_KMH[] = {0, 15, 25, 45, 55, 65, 75, 90};

StepperNeedle speedometer(Value::Speed, SPEED_DIAL, 6, 7, 8, 9);
MeterNeedle brakeGauge(Value::BrakeCylinder, PRESSURE_DIAL, 5);
Tm1637Digits limitDigits(Value::Limit, 2, 4);
LimitRing atcRing(Value::Atc, RING_KMH, 11, 12, 10);
Lamp doorLamp(Signal::DoorsClosed, A0);
Lamp emergencyLamp(Signal::Emergency, A1);
Lamp atsLamp(Signal::AtsWarning | Signal::AtsBrake, A2);
Lamp atcLamp(Signal::AtcBrake, A3);
Lamp overspeedLamp(Signal::Overspeed, A4);
Buzzer atsBuzzer(Signal::AtsWarning, 3, 2000);
Buzzer horn(Signal::Horn, 3, 440);
FaultLamp faultLamp(LED_BUILTIN);

void setup() { cab::begin("FullCab"); }

void loop() { cab::update(); }
