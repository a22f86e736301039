// The time, the next stop and the distance to its mark. Near a station, a close-up of the mark and what to do.

import { html, legend, setText } from "../elements.js";
import { clamp, clockParts } from "../figures.js";
import { fitInstrument, fittedText } from "../fitting.js";
import { distance, units } from "../units.js";

// The approach bar's scale is a square root, so that the last metres can be seen.
const APPROACH_M = 400;
const MARK_PERCENT = 80;
const CLOSE_UP_REACH_PERCENT = 48; // either side of the mark, which is then in the middle

function stopName({ stop_m, stop_name, game, guidance }) {
  // The departure time that stands below the name is that of the station before.
  if (stop_name !== null && guidance?.advice === "depart") return `Next: ${stop_name}`;
  return stop_name ?? (stop_m === null && !game ? "No stop ahead" : "–");
}

export function stop(root) {
  const time = html("time", { class: "live" }, "88:88:88");
  const station = html("div", { class: "station live" });
  const setStation = fittedText(station, "name", "guide");
  const figure = html("b", {}, "−8.88");
  const unit = html("small", {}, units.far.symbol);
  const train = html("i", { class: "live" });
  root.classList.add("screen");
  root.append(
    legend("停車", "Stop"),
    time,
    station,
    html("div", { class: "distance live" }, figure, unit),
    html("div", { class: "approach" }, train),
  );
  fitInstrument(root, ["tall", "wide"], ["tall tight", "wide tight"]);
  return (frame) => {
    const { stop_m: metres, guide } = frame;
    const [figureText, unitText] = metres === null ? ["–", ""] : distance(metres);
    setText(time, frame.clock_s === null ? "–" : clockParts(frame.clock_s).join(":"));
    setStation(stopName(frame), guide?.text ?? "");
    setText(figure, figureText);
    setText(unit, unitText);
    const toGo = metres === null ? 1 : Math.sign(metres) * Math.sqrt(Math.abs(metres) / APPROACH_M);
    const headPercent = guide ? 50 + CLOSE_UP_REACH_PERCENT * guide.place : MARK_PERCENT * (1 - toGo);
    train.style.width = `${clamp(headPercent, 0, 100).toFixed(1)}%`;
    root.classList.toggle("close-up", Boolean(guide));
    root.classList.toggle("not-yet", Boolean(guide?.is_off_box || frame.guidance?.wait_s));
    root.classList.toggle("past", metres !== null && metres < 0);
  };
}
