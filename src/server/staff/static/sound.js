// The screen's sounds. They loop in the audio engine, since a browser slows the timers of a background tab.

const RATE = 22_050;

/** A note's pitch in hertz, or 0 for a rest, and its seconds. */
const TUNES = {
  chime: [[880, 0.18], [1175, 0.35]],
  emergency: [[988, 0.25], [740, 0.25], [988, 0.25], [740, 0.25], [0, 0.2]],
  allergy: [[1175, 0.15], [1175, 0.15], [1175, 0.3], [0, 6]],
  // It starts with a rest, so one failed request makes no noise.
  lost: [[0, 4], [523, 0.3], [392, 0.5], [0, 5]],
};

const audio = new AudioContext();
let looping = {};

export const isSoundOn = () => audio.state === "running";

/** Browsers allow sound only after a tap or a key, and may take it away again. */
export function watchSound(onChange) {
  audio.onstatechange = onChange;
  for (const type of ["click", "keydown"]) addEventListener(type, () => audio.resume(), { capture: true });
}

export function playOnce(name) {
  if (isSoundOn()) start(name, false);
}

/** Repeat this tune until another is named, or none. */
export function repeat(name) {
  if (name === looping.name) return;
  looping.source?.stop();
  looping = { name, source: name ? start(name, true) : undefined };
}

function start(name, loop) {
  const samples = TUNES[name].flatMap(([pitch, seconds]) => {
    const length = Math.round(seconds * RATE);
    const loudness = (at) => 0.8 * Math.min(1, at / 200, (3 * (length - at)) / length);
    return Array.from({ length }, (_, at) => loudness(at) * Math.sin((2 * Math.PI * pitch * at) / RATE));
  });
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
  buffer.copyToChannel(Float32Array.from(samples), 0);
  const source = new AudioBufferSourceNode(audio, { buffer, loop });
  source.connect(audio.destination);
  source.start();
  return source;
}
