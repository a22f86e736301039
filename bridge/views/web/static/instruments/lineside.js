// Paints what stands along the line. The smallest text is 10 units high, and the rail is at y = 0.

import { clamp } from "../figures.js";
import { boldFont, fontPx, textWidth } from "../fitting.js";
import { units } from "../units.js";

export const HEAD_X = 40;
const TEXT_SIZE = 10;
const BELOW_RAIL = 17;
const FLAG_PITCH = 14;
const FLAG_PADDING = 3;
const MOST_FLAG_ROWS = 4;
const [SIGNAL_WIDTH, SIGNAL_HEIGHT] = [10, 22];
const [BOARD_TEXT_SIZE, BOARD_HEIGHT] = [11, 13];
const LEAST_STALK = 7;
const SLEEPER_PITCH = 7;
const [WHITE, GREY, DARK, SLATE, BLACK] = ["#eef2f4", "#98a4ae", "#4a555f", "#1f272e", "#05070a"];
const [RED, YELLOW, GREEN, ORANGE, BLUE] = ["#ff4438", "#ffc21f", "#35e87a", "#ff8a1e", "#4cc3ff"];

// Japanese aspects, top lamp first: stop, restricted, caution, reduced speed and clear.
function aspect({ kmh, caution }) {
  if (caution) return [YELLOW, SLATE, SLATE];
  if (kmh === null) return [SLATE, SLATE, GREEN];
  if (kmh === 0) return [SLATE, RED, SLATE];
  if (kmh <= 25) return [YELLOW, SLATE, YELLOW];
  return [YELLOW, SLATE, kmh <= 55 ? SLATE : GREEN];
}

export class Lineside {
  constructor(canvas) {
    const { width, height } = canvas.getBoundingClientRect();
    // Where there is room to spare, everything is drawn larger than the instrument's own lettering.
    const zoom = Math.max(fontPx(canvas) / TEXT_SIZE, Math.min(height / 104, width / 240));
    this.width = width / zoom;
    this.top = BELOW_RAIL - height / zoom;
    const spare = -this.top - SIGNAL_HEIGHT - LEAST_STALK;
    this.flagRows = clamp(Math.floor(spare / FLAG_PITCH), 1, MOST_FLAG_ROWS);
    // Any height that is left is shared between the markers' stalks, the flags' posts and the sky.
    const share = (spare - this.flagRows * FLAG_PITCH) / 4;
    this.stalk = LEAST_STALK + 2 * share;
    this.flagsTop = this.top + Math.max(share, 0);

    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.pen = canvas.getContext("2d");
    this.pen.scale((zoom * canvas.width) / width, (zoom * canvas.height) / height);
    this.pen.translate(0, -this.top);
    this.pen.textAlign = "center";
  }

  box(colour, x, y, width, height) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  shape(colour, path) {
    this.pen.fillStyle = colour;
    this.pen.fill(new Path2D(path));
  }

  text(colour, text, middleX, baselineY, size = TEXT_SIZE) {
    Object.assign(this.pen, { fillStyle: colour, font: boldFont(size) });
    this.pen.fillText(text, middleX, baselineY);
  }

  // Wipes the picture, and lays the track.
  track(travelled) {
    this.pen.clearRect(0, this.top, this.width, BELOW_RAIL - this.top);
    for (let x = -(travelled % SLEEPER_PITCH); x < this.width; x += SLEEPER_PITCH)
      this.box(DARK, x, 1.5, 3, 2);
    this.box(GREY, 0, 0, this.width, 1.5);
  }

  post(x, text) {
    this.box(GREY, x - 0.5, 0, 1, 5.5);
    this.text(GREY, text, x, BELOW_RAIL - 2.5);
  }

  brakingDistance(toX) {
    this.box(YELLOW, HEAD_X, -0.5, toX - HEAD_X, 3);
  }

  locomotive() {
    this.shape(ORANGE, `M0-14H${HEAD_X - 17}v-4h10l2 6h5v7H0z`);
    this.box(GREY, 0, -5, HEAD_X, 3.5);
    this.box(BLACK, HEAD_X - 14.5, -16, 6, 4);
  }

  railcar() {
    this.shape(WHITE, `M0-16H${HEAD_X - 8}q4 0 5.5 4.5l2.5 6.5v3.5H0z`);
    this.box(GREEN, 0, -6.5, HEAD_X - 0.5, 2.3);
    for (let x = HEAD_X - 18; x > -6; x -= 8.5) this.box(BLACK, x, -13, 6, 4.5);
    this.shape(BLACK, `M${HEAD_X - 9}-13h5l2 4.5h-7z`);
  }

  backwardArrow() {
    this.shape(YELLOW, "M6-23l8-4.5v3h16v3h-16v3z");
  }

  flagWidth({ name }) {
    return textWidth(name) * TEXT_SIZE + 2 * FLAG_PADDING;
  }

  // A stop has a blue platform, and an orange post at its mark.
  station({ name, stops, x, width, left, row }) {
    const postColour = stops ? ORANGE : GREY;
    this.box(stops ? BLUE : DARK, x - 26, -4.5, 26, 3.5);
    // A station with no flag gets only a stub, so that it is not mistaken for the post of a flag above it.
    if (left === undefined) return this.box(postColour, x - 0.5, -7, 1, 7);
    const top = this.flagsTop + row * FLAG_PITCH;
    const bottom = top + FLAG_PITCH - 2;
    this.box(postColour, x - 0.5, bottom, 1, -bottom);
    this.box(SLATE, left, top, width, FLAG_PITCH - 2);
    this.box(postColour, left, bottom, width, 1);
    this.text(stops ? WHITE : GREY, name, left + width / 2, bottom - 2.5);
  }

  markerWidth({ kind, kmh }) {
    if (kind === "signal") return SIGNAL_WIDTH;
    return Math.max(textWidth(units.speed.figure(kmh)) * BOARD_TEXT_SIZE + 4, 18);
  }

  // Draws signals and limit boards. Each stalk starts at the true position, and leans if its head was moved
  // aside.
  markers(markers) {
    this.pen.strokeStyle = GREY;
    for (const { x, left, width } of markers) {
      const lean = left === undefined ? "" : `L${left + width / 2} ${-this.stalk}v-1`;
      this.pen.stroke(new Path2D(`M${x} 0v-2${lean}`));
    }
    for (const marker of markers) if (marker.left !== undefined) this[marker.kind](marker);
  }

  signal(marker) {
    const [middle, top] = [marker.left + SIGNAL_WIDTH / 2, -this.stalk - SIGNAL_HEIGHT];
    const capsule = (radius) =>
      `M${middle - radius} ${top + 5}a1 1 0 0 1 ${2 * radius} 0v12a1 1 0 0 1 ${-2 * radius} 0z`;
    this.shape(GREY, capsule(5));
    this.shape(BLACK, capsule(4.3));
    aspect(marker).forEach((colour, index) =>
      this.shape(colour, `M${middle - 2.9} ${top + 5 + index * 6}a2.9 2.9 0 1 0 0-.01z`),
    );
  }

  // The end of a limit has its own board: two black triangles that meet.
  limit({ kmh, left, width }) {
    const top = -this.stalk - BOARD_HEIGHT;
    this.box(WHITE, left, top, width, BOARD_HEIGHT);
    if (kmh === null) this.shape(BLACK, `M${left + 1.5} ${top + 1.5}l15 10v-10l-15 10z`);
    else this.text(BLACK, units.speed.figure(kmh), left + width / 2, top + 10.6, BOARD_TEXT_SIZE);
  }
}
