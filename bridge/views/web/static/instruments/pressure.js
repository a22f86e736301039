// The duplex air gauge: brake cylinder in red, brake pipe in white.

import { Scale, face, hub, japanese, label, layer, point } from "../dial.js";
import { setText } from "../elements.js";
import { whole } from "../figures.js";

export function pressure(root) {
  const scale = new Scale(0, 800, 200, 240);
  const pipe = scale.needle("pipe", 84, 3.4);
  const cylinder = scale.needle("cylinder", 80, 4);
  const cylinderFigure = label("figure live cylinder", -22, 60);
  const pipeFigure = label("figure live", 22, 60);
  root.append(
    face(
      ...scale.marks(89, 60, 10),
      japanese(-30, "圧力計"),
      label("unit", 0, 30, "kPa"),
      label("fine cylinder", -22, 77, "BC"),
      label("fine", 22, 77, "BP"),
    ),
    layer("", cylinderFigure, pipeFigure),
    pipe,
    cylinder,
    hub(11),
  );
  return (frame) => {
    point(cylinder, scale, frame.cylinder_kpa);
    point(pipe, scale, frame.pipe_kpa);
    setText(cylinderFigure, whole(frame.cylinder_kpa));
    setText(pipeFigure, whole(frame.pipe_kpa));
  };
}
