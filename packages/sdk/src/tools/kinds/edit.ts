import { z } from 'zod';
import { isObject } from '#core';
import { CALLS } from '../../calls/index.js';
import { checkName } from '../../checks.js';
import { confineEdit } from '../confine.js';
import {
  type Answer,
  type Bench,
  branch,
  type Catalogues,
  defineTool,
  expectLast,
  offering,
  writing,
} from '../define.js';
import { jsonSchemaOf, menuOf } from '../schema.js';
import { brief, MOST_RECORDS, small } from '../small.js';
import { factsLine, firstWarning, landed } from '../wording.js';
import { actionMenu } from './act.js';

const MENU_BYTES = 4500;

async function write(bench: Bench, edits: Record<string, unknown>[], checks?: unknown): Promise<Answer> {
  const params = { edits: edits.map((edit) => confineEdit(bench, edit)), checks };
  const { records, head, effect, ...how } = await bench.call(CALLS.apply, params);
  const { summary, warnings, after } = effect;
  const now = effect.before ? `; now ${factsLine(after)}` : '';
  const last = records.at(-1) as (typeof records)[number];
  return {
    ...landed(bench.session, last, summary + now + firstWarning(warnings), how),
    head,
    ...small({ records: records.map((record) => brief(record)) }, MOST_RECORDS),
    effect: small(effect),
  };
}

export const importTool = ({ edits }: Catalogues) =>
  defineTool({
    name: 'import',
    description: `Start here: copy a video, sound or still into the project as the start of a branch, and get its facts. Then apply, then export. Paths are relative to the root folder. Another file on the same branch starts it anew; music, logos and transcripts are not imported, but named in edits.`,
    tier: 'reversible',
    input: z.object({ ...edits.named('import').params.shape, branch, expectLast: expectLast.optional(), ...writing }),
    run: (args, bench) => {
      const own = Object.entries(args).filter(([name]) => Object.hasOwn(edits.named('import').params.shape, name));
      return write(bench, [{ ...Object.fromEntries(own), type: 'import' }]);
    },
  });

export function applyTool({ edits }: Catalogues) {
  const offered = edits.all.filter(({ type }) => type !== 'import');
  return defineTool({
    name: 'apply',
    description: `Make edits in order, all or none, as one undoable step. Nothing is rendered until export. Each is {type,...params}, e.g. {"type":"trim","start":5,"end":"0:25"}.
Each edit sees the result of the one before: times are on that timeline, and x, y, width, height and size are pixels of that frame, so crop and resize before text and overlay. Only a focus is in shares of the frame, from 0 to 1. A time is seconds, "1:30.5" or "120f"; negative counts from the end. asOf:"source" (or a ref) reads an edit's times on the original (or that ref). gravity is center, top, bottom, left, right, top-left and so on. In grade, contrast, gamma and saturation are neutral at 1. source, lut and font are paths. cutWords and plain captions need a transcript edit first (from SRT, VTT or Whisper JSON: Cutlog does not transcribe).
${menuOf(offered, MENU_BYTES)}`,
    tier: 'reversible',
    input: z.object({
      edits: z.array(z.looseObject({ type: offering(offered.map(({ type }) => type)) })),
      expectLast,
      branch,
      checks: z.array(checkName).optional().describe('Refuse the edits if one of these gets worse'),
      ...writing,
    }),
    run: (args, bench) => write(bench, args.edits, args.checks),
  });
}

export const describeTool = (catalogues: Catalogues) =>
  defineTool({
    name: 'describe',
    description: "Give one edit's or action's full schema, with units and defaults, and an example.",
    tier: 'read-only',
    input: z.object({ type: z.string().describe('Such as "crop" or "upload"') }),
    run({ type: asked }) {
      const action = actionMenu(catalogues).find(({ type }) => type === asked);
      const { type, description, params, example } = action ?? catalogues.edits.named(asked);
      const call = action ? { type, params: example } : { type, ...(isObject(example) && example) };
      const tool = action ? 'act' : 'apply';
      return { summary: description, type, tool, schema: jsonSchemaOf(params), ...(example && { example: call }) };
    },
  });
