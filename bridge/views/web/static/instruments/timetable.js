// The working timetable, as on a driver's card: small seconds, and passes in red with the mark レ.

import { html, legend } from "../elements.js";
import { clockParts, range } from "../figures.js";
import { fitInstrument, fittedText } from "../fitting.js";

const ROWS = 4;
// A small card loses its title, and then its last rows.
const SHAPES = [
  ["full"],
  ["tight"],
  ...["", "three-rows", "two-rows", "one-row"].map((rows) => [`tight untitled ${rows}`]),
];
const WIDEST_CALL = { name: "", stops: true, arrive_s: 0, depart_s: 0 };

function time(seconds) {
  if (seconds === null) return [];
  const [hours, minutes, rest] = clockParts(seconds);
  return [`${hours}:${minutes}`, html("small", {}, rest)];
}

function row(root) {
  const [station, arrival, departure] = [html("div", { class: "station" }), html("time"), html("time")];
  const element = root.appendChild(html("div", { class: "row" }, station, arrival, departure));
  const setStation = fittedText(station);
  return (call) => {
    element.className = `row ${call ? (call.stops ? "stops" : "passes") : ""}`;
    arrival.replaceChildren(...(!call ? [] : call.stops ? time(call.arrive_s) : ["レ"]));
    departure.replaceChildren(...(call ? time(call.stops ? call.depart_s : call.arrive_s) : []));
    setStation(call?.name ?? "");
  };
}

export function timetable(root, train) {
  const titles = [html("div", { class: "train" }), html("div", { class: "route" })];
  const [setTrain, setRoute] = titles.map((title) => fittedText(title));
  root.append(
    html("header", {}, ...titles),
    html(
      "div",
      { class: "row heading" },
      legend("駅名", "Station"),
      legend("着", "Arr"),
      legend("発", "Dep"),
    ),
  );
  const rows = range(ROWS).map(() => row(root));
  for (const show of rows) show(WIDEST_CALL);
  fitInstrument(root, ...SHAPES);
  setTrain(train.name);

  let shown = "";
  return (frame) => {
    setRoute(frame.route);
    // Compare without positions, which change in every frame if a game measures them from the train.
    const wanted = JSON.stringify(frame.timetable, Object.keys(WIDEST_CALL));
    if (wanted !== shown) rows.forEach((show, index) => show(frame.timetable[index]));
    shown = wanted;
  };
}
