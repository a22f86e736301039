// Motor current. With a dynamic brake, zero is at the top and braking reads to the left.

import { Scale, arc, face, hub, japanese, label, layer, point } from "../dial.js";
import { setText, svg } from "../elements.js";
import { roundStep, whole } from "../figures.js";

const ELECTRIC_FULL_SCALE_A = 400;
const LOCOMOTIVE_FULL_SCALE_A = 1000;
const HEADROOM = 1.05;

export function ammeter(root, train) {
  const figure = label("figure live", 0, 61);
  let scale, needle;

  function build(fullScaleA) {
    const dynamic = train.notches.dynamic > 0;
    const step = roundStep(fullScaleA / (dynamic ? 3 : 5));
    const highest = step * Math.ceil(fullScaleA / step);
    scale = new Scale(dynamic ? -highest : 0, highest, step, 240);
    needle = scale.needle("", 84, 3.6);
    root.textContent = "";
    root.classList.toggle("crowded", highest >= 1000);
    root.append(
      face(
        svg("path", { class: "band braking", d: dynamic ? arc(91.5, scale.angle(-highest), 0) : "" }),
        ...scale.marks(89, 59, dynamic ? 5 : 10, (amperes) => String(Math.abs(amperes))),
        japanese(-30, "電流計"),
        label("unit", 0, 30, "A"),
        label("fine", 0, 78, "MOTOR"),
      ),
      layer("", figure),
      needle,
      hub(11),
    );
  }

  const usualA = train.notches.dynamic ? LOCOMOTIVE_FULL_SCALE_A : ELECTRIC_FULL_SCALE_A;
  build(train.most_current_a ? train.most_current_a * HEADROOM : usualA);
  return (frame) => {
    // A source may not say how much a train can draw, so the scale grows if it must.
    if (Math.abs(frame.current_a) > scale.highest) build(Math.abs(frame.current_a));
    point(needle, scale, frame.current_a);
    setText(figure, whole(frame.current_a));
  };
}
