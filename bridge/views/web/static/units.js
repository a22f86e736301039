// Every unit that the panel shows. Frames are metric, and no other module converts a reading or names a unit.

import { range, roundStep } from "./figures.js";

export class Unit {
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

// Instruments read this as they are built, so the panel must be built again after a change.
export const units = {
  speed: new Unit("km/h"),
  pressure: new Unit("kPa"),
  current: new Unit("A"),
  force: new Unit("kN"),
  near: new Unit("m"),
  far: new Unit("km", 1000),
};

const FINE_BELOW = 10; // of the near unit
const NEAR_BELOW = 3000;

// A distance's figure, and its unit's symbol.
export function distance(metres) {
  const { near, far } = units;
  const count = Math.abs(near.convert(metres));
  if (count < NEAR_BELOW) return [near.figure(metres, count < FINE_BELOW ? 2 : 0), near.symbol];
  return [far.figure(metres, Math.abs(far.convert(metres)) < 100 ? 1 : 0), far.symbol];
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
