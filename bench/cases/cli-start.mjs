import { markedVideo, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { batchOf } from '../edit.mjs';
import { node } from '../node.mjs';
import { medians } from '../timing.mjs';

const BIN = new URL('../../dist/bin.js', import.meta.url);

export const cliStart = {
  name: 'cli-start',
  about: '`cutlog log`, beside a Node that does nothing',
  async run() {
    const [folder, batch] = [tempPath('bench.cutlog'), batchOf(await markedVideo(), { cuts: [[1, 9]], graded: true })];
    await inProject(folder, (project) => project.branch('main').apply(batch));
    const [cutlogSeconds, nodeSeconds] = await medians(7, [
      () => node(BIN, 'log', '--project', folder),
      () => node('-e', '0'),
    ]);
    const [value, measured] = [(cutlogSeconds - nodeSeconds) * 1000, { cutlogSeconds, nodeSeconds }];
    return [{ what: '`cutlog log` beyond an empty start of Node', value, unit: 'ms', atMost: 150, measured }];
  },
};
