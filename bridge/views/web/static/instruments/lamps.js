// The lamps, in as many rows as suit their box.

import { html, legend } from "../elements.js";
import { fitInstrument } from "../fitting.js";

// In the order shown: the bit in a frame's `lamps`, the colour, and the legend.
const LAMPS = {
  doors_closed: [1, "green", "戸閉", "Doors shut"],
  interlock: [256, "amber", "起動抑止", "Interlock"],
  reverse: [128, "white", "後進", "Reverse"],
  horn: [64, "white", "警笛", "Horn"],
  atc_brake: [16, "amber", "ATC常用", "ATC brake"],
  ats_warning: [4, "amber", "ATS警報", "ATS alarm"],
  ats_brake: [8, "red", "ATS動作", "ATS trip"],
  overspeed: [32, "red", "速度超過", "Overspeed"],
  emergency: [2, "red", "非常", "Emergency"],
};

export const isLit = (frame, name) => (frame.lamps & LAMPS[name][0]) !== 0;
export const isKnown = (frame, name) => (frame.unknown_lamps & LAMPS[name][0]) === 0;

const SHAPES = ["one-row", "two-rows", "two-columns", "one-column"];

export function lamps(root) {
  const add = (name, colour, ...words) =>
    root.appendChild(html("div", { class: `lamp ${colour}`, "data-lamp": name }, legend(...words)));
  const row = Object.entries(LAMPS).map(([name, [, ...look]]) => [name, add(name, ...look)]);
  const fault = add("fault", "red", "故障", "Fault");
  fitInstrument(
    root,
    SHAPES,
    SHAPES.map((shape) => `${shape} english`),
  );
  return (frame) => {
    for (const [name, lamp] of row) {
      lamp.classList.toggle("lit", isLit(frame, name));
      lamp.classList.toggle("unknown", !isKnown(frame, name));
    }
    fault.classList.toggle("lit", frame.fault !== 0);
  };
}
