/* An AVR at 16 MHz on libsimavr, as a shared library for simulator.py. It runs only when told to, and logs
 * what its pins and its UART do, with the cycle at which they did it. A pin's channel is 8 times its port's
 * number, from 0 for port A, plus its bit. */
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
  PORT_COUNT = 12,
  DIRECTION_CHANNELS = 128, /* plus a pin's channel: whether it is an output */
  UART_CHANNEL = 256,
  MAX_EVENTS = 1 << 16,
  WIRE_CYCLES_PER_BYTE = 1389, /* ten bits at 115200 baud */
  UART_HOLDS_BYTES = 2,        /* simavr's holds 64, which would hide an overrun */
  UNTOUCHED = 0xA5,
};

typedef struct Chip Chip;
typedef struct { Chip *chip; int channel; } Probe;
typedef struct { uint64_t cycle; uint32_t channel, value; } Event;

struct Chip {
  avr_t *avr;
  avr_uart_t *uart;
  avr_cycle_count_t wire_free_cycle;
  Probe probes[UART_CHANNEL + 1];
  uint32_t levels[UART_CHANNEL];
  uint8_t grounded[PORT_COUNT];
  avr_timer_comp_t *comparators[DIRECTION_CHANNELS]; /* that can drive each pin */
  Event events[MAX_EVENTS];
  int event_count;
};

static void record(Chip *chip, int channel, uint32_t value) {
  if (channel != UART_CHANNEL) {
    if (chip->levels[channel] == value) return;
    chip->levels[channel] = value;
  }
  if (chip->event_count == MAX_EVENTS) abort();
  chip->events[chip->event_count++] = (Event){chip->avr->cycle, channel, value};
}

static void on_output(avr_irq_t *irq, uint32_t value, void *context) {
  Probe *probe = context;
  record(probe->chip, probe->channel, value & (probe->channel == UART_CHANNEL ? 0xFF : 1));
}

/* simavr lets a write to the port disturb a pin that a timer drives. The chip does not. */
static void on_port_pin(avr_irq_t *irq, uint32_t value, void *context) {
  Probe *probe = context;
  avr_timer_comp_t *comparator = probe->chip->comparators[probe->channel];
  if (comparator && avr_regbit_get(probe->chip->avr, comparator->com)) return;
  on_output(irq, value, context);
}

static void on_directions(avr_irq_t *irq, uint32_t value, void *context) {
  Probe *probe = context;
  for (int bit = 0; bit < 8; bit++)
    record(probe->chip, probe->channel + bit, value >> bit & 1);
}

/* Where a timer counts up to its ICR, simavr announces a new compare value but goes on using the old one. */
static void on_compare_value(avr_irq_t *irq, uint32_t value, void *context) {
  avr_timer_comp_t *comparator = context;
  comparator->comp_cycles = (value + 1) * comparator->timer->cs_div_value;
}

static avr_io_t *find_device(avr_t *avr, uint32_t device) {
  avr_io_t *io = avr->io_port;
  while (io && io->irq_ioctl_get != device) io = io->next;
  return io;
}

static void watch(Chip *chip, uint32_t device, int line, avr_irq_notify_t notify, int channel) {
  chip->probes[channel] = (Probe){chip, channel};
  avr_irq_t *irq = avr_io_getirq(chip->avr, device, line);
  irq->flags &= ~IRQ_FLAG_FILTERED; /* record() knows better what is a change */
  avr_irq_register_notify(irq, notify, &chip->probes[channel]);
}

static void never_sleep(avr_t *avr, avr_cycle_count_t cycles) {}
static void log_nothing(avr_t *avr, const int level, const char *format, va_list values) {}

/* As the reset pin does. The bootloader listens only after that kind of reset. */
void chip_reset(Chip *chip) {
  avr_reset(chip->avr);
  avr_regbit_set(chip->avr, chip->avr->reset_flags.extrf);
  /* For speed: run many instructions to a call, and do not poll a low interrupt pin at every cycle. */
  chip->avr->run_cycle_limit = 100;
  for (int interrupt = 0; interrupt < 6; interrupt++) avr_extint_set_strict_lvl_trig(chip->avr, interrupt, 0);
  uint32_t no_console_or_sleep = 0;
  avr_ioctl(chip->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_console_or_sleep);
  memset(chip->avr->data + chip->avr->ioend + 1, UNTOUCHED, chip->avr->ramend - chip->avr->ioend);
}

