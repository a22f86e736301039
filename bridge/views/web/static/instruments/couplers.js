// A freight train from the side, head at the right as on the line ahead: forces, slack and brakes.

import { html, legend, setAttribute, setText, svg } from "../elements.js";
import { clamp, whole } from "../figures.js";

const FULL_BAR_KN = 1600;
const ALARM_KN = 1300;

// Each row's legend, its figure, and for each colour every bar's height from 0 to 1.
const force =
  (sign, colour) =>
  ({ force_kn }) => {
    const bars = (least) =>
      force_kn.map((kn) => (sign * kn >= least ? Math.sqrt((sign * kn) / FULL_BAR_KN) : 0));
    return { [colour]: bars(0), red: bars(ALARM_KN) };
  };
const ROWS = [
  ["引張", "Draft", (all) => `peak ${whole(all.peak_draft_kn)} kN`, force(1, "amber")],
  ["圧縮", "Buff", (all) => `peak ${whole(all.peak_buff_kn)} kN`, force(-1, "blue")],
  [
    "遊間",
    "Slack",
    (all) => `${all.slack_percent.filter((percent) => Math.abs(percent) < 100).length} loose`,
    ({ slack_percent }) => ({
      amber: slack_percent.map((percent) => Number(percent === 100)),
      blue: slack_percent.map((percent) => Number(percent === -100)),
      white: slack_percent.map((percent) => Number(Math.abs(percent) < 100)),
    }),
  ],
  [
    "制動",
    "Brake",
    (all) => `${Math.max(...all.cylinder_percent)} %`,
    ({ cylinder_percent }) => ({ green: cylinder_percent.map((percent) => percent / 100) }),
  ],
];

const outline = (heights) =>
  heights
    .map((height, index) =>
      height > 0 ? `M${-index - 0.9} 0h.8v${-clamp(height, 0, 1).toFixed(2)}h-.8z` : "",
    )
    .join("");

export function couplers(root, train) {
  root.classList.add("screen");
  const rows = ROWS.map(([japanese, english, writeFigure, measure]) => {
    const chart = svg("svg", {
      class: english.toLowerCase(),
      viewBox: `${-train.cars} -1 ${train.cars} 1`,
      preserveAspectRatio: "none",
    });
    const figure = html("span", { class: "figure live" });
    const paths = {};
    root.append(legend(japanese, english), chart, figure);
    return (all) => {
      setText(figure, writeFigure(all));
      for (const [colour, heights] of Object.entries(measure(all))) {
        if (!paths[colour]) paths[colour] = chart.appendChild(svg("path", { class: `live ${colour}` }));
        setAttribute(paths[colour], "d", outline(heights));
      }
    };
  });
  return (frame) => {
    if (frame.couplers) for (const show of rows) show(frame.couplers);
  };
}
