/* An ATmega328P at 16 MHz on libsimavr, as a shared library for uno.py. It runs only when told to, and
 * logs what its pins and its UART do, with the cycle at which they did it. */
#include <stdlib.h>
#include <string.h>

#include <avr_adc.h>
#include <avr_extint.h>
#include <avr_ioport.h>
#include <avr_timer.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_hex.h>

enum {
  DIRECTION_CHANNELS = 32, /* plus a pin: whether it is an output */
  UART_CHANNEL = 64,
  MAX_EVENTS = 1 << 16,
  WIRE_CYCLES_PER_BYTE = 1389, /* ten bits at 115200 baud */
  UART_HOLDS_BYTES = 2,        /* simavr's holds 64, which would hide an overrun */
  PWM_COUNT = 3,
  RAM_START = 0x100,
  UNTOUCHED = 0xA5,
};

typedef struct Uno Uno;
typedef struct { Uno *uno; int channel; } Probe;
typedef struct { uint64_t cycle; uint32_t channel, value; } Event;

struct Uno {
  avr_t *avr;
  avr_uart_t *uart;
  avr_cycle_count_t wire_free_cycle;
  Probe probes[UART_CHANNEL + 1];
  uint32_t levels[UART_CHANNEL];
  uint32_t grounded_pins;
  Event events[MAX_EVENTS];
  int event_count;
};

static const struct { char name; int first_pin, pin_count; } PORTS[] = {
    {'D', 0, 8}, {'B', 8, 6}, {'C', 14, 6}};
static const struct { int pin; char timer; int comparator, control, connected; } PWM[PWM_COUNT] = {
    {5, '0', 1, 0x44, 0x20}, {9, '1', 0, 0x80, 0x80}, {10, '1', 1, 0x80, 0x20}};

static void record(Uno *uno, int channel, uint32_t value) {
  if (channel != UART_CHANNEL) {
    if (uno->levels[channel] == value) return;
    uno->levels[channel] = value;
  }
  if (uno->event_count == MAX_EVENTS) abort();
  uno->events[uno->event_count++] = (Event){uno->avr->cycle, channel, value};
}

static void on_output(avr_irq_t *irq, uint32_t value, void *context) {
  Probe *probe = context;
  record(probe->uno, probe->channel, value & (probe->channel == UART_CHANNEL ? 0xFF : 1));
}

/* simavr lets a write to the port disturb a pin that a timer drives. The chip does not. */
static void on_port_pin(avr_irq_t *irq, uint32_t value, void *context) {
  Probe *probe = context;
  for (int n = 0; n < PWM_COUNT; n++)
    if (PWM[n].pin == probe->channel && probe->uno->avr->data[PWM[n].control] & PWM[n].connected) return;
  on_output(irq, value, context);
}

static void on_directions(avr_irq_t *irq, uint32_t value, void *context) {
  Probe *probe = context;
  for (int bit = 0; bit < (probe->channel == DIRECTION_CHANNELS ? 8 : 6); bit++)
    record(probe->uno, probe->channel + bit, value >> bit & 1);
}

/* Where timer 1 counts up to ICR1, simavr announces a new compare value but goes on using the old one. */
static void on_compare_value(avr_irq_t *irq, uint32_t value, void *context) {
  avr_timer_comp_t *comparator = context;
  comparator->comp_cycles = (value + 1) * comparator->timer->cs_div_value;
}

static avr_io_t *find_device(avr_t *avr, uint32_t device) {
  avr_io_t *io = avr->io_port;
  while (io->irq_ioctl_get != device) io = io->next;
  return io;
}

static void watch(Uno *uno, uint32_t device, int line, avr_irq_notify_t notify, int channel) {
  uno->probes[channel] = (Probe){uno, channel};
  avr_irq_t *irq = avr_io_getirq(uno->avr, device, line);
  irq->flags &= ~IRQ_FLAG_FILTERED; /* record() knows better what is a change */
  avr_irq_register_notify(irq, notify, &uno->probes[channel]);
}

static void never_sleep(avr_t *avr, avr_cycle_count_t cycles) {}
static void log_nothing(avr_t *avr, const int level, const char *format, va_list values) {}

/* As the reset pin does. The bootloader listens only after that kind of reset. */
void uno_reset(Uno *uno) {
  avr_reset(uno->avr);
  avr_regbit_set(uno->avr, uno->avr->reset_flags.extrf);
  /* For speed: run many instructions to a call, and do not poll a low pin 2 or 3 at every cycle. */
  uno->avr->run_cycle_limit = 100;
  for (int interrupt = 0; interrupt < 2; interrupt++) avr_extint_set_strict_lvl_trig(uno->avr, interrupt, 0);
  uint32_t no_console_or_sleep = 0;
  avr_ioctl(uno->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_console_or_sleep);
  memset(uno->avr->data + RAM_START, UNTOUCHED, uno->avr->ramend + 1 - RAM_START);
}

