// Measures the ink of every piece of text on the page, in HTML, SVG and canvases, and says what is wrong.

const LEAST_PX = 10;
const SLACK_PX = 0.6;
const ruler = document.createElement("canvas").getContext("2d");
const PROBE_PX = 100;

const box = (left, top, right, bottom) => ({ left, top, right, bottom });
const inside = (a, b) =>
  Math.max(b.left - a.left, b.top - a.top, a.right - b.right, a.bottom - b.bottom) <= SLACK_PX;
const meet = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK_PX &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK_PX;
const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
const isShown = (element) =>
  element.getClientRects().length && getComputedStyle(element).visibility === "visible";

// A canvas keeps no record of its text, so this keeps one of each call since the canvas was last wiped.
const painted = new WeakMap();
function spyOn(method, note) {
  const original = CanvasRenderingContext2D.prototype[method];
  CanvasRenderingContext2D.prototype[method] = function (...given) {
    if (!painted.has(this.canvas)) painted.set(this.canvas, []);
    note(this, painted.get(this.canvas), ...given);
    return original.apply(this, given);
  };
}
function onCanvas(pen, left, top, right, bottom) {
  const { a, d, e, f } = pen.getTransform();
  return box(a * left + e, d * top + f, a * right + e, d * bottom + f);
}
spyOn("clearRect", (_, marks) => (marks.length = 0));
spyOn("fillRect", (pen, marks, x, y, width, height) =>
  marks.push(onCanvas(pen, x, y, x + width, y + height)),
);
spyOn("fillText", (pen, marks, text, x, y) => {
  // Measured large, because browsers round the ink of small text outward to whole pixels.
  const size = parseFloat(/[\d.]+px/.exec(pen.font));
  Object.assign(ruler, { font: pen.font.replace(/[\d.]+px/, `${PROBE_PX}px`), textAlign: pen.textAlign });
  const ink = ruler.measureText(text);
  ruler.textAlign = "left";
  const [left, up, right, down] = ["Left", "Ascent", "Right", "Descent"].map(
    (side) => (ink[`actualBoundingBox${side}`] * size) / PROBE_PX,
  );
  marks.push({
    ...onCanvas(pen, x - left, y - up, x + right, y + down),
    text,
    px: size * pen.getTransform().d,
  });
});

function canvasMarks(canvas) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const [across, down] = [width / canvas.width, height / canvas.height];
  return (painted.get(canvas) ?? []).map((mark) => ({
    ...mark,
    ...box(
      left + mark.left * across,
      top + mark.top * down,
      left + mark.right * across,
      top + mark.bottom * down,
    ),
    px: mark.px * down,
    element: canvas,
  }));
}

// One box for each line of a text node. A line's own box has the font's full height, which is mostly blank.
function nodeLines(node) {
  const element = node.parentElement;
  const style = getComputedStyle(element);
  const px = parseFloat(style.fontSize) * (element.getScreenCTM?.().a ?? 1);
  const range = document.createRange();
  range.selectNodeContents(node);
  const isSvg = element instanceof SVGElement;
  ruler.font = `${style.fontWeight} ${PROBE_PX}px ${style.fontFamily}`;
  const ink = ruler.measureText(node.data);
  const [ascent, descent] = [ink.fontBoundingBoxAscent, ink.fontBoundingBoxDescent];
  return [...(isSvg ? [element.getBoundingClientRect()] : range.getClientRects())].map((line) => {
    const baseline = isSvg
      ? element.getStartPositionOfChar(0).y * element.getScreenCTM().d + element.getScreenCTM().f
      : line.top + (line.height * ascent) / (ascent + descent);
    const top = baseline - (ink.actualBoundingBoxAscent * px) / PROBE_PX;
    const bottom = baseline + (ink.actualBoundingBoxDescent * px) / PROBE_PX;
    const [middle, half] = [
      (line.left + line.right) / 2,
      isSvg ? (ink.width * px) / PROBE_PX / 2 : line.width / 2,
    ];
    return { ...box(middle - half, top, middle + half, bottom), text: node.data, px, element };
  });
}

