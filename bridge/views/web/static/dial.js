// What the round instruments share. A dial is 200 units across, and angles run clockwise from the top.

import { svg } from "./elements.js";
import { clamp, range } from "./figures.js";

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

export const label = (name, x, y, text = "") => svg("text", { class: name, x, y, dy: "0.35em" }, text);

export const japanese = (y, text) => svg("text", { class: "caption", lang: "ja", y, dy: "0.35em" }, text);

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

// A needle with no reading is not drawn: at rest it would say zero.
export function point(needle, scale, value) {
  needle.classList.toggle("off", value === null);
  turn(needle, scale.angle(value ?? 0));
}

export class Scale {
  constructor(lowest, highest, step, sweepDegrees) {
    Object.assign(this, { lowest, highest, step, sweepDegrees });
  }

  angle(value) {
    return (clamp((value - this.lowest) / (this.highest - this.lowest), 0, 1) - 0.5) * this.sweepDegrees;
  }

  every(step) {
    return range(Math.round((this.highest - this.lowest) / step) + 1).map(
      (index) => this.lowest + index * step,
    );
  }

  // Ticks that end at `radius`, in `divisions` to a step, and a numeral at each step.
  marks(radius, numeralRadius, divisions, write = String) {
    const angles = (step) => this.every(step).map((value) => this.angle(value));
    return [
      ticks("minor", angles(this.step / divisions), radius - 4.5, radius),
      ticks("middle", divisions % 2 ? [] : angles(this.step / 2), radius - 7, radius),
      ticks("major", angles(this.step), radius - 10, radius),
      ...this.every(this.step).map((value) =>
        label("numeral", ...polar(numeralRadius, this.angle(value)), write(value)),
      ),
    ];
  }

  // A needle that falls to zero when the data stops.
  needle(name, length, width) {
    const element = needle(`needle ${name}`, length, width);
    element.style.setProperty("--rest", `${this.angle(0)}deg`);
    return element;
  }
}
