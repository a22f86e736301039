// Every piece of code in version 0.1.0's docs/dashboard.md.
#include <CabBridge.h>
using namespace cab;

StepperNeedle speedometer(Value::Speed, Dial(160, 270), 6, 7, 8, 9);  // 160 km/h is at 270 degrees
Lamp doorLamp(Signal::DoorsClosed, 5);
const uint16_t RING_KMH[] = {0, 25, 45, 65, 90};  // for the ring below

void setup() { cab::begin("My cab"); }
void loop() { cab::update(); }

const Mark OLD_DIAL[] = {{0, 12}, {20, 35}, {60, 118}, {120, 251.5}};
StepperNeedle salvaged(Value::Speed, OLD_DIAL, 6, 7, 8, 9, reversed(X27));

StepperNeedle speed(Value::Speed, Dial(160, 270), 6, 7, 8, 9);
StepDirNeedle pipe(Value::BrakePipe, Dial(1000, 270), 2, 3);
MeterNeedle amps(Value::Current, Dial(800, 100), 5);
ServoNeedle brake(Value::BrakeCylinder, Dial(500, 180), 9);
Tm1637Digits limit(Value::Limit, 2, 4);
Max7219Digits toStop(Value::StopDistance, 11, 12, 10, 1);
Lamp emergency(Signal::Emergency, A1);
FaultLamp fault(13);
Buzzer warning(Signal::AtsWarning, 3, 2000);
LimitRing ring(Value::Atc, RING_KMH, 11, 12, 10);
Lever power(Handle::Power, A0);
ReverserSwitch reverser(A2, A3);
Button horn(Key::Horn, 10);

// A builder's own parts, under names that the library might since have taken.
const float MPH = 1.609;
struct CamNotch {};
class CamSwitch : public Control {
 public:
  void begin() override {}
  void sample(Positions &positions) override {
    positions.lever(Handle::Brake) = 77;
    positions.buttons |= 0x100;
  }
} cam;
class Coil : public Needle {
 public:
  Coil() : Needle(Value::Speed, Dial(100 * MPH, 255)) {}
  void begin() override {}
  void moveTo(float level) override { analogWrite(6, level); }
} coil;
