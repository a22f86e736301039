// Fits instruments and text into their boxes. Both are measured, since each device has its own fonts.

import { html } from "./elements.js";

export const LEAST_TEXT_PX = 10;
const PROBE_PX = 100;
const PAGED_LINE_PX = 14;
const OVERHANG_EM = 0.25; // room for letters whose tails hang below their line
const WHOLE_WORDS_SHARE = 0.6; // text may shrink to this share of its size to keep its words whole

export const fontPx = (element) => parseFloat(getComputedStyle(element).fontSize);

const ruler = document.createElement("canvas").getContext("2d");
export const boldFont = (size) => `600 ${size}px ${getComputedStyle(document.body).fontFamily}`;

// The width of bold text, in ems.
export function textWidth(text) {
  ruler.font = boldFont(PROBE_PX);
  return ruler.measureText(text).width / PROBE_PX;
}

// Gives an instrument a shape, and the largest em at which that shape fits its box.
//
// Its styles must be in ems, with no text under 1em, and it must hold its widest figures when this is called.
// A shape is a value of `data-shape`. Each of `choices` lists shapes that are equally good, and a later list
// is tried only if all of those before would make the text too small.
export function fitInstrument(root, ...choices) {
  const box = root.getBoundingClientRect();
  const measure = (shape) => {
    root.dataset.shape = shape;
    const { width, height } = root.getBoundingClientRect();
    return { shape, em: PROBE_PX * Math.min(box.width / width, box.height / height) };
  };
  root.classList.add("measuring");
  root.style.fontSize = `${PROBE_PX}px`;
  let best = { em: -1 };
  for (const shapes of choices) {
    if (best.em < LEAST_TEXT_PX) [best] = [best, ...shapes.map(measure)].sort((a, b) => b.em - a.em);
  }
  root.classList.remove("measuring");
  root.dataset.shape = best.shape;
  root.style.fontSize = `min(${best.em}px, var(--largest-em))`;
}

// Makes `box` the home of `content`, and returns the function that fits it again after a change.
//
// Its text wraps, and shrinks from the box's own font size. What is still too long is shown a page at a time.
export function fittedContent(box, content) {
  const page = html("div", {}, content);
  box.classList.add("fitted");
  box.append(page);

  function fits(px) {
    page.style.fontSize = `${px}px`;
    const height = content.offsetHeight + px * OVERHANG_EM;
    return height <= box.clientHeight && content.scrollWidth <= content.clientWidth;
  }

  // The largest size that fits when lines break in this way, or 0 if none does.
  function largestPx(breaking) {
    page.className = breaking;
    let [low, high] = [LEAST_TEXT_PX, Math.max(fontPx(box), LEAST_TEXT_PX)];
    if (fits(high)) return high;
    if (!fits(low)) return 0;
    while (high - low > 0.5) {
      const middle = (low + high) / 2;
      if (fits(middle)) low = middle;
      else high = middle;
    }
    return low;
  }

  function turnPages() {
    const pagePx = PAGED_LINE_PX * Math.max(Math.floor(box.clientHeight / PAGED_LINE_PX), 1);
    page.className = "broken paged";
    page.style.setProperty("--line", `${PAGED_LINE_PX}px`);
    page.style.setProperty("--page", `${pagePx}px`);
    page.style.setProperty("--pages", Math.ceil(content.offsetHeight / pagePx));
  }

  return () => {
    const [brokenPx, wholePx] = ["broken", ""].map(largestPx);
    const keepsWords = wholePx >= brokenPx * WHOLE_WORDS_SHARE;
    page.className = keepsWords ? "" : "broken";
    page.style.fontSize = `${(keepsWords ? wholePx : brokenPx) || LEAST_TEXT_PX}px`;
    if (!brokenPx) turnPages();
  };
}

// Fits text of any length into `box`, and returns the function that sets each paragraph's text.
export function fittedText(box, ...paragraphClasses) {
  const paragraphs = (paragraphClasses.length ? paragraphClasses : [""]).map((name) =>
    html("p", { class: name }),
  );
  const refit = fittedContent(box, html("div", {}, ...paragraphs));
  return (...texts) => {
    if (texts.every((text, index) => text === paragraphs[index].textContent)) return;
    texts.forEach((text, index) => (paragraphs[index].textContent = text));
    refit();
  };
}