/* It starts at the image's lowest address: zero for a sketch, the boot section for a bootloader. */
Uno *uno_new(const char *hex_path) {
  uint32_t size, start;
  uint8_t *image = read_ihex_file(hex_path, &size, &start);
  if (!image) return NULL;
  avr_global_logger_set(log_nothing);
  Uno *uno = calloc(1, sizeof *uno);
  avr_t *avr = uno->avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_loadcode(avr, image, size, start);
  free(image);
  avr->reset_pc = start;
  avr->codeend = avr->flashend;
  avr->frequency = 16000000;
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr->sleep = never_sleep;
  uno->uart = (avr_uart_t *)find_device(avr, AVR_IOCTL_UART_GETIRQ('0'));
  avr_timer_t *timer1 = (avr_timer_t *)find_device(avr, AVR_IOCTL_TIMER_GETIRQ('1'));
  for (int n = 0; n < 2; n++)
    avr_irq_register_notify(timer1->io.irq + TIMER_IRQ_OUT_PWM0 + n, on_compare_value, &timer1->comp[n]);

  watch(uno, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT, on_output, UART_CHANNEL);
  for (int port = 0; port < 3; port++) {
    uint32_t device = AVR_IOCTL_IOPORT_GETIRQ(PORTS[port].name);
    watch(uno, device, IOPORT_IRQ_DIRECTION_ALL, on_directions, DIRECTION_CHANNELS + PORTS[port].first_pin);
    for (int bit = 0; bit < PORTS[port].pin_count; bit++)
      watch(uno, device, bit, on_port_pin, PORTS[port].first_pin + bit);
  }
  for (int n = 0; n < PWM_COUNT; n++)
    watch(uno, AVR_IOCTL_TIMER_GETIRQ(PWM[n].timer), TIMER_IRQ_OUT_COMP + PWM[n].comparator, on_output,
          PWM[n].pin);
  uno_reset(uno);
  return uno;
}

void uno_free(Uno *uno) {
  avr_terminate(uno->avr);
  free(uno);
}

/* A real wire does not wait, so a byte for which the UART has no room is lost. */
static void deliver(Uno *uno, uint8_t byte) {
  uart_fifo_t *held = &uno->uart->input;
  if (((held->write - held->read) & (uart_fifo_fifo_size - 1)) > UART_HOLDS_BYTES) return;
  /* simavr counts eleven bits to a byte, and would fall behind the wire. */
  uno->uart->cycles_per_byte = WIRE_CYCLES_PER_BYTE - 29;
  avr_raise_irq(uno->uart->io.irq + UART_IRQ_INPUT, byte);
}

/* Runs while `input` arrives at the wire's pace. Returns how much of it arrived, or -1 after a crash. */
int uno_run(Uno *uno, uint64_t until_cycle, const uint8_t *input, int input_size) {
  avr_t *avr = uno->avr;
  int arrived = 0;
  uno->event_count = 0;
  if (uno->wire_free_cycle < avr->cycle) uno->wire_free_cycle = avr->cycle;
  while (avr->cycle < until_cycle) {
    if (arrived < input_size && avr->cycle >= uno->wire_free_cycle) {
      deliver(uno, input[arrived++]);
      uno->wire_free_cycle += WIRE_CYCLES_PER_BYTE;
    }
    int state = avr_run(avr);
    if (state == cpu_Done || state == cpu_Crashed) return -1;
  }
  return arrived;
}

/* Closes or opens a switch between a pin and ground. An open one leaves the pin to its pull-up. */
void uno_ground(Uno *uno, int pin, int closed) {
  uno->grounded_pins = (uno->grounded_pins & ~(1u << pin)) | (uint32_t)closed << pin;
  int port = pin < 8 ? 0 : pin < 14 ? 1 : 2, bit = pin - PORTS[port].first_pin;
  char name = PORTS[port].name;
  avr_ioport_external_t outside = {.name = name, .mask = uno->grounded_pins >> PORTS[port].first_pin};
  avr_ioport_state_t inside;
  avr_ioctl(uno->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(name), &outside);
  avr_ioctl(uno->avr, AVR_IOCTL_IOPORT_GETSTATE(name), &inside);
  int level = !closed && inside.port >> bit & 1;
  avr_raise_irq(avr_io_getirq(uno->avr, AVR_IOCTL_IOPORT_GETIRQ(name), bit), level);
}

void uno_set_millivolts(Uno *uno, int analog_input, int millivolts) {
  avr_raise_irq(avr_io_getirq(uno->avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + analog_input), millivolts);
}

/* The RAM between the globals and the deepest that the stack has been. */
int uno_untouched_ram(Uno *uno) {
  int longest = 0;
  for (int address = RAM_START, run = 0; address <= uno->avr->ramend; address++) {
    run = uno->avr->data[address] == UNTOUCHED ? run + 1 : 0;
    if (run > longest) longest = run;
  }
  return longest;
}

int uno_peek(Uno *uno, int address) { return uno->avr->data[address]; }
int uno_event_count(Uno *uno) { return uno->event_count; }
const Event *uno_events(Uno *uno) { return uno->events; }
