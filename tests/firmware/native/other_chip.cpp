// Runs a sketch on the stand-in core for 0.1 s, with a quarter of the supply on every analog input. Standard
// input and output are the port. It ends by printing pin 4's duty and pin 9's last pulse.
#include <Arduino.h>
#include <stdio.h>

void setup();
void loop();

Port Serial;
static unsigned long nowUs, roseUs, pulseUs;
#ifdef ARDUINO_ARCH_ESP32
static int adcBits = 13;
#else
static int adcBits = 10;
#endif
static int pwmBits = 8;
static double duty;

unsigned long micros() { return ++nowUs; }
unsigned long millis() { return nowUs / 1000; }
void analogReadResolution(int bits) { adcBits = bits; }
void analogWriteResolution(int bits) { pwmBits = bits; }
int analogRead(uint8_t) { return 1 << (adcBits - 2); }
int Port::read() { return getchar(); }
void Port::write(const uint8_t *bytes, size_t count) { fwrite(bytes, 1, count, stdout); }

void analogWrite(uint8_t pin, int level) {
  if (pin == 4) duty = level / ((1 << pwmBits) - 1.0);
}

void digitalWrite(uint8_t pin, int level) {
  if (pin == 9 && level) roseUs = nowUs;
  if (pin == 9 && !level) pulseUs = nowUs - roseUs;
}

int main() {
  for (setup(); nowUs < 100000; nowUs += 20) loop();
  printf("%f %lu\n", duty, pulseUs);
}
