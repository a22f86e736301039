// What the page's address asks for: the whole panel, or one gauge and its place on the screen.

const PIXELS = /^([-+]?\d*\.?\d+)\s*(px)?$/;
const DIALS = ["speed", "pressure", "ammeter", "clock"];

// Returns `gauge` (null for the whole panel), its `box` in pixels, and any `problem` with the address.
// The box uses every valid option even then, so that the problem shows through the gauge's cut-out.
export function readAddress(search, gauges, windowWidth, windowHeight) {
  const options = new URLSearchParams(search.toLowerCase());
  const gauge = options.get("gauge")?.trim() || null;
  const wholeWindow = { left: 0, top: 0, width: windowWidth, height: windowHeight };
  if (!gauge) return { gauge, box: wholeWindow };

  const problems = [];
  if (!gauges.includes(gauge))
    problems.push(`There is no gauge '${gauge}'. Choose from: ${gauges.join(", ")}.`);

  function pixels(name, least, example) {
    const text = options.get(name)?.trim();
    if (!text) return undefined;
    const number = Number(PIXELS.exec(text)?.[1]);
    if (number >= least) return number;
    problems.push(`${name}=${text} will not do. Give pixels, as in ${name}=${example}.`);
  }
  const [left = 0, top = 0] = ["left", "top"].map((name) => pixels(name, -Infinity, 120));
  const [width, height] = ["width", "height"].map((name) => pixels(name, 1, 310));

  // A missing width or height copies the other, to make a square. Except for a dial, it stops at the window's
  // edge.
  const side = (other, room) => (other && DIALS.includes(gauge) ? other : Math.min(other ?? room, room));
  const box = {
    left,
    top,
    width: width ?? side(height, windowWidth - left),
    height: height ?? side(width, windowHeight - top),
  };
  if (left < windowWidth && top < windowHeight && left + box.width > 0 && top + box.height > 0) {
    return { gauge, box, problem: problems[0] };
  }
  const size = `${windowWidth} by ${windowHeight} pixels`;
  return { gauge, box: wholeWindow, problem: `left=${left}, top=${top} is outside this window of ${size}.` };
}
