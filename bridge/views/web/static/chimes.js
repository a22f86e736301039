// The sounds of ATS, the doors and the horn. Each frame makes only a moment of sound, so that none
// can go on once the frames stop.

import { isKnown, isLit } from "./instruments/lamps.js";

// Pitches in Hz, struck one after another, and the seconds from each to the next.
const ATS_ALARM = [[988, 784], 0.4];
const ATS_TRIP = [[1319, 1319, 1319, 1319], 0.12];
const DOORS_OPENING = [[523, 659], 0.35];
const DOORS_CLOSING = [[659, 523], 0.35];
const RING_S = 0.6;
const HORN_HZ = [311, 392];
const HORN_HOLD_S = 0.25; // also the length of the shortest toot

let audio = null;
let hornVolume = null;
let atsDueS = 0;
let doorsWereShut = null;

// Browsers allow sound only from a tap, and may take it away again while the page is hidden.
export function allowSound() {
  if (!audio) {
    audio = new AudioContext();
    hornVolume = new GainNode(audio, { gain: 0 });
    hornVolume.connect(new BiquadFilterNode(audio, { frequency: 1500 })).connect(audio.destination);
    for (const frequency of HORN_HZ) tone(hornVolume, { frequency, type: "sawtooth" }).start();
  }
  audio.resume();
}

function tone(volume, options) {
  const oscillator = new OscillatorNode(audio, options);
  oscillator.connect(volume);
  return oscillator;
}

// Returns the time at which the tune could begin again.
function strike([pitches, apartS]) {
  pitches.forEach((frequency, index) => {
    const startS = audio.currentTime + index * apartS;
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setTargetAtTime(0.3, startS, 0.002);
    volume.gain.setTargetAtTime(0, startS + 0.02, RING_S / 5);
    volume.connect(audio.destination);
    const bell = tone(volume, { frequency, type: "triangle" });
    bell.start(startS);
    bell.stop(startS + RING_S);
  });
  return audio.currentTime + pitches.length * apartS;
}

function blowHorn() {
  const { gain } = hornVolume;
  gain.cancelScheduledValues(audio.currentTime);
  gain.setTargetAtTime(0.15, audio.currentTime, 0.01);
  gain.setTargetAtTime(0, audio.currentTime + HORN_HOLD_S, 0.03);
}

export function sound(frame) {
  const doorsShut = isKnown(frame, "doors_closed") ? isLit(frame, "doors_closed") : null;
  const doorsMoved = doorsShut !== null && doorsWereShut === !doorsShut;
  doorsWereShut = doorsShut;
  if (audio?.state !== "running") return;

  if (doorsMoved) strike(doorsShut ? DOORS_CLOSING : DOORS_OPENING);
  if (isLit(frame, "horn")) blowHorn();
  const ats = isLit(frame, "ats_brake") ? ATS_TRIP : isLit(frame, "ats_warning") && ATS_ALARM;
  // The menu pauses our own train, whichever hold is shown. A game runs on behind it.
  const paused = frame.game ? frame.game.paused : frame.menu || frame.hold?.reason === "paused";
  if (ats && !paused && audio.currentTime >= atsDueS) atsDueS = strike(ats);
}

// Doors that moved while there was no data get no chime when it comes back.
export function forgetDoors() {
  doorsWereShut = null;
}
