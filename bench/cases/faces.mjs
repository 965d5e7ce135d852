import { faceVideo } from '../../fixtures/faces.mjs';
import { tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { timed } from '../timing.mjs';

export const faces = {
  name: 'faces',
  about: 'reframing 1080p in which a face moves from side to side',
  large: true,
  async run({ pick }) {
    const seconds = pick(40, 60, 12);
    const source = await faceVideo({ x: '0.5+0.3*sin(t/4)', seconds, width: 1920, height: 1080 });
    const [first, again] = await inProject(tempPath('bench.cutlog'), async (project) => {
      const main = project.branch('main');
      await main.import(source);
      const cold = await timed(() => main.reframe({ aspect: '9:16' }));
      await main.undo();
      await main.cut({ ranges: [{ start: 5, end: 10 }] });
      return [cold, await timed(() => main.reframe({ aspect: '1:1' }))];
    });
    return [
      {
        what: `finding faces in ${seconds} s of 1080p, to that length`,
        value: first / seconds,
        unit: 'x',
        atMost: 0.25,
        measured: { first },
      },
      {
        what: 'reframing after a cut, to the first time',
        value: again / first,
        unit: 'x',
        atMost: 0.1,
        measured: { again },
      },
    ];
  },
};
