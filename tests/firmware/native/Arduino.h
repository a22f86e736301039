// Stands in for the core of a board that is no AVR. As in such cores, modes and levels are enums, there are
// no min and max macros, the ADC may be wider than 10 bits, and the port never says it has room.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum PinMode { INPUT, OUTPUT, INPUT_PULLUP };
enum PinStatus { LOW, HIGH };
enum BitOrder { LSBFIRST, MSBFIRST };
const uint8_t A3 = 57;

#define constrain(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))
#define bitRead(value, bit) (((value) >> (bit)) & 1)

unsigned long micros();
unsigned long millis();
void digitalWrite(uint8_t pin, int level);
int analogRead(uint8_t pin);
void analogWrite(uint8_t pin, int level);
void analogReadResolution(int bits);
void analogWriteResolution(int bits);
inline void pinMode(uint8_t, PinMode) {}
inline PinStatus digitalRead(uint8_t) { return HIGH; }
inline void delayMicroseconds(unsigned) {}
inline void shiftOut(uint8_t, uint8_t, BitOrder, uint8_t) {}
inline void tone(uint8_t, unsigned) {}
inline void noTone(uint8_t) {}

struct Port {
  void begin(unsigned long) {}
  int availableForWrite() { return 0; }
  int read();
  void write(const uint8_t *bytes, size_t count);
};
extern Port Serial;
