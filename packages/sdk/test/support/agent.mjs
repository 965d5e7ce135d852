// Acts on a project from a process of its own. It says "ready", and starts when it is sent its job.
import { once } from 'node:events';
import * as cutlog from '../../../../dist/index.js';
import { marksIn } from './marks.mjs';
import { publish } from './publish.mjs';

process.send('ready');
const [{ path, job, folder, dieAfter, unchecked, ...task }] = await once(process, 'message');
const after = (call) => call === dieAfter && process.kill(process.pid, 'SIGKILL');
const { action } = marksIn(cutlog, folder ?? path, { after, ...(unchecked && { check: undefined }) });
const project = await cutlog.openProject(path, { actions: [action] });

const JOBS = {
  upload: () => project.upload('main', task.url),
  saga: () => project.saga(task.steps),
  async publish() {
    await Promise.all(task.trials.map((trial) => publish(project, trial, () => process.send('step'))));
    await once(process, 'message');
  },
};

const outcome = await JOBS[job]().catch((error) => ({ error: error.toJSON() }));
await project.close();
process.send(outcome, () => process.disconnect());
