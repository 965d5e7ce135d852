import { ffmpeg, tempPath } from '../../fixtures/index.mjs';
import { once } from '../once.mjs';

const RATE = 48_000;

async function written(name, graph) {
  const path = tempPath(name);
  await ffmpeg(['-filter_complex', graph, '-ar', RATE, '-ac', 2, path]);
  return path;
}

/** A voice of changing pitch and its breath, in syllables and phrases, with pauses in which only the room is heard. */
export const speech = once(() => {
  const voice = '(mod(125*t+6*sin(2.1*t)+2*sin(7.3*t),1)-0.5+0.25*(random(0)-0.5))';
  const syllables = 'pow(sin(12*t+2*sin(2.7*t)),2)*(0.7+0.3*sin(1.9*t))';
  const phrases = 'clip(8*(sin(1.37*t)+sin(0.55*t+1)+0.9),0,1)';
  const spoken = `aevalsrc='0.2*${voice}*${syllables}*${phrases}+0.001*(random(0)-0.5)':s=${RATE}:d=23`;
  return written('speech.wav', `${spoken},equalizer=f=600:g=9,equalizer=f=1700:g=6,lowpass=5000`);
});

/** Plucked notes over a bass, with a drum. The two channels differ. */
export const music = once(() => {
  const note = (hertz, beats) => `sin(2*PI*t*${hertz}*pow(2,mod(7*floor(${beats}*t),12)/12))*exp(-3*mod(${beats}*t,1))`;
  const drum = '(random(0)-0.5)*exp(-14*mod(2*t,1))';
  const channels = [440, 660].map((hertz) => `0.25*(${note(hertz, 4)}+${note(82.5, 1)}+${drum})`);
  return written('music.mp3', `aevalsrc='${channels.join('|')}':s=${RATE}:d=20`);
});
