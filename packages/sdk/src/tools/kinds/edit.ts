import { z } from 'zod';
import { invalid, isObject, plural } from '#core';
import { CALLS } from '../../calls/index.js';
import { checkName } from '../../gate/checks.js';
import { factsLine, firstWarning, writeAnswer } from '../answers.js';
import { confineEdit } from '../confine.js';
import {
  branch,
  type Catalogues,
  choiceOf,
  defineTool,
  expectLast,
  type ToolEnvironment,
  writeParams,
} from '../define.js';
import { type Declared, descriptionOf, fullLine, LEGEND, linesOf, shortLine } from '../descriptions.js';
import { jsonSchemaOf } from '../schema.js';
import { brief, MAX_RECORDS, paged, paging, shorten } from '../shorten.js';
import type { Answer } from '../tool.js';
import { offeredActions } from './act.js';

const APPLYING = `Make edits in order, all or none, as one undoable step; export renders. Each is {type,...params}, e.g. {"type":"trim","start":5,"end":"0:25"}.
Times and pixels are those left by the edit before, so crop and resize before text. A time is seconds, "1:30.5" or "120f"; negative counts from the end. asOf:"source" (or a ref) reads times on the original (or that ref). A position or size is pixels or "10%". gravity: center, top, bottom-left etc. focus is 0 to 1. contrast, gamma, saturation: 1 is neutral. source, lut, font are paths. cutWords and plain captions need transcript or transcribe first.
${LEGEND}`;

/** What no signature tells: which edit suits a job, and in what order. */
const CHOOSING = `Vertical or square: reframe, after cuts; it follows faces unless given focus. A short: captions preset bold. Clean speech: denoise, levelVoice. B-roll: cutaway. Picture in picture: overlay. Music: mix. A microphone or voice: addSound, before cutSilence; sync lines it up by listening, replace mutes the camera, and on a still it makes a video. Slideshow: blank, then for each still insert and zoom with start:-duration. zoom's x,y are its centre, 0 to 1; it enlarges what was drawn before it. transition: dissolve, dip-to-black|white, wipe|slide|push-left|right|up|down. ease: linear|in|out|smooth|hold. track: a sound's name, or its file's without extension.`;

/** These get their signatures first, so that the usual job needs no `describe` however many edits there are. */
const COMMON = [
  ...['trim', 'cut', 'crop', 'reframe', 'resize', 'text', 'captions', 'speed', 'volume', 'fade', 'mix', 'loudness'],
  ...['transcript', 'cutWords', 'cutSilence', 'addSound', 'cutaway', 'zoom', 'overlay', 'insert', 'blank', 'mark'],
  ...['freeze', 'reverse', 'rotate', 'flip', 'keep', 'transcode', 'grade'],
];

/** The room in the schema for the signatures that the description has none for. */
const OVERFLOW_BYTES = 1800;

/** Like `import`, `blank` starts a branch, which then has no `last` to give. */
const LAST_OR_NULL = 'the `last` of your latest result for this branch, or null to start it with blank';
const lastOrNull = z.union([z.string().min(1), z.null()], LAST_OR_NULL).describe(`Give ${LAST_OR_NULL}`);

const rankOf = ({ type }: Declared) => (COMMON.includes(type) ? COMMON.indexOf(type) : COMMON.length);
const offeredEdits = ({ edits }: Catalogues) => edits.all.filter(({ type }) => type !== 'import');

async function write(env: ToolEnvironment, edits: Record<string, unknown>[], shared: object = {}): Promise<Answer> {
  const params = { edits: edits.map((edit) => confineEdit(env, edit)), ...shared };
  const { records, head, effect, ...how } = await env.call(CALLS.apply, params);
  const { summary, warnings, after } = effect;
  const now = effect.before ? `; now ${factsLine(after)}` : '';
  const last = records.at(-1) as (typeof records)[number];
  return {
    ...writeAnswer(env.project, last, summary + now + firstWarning(warnings), how),
    head,
    ...shorten({ records: records.map((record) => brief(record)) }, MAX_RECORDS),
    effect: shorten(effect),
  };
}

export const importTool = ({ edits }: Catalogues) =>
  defineTool({
    name: 'import',
    description: `Start here: begin a branch from a video, sound, still, .otio or .edl, and get its facts. Then apply, then export. Paths are relative to the root. Another file starts the branch anew; music, B-roll, logos and transcripts are named in edits instead. To start from nothing, apply blank.`,
    tier: 'reversible',
    input: z.object({
      ...edits.named('import').params.shape,
      branch,
      expectLast: expectLast.optional(),
      ...writeParams,
    }),
    run: (args, env) => {
      const given = Object.entries(args).filter(([name]) => Object.hasOwn(edits.named('import').params.shape, name));
      return write(env, [{ ...Object.fromEntries(given), type: 'import' }]);
    },
  });

export function applyTool(catalogues: Catalogues) {
  const offered = offeredEdits(catalogues);
  const { text, rest } = descriptionOf(
    APPLYING,
    offered.toSorted((a, b) => rankOf(a) - rankOf(b)),
    shortLine,
  );
  return defineTool({
    name: 'apply',
    description: text,
    tier: 'reversible',
    input: z.object({
      edits: z
        .array(z.looseObject({ type: choiceOf(offered.map(({ type }) => type)).describe(CHOOSING) }))
        .describe(linesOf(rest, shortLine, OVERFLOW_BYTES)),
      expectLast: lastOrNull,
      branch,
      checks: z.array(checkName).optional().describe('Refuse the edits if one of these gets worse'),
      encoding: z.string().optional().describe('Of caption files that are not Unicode'),
      ...writeParams,
    }),
    run({ edits, expectLast, checks, encoding }, env) {
      if (expectLast === null && edits[0]?.type !== 'blank') throw invalid('apply.expectLast', LAST_OR_NULL, null);
      return write(env, edits, { checks, encoding });
    },
  });
}

export const describeTool = (catalogues: Catalogues) =>
  defineTool({
    name: 'describe',
    description: "An edit's or action's full schema, and an example. With no type, a line on each.",
    tier: 'read-only',
    input: z.object({ type: z.string().optional().describe('Such as "crop" or "upload"'), offset: paging.offset }),
    run({ type: asked, offset }) {
      if (asked === undefined) {
        const [edits, actions] = [offeredEdits(catalogues).map(fullLine), offeredActions(catalogues).map(fullLine)];
        const summary = `${plural(edits.length, 'edit')} for apply, and ${plural(actions.length, 'action')} for act`;
        return { summary, ...paged({ edits, actions }, { offset }) };
      }
      const action = offeredActions(catalogues).find(({ type }) => type === asked);
      const { type, description, params, example } = action ?? catalogues.edits.named(asked);
      const call = action ? { type, params: example } : { type, ...(isObject(example) && example) };
      const tool = action ? 'act' : 'apply';
      return { summary: description, type, tool, schema: jsonSchemaOf(params), ...(example && { example: call }) };
    },
  });
