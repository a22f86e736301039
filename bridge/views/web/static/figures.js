// Arithmetic that the instruments share.

export const clamp = (value, lowest, highest) => Math.min(Math.max(value, lowest), highest);

export const range = (count) => Array.from({ length: count }, (_, index) => index);

// The least of ...0.5, 1, 2, 5, 10... that is no smaller than `least`.
export function roundStep(least) {
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * [1, 2, 5, 10].find((factor) => factor * decade >= least);
}

// Hours, minutes and seconds, two digits each.
export const clockParts = (seconds) =>
  [(seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map((part) =>
    String(Math.floor(part)).padStart(2, "0"),
  );
