// The notch ladders. Rungs light from off up to the notch that the train has.

import { html, legend, setText } from "../elements.js";
import { range } from "../figures.js";
import { fitInstrument } from "../fitting.js";
import { opposesReverser } from "./motion.js";

const REVERSER = { 1: "▲ F", 0: "N", "-1": "▼ R" };
// A crowded ladder names only its ends, off, and the rungs that are marked.
const SHAPES = ["", "tight", "tight crowded"].map((room) => [`upright ${room}`, `across ${room}`]);

// `describe` gives a notch's label and colour. Returns the element, and the function that marks its rungs.
function ladder(lowest, highest, describe) {
  const rungs = range(highest - lowest + 1).map((index) => {
    const notch = highest - index;
    const [text, colour] = describe(notch);
    const landmark = [lowest, 0, highest].includes(notch) ? "landmark" : "";
    return [notch, html("div", { class: `rung ${colour} ${landmark}` }, html("span", {}, text))];
  });
  const mark = (given, cutHandle = null) => {
    for (const [notch, rung] of rungs) {
      rung.classList.toggle("lit", notch === given);
      rung.classList.toggle("passed", notch * given > 0 && Math.abs(notch) < Math.abs(given));
      rung.classList.toggle("handle", notch === cutHandle);
    }
  };
  return [html("div", { class: "rungs" }, ...rungs.map(([, rung]) => rung)), mark];
}

export function brake(root, { notches }) {
  const [rungs, mark] = ladder(0, notches.brake + 1, (notch) => {
    if (notch > notches.brake) return ["EB", "red"];
    return [`B${notch}`, notch ? "amber" : "white"];
  });
  root.classList.add("ladder");
  root.append(html("header", {}, legend("制動", "Brake")), rungs);
  mark(notches.brake);
  fitInstrument(root, ...SHAPES);
  return (frame) => mark(frame.brake);
}

export function power(root, { notches }) {
  const [rungs, mark] = ladder(-notches.dynamic, notches.power, (notch) => {
    if (notch === 0) return ["N", "white"];
    return notch > 0 ? [`P${notch}`, "blue"] : [`D${-notch}`, "amber"];
  });
  const handle = html("span", {}, `P${notches.power}`);
  const warning = html("span", { class: "legend warning live" }, html("small", {}, "Handle"), handle);
  const reverser = html("div", { class: "reverser live" }, REVERSER[-1]);
  root.classList.add("ladder");
  root.append(html("header", {}, legend("力行", "Power"), warning), rungs, reverser);
  mark(notches.power - 2, notches.power - 1);
  fitInstrument(root, ...SHAPES);
  return (frame) => {
    mark(frame.power, frame.cut_power);
    setText(handle, frame.cut_power ? `P${frame.cut_power}` : "");
    setText(reverser, REVERSER[frame.reverser] ?? "–");
    root.classList.toggle("cut", Boolean(frame.cut_power));
    root.classList.toggle("runaway", opposesReverser(frame));
  };
}
