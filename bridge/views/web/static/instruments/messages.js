// A fault or notice, or else the pace cue; and the judge's latest word.

import { html, legend, setText } from "../elements.js";

export function messages(root) {
  const advice = html("p", { class: "advice live" });
  const report = html("p", { class: "report live" });
  root.classList.add("screen");
  root.append(legend("運転情報", "Advice"), advice, report);
  return (frame) => {
    setText(advice, frame.notice || frame.cue);
    setText(report, frame.fault ? "" : frame.report);
    root.classList.toggle("quiet", !(frame.notice || frame.cue || frame.report));
    root.classList.toggle("notice", frame.notice !== "");
  };
}
