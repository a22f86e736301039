// What the round instruments share. A dial is 200 units across, and angles run clockwise from the top.

import { svg } from "./elements.js";
import { clamp, range } from "./figures.js";
import { LEAST_TEXT_PX, textWidth } from "./fitting.js";

const DIGIT_HEIGHT = 0.75; // in ems
const NUMERAL_GAP = 0.4; // in ems, between neighbours
const NUMERAL_CLEARANCE = 2.5; // from the ticks

export function polar(radius, degrees) {
  const radians = (degrees * Math.PI) / 180;
  return [radius * Math.sin(radians), -radius * Math.cos(radians)].map((each) => each.toFixed(2));
}

export const arc = (radius, from, to) =>
  `M${polar(radius, from)}A${radius} ${radius} 0 ${to - from > 180 ? 1 : 0} 1 ${polar(radius, to)}`;

export const ticks = (name, angles, inner, outer) =>
  svg("path", {
    class: name,
    d: angles.map((angle) => `M${polar(inner, angle)}L${polar(outer, angle)}`).join(""),
  });

// Writes on the dial in `root`. On a small dial the lettering is enlarged, so that it stays legible.
// It stops growing on a dial of `smallestPx`, which has no room for more.
export class Lettering {
  constructor(root, smallestPx) {
    const { width, height } = root.getBoundingClientRect();
    this.leastSize = (LEAST_TEXT_PX * 200) / Math.max(Math.floor(Math.min(width, height)), smallestPx);
  }

  label(name, x, y, size, text = "") {
    const attributes = { class: name, x, y, dy: "0.36em", "font-size": Math.max(size, this.leastSize) };
    return svg("text", attributes, text);
  }

  // A label that the dial can do without. It is left out if it would have to be larger than `largest`.
  optional(largest, ...label) {
    return this.leastSize > largest ? "" : this.label(...label);
  }

  // `numerals` are each an angle and a text, and stand just inside `radius`. Where they would touch, only
  // every second or third is written, counting from the one at `keptIndex`. From the hub down, a strip of
  // `middleWidth` is kept clear for the dial's own figures.
  numerals(numerals, radius, wantedSize, keptIndex, middleWidth = 0) {
    const size = Math.max(wantedSize, this.leastSize);
    const boxes = numerals.map(([angle, text]) => {
      const [width, height] = [textWidth(text) * size, DIGIT_HEIGHT * size];
      const [across, up] = polar(1, angle).map(Math.abs);
      const [x, y] = polar(radius - NUMERAL_CLEARANCE - (across * width + up * height) / 2, angle);
      return { x, y, width, height, text };
    });
    const gap = (from, to, filled) => Math.max(Math.abs(to - from) - filled, 0);
    const touch = (a, b) =>
      Math.hypot(gap(a.x, b.x, (a.width + b.width) / 2), gap(a.y, b.y, a.height)) < NUMERAL_GAP * size;
    return range(boxes.length)
      .map((skipped) => boxes.filter((_, index) => (index - keptIndex) % (skipped + 1) === 0))
      .find((kept) => !kept.slice(1).some((box, index) => touch(box, kept[index])))
      .filter(({ x, y, width }) => !middleWidth || y < -size || 2 * Math.abs(x) - width >= middleWidth)
      .map(({ x, y, text }) => this.label("numeral", x, y, size, text));
  }
}

// Layers lie on one another, so that a needle turns without the face being drawn again.
export const layer = (name, ...children) =>
  svg("svg", { class: `layer ${name}`, viewBox: "-100 -100 200 200" }, ...children);

export const face = (...children) =>
  layer(
    "face",
    svg("circle", { class: "bezel", r: 99 }),
    svg("circle", { class: "plate", r: 95 }),
    ...children,
  );

export const hub = (radius) =>
  layer("hub", svg("circle", { r: radius }), svg("circle", { class: "pin", r: radius / 3 }));

export const needle = (name, length, width) =>
  layer(
    name,
    svg("path", {
      d: `M${-width} ${length / 5}L${-width / 4} ${-length}h${width / 2}L${width} ${length / 5}z`,
    }),
  );

export function turn(element, degrees) {
  element.style.transform = `rotate(${degrees.toFixed(2)}deg)`;
}

// Points a needle. With no reading the needle is hidden, since at rest it would seem to say zero.
export function point(needle, scale, reading) {
  needle.classList.toggle("off", reading === null);
  turn(needle, scale.angle(reading ?? 0));
}

// `lowest`, `highest` and `step` are in the scale's `unit`. A reading is in the frame's own unit.
export class Scale {
  constructor(unit, lowest, highest, step, sweepDegrees) {
    Object.assign(this, { unit, lowest, highest, step, sweepDegrees });
  }

  angle(reading) {
    const share = (this.unit.convert(reading) - this.lowest) / (this.highest - this.lowest);
    return (clamp(share, 0, 1) - 0.5) * this.sweepDegrees;
  }

  covers(reading) {
    return this.unit.convert(Math.abs(reading)) <= this.highest;
  }

  // The angle of each mark, when marks are `step` apart.
  angles(step) {
    const count = Math.round((this.highest - this.lowest) / step);
    return range(count + 1).map((index) => (index / count - 0.5) * this.sweepDegrees);
  }

  // Ticks that end at `radius`, in `divisions` to a step, and a numeral at each step.
  marks(radius, divisions, lettering, numeralSize, middleWidth) {
    const { lowest, step } = this;
    const numerals = this.angles(step).map((angle, index) => [
      angle,
      String(Math.abs(lowest + index * step)),
    ]);
    return [
      ticks("minor", this.angles(step / divisions), radius - 4.5, radius),
      ticks("middle", divisions % 2 ? [] : this.angles(step / 2), radius - 7, radius),
      ticks("major", this.angles(step), radius - 10, radius),
      ...lettering.numerals(numerals, radius - 10, numeralSize, -lowest / step, middleWidth),
    ];
  }

  // A needle that falls to zero when the data stops.
  needle(name, length, width) {
    const element = needle(`needle ${name}`, length, width);
    element.style.setProperty("--rest", `${this.angle(0)}deg`);
    return element;
  }
}