/* It starts at the image's lowest address: zero for a sketch, the boot section for a bootloader. */
Chip *chip_new(const char *chip_name, const char *hex_path) {
  uint32_t size, start;
  uint8_t *image = read_ihex_file(hex_path, &size, &start);
  if (!image) return NULL;
  avr_global_logger_set(log_nothing);
  Chip *chip = calloc(1, sizeof *chip);
  avr_t *avr = chip->avr = avr_make_mcu_by_name(chip_name);
  avr_init(avr);
  avr_loadcode(avr, image, size, start);
  free(image);
  avr->reset_pc = start;
  avr->codeend = avr->flashend;
  avr->frequency = 16000000;
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr->sleep = never_sleep;
  chip->uart = (avr_uart_t *)find_device(avr, AVR_IOCTL_UART_GETIRQ('0'));

  watch(chip, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT, on_output, UART_CHANNEL);
  for (int port = 0; port < PORT_COUNT; port++) {
    uint32_t device = AVR_IOCTL_IOPORT_GETIRQ('A' + port);
    if (!find_device(avr, device)) continue;
    watch(chip, device, IOPORT_IRQ_DIRECTION_ALL, on_directions, DIRECTION_CHANNELS + 8 * port);
    for (int bit = 0; bit < 8; bit++) watch(chip, device, bit, on_port_pin, 8 * port + bit);
  }
  chip_reset(chip);
  return chip;
}

/* Says which pin a timer's output is on. */
void chip_wire_timer(Chip *chip, int timer_number, int output, int channel) {
  uint32_t device = AVR_IOCTL_TIMER_GETIRQ('0' + timer_number);
  avr_timer_t *timer = (avr_timer_t *)find_device(chip->avr, device);
  chip->comparators[channel] = &timer->comp[output];
  watch(chip, device, TIMER_IRQ_OUT_COMP + output, on_output, channel);
  if (timer->r_icr)
    avr_irq_register_notify(timer->io.irq + TIMER_IRQ_OUT_PWM0 + output, on_compare_value,
                            &timer->comp[output]);
}

/* Of 255, for a pin that analogWrite() drives. simavr makes no edges for phase-correct PWM. */
int chip_pwm_level(Chip *chip, int channel) {
  avr_timer_comp_t *comparator = chip->comparators[channel];
  if (avr_regbit_get(chip->avr, comparator->com)) return chip->avr->data[comparator->r_ocr];
  avr_ioport_state_t port;
  avr_ioctl(chip->avr, AVR_IOCTL_IOPORT_GETSTATE('A' + channel / 8), &port);
  return 255 * (port.port >> channel % 8 & 1);
}

void chip_free(Chip *chip) {
  avr_terminate(chip->avr);
  free(chip);
}

/* A real wire does not wait, so a byte for which the UART has no room is lost. */
static void deliver(Chip *chip, uint8_t byte) {
  uart_fifo_t *held = &chip->uart->input;
  if (((held->write - held->read) & (uart_fifo_fifo_size - 1)) > UART_HOLDS_BYTES) return;
  /* simavr counts eleven bits to a byte, and would fall behind the wire. */
  chip->uart->cycles_per_byte = WIRE_CYCLES_PER_BYTE - 29;
  avr_raise_irq(chip->uart->io.irq + UART_IRQ_INPUT, byte);
}

/* Runs while `input` arrives at the wire's pace. Returns how much of it arrived, or -1 after a crash. */
int chip_run(Chip *chip, uint64_t until_cycle, const uint8_t *input, int input_size) {
  avr_t *avr = chip->avr;
  int arrived = 0;
  chip->event_count = 0;
  if (chip->wire_free_cycle < avr->cycle) chip->wire_free_cycle = avr->cycle;
  while (avr->cycle < until_cycle) {
    if (arrived < input_size && avr->cycle >= chip->wire_free_cycle) {
      deliver(chip, input[arrived++]);
      chip->wire_free_cycle += WIRE_CYCLES_PER_BYTE;
    }
    int state = avr_run(avr);
    if (state == cpu_Done || state == cpu_Crashed) return -1;
  }
  return arrived;
}

/* Closes or opens a switch between a pin and ground. An open one leaves the pin to its pull-up. */
void chip_ground(Chip *chip, int channel, int closed) {
  int port = channel / 8, bit = channel % 8;
  chip->grounded[port] = (chip->grounded[port] & ~(1 << bit)) | closed << bit;
  char name = 'A' + port;
  avr_ioport_external_t outside = {.name = name, .mask = chip->grounded[port]};
  avr_ioport_state_t inside;
  avr_ioctl(chip->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(name), &outside);
  avr_ioctl(chip->avr, AVR_IOCTL_IOPORT_GETSTATE(name), &inside);
  int level = !closed && inside.port >> bit & 1;
  avr_raise_irq(avr_io_getirq(chip->avr, AVR_IOCTL_IOPORT_GETIRQ(name), bit), level);
}

void chip_set_millivolts(Chip *chip, int analog_input, int millivolts) {
  avr_raise_irq(avr_io_getirq(chip->avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + analog_input), millivolts);
}

/* The RAM between the globals and the deepest that the stack has been. */
int chip_untouched_ram(Chip *chip) {
  int longest = 0;
  for (int address = chip->avr->ioend + 1, run = 0; address <= chip->avr->ramend; address++) {
    run = chip->avr->data[address] == UNTOUCHED ? run + 1 : 0;
    if (run > longest) longest = run;
  }
  return longest;
}

int chip_peek(Chip *chip, int address) { return chip->avr->data[address]; }
int chip_event_count(Chip *chip) { return chip->event_count; }
const Event *chip_events(Chip *chip) { return chip->events; }
