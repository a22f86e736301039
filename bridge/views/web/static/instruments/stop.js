// The time, the next stop and the distance to its mark.

import { html, legend, setText } from "../elements.js";
import { clamp, clockParts, distance } from "../figures.js";

// The approach bar's scale is a square root, so that the last metres can be seen.
const APPROACH_M = 400;
const MARK_PERCENT = 80;

function stopName({ stop_m, timetable, game }) {
  if (stop_m === null) return game ? "–" : "No stop ahead";
  const last = timetable[timetable.length - 1];
  return timetable.find((call) => call.stops)?.name ?? (last ? `Beyond ${last.name}` : "–");
}

export function stop(root) {
  const time = html("time", { class: "live" });
  const station = html("div", { class: "station live" });
  const figure = html("b");
  const unit = html("small");
  const train = html("i", { class: "live" });
  root.classList.add("screen");
  root.style.setProperty("--mark", `${MARK_PERCENT}%`);
  root.append(
    html("header", {}, legend("停車", "Stop"), time),
    station,
    html("div", { class: "distance live" }, figure, unit),
    html("div", { class: "approach" }, train),
  );
  return (frame) => {
    const metres = frame.stop_m;
    const [figureText, unitText] = metres === null ? ["–", ""] : distance(metres);
    setText(time, frame.clock_s === null ? "–" : clockParts(frame.clock_s).join(":"));
    setText(station, stopName(frame));
    setText(figure, figureText);
    setText(unit, unitText);
    const toGo = metres === null ? 1 : Math.sign(metres) * Math.sqrt(Math.abs(metres) / APPROACH_M);
    train.style.width = `${clamp(MARK_PERCENT * (1 - toGo), 0, 100).toFixed(1)}%`;
    root.classList.toggle("past", metres !== null && metres < 0);
  };
}
