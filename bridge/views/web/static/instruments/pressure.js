// The duplex air gauge: brake cylinder in red, brake pipe in white.

import { Lettering, Scale, face, hub, layer, point } from "../dial.js";
import { setText } from "../elements.js";
import { roundStep } from "../figures.js";
import { units } from "../units.js";

const FULL_SCALE_KPA = 800;

export function pressure(root) {
  const unit = units.pressure;
  const fullScale = unit.convert(FULL_SCALE_KPA);
  const step = roundStep(fullScale / 6);
  const scale = new Scale(unit, 0, step * Math.ceil(fullScale / step), step, 240);
  const lettering = new Lettering(root, 76);
  const pipe = scale.needle("pipe", 84, 3.4);
  const cylinder = scale.needle("cylinder", 80, 4);
  const cylinderFigure = lettering.label("figure live cylinder", -27, 61, 20);
  const pipeFigure = lettering.label("figure live", 27, 61, 20);
  root.append(
    face(
      ...scale.marks(89, 10, lettering, 18),
      lettering.optional(12, "caption", 0, -27, 11, "圧力計"),
      lettering.optional(22, "unit", 0, 27, 14, unit.symbol),
      lettering.optional(16, "fine cylinder", -27, 79, 10, "BC"),
      lettering.optional(16, "fine", 27, 79, 10, "BP"),
    ),
    layer("", cylinderFigure, pipeFigure),
    pipe,
    cylinder,
    hub(11),
  );
  return (frame) => {
    point(cylinder, scale, frame.cylinder_kpa);
    point(pipe, scale, frame.pipe_kpa);
    setText(cylinderFigure, unit.figure(frame.cylinder_kpa));
    setText(pipeFigure, unit.figure(frame.pipe_kpa));
  };
}
