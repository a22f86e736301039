// A fault or notice, or else the pace cue; and the judge's latest word.

import { html, legend } from "../elements.js";
import { fitInstrument, fittedText } from "../fitting.js";

export function messages(root) {
  const words = html("div", { class: "words live" });
  const setWords = fittedText(words, "advice", "report");
  root.classList.add("screen");
  root.append(legend("運転情報", "Advice"), words);
  fitInstrument(root, ["beside", "above"], ["bare"]);
  return (frame) => {
    setWords(frame.notice || frame.cue, frame.fault ? "" : frame.report);
    root.classList.toggle("quiet", !(frame.notice || frame.cue || frame.report));
    root.classList.toggle("notice", frame.notice !== "");
  };
}
