// Which way the train is moving, for the instruments that show it.

// A standing freight train's head stirs a little as its slack settles.
const STANDING_KMH = 0.1;

// 1 forward, -1 backward, and 0 at rest or if unknown.
export const direction = (frame) =>
  Math.abs(frame.speed_kmh) > STANDING_KMH ? Math.sign(frame.speed_kmh) : 0;

// Whether the train moves against the reverser. In neutral, coasting forward is normal, but rolling back
// counts.
export const opposesReverser = (frame) =>
  frame.reverser !== null && direction(frame) * (frame.reverser || 1) < 0;
