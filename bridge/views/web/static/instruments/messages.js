// The message screen: a fault, notice or pace cue; the judge's latest result; and how to open the menu.

import { html, legend } from "../elements.js";
import { fitInstrument, fittedText } from "../fitting.js";

export function messages(root) {
  const words = html("div", { class: "words live" });
  const setWords = fittedText(words, "advice", "report", "hint");
  root.classList.add("screen");
  root.append(legend("運転情報", "Advice"), words);
  fitInstrument(root, ["beside", "above"], ["bare"]);
  return (frame) => {
    setWords(frame.notice || frame.cue, frame.fault ? "" : frame.report, frame.menu_hint);
    root.classList.toggle("quiet", !(frame.notice || frame.cue || frame.report || frame.menu_hint));
    root.classList.toggle("notice", frame.notice !== "");
  };
}
