// The line ahead from the side: signals, limit boards, stations and the distance needed to brake.

import { html, legend, setText } from "../elements.js";
import { roundStep } from "../figures.js";
import { fitInstrument } from "../fitting.js";
import { distance, distancePosts, units } from "../units.js";
import { HEAD_X, Lineside } from "./lineside.js";
import { direction } from "./motion.js";
import { hangFlags, spreadOut } from "./signposting.js";

const RIGHT_MARGIN = 24;
const LEAST_POST_PITCH = 48;
const METRES_PER_KMH = 15; // nearly a minute at top speed

const inDistance = (metres) => `in ${distance(metres).join(" ")}`;

export function line(root, train) {
  const canvas = html("canvas", { class: "live" });
  const nextLimit = html("b", { class: "live" }, "End");
  const nextLimitAhead = html("span", { class: "live" }, inDistance(88_800));
  root.classList.add("screen");
  root.append(
    html("header", {}, legend("前方制限", "Next limit"), nextLimit, nextLimitAhead),
    html("div", { class: "view" }, canvas),
  );
  fitInstrument(root, ...["roomy", "", "tight"].map((room) => [`beside ${room}`, `above ${room}`]));

  const lineside = new Lineside(canvas);
  const wantedM = Math.max(train.top_speed_kmh * METRES_PER_KMH, train.length_m * 1.5);
  const stepM = roundStep(wantedM / 5);
  const reachM = stepM * Math.ceil(wantedM / stepM);
  const perMetre = Math.max(lineside.width - HEAD_X - RIGHT_MARGIN, 1) / reachM;
  const posts = distancePosts(reachM, Math.max(wantedM / 5, LEAST_POST_PITCH / perMetre));
  const x = (aheadM) => HEAD_X + aheadM * perMetre;

  return (frame) => {
    const changes = frame.next_limit_m !== null;
    const ends = changes && frame.next_limit_kmh === null;
    setText(nextLimit, ends ? "End" : units.speed.figure(frame.next_limit_kmh));
    setText(nextLimitAhead, changes ? inDistance(frame.next_limit_m) : "");

    const positionM = frame.position_m ?? 0; // a game with no position gives distances from the train
    const inSight = (things, widthOf) =>
      things
        .map((thing) => ({ ...thing, x: x(thing.position_m - positionM), width: widthOf(thing) }))
        .filter((thing) => thing.x >= 0 && thing.x < lineside.width)
        .sort((a, b) => a.x - b.x);
    const stations = inSight(frame.timetable, (call) => lineside.flagWidth(call));
    const markers = inSight(frame.ahead, (marker) => lineside.markerWidth(marker));

    lineside.track(positionM * perMetre);
    for (const [metres, text] of posts) lineside.post(x(metres), text);
    if (frame.braking_m) lineside.brakingDistance(x(frame.braking_m));
    for (const station of hangFlags(stations, lineside.flagRows, lineside.width)) lineside.station(station);
    lineside.markers(spreadOut(markers, HEAD_X, lineside.width));
    if (frame.couplers) lineside.locomotive();
    else lineside.railcar();
    if (direction(frame) < 0) lineside.backwardArrow();
  };
}
