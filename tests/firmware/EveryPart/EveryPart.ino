// The parts and options that no shipped sketch uses.
#include <CabBridge.h>
using namespace cab;

const Mark UNEVEN[] = {{0, 10}, {20, 20}, {60, 120}, {100, 160}};
const Mark CENTRE_ZERO[] = {{-8, 0}, {0, 90}, {8, 180}};
const uint16_t RING_KMH[] = {0, 15, 25, 40, 45, 55, 65, 75, 90, 110};

StepDirNeedle driven(Value::Speed, UNEVEN, 2, 3);
StepperNeedle backward(Value::PeakDraft, Dial(2000, 400), A0, A1, A2, A3, reversed(X27));
ServoNeedle servoA(Value::Speed, UNEVEN, 9);
ServoNeedle servoB(Value::HandlePower, CENTRE_ZERO, 10);
MeterNeedle meter(Value::Speed, UNEVEN, 5);
Max7219Digits stopDigits(Value::StopDistance, 11, 13, 12, 1, 3);
LimitRing ring(Value::Atc, RING_KMH, 6, 7, 8);
Lamp relay(Signal::Horn, 4, LOW);

void setup() { cab::begin("a$b*c,d\n\xE9 and then more than fits in a name"); }

void loop() { cab::update(); }
