// A user's program. The install check compiles and runs it beside an installed copy of the package.
import assert from 'node:assert/strict';
import { openProject } from 'cutlog';

const project = await openProject('talk.cutlog');
const main = project.branch('main');

await main.import('talk.mp4');
const trimmed = await main.trim({ start: '0:05', end: '0:25' });
await main.grade({ saturation: 1.2 }, { key: 'step-2', why: { reason: 'flat colour', toolCallId: 'call_81' } });

await project.fork('vertical', { from: trimmed.id });
await project.branch('vertical').crop({ aspect: '9:16' });
await main.revertTo(trimmed.id);

const diff = await project.diff('main', 'vertical');
await project.export('vertical', 'short.mp4');

assert.deepEqual(diff.changed, ['picture']);
// @ts-expect-error Were the types missing, this misspelling would compile.
await assert.rejects(main.grade({ saturaton: 1.2 }), { code: 'INVALID_PARAMS' });
await project.close();
