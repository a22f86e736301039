// Stands in for the panel's stream.js, so that a test can hand it frames.

import { faults, texts } from "/tests/legibility.js";

export const WAITING = "Waiting for cabbridge";
const drawn = () => new Promise(requestAnimationFrame);

export function follow(onFrame, onOutage) {
  window.stage = {
    onFrame,
    onOutage,
    async show(frame) {
      onFrame(frame);
      await drawn();
    },
    // The panel sees a new size only after the first of these.
    settle: () => drawn().then(drawn),
    faults: (selector, mayPage) => faults(document.querySelector(selector), mayPage),
    texts: (selector) => texts(document.querySelector(selector)).map(({ element, ...text }) => text),
  };
}
