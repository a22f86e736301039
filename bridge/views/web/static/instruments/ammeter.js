// Motor current. With a dynamic brake, zero is at the top and braking reads to the left.

import { Lettering, Scale, arc, face, hub, layer, point } from "../dial.js";
import { setText, svg } from "../elements.js";
import { roundStep } from "../figures.js";
import { units } from "../units.js";

const ELECTRIC_FULL_SCALE_A = 400;
const LOCOMOTIVE_FULL_SCALE_A = 1000;
const HEADROOM = 1.05;

export function ammeter(root, train) {
  const unit = units.current;
  const lettering = new Lettering(root, 76);
  const figure = lettering.label("figure live", 0, 62, 20);
  let scale, needle;

  function build(fullScaleA) {
    const dynamic = train.notches.dynamic > 0;
    const fullScale = Math.max(unit.convert(fullScaleA), 10);
    const step = roundStep(fullScale / (dynamic ? 3 : 5));
    const highest = step * Math.ceil(fullScale / step);
    scale = new Scale(unit, dynamic ? -highest : 0, highest, step, 240);
    needle = scale.needle("", 84, 3.6);
    root.replaceChildren(
      face(
        svg("path", { class: "band braking", d: dynamic ? arc(91.5, scale.angle(-Infinity), 0) : "" }),
        ...scale.marks(89, dynamic ? 5 : 10, lettering, highest < 1000 ? 18 : 14, 26),
        lettering.optional(12, "caption", 0, -27, 11, "電流計"),
        lettering.label("unit", 0, 27, 14, unit.symbol),
        lettering.optional(14, "fine", 0, 80, 10, "MOTOR"),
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
    if (!scale.covers(frame.current_a)) build(Math.abs(frame.current_a));
    point(needle, scale, frame.current_a);
    setText(figure, unit.figure(frame.current_a));
  };
}
