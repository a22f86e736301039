// Numbers as the panel writes and scales them.

export const clamp = (value, lowest, highest) => Math.min(Math.max(value, lowest), highest);

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export const whole = (value) => (value === null ? "–" : String(Math.round(value)));

// The least of 1, 2, 5, 10, 20... that is no smaller than `least`.
export function roundStep(least) {
  const decade = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return decade * [1, 2, 5, 10].find((factor) => factor * decade >= least);
}

// The figure and its unit.
export function distance(metres) {
  if (Math.abs(metres) < 10) return [metres.toFixed(2), "m"];
  return Math.abs(metres) < 3000 ? [metres.toFixed(0), "m"] : [(metres / 1000).toFixed(1), "km"];
}

// Hours, minutes and seconds, two digits each.
export const clockParts = (seconds) =>
  [(seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map((part) =>
    String(Math.floor(part)).padStart(2, "0"),
  );
