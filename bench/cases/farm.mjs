import assert from 'node:assert/strict';
import { openProject } from 'cutlog';
import { startRedis, startWorker } from '../../fixtures/farm.mjs';
import { tempFolder, tempPath } from '../../fixtures/index.mjs';
import { findServer } from '../../scripts/servers.mjs';
import { batchOf, tenCuts } from '../edit.mjs';
import { readBack } from '../read-back.mjs';
import { timed } from '../timing.mjs';

async function timedRender(piece, edit, options) {
  const project = await openProject(tempPath('bench.cutlog'), options);
  try {
    await project.branch('main').apply(batchOf(await piece.source(), edit));
    let rendered;
    const seconds = await timed(async () => {
      rendered = await project.render('main');
    });
    return { ...rendered, seconds };
  } finally {
    await project.close();
  }
}

export const farm = {
  name: 'farm',
  about: 'two one-job workers on this machine, with Redis and a folder, beside a local two-job render',
  async run({ piece }) {
    if (!findServer('redis-server')) {
      console.error('The case "farm" is left out: it needs redis-server, which `npm test` installs');
      return [];
    }
    const edit = tenCuts(piece, { graded: true });
    const local = await timedRender(piece, edit, { jobs: 2 });
    const redis = await startRedis();
    const settings = { redis: redis.url, store: tempFolder() };
    const workers = await Promise.all([startWorker(settings), startWorker(settings)]);
    try {
      const farmed = await timedRender(piece, edit, { jobs: 2, farm: settings });
      assert.equal(farmed.sha256, local.sha256, 'The farm gave other bytes than the local render');
      await readBack(farmed.path, piece, edit);
      const chunks = workers.flatMap(({ seen }) => seen('encoded')).length;
      const measured = { farmSeconds: farmed.seconds, localSeconds: local.seconds, chunks };
      const value = local.seconds / farmed.seconds;
      return [{ what: `two workers against two jobs, ${piece.name}`, value, unit: 'x', atLeast: 0.85, measured }];
    } finally {
      await Promise.all([...workers, redis].map(({ stop }) => stop()));
    }
  },
};
