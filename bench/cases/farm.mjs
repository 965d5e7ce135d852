import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { openProject } from 'cutlog';
import { startRedis, startWorker } from '../../fixtures/farm.mjs';
import { tempFolder, tempPath } from '../../fixtures/index.mjs';
import { findServer } from '../../scripts/servers.mjs';
import { batchOf, tenCuts } from '../edit.mjs';
import { readBack } from '../read-back.mjs';
import { timed } from '../timing.mjs';

const sum = (numbers) => numbers.reduce((total, number) => total + Number(number), 0);

/** Of a process and its children that have ended. Only Linux tells. */
function cpuSeconds({ pid }) {
  const path = `/proc/${pid}/stat`;
  return existsSync(path) ? sum(readFileSync(path, 'utf8').split(') ').at(-1).split(' ').slice(11, 15)) / 100 : NaN;
}

/** Renders in a new project. `cpu` is what each group of processes spent meanwhile. */
async function timedRender(piece, edit, options, groups) {
  const project = await openProject(tempPath('bench.cutlog'), { jobs: 2, ...options });
  const spent = () => groups.map((group) => sum(group.map(cpuSeconds)));
  try {
    await project.branch('main').apply(batchOf(await piece.source(), edit));
    const before = spent();
    let rendered;
    const seconds = await timed(async () => {
      rendered = await project.render('main');
    });
    return { ...rendered, seconds, cpu: spent().map((after, group) => after - before[group]) };
  } finally {
    await project.close();
  }
}

export const farm = {
  name: 'farm',
  about: 'two one-job workers on this machine, with Redis and a folder, beside a local two-job render',
  async run({ pieceOf, pick }) {
    const piece = pieceOf({ seconds: pick(24, 120) });
    const what = `two workers against two jobs, ${piece.name}`;
    if (!findServer('redis-server')) return [{ what, absent: 'redis-server' }];
    const edit = tenCuts(piece, { graded: true });
    const local = await timedRender(piece, edit, {}, [[process]]);
    const redis = await startRedis();
    const settings = { redis: redis.url, store: tempFolder() };
    const workers = await Promise.all([startWorker(settings), startWorker(settings)]);
    try {
      const farmed = await timedRender(piece, edit, { farm: settings }, [workers, [process], [redis]]);
      assert.equal(farmed.sha256, local.sha256, 'The farm gave other bytes than the local render');
      await readBack(farmed.path, piece, edit);
      const chunks = workers.flatMap(({ seen }) => seen('encoded')).length;
      const [onWorkers, onClient, onRedis, locally] = [...farmed.cpu, ...local.cpu].map((cpu) => cpu / chunks);
      const speed = {
        what,
        ...{ value: local.seconds / farmed.seconds, unit: 'x', atLeast: 0.85 },
        measured: { farmSeconds: farmed.seconds, localSeconds: local.seconds },
      };
      const measured = { onClient, onRedis, locally, chunks, megabytes: farmed.bytes / chunks / 1e6 };
      const cost = { what: "a worker's CPU time for each chunk", value: onWorkers, unit: 's', measured };
      return Number.isNaN(onWorkers) ? [speed] : [speed, cost];
    } finally {
      await Promise.all([...workers, redis].map(({ stop }) => stop()));
    }
  },
};
