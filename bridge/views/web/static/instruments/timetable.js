// The working timetable, as on a driver's card: small seconds, and passes in red with the mark レ.

import { html, legend } from "../elements.js";
import { clockParts, range } from "../figures.js";

const ROWS = 4;

function time(seconds) {
  if (seconds === null) return html("time");
  const [hours, minutes, rest] = clockParts(seconds);
  return html("time", {}, `${hours}:${minutes}`, html("small", {}, rest));
}

function row(call) {
  if (!call) return html("div", { class: "row" }, html("span"), time(null), time(null));
  const times = call.stops
    ? [time(call.arrive_s), time(call.depart_s)]
    : [html("time", { lang: "ja" }, "レ"), time(call.arrive_s)];
  return html(
    "div",
    { class: `row ${call.stops ? "stops" : "passes"}` },
    html("span", { class: "station" }, call.name),
    ...times,
  );
}

export function timetable(root, train) {
  let shown = "";
  return (frame) => {
    const wanted = JSON.stringify([frame.route, frame.timetable]);
    if (wanted === shown) return;
    shown = wanted;
    root.textContent = "";
    root.append(
      html("header", {}, html("b", {}, train.name), html("span", {}, frame.route)),
      html(
        "div",
        { class: "row heading" },
        legend("駅名", "Station"),
        legend("着", "Arr"),
        legend("発", "Dep"),
      ),
      ...range(ROWS).map((index) => row(frame.timetable[index])),
    );
  };
}