export function texts(root = document.body) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.data.trim() && isShown(node.parentElement)) found.push(...nodeLines(node));
  }
  const onCanvases = [...root.querySelectorAll("canvas")].filter(isShown).flatMap(canvasMarks);
  // Of text that is shown a page at a time, the lines of other pages are not on the screen.
  const isOnAnotherPage = (line) => {
    const page = line.element.closest(".paged");
    return page && !meet(line, page.getBoundingClientRect());
  };
  return [...found.filter((line) => !isOnAnotherPage(line)), ...onCanvases.filter((mark) => mark.text)];
}

const isFilled = (style) => style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none";

// What must hold the text: the window, whatever clips it, and the lamp, cell or screen that it stands on.
function holders(element) {
  const holds = (each) => {
    const style = getComputedStyle(each);
    return each.matches("canvas, time") || style.overflowX !== "visible" || isFilled(style);
  };
  const within = lineage(element).filter((each) => each !== document.documentElement && holds(each));
  return [box(0, 0, innerWidth, innerHeight), ...within.map((each) => each.getBoundingClientRect())];
}

// Points round the edge of the text, in the units of a shape in an SVG.
function outline(text, shape) {
  const toShape = shape.getScreenCTM().inverse();
  const along = (from, to, share) => from + SLACK_PX + (to - from - 2 * SLACK_PX) * share;
  return [0, 0.2, 0.4, 0.6, 0.8, 1]
    .flatMap((share) => [
      [share, 0],
      [share, 1],
      [0, share],
      [1, share],
    ])
    .map(([x, y]) => new DOMPoint(along(text.left, text.right, x), along(text.top, text.bottom, y)))
    .map((point) => point.matrixTransform(toShape));
}

// A needle may cross a dial's lettering. Nothing else may.
function dialFault(text) {
  const dial = text.element.closest("section");
  const any = (selector, test) =>
    [...dial.querySelectorAll(selector)].some((shape) => outline(text, shape).some((at) => test(shape, at)));
  if (any(".plate", (plate, at) => !plate.isPointInFill(at))) return "runs off its dial";
  if (any(".major, .middle", (ticks, at) => ticks.isPointInStroke(at))) return "touches a tick";
  if (any(".hub circle", (hub, at) => hub.isPointInFill(at))) return "touches the hub";
}

// Everything that is wrong with the text under `root`, as sentences. Text may be paged only if `mayPage`.
export function faults(root = document.body, mayPage = false) {
  const all = texts(root);
  const shapes = [...root.querySelectorAll("*")]
    .filter((each) => each.matches("rect") || isFilled(getComputedStyle(each)))
    .filter(isShown)
    .map((element) => [element, element.getBoundingClientRect()]);
  const found = all.flatMap((text, index) => {
    const { element } = text;
    const isCrossedBy = ([shape, bounds]) =>
      !shape.contains(element) && meet(text, bounds) && !(shape.matches("rect") && inside(text, bounds));
    const marks = element.matches("canvas") ? canvasMarks(element) : [];
    const later = marks.slice(
      marks.findIndex((mark) => mark.text === text.text && mark.left === text.left) + 1,
    );
    const other = all
      .slice(index + 1)
      .find((each) => (each.element !== element || marks.length ? meet(text, each) : false));
    return [
      text.px < LEAST_PX - 0.02 && `is ${text.px.toFixed(1)} px`,
      !holders(element).every((holder) => inside(text, holder)) && "is cut",
      !mayPage && element.closest(".paged") && "is paged",
      other && `overlaps '${other.text}'`,
      (shapes.some(isCrossedBy) || later.some((mark) => !mark.text && meet(text, mark))) && "is covered",
      element instanceof SVGElement && element.closest("section") && dialFault(text),
      /\b(null|NaN|undefined|Infinity)\b/.test(text.text) && "is no reading",
    ]
      .filter(Boolean)
      .map((fault) => `${element.closest("[id]")?.id}: '${text.text.slice(0, 40)}' ${fault}`);
  });
  return [...new Set(found)];
}
