// A freight train from the side, head at the right as on the line ahead: forces, slack and brakes.

import { html, legend, setAttribute, setText, svg } from "../elements.js";
import { clamp } from "../figures.js";
import { fitInstrument } from "../fitting.js";
import { units } from "../units.js";

const FULL_BAR_KN = 1600;
const ALARM_KN = 1300;

const peak = (kn) => `peak ${units.force.text(kn)}`;
const force =
  (sign, colour) =>
  ({ force_kn }) => {
    const bars = (least) =>
      force_kn.map((kn) => (sign * kn >= least ? Math.sqrt((sign * kn) / FULL_BAR_KN) : 0));
    return { [colour]: bars(0), red: bars(ALARM_KN) };
  };

// Each row's legend, its figure, and for each colour every bar's height from 0 to 1.
const ROWS = [
  ["引張", "Draft", (all) => peak(all.peak_draft_kn), force(1, "amber")],
  ["圧縮", "Buff", (all) => peak(all.peak_buff_kn), force(-1, "blue")],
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

export function couplers(root) {
  root.classList.add("screen");
  const rows = ROWS.map(([japanese, english, writeFigure, measure]) => {
    const chart = svg("svg", { preserveAspectRatio: "none" });
    const figure = html("span", { class: "figure live" }, peak(8888));
    const paths = {};
    root.append(
      legend(japanese, english),
      html("div", { class: `chart ${english.toLowerCase()}` }, chart),
      figure,
    );
    return (all) => {
      setText(figure, all ? writeFigure(all) : "–");
      if (!all) return;
      const vehicles = all.cylinder_percent.length;
      setAttribute(chart, "viewBox", `${-vehicles} -1 ${vehicles} 1`);
      for (const [colour, heights] of Object.entries(measure(all))) {
        if (!paths[colour]) paths[colour] = chart.appendChild(svg("path", { class: `live ${colour}` }));
        setAttribute(paths[colour], "d", outline(heights));
      }
    };
  });
  fitInstrument(root, ["beside", "above"], ["beside english", "above english"]);
  return (frame) => {
    for (const show of rows) show(frame.couplers);
  };
}
