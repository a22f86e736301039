// The notch ladders. Rungs light from off up to the handle.

import { html, legend, setText } from "../elements.js";
import { range } from "../figures.js";

const REVERSER = { 1: "▲ F", 0: "N", "-1": "▼ R" };

// `describe` gives a notch's label and colour.
function ladder(root, title, lowest, highest, describe) {
  const rungs = range(highest - lowest + 1).map((index) => {
    const [text, colour] = describe(highest - index);
    return [highest - index, html("div", { class: `rung ${colour}` }, text)];
  });
  const list = html("div", { class: "rungs" }, ...rungs.map(([, rung]) => rung));
  list.style.setProperty("--count", rungs.length);
  root.append(title, list);
  return (handle) => {
    for (const [notch, rung] of rungs) {
      rung.classList.toggle("lit", notch === handle);
      rung.classList.toggle("passed", notch * handle > 0 && Math.abs(notch) < Math.abs(handle));
    }
  };
}

export function brake(root, { notches }) {
  const show = ladder(root, legend("制動", "Brake"), 0, notches.brake + 1, (notch) => {
    if (notch > notches.brake) return ["EB", "red"];
    return [`B${notch}`, notch ? "amber" : "white"];
  });
  return (frame) => show(frame.brake);
}

export function power(root, { notches }) {
  const show = ladder(root, legend("力行", "Power"), -notches.dynamic, notches.power, (notch) => {
    if (notch === 0) return ["N", "white"];
    return notch > 0 ? [`P${notch}`, "blue"] : [`D${-notch}`, "amber"];
  });
  const reverser = root.appendChild(html("div", { class: "reverser live" }));
  return (frame) => {
    show(frame.power);
    setText(reverser, REVERSER[frame.reverser] ?? "–");
  };
}
