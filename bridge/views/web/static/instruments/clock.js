// The driver's pocket watch.

import { Lettering, face, hub, needle, ticks, turn } from "../dial.js";
import { range } from "../figures.js";

const around = (count) => range(count).map((index) => ((index + 1) * 360) / count);

export function clock(root) {
  const hands = [
    [needle("hand live hour", 48, 5), 12 * 3600],
    [needle("hand live minute", 78, 4), 3600],
    [needle("hand live second", 84, 1.6), 60],
  ];
  const hours = around(12).map((angle, index) => [angle, String(index + 1)]);
  root.append(
    face(
      ticks("minor", around(60), 83, 89),
      ticks("major", around(12), 81, 89),
      ...new Lettering(root, 60).numerals(hours, 80, 19, hours.length - 1),
    ),
    ...hands.map(([hand]) => hand),
    hub(5),
  );
  return (frame) => {
    for (const [hand, periodS] of hands) {
      hand.classList.toggle("off", frame.clock_s === null);
      turn(hand, ((Math.floor(frame.clock_s) % periodS) / periodS) * 360);
    }
  };
}
