// Builds the panel, or one gauge of it, and keeps it drawn.

import { html } from "./elements.js";
import { ammeter } from "./instruments/ammeter.js";
import { clock } from "./instruments/clock.js";
import { couplers } from "./instruments/couplers.js";
import { brake, power } from "./instruments/ladders.js";
import { lamps } from "./instruments/lamps.js";
import { line } from "./instruments/line.js";
import { messages } from "./instruments/messages.js";
import { pressure } from "./instruments/pressure.js";
import { speed } from "./instruments/speed.js";
import { stop } from "./instruments/stop.js";
import { timetable } from "./instruments/timetable.js";
import { follow } from "./stream.js";

// Each is called with its element and the train, and returns the function that shows a frame.
const INSTRUMENTS = {
  speed,
  pressure,
  ammeter,
  clock,
  brake,
  power,
  lamps,
  stop,
  timetable,
  line,
  couplers,
  messages,
};

const options = new URLSearchParams(location.search);
const alone = options.get("gauge");
const panel = document.getElementById("panel");
let builtFor = "";
let shows = [];
let undrawn = null;

function build(frame) {
  const names = alone
    ? [alone]
    : Object.keys(INSTRUMENTS).filter((name) => name !== "couplers" || frame.couplers);
  panel.textContent = "";
  panel.classList.toggle("freight", Boolean(frame.couplers));
  shows = names.map((name) =>
    INSTRUMENTS[name](panel.appendChild(html("section", { id: name })), frame.train),
  );
}

function draw() {
  const frame = undrawn;
  undrawn = null;
  if (!frame) return;
  const train = JSON.stringify([frame.train, Boolean(frame.couplers)]);
  if (train !== builtFor) build(frame);
  builtFor = train;
  for (const show of shows) show(frame);
  document.body.classList.toggle("fault", frame.fault !== 0);
  document.body.classList.remove("stale");
}

function receive(frame) {
  if (!undrawn) requestAnimationFrame(draw);
  undrawn = frame;
}

function greyOut(reason) {
  undrawn = null;
  document.getElementById("outage-reason").textContent = reason;
  document.body.classList.add("stale");
}

function placeBehindCutOut() {
  const root = document.documentElement;
  root.classList.add("alone");
  root.dataset.gauge = alone;
  for (const side of ["left", "top", "width", "height"]) {
    if (options.has(side)) root.style.setProperty(`--${side}`, `${Number(options.get(side)) || 0}px`);
  }
}

// Browsers grant these only on a touch, and some never do.
function fillScreen() {
  document.documentElement.requestFullscreen?.().catch(() => {});
  navigator.wakeLock?.request("screen").catch(() => {});
}

if (alone && !Object.keys(INSTRUMENTS).includes(alone)) {
  greyOut(`There is no gauge '${alone}'. Choose from: ${Object.keys(INSTRUMENTS).join(", ")}.`);
} else {
  if (alone) placeBehindCutOut();
  addEventListener("click", fillScreen);
  follow(receive, greyOut);
}
