// The units that the panel shows. Frames are metric, and no other module converts a reading or names a unit.

import { range, roundStep } from "./figures.js";

class Unit {
  // `size` is in the frame's own unit: 1.609344 for mph, since a frame has km/h.
  constructor(symbol, size = 1, decimals = 0) {
    Object.assign(this, { symbol, size, decimals });
  }

  convert(reading) {
    return reading / this.size;
  }

  figure(reading, decimals = this.decimals) {
    if (reading === null) return "–";
    const digits = Math.abs(this.convert(reading)).toFixed(decimals);
    return reading < 0 && Number(digits) ? `−${digits}` : digits;
  }

  text(reading) {
    return `${this.figure(reading)} ${this.symbol}`;
  }
}

// Instruments read `units` as they are built, so the panel must be rebuilt after it changes.
export const units = { current: new Unit("A"), force: new Unit("kN") };

// The daemon gives the driver's `speed`, `pressure`, `near` and `far` units: as in bridge/units.py.
export function useUnits(shown) {
  for (const [name, unit] of Object.entries(shown)) units[name] = new Unit(unit.symbol, unit.size, unit.decimals);
}

const FINE_BELOW_M = 10;
const NEAR_BELOW = 3000; // of the near unit

// A distance's figure, and its unit's symbol.
export function distance(metres) {
  const { near, far } = units;
  if (Math.abs(near.convert(metres)) < NEAR_BELOW)
    return [near.figure(metres, Math.abs(metres) < FINE_BELOW_M ? near.decimals : 0), near.symbol];
  const count = Math.abs(far.convert(metres));
  return [far.figure(metres, count < 10 ? far.decimals : count < 100 ? 1 : 0), far.symbol];
}

// Round distances up to `reachM` and at least `leastApartM` apart, each as its metres and its text.
export function distancePosts(reachM, leastApartM) {
  const { near, far } = units;
  const unit = far.convert(leastApartM) > 0.2 ? far : near;
  const apartM = roundStep(unit.convert(leastApartM)) * unit.size;
  return range(Math.floor(reachM / apartM)).map((index) => {
    const metres = (index + 1) * apartM;
    return [metres, `${Number(unit.convert(metres).toFixed(1))} ${unit.symbol}`];
  });
}
