// The speedometer, inside a ring of ATC lamps.

import { Scale, arc, face, hub, japanese, label, layer, point, turn } from "../dial.js";
import { setAttribute, setText, svg } from "../elements.js";
import { roundStep, whole } from "../figures.js";
import { isLit } from "./lamps.js";

const TICK_RADIUS = 81;
const BAND_RADIUS = 82.8;

function scaleFor(topKmh) {
  const step = roundStep(Math.max(topKmh / 8, topKmh > 25 ? 10 : 5));
  return new Scale(0, step * (Math.floor(topKmh / step) + 1), step, 260);
}

const atcLamp = (attributes) => svg("path", { d: "M0-85.4l-3.6-7.4h7.2z", ...attributes });

function readout(name, x, caption) {
  const figure = label(`figure live ${name}`, x, 69);
  const recess = svg("rect", { class: "window", x: x - 15, y: 61, width: 30, height: 16, rx: 2 });
  return [figure, svg("g", {}, recess, label("fine", x, 82.5, caption), figure)];
}

export function speed(root, train) {
  const scale = scaleFor(train.top_speed_kmh);
  const ring = scale
    .every(scale.step <= 20 ? 5 : 10)
    .map((kmh) => atcLamp({ transform: `rotate(${scale.angle(kmh)})` }));
  const atc = layer("atc live", atcLamp());
  const limit = layer("limit live", svg("path", { d: "M-1.3-84.4h2.6v11l-1.3 4-1.3-4z" }));
  const forbidden = svg("path", { class: "band forbidden" });
  const braking = svg("path", { class: "band braking" });
  const needle = scale.needle("", 77, 2.8);
  const digits = label("figure live digits", 0, 41);
  const [atcFigure, atcReadout] = readout("atc-figure", -17, "ATC");
  const [limitFigure, limitReadout] = readout("limit-figure", 17, "LIMIT");
  root.append(
    face(
      svg("g", { class: "ring" }, ...ring),
      ...scale.marks(TICK_RADIUS, 59, Math.min(scale.step, 10)),
      japanese(-31, "速度計"),
      label("unit", 0, -21, "km/h"),
      svg("rect", { class: "window", x: -27, y: 26, width: 54, height: 30, rx: 3 }),
    ),
    layer("", svg("g", { class: "live" }, forbidden, braking), digits, atcReadout, limitReadout),
    atc,
    limit,
    needle,
    hub(9),
  );

  function mark(marker, kmh) {
    marker.classList.toggle("off", kmh === null || kmh > scale.highest);
    turn(marker, scale.angle(kmh ?? 0));
  }

  function band(path, fromKmh, toKmh) {
    const [from, to] = [fromKmh, toKmh].map((kmh) => scale.angle(kmh ?? Infinity));
    setAttribute(path, "d", to - from > 0.1 ? arc(BAND_RADIUS, from, to) : "");
  }

  return (frame) => {
    const kmh = frame.speed_kmh && Math.abs(frame.speed_kmh);
    point(needle, scale, kmh);
    mark(atc, frame.atc_kmh);
    mark(limit, frame.limit_kmh);
    band(forbidden, frame.limit_kmh, null);
    band(braking, frame.permitted_kmh, frame.limit_kmh);
    setText(digits, whole(kmh));
    setText(atcFigure, whole(frame.atc_kmh));
    setText(limitFigure, whole(frame.limit_kmh));
    root.classList.toggle("brake-now", kmh > (frame.permitted_kmh ?? Infinity) + 0.5);
    root.classList.toggle("overspeed", isLit(frame, "overspeed"));
  };
}
