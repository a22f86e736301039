// Paints what stands along the line, on a canvas that is always HEIGHT units high.

import { whole } from "../figures.js";

const HEIGHT = 100;
const RAIL_Y = 78;
const SLEEPER_PITCH = 9;
const [WHITE, GREY, DARK, BLACK] = ["#eef2f4", "#87939d", "#39434c", "#05070a"];
const [RED, YELLOW, GREEN, ORANGE, BLUE] = ["#ff4438", "#ffc21f", "#35e87a", "#ff8a1e", "#4cc3ff"];

// Japanese aspects, top lamp first: stop, restricted, caution, reduced speed and clear.
function aspect(kmh, caution) {
  if (caution) return [YELLOW, DARK, DARK];
  if (kmh === null) return [DARK, DARK, GREEN];
  if (kmh === 0) return [DARK, RED, DARK];
  if (kmh <= 25) return [YELLOW, DARK, YELLOW];
  return [YELLOW, DARK, kmh <= 55 ? DARK : GREEN];
}

export class Lineside {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.family = getComputedStyle(canvas).fontFamily;
  }

  // Returns the width in units.
  clear() {
    const { canvas, pen } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(
      (px) => Math.round(px * devicePixelRatio) || 1,
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const zoom = height / HEIGHT;
    pen.setTransform(zoom, 0, 0, zoom, 0, 0);
    pen.clearRect(0, 0, width / zoom, HEIGHT);
    return width / zoom;
  }

  box(colour, x, y, width, height) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  shape(colour, path) {
    this.pen.fillStyle = colour;
    this.pen.fill(new Path2D(path));
  }

  text(colour, text, x, y, size, align = "center") {
    Object.assign(this.pen, { fillStyle: colour, font: `600 ${size}px ${this.family}`, textAlign: align });
    this.pen.fillText(text, x, y);
  }

  track(width, travelled) {
    for (let x = -(travelled % SLEEPER_PITCH); x < width; x += SLEEPER_PITCH)
      this.box(DARK, x, RAIL_Y + 2, 4, 3);
    this.box(GREY, 0, RAIL_Y, width, 2);
  }

  post(x, text) {
    this.box(GREY, x - 0.5, RAIL_Y, 1, 9);
    this.text(GREY, text, x, HEIGHT - 2, 11);
  }

  brakingDistance(from, to) {
    this.box(YELLOW, from, RAIL_Y - 1, to - from, 4);
  }

  locomotive(headX) {
    this.shape(ORANGE, `M0 ${RAIL_Y - 18}H${headX - 22}v-5h13l2 8h6v9H0z`);
    this.box(GREY, 0, RAIL_Y - 6, headX, 4);
    this.box(BLACK, headX - 19, RAIL_Y - 20, 8, 5);
  }

  railcar(headX) {
    this.shape(WHITE, `M0 ${RAIL_Y - 21}H${headX - 10}q5 0 7 6l3 8v5H0z`);
    this.box(GREEN, 0, RAIL_Y - 8.5, headX - 0.5, 3);
    for (let x = headX - 23; x > -8; x -= 11) this.box(BLACK, x, RAIL_Y - 17, 8, 6);
    this.shape(BLACK, `M${headX - 11} ${RAIL_Y - 17}h6.5l2.5 6h-9z`);
  }

  // The name keeps left of `freeUpTo`. Returns where it begins.
  station(x, { name, stops }, freeUpTo) {
    const colour = stops ? WHITE : GREY;
    this.box(stops ? BLUE : DARK, x - 36, RAIL_Y - 6, 36, 5);
    this.box(DARK, x - 0.5, 18, 1, RAIL_Y - 18);
    if (stops) this.shape(ORANGE, `M${x} 20l7 7-7 7-7-7z`);
    this.pen.font = `600 13px ${this.family}`;
    const width = this.pen.measureText(name).width;
    const left = Math.max(Math.min(x - width / 2, freeUpTo - width - 6), 2);
    this.box(BLACK, left - 3, 0, width + 6, 18);
    this.text(colour, name, left, 14, 13, "left");
    return left;
  }

  signal(x, kmh, caution) {
    this.box(GREY, x - 0.75, 50, 1.5, RAIL_Y - 50);
    this.shape(GREY, `M${x - 7.5} 26.5a7.5 7.5 0 0 1 15 0v20a7.5 7.5 0 0 1-15 0z`);
    this.shape(BLACK, `M${x - 6.5} 26.5a6.5 6.5 0 0 1 13 0v20a6.5 6.5 0 0 1-13 0z`);
    aspect(kmh, caution).forEach((colour, index) =>
      this.shape(colour, `M${x - 4.3} ${26.5 + index * 10}a4.3 4.3 0 1 0 0-.01z`),
    );
  }

  // The end of a limit has its own board: two black triangles that meet.
  limit(x, kmh) {
    this.box(GREY, x - 0.75, 70, 1.5, RAIL_Y - 70);
    this.box(BLACK, x - 15, 53, 30, 19);
    this.box(WHITE, x - 14, 54, 28, 17);
    if (kmh === null) this.shape(BLACK, `M${x - 12} 56l24 13v-13l-24 13z`);
    else this.text(BLACK, whole(kmh), x, 67.5, 14);
  }
}
