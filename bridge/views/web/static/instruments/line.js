// The line ahead from the side: signals, limit boards, stations and the distance needed to brake.

import { html, legend, setText } from "../elements.js";
import { distance, roundStep, whole } from "../figures.js";
import { Lineside } from "./lineside.js";

const HEAD_X = 52;
const RIGHT_MARGIN = 22;
const LEAST_POST_PITCH = 45;
const METRES_PER_KMH = 15; // nearly a minute at top speed

export function line(root, train) {
  const canvas = html("canvas", { class: "live" });
  const nextLimit = html("b", { class: "live" });
  const nextLimitAhead = html("span", { class: "live" });
  root.classList.add("screen");
  root.append(html("header", {}, legend("前方制限", "Next limit"), nextLimit, nextLimitAhead), canvas);
  const lineside = new Lineside(canvas);
  const wantedM = Math.max(train.top_speed_kmh * METRES_PER_KMH, train.length_m * 1.5);
  const stepM = roundStep(wantedM / 5);
  const reachM = stepM * Math.ceil(wantedM / stepM);

  return (frame) => {
    const changes = frame.next_limit_m !== null;
    setText(nextLimit, changes && frame.next_limit_kmh === null ? "End" : whole(frame.next_limit_kmh));
    setText(nextLimitAhead, changes ? `in ${distance(frame.next_limit_m).join(" ")}` : "");

    const width = lineside.clear();
    const perMetre = Math.max(width - HEAD_X - RIGHT_MARGIN, 1) / reachM;
    const x = (aheadM) => HEAD_X + aheadM * perMetre;
    const positionM = frame.position_m ?? 0; // without one, a game counts from the train
    // Farthest first, so that what is nearer stands in front.
    const inSight = (things) =>
      things
        .map((thing) => [thing, x(thing.position_m - positionM)])
        .filter(([, at]) => at < width)
        .reverse();

    lineside.track(width, positionM * perMetre);
    const postM = roundStep(Math.max(stepM, LEAST_POST_PITCH / perMetre));
    for (let metres = postM; metres <= reachM; metres += postM) {
      lineside.post(x(metres), metres < 1000 ? `${metres} m` : `${metres / 1000} km`);
    }
    if (frame.braking_m) lineside.brakingDistance(HEAD_X, x(frame.braking_m));
    let freeUpTo = width;
    for (const [call, at] of inSight(frame.timetable)) freeUpTo = lineside.station(at, call, freeUpTo);
    for (const [marker, at] of inSight(frame.ahead)) lineside[marker.kind](at, marker.kmh, marker.caution);
    if (frame.couplers) lineside.locomotive(HEAD_X);
    else lineside.railcar(HEAD_X);
  };
}
