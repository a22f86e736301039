// Builds the panel, or one gauge of it, and keeps it drawn.

import { readAddress } from "./address.js";
import { allowSound, forgetDoors, sound } from "./chimes.js";
import { html } from "./elements.js";
import { fittedText } from "./fitting.js";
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
import { sheet } from "./sheet.js";
import { WAITING, follow } from "./stream.js";
import { useUnits } from "./units.js";

// Each is called with its empty element and the train, and returns the function that shows a frame.
// The element already has its size, and a new size or train builds every instrument again.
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

const NAMES = Object.keys(INSTRUMENTS);

const [place, panel, menu, outage] = ["place", "panel", "menu", "outage"].map((id) =>
  document.getElementById(id),
);
let address, setOutageText;
let frame = null;
let outageReason = WAITING; // empty while frames are coming
let builtFor = "";
let shows = [];
let drawIsDue = false;

function build() {
  const { gauge } = address;
  const names = NAMES.filter((name) => (gauge ? name === gauge : name !== "couplers" || frame.couplers));
  useUnits(frame.units);
  const sections = names.map((name) => html("section", { id: name }));
  panel.classList.toggle("freight", Boolean(frame.couplers));
  panel.replaceChildren(...sections);
  // The layouts for small screens leave some instruments out.
  shows = sections.filter((each) => each.clientWidth).map((each) => INSTRUMENTS[each.id](each, frame.train));
  if (!gauge || gauge === "menu") shows.push(sheet(menu, gauge === "menu"));
}

function draw() {
  drawIsDue = false;
  const { problem } = address;
  document.body.classList.toggle("stale", Boolean(problem || outageReason));
  setOutageText(problem ? "Check the address" : "通信断 No data", problem ?? outageReason);
  if (problem || !frame) return;
  const wanted = JSON.stringify([frame.train, Boolean(frame.couplers), frame.units]);
  if (wanted !== builtFor) build();
  builtFor = wanted;
  for (const show of shows) show(frame);
  document.body.classList.toggle("fault", frame.fault !== 0);
}

function receive(newest) {
  [frame, outageReason] = [newest, ""];
  sound(frame); // not in `draw`, which a hidden page never reaches
  if (!drawIsDue) requestAnimationFrame(draw);
  drawIsDue = true;
}

function greyOut(reason) {
  outageReason = reason;
  forgetDoors();
  draw();
}

function fitWindow() {
  const { clientWidth, clientHeight } = document.body;
  address = readAddress(location.search, [...NAMES, "menu"], clientWidth, clientHeight);
  document.documentElement.classList.toggle("alone", address.gauge !== null);
  for (const [side, px] of Object.entries(address.box)) place.style[side] = `${px}px`;
  panel.replaceChildren();
  outage.replaceChildren(html("div"));
  setOutageText = fittedText(outage.firstChild, "title", "reason");
  builtFor = "";
  draw();
}

// Browsers grant full screen, a wake lock and sound only on a tap, and some never do.
addEventListener("click", () => {
  document.documentElement.requestFullscreen?.().catch(() => {});
  navigator.wakeLock?.request("screen").catch(() => {});
  allowSound();
});
fitWindow();
new ResizeObserver(fitWindow).observe(document.body);
follow(receive, greyOut);
