// One needle that follows the train. README.md has the parts and the wiring.
#include <CabBridge.h>
using namespace cab;

// 160 km/h is 270 degrees round the dial. The motor's contacts 1 to 4 are on pins 6 to 9.
StepperNeedle speedometer(Value::Speed, Dial(160, 270), 6, 7, 8, 9);
FaultLamp faultLamp(LED_BUILTIN);

void setup() { cab::begin("Speedometer"); }

void loop() { cab::update(); }
