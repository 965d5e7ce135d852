import { fork } from 'node:child_process';
import { once } from 'node:events';
import * as cutlog from 'cutlog';
import { expect, onTestFinished, test } from 'vitest';
import { markedSound, markedStill, tempFolder } from '../../../fixtures/index.mjs';
import { marksIn } from './support/marks.mjs';
import { opened, projectOf } from './support/projects.js';
import { publish } from './support/publish.mjs';
import { seeded } from './support/random.js';
import { failure, filesHolding, serving } from './support/server.js';
import { times } from './support/thorough.js';

const photo = await markedStill();

/** Another process, ready to work. `run(job)` gives its outcome, or the signal that ended it. */
async function agent() {
  const child = fork(new URL('support/agent.mjs', import.meta.url), { execArgv: [] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const closed = once(child, 'close');
  expect((await Promise.race([once(child, 'message'), closed]))[0]).toBe('ready');
  async function run(job) {
    const messages = [];
    child.on('message', (message) => messages.push(message)).send(job);
    const [, signal] = await closed;
    return signal ?? messages.at(-1);
  }
  return { child, run };
}

/** A project whose captions can be uploaded with no render. */
async function spoken(options?) {
  const made = await projectOf(await markedSound(), options);
  await made.main.transcript({ words: [{ text: 'Hello', start: 2, end: 2.5 }] });
  return made;
}

test(`in ${times(100)} killed and restored trials, nothing is uploaded or edited twice, and no approval is used twice`, async () => {
  const [KILLS, SIDE_BY_SIDE, STEPS] = [times(25), 4, 4];
  let step = () => {};
  const { origin, requests } = await serving(onTestFinished, (response) => {
    step();
    setTimeout(() => response.end(), 5);
  });
  const { project, path } = await spoken();
  const { below } = seeded(7);
  const sentTo = (branch) => requests.filter(({ url }) => url.startsWith(`/${branch}.srt?`));
  const [met, branches] = [new Set(), []];

  let next = agent();
  for (let kill = 0; kill < KILLS; kill++) {
    const trials = [];
    for (let index = 0; index < SIDE_BY_SIDE; index++) {
      const branch = `trial-${branches.length}`;
      branches.push(branch);
      trials.push({ branch, origin, last: (await project.fork(branch)).id });
    }
    const { child, run } = await next;
    if (kill + 1 < KILLS) next = agent();
    // The moment is counted in steps, so that it falls inside the job however slow the machine is.
    let [stepsLeft, lateBy] = [1 + below(SIDE_BY_SIDE * STEPS), below(4)];
    step = () => --stepsLeft === 0 && setTimeout(() => child.kill('SIGKILL'), lateBy);
    child.on('message', step);
    expect(await run({ path, job: 'publish', trials })).toBe('SIGKILL');

    const restored = await cutlog.openProject(path);
    for (const { status } of await restored.actions()) met.add(status);
    for (const trial of trials) {
      const { status, action } = (await publish(restored, trial)).effect;
      if (status !== 'unknown') continue;
      await restored.settle(action, sentTo(trial.branch).length > 0 ? 'done' : 'failed');
      await publish(restored, trial);
    }
    await restored.close();
  }

  const log = await project.log();
  expect(branches.map((branch) => sentTo(branch).length)).toEqual(Array(times(100)).fill(1));
  expect(log.flatMap(({ type, branch }) => (type === 'cut' ? [branch] : [])).sort()).toEqual(branches.sort());
  const thatWere = (status) => log.flatMap(({ effect }) => (effect.status === status ? [effect.action] : [])).sort();
  expect(thatWere('started')).toEqual([...new Set(thatWere('approved'))]);
  // Where a kill lands is up to the scheduler, so only the full run is sure to catch one in mid-upload.
  if (process.env.CUTLOG_THOROUGH) expect([...met]).toContain('unknown');
  expect([(await project.verify()).problems, filesHolding(path, 'SECRET')]).toEqual([[], []]);
}, 600_000);

test('two processes that bring one approval at once send once', async () => {
  const { origin, requests } = await serving(onTestFinished, (response) => setTimeout(() => response.end(), 200));
  const [{ project, path }, url] = [await spoken(), `${origin}/a.srt`];
  await project.approve((await project.upload('main', url)).id);
  const agents = await Promise.all([agent(), agent()]);
  const [one, other] = await Promise.all(agents.map(({ run }) => run({ path, job: 'upload', url })));
  expect([requests.length, one.effect.status, one.id]).toEqual([1, 'done', other.id]);
  expect([one.replayed, other.replayed].sort()).toEqual([true, undefined]);
});

test("a halt stops another process's work", async () => {
  const { project, path } = await spoken();
  const { origin } = await serving(onTestFinished, () => project.halt());
  const url = `${origin}/a.srt`;
  await project.approve((await project.upload('main', url)).id);
  expect(await (await agent()).run({ path, job: 'upload', url })).toMatchObject({ error: { code: 'HALTED' } });
});

async function crashedSaga(dieAfter, { fails = undefined, unchecked = false } = {}) {
  const [{ path }, folder] = [await projectOf(photo), tempFolder()];
  const steps = [{ name: 'a' }, { name: 'b' }, { name: 'c', fails }].map((step) => ({ type: 'test.mark', ...step }));
  expect(await (await agent()).run({ path, job: 'saga', steps, folder, dieAfter, unchecked })).toBe('SIGKILL');
  const { action, calls } = marksIn(cutlog, folder, unchecked ? { check: undefined } : {});
  const project = await opened(path, { actions: [action] });
  return { project, calls, resume: () => project.saga(steps) };
}

test('a saga resumes after a crash, and repeats no step', async () => {
  const { calls, resume } = await crashedSaga('+b');
  expect([(await resume()).status, calls()]).toEqual(['done', ['+a', '+b', '+c']]);
});

test('a step that cannot be checked holds its saga until a person settles it', async () => {
  const { project, calls, resume } = await crashedSaga('+b', { unchecked: true });
  const { retry, details } = await failure(resume());
  expect([retry, calls()]).toEqual(['escalate', ['+a', '+b']]);
  await project.settle(details.action, 'done');
  expect([(await resume()).status, calls()]).toEqual(['done', ['+a', '+b', '+c']]);
});

test('a saga that crashed on its way back carries on back', async () => {
  const { calls, resume } = await crashedSaga('-a', { fails: 'run' });
  expect((await failure(resume())).details.compensated).toHaveLength(2);
  expect(calls()).toEqual(['+a', '+b', '-b', '-a']);
});
