// The speedometer, inside a ring of ATC lamps.

import { Lettering, Scale, arc, face, hub, layer, point, turn } from "../dial.js";
import { setAttribute, setText, svg } from "../elements.js";
import { roundStep } from "../figures.js";
import { units } from "../units.js";
import { isLit } from "./lamps.js";
import { direction, opposesReverser } from "./motion.js";

const TICK_RADIUS = 81;
const BAND_RADIUS = 82.8;
const WINDOW_WIDTH = 52;

function scaleFor(unit, topKmh) {
  const top = unit.convert(topKmh);
  const step = roundStep(Math.max(top / 8, top > 25 ? 10 : 5));
  return new Scale(unit, 0, step * (Math.floor(top / step) + 1), step, 260);
}

const atcLamp = (attributes) => svg("path", { d: "M0-85.4l-3.6-7.4h7.2z", ...attributes });

const recess = (name, x, y, width, height) =>
  svg("rect", { class: name, x: x - width / 2, y: y - height / 2, width, height, rx: 2.5 });

function readout(lettering, name, x, caption) {
  const figure = lettering.label(`figure live ${name}`, x, 66, 12);
  const fine = lettering.optional(9.5, "fine", x, 81, 5.5, caption);
  return [figure, svg("g", {}, recess("window", x, 66, 35, 17), fine, figure)];
}

export function speed(root, train) {
  const unit = units.speed;
  const scale = scaleFor(unit, train.top_speed_kmh);
  const lettering = new Lettering(root, 130);
  const ring = scale
    .angles(scale.step <= 20 ? 5 : scale.step / 5)
    .map((angle) => atcLamp({ transform: `rotate(${angle})` }));
  const atc = layer("atc live", atcLamp());
  const limit = layer("limit live", svg("path", { d: "M-1.3-84.4h2.6v11l-1.3 4-1.3-4z" }));
  const forbidden = svg("path", { class: "band forbidden" });
  const braking = svg("path", { class: "band braking" });
  const needle = scale.needle("", 77, 2.8);
  const digits = lettering.label("figure live digits", 0, 39, 24);
  const [atcFigure, atcReadout] = readout(lettering, "atc-figure", -19, "ATC");
  const [limitFigure, limitReadout] = readout(lettering, "limit-figure", 19, "LIMIT");
  // The direction sign replaces the captions above the hub, where the needle does not cover it at low speed.
  const signText = lettering.label("", 0, -22, 11);
  const sign = svg(
    "g",
    { class: "sign live" },
    recess("", 0, -22, lettering.leastSize > 11 ? 66 : 56, 19),
    signText,
  );
  root.append(
    face(
      svg("g", { class: "ring" }, ...ring),
      ...scale.marks(TICK_RADIUS, Math.min(scale.step, 10), lettering, 12.5, WINDOW_WIDTH),
      lettering.optional(9, "caption", 0, -32, 6.5, "速度計"),
      lettering.label("unit", 0, -20, 8.5, unit.symbol),
      recess("window", 0, 39, WINDOW_WIDTH, 29),
    ),
    layer("", svg("g", { class: "live" }, forbidden, braking), digits, atcReadout, limitReadout, sign),
    atc,
    limit,
    needle,
    hub(9),
  );

  function mark(marker, kmh) {
    marker.classList.toggle("off", kmh === null || !scale.covers(kmh));
    turn(marker, scale.angle(kmh ?? 0));
  }

  function band(path, fromKmh, toKmh) {
    const [from, to] = [fromKmh, toKmh].map((kmh) => scale.angle(kmh ?? Infinity));
    setAttribute(path, "d", to - from > 0.1 ? arc(BAND_RADIUS, from, to) : "");
  }

  return (frame) => {
    const kmh = frame.speed_kmh && Math.abs(frame.speed_kmh);
    const [backward, runaway] = [direction(frame) < 0, opposesReverser(frame)];
    point(needle, scale, kmh);
    mark(atc, frame.atc_kmh);
    mark(limit, frame.limit_kmh);
    band(forbidden, frame.limit_kmh, null);
    band(braking, frame.permitted_kmh, frame.limit_kmh);
    setText(digits, unit.figure(kmh));
    setText(atcFigure, unit.figure(frame.atc_kmh));
    setText(limitFigure, unit.figure(frame.limit_kmh));
    setText(signText, backward ? "▼ BACK" : "▲ FWD");
    root.classList.toggle("signed", backward || runaway);
    root.classList.toggle("runaway", runaway);
    root.classList.toggle("brake-now", kmh > (frame.permitted_kmh ?? Infinity) + 0.5);
    root.classList.toggle("overspeed", isLit(frame, "overspeed"));
  };
}
