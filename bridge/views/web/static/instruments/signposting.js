// Finds room for the station names and boards on the line ahead. Each item has its post's `x` and its own
// `width`. Items come nearest first, and the nearest has first choice.

import { range } from "../figures.js";

const GAP = 2;

// Gives each marker's head a `left` edge, moved right until it clears the one before. A marker that would
// pass the right edge gets no `left`.
export function spreadOut(markers, leftEdge, rightEdge) {
  let free = leftEdge;
  return markers.map((marker) => {
    const left = Math.max(marker.x - marker.width / 2, free);
    free = left + marker.width + GAP;
    return left + marker.width <= rightEdge ? { ...marker, left } : marker;
  });
}

const spans = (flag, from, to) => flag.left - GAP < to && from < flag.left + flag.width + GAP;

// Row 0 is the highest, and a post runs from its flag down through every row below.
function clash(a, b) {
  if (a.row === b.row) return spans(a, b.left, b.left + b.width);
  const [upper, lower] = a.row < b.row ? [a, b] : [b, a];
  return spans(lower, upper.x, upper.x);
}

// Hangs each station's name on its post, as a flag with a `row` and a `left` edge. No flag touches another
// flag or post. If they do not all fit, the farther stations get no flag.
export function hangFlags(stations, rows, rightEdge) {
  const places = (station) =>
    [Math.min(station.x, rightEdge - station.width), station.x - station.width]
      .filter((left) => left >= 0)
      .flatMap((left) => range(rows).map((row) => ({ ...station, left, row })));

  // Flags for all of these stations, clear of those already `hung`, or null if there is no way.
  function arrange([station, ...others], hung) {
    if (!station) return hung;
    for (const flag of places(station)) {
      const all = !hung.some((other) => clash(flag, other)) && arrange(others, [...hung, flag]);
      if (all) return all;
    }
    return null;
  }

  let [named, flags] = [[], []];
  for (const station of stations) {
    const more = arrange([...named, station], []);
    if (more) [named, flags] = [[...named, station], more];
  }
  return [...stations.filter((station) => !named.includes(station)), ...flags];
}
