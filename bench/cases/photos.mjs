import { join } from 'node:path';
import { tempFolder, tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { byHand, checkAlike, eachAtOnce, editsOf, writeLogo, writePhoto } from '../photos.mjs';
import { timed } from '../timing.mjs';

/** The whole script, from its top. Gives how many photos it drew. */
async function throughCutlog(folder, photos, logo, pathOf) {
  let drawn = 0;
  await inProject(folder, (project) =>
    eachAtOnce(photos, async (photo) => {
      const branch = `photos/${photo.name}`;
      const [{ source }, ...edits] = editsOf(photo.path, logo);
      await project.branch(branch).import(source);
      await project.branch(branch).apply(edits, { key: 'finish' });
      const { replayed, effect } = await project.export(branch, pathOf(photo), { overwrite: true });
      if (!replayed) drawn += effect.stats.framesEncoded;
    }),
  );
  return drawn;
}

/** Seconds on the clock and on the processor. On a busy machine the second is the steadier. */
async function cost(work) {
  const before = process.cpuUsage();
  const seconds = await timed(work);
  const { user, system } = process.cpuUsage(before);
  return [seconds, (user + system) / 1e6];
}

export const photos = {
  name: 'photos',
  about: 'product photos trimmed, padded, resized, sharpened and watermarked, beside a sharp script',
  async run({ pick }) {
    const count = pick(60, 200, 6);
    const [inputs, folder] = [tempFolder(), tempPath('bench.cutlog')];
    const all = Array.from({ length: count }, (_, name) => ({ name, path: join(inputs, `${name}.jpg`) }));
    await eachAtOnce(all, ({ name, path }) => writePhoto(path, name));
    const logo = await writeLogo(inputs);
    const [ours, theirs] = [tempFolder(), tempFolder()].map((out) => (photo) => join(out, `${photo.name}.webp`));
    const readBack = (some) => eachAtOnce(some, (photo) => checkAlike(ours(photo), theirs(photo)));

    const [sharpSeconds, sharpCpu] = await cost(() => byHand(all, logo, theirs));
    const [cutlogSeconds, cutlogCpu] = await cost(() => throughCutlog(folder, all, logo, ours));
    await readBack(all);

    const changed = all[count >> 1];
    await writePhoto(changed.path, count);
    let drawn;
    const again = await timed(async () => {
      drawn = await throughCutlog(folder, all, logo, ours);
    });
    await byHand([changed], logo, theirs);
    await readBack([changed]);

    const [value, measured] = [sharpSeconds / cutlogSeconds, { cutlogSeconds, sharpSeconds, cutlogCpu, sharpCpu }];
    return [
      {
        what: `${count} photos of 2400x1600, empty cache, against sharp alone`,
        value,
        unit: 'x',
        atLeast: 0.9,
        measured,
      },
      {
        what: 'photos drawn again after one changes',
        value: drawn,
        unit: '',
        atMost: 1,
        measured: { cutlogSeconds: again },
      },
    ];
  },
};
