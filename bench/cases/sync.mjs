import { ffmpeg, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { timed } from '../timing.mjs';

const LEAD_SECONDS = 7.3;
/** The recorder has a pip in the middle of each minute, too high for `sync` to hear, by which the render is judged. */
const PIP = { hertz: 12_000, seconds: 0.004 };
const WORDS = `the a we they camera morning river never always asked answered because although money garden window seven
  yellow quickly people country question yesterday music found lost bring careful under between story winter kitchen
  thought perhaps little enormous travel letter doctor village simple argue machine finish open remember`.split(/\s+/);

/** Minutes of random words, none like another. It needs an ffmpeg with flite. */
async function speech(length) {
  let state = 1;
  const word = () => {
    state = (state * 48_271) % 2_147_483_647;
    return WORDS[state % WORDS.length] + (state % 9 === 0 ? '.' : '');
  };
  const path = tempPath('speech.flac');
  const said = () => `flite=voice=kal16:text='${Array.from({ length: 170 }, word).join(' ')}',apad,atrim=end=60`;
  const minutes = Array.from({ length }, (_, index) => [said(), `[m${index}]`]);
  const joined = `${minutes.map(([, label]) => label).join('')}concat=n=${length}:v=0:a=1`;
  await ffmpeg(['-filter_complex', [...minutes.map((parts) => parts.join('')), joined].join(';'), path]);
  return path;
}

/** One talk as a distant microphone hears it, and as a recorder does that starts early and counts 100 ppm too much. */
async function recordings(minutes) {
  const [talk, camera, recorder] = [await speech(minutes), tempPath('camera.mp3'), tempPath('recorder.wav')];
  const room =
    '[0]highpass=300,aecho=1:0.6:17|29|43|71|113:0.6|0.5|0.4|0.3|0.2[room];anoisesrc=r=16000:c=pink:a=0.1:s=1';
  const distant = `${room}[noise];[room][noise]amix=duration=first`;
  const pip = `sine=${PIP.hertz}:r=40000:d=${PIP.seconds},volume=4,adelay=30000,apad=whole_dur=60,aloop=-1:2400000[pips]`;
  const clock = `asetrate=39996,aresample=48000,adelay=${LEAD_SECONDS * 1000}`;
  const near = `${pip};[0]volume=-1,bass=6,aresample=40000[voice];[voice][pips]amix=duration=first,${clock}`;
  await Promise.all([
    ffmpeg(['-i', talk, '-filter_complex', distant, '-ar', 48_000, '-compression_level', 9, camera]),
    ffmpeg(['-i', talk, '-filter_complex', near, recorder]),
  ]);
  return { camera, recorder };
}

/** How far the pip of a minute is from its place, in milliseconds. */
async function pipError(path, minute) {
  const around = ['-ss', minute * 60 + 29.5, '-t', 1, '-i', path];
  const { stdout } = await ffmpeg([
    ...around,
    '-af',
    'highpass=10000,'.repeat(3).concat('aresample=48000'),
    '-f',
    'f32le',
    '-',
  ]);
  const levels = new Float32Array(Uint8Array.from(stdout).buffer).map(Math.abs);
  const onset = levels.findIndex((level) => level > 0.05);
  return onset < 0 ? Infinity : Math.abs(onset / 48 - 500);
}

export const sync = {
  name: 'sync',
  about: 'speech from a noisy room, and a recorder whose clock drifts by 100 ppm',
  large: true,
  async run({ pick }) {
    const minutes = pick(10, 60, 2);
    const { camera, recorder } = await recordings(minutes);
    const path = tempPath('synced.wav');
    const seconds = await inProject(tempPath('bench.cutlog'), async (project) => {
      const main = project.branch('main');
      await main.import(camera);
      const taken = await timed(() =>
        main.addSound({ source: recorder, sync: true, replace: true, sourceStart: LEAD_SECONDS }),
      );
      await project.export('main', path);
      return taken;
    });
    const errors = [];
    for (let minute = 0; minute < minutes; minute++) errors.push(await pipError(path, minute));
    return [
      {
        what: `${minutes} minutes of sound, to the time to sync it`,
        value: (minutes * 60) / seconds,
        unit: 'x',
        atLeast: 100,
        measured: { seconds },
      },
      { what: 'worst error in the synced sound', value: Math.max(...errors), unit: 'ms', atMost: 5, measured: {} },
    ];
  },
};
