import { z } from 'zod';
import { formatDuration, plural, quote, time } from '#core';
import { CALLS } from '../../calls/index.js';
import { factsLine } from '../answers.js';
import { defineTool, refOrMain, type ToolEnvironment, wait } from '../define.js';
import { brief, briefWithAuthor, paged, paging, plainEffect, shorten, withPagedLists } from '../shorten.js';
import type { Answer } from '../tool.js';

const WORDS_AROUND = 8;

const input = z.object({
  what: z
    .enum(['facts', 'timeline', 'words', 'sentences', 'analysis', 'blame', 'record', 'notes', 'branches', 'actions'])
    .default('facts'),
  ref: refOrMain,
  search: z.string().min(1).optional(),
  time: time.optional(),
  ...paging,
  wait,
});

type Args = z.output<typeof input>;

const VIEWS: Record<Args['what'], (args: Args, env: ToolEnvironment) => Promise<Answer>> = {
  async facts({ ref }, { call }) {
    const facts = await call(CALLS.facts, { ref });
    return { summary: factsLine(facts), ...facts };
  },
  async timeline(args, { call }) {
    const { clips, tracks } = await call(CALLS.timeline, { ref: args.ref });
    if (tracks.length === 0) return { summary: plural(clips.length, 'clip'), ...paged({ clips }, args) };
    // One flat list, since a track that is cut with the material may have thousands of clips.
    const beside = tracks.flatMap(({ kind, name, clips }) => clips.map((clip) => ({ kind, track: name, ...clip })));
    const summary = `${plural(clips.length, 'clip')} and ${plural(tracks.length, 'track')}`;
    return { summary, ...paged({ clips, tracks: beside }, args) };
  },
  async words({ ref, search, ...page }, { call }) {
    const words = await call(CALLS.words, { ref });
    if (words.length === 0)
      return { summary: 'No words: apply transcribe, or a transcript edit with an SRT, VTT or JSON file', words };
    if (search === undefined) {
      const languages = [...new Set(words.map(({ language }) => language))];
      // A language that all words share is said once, since each repeat costs an agent tokens.
      const shared = languages.length === 1 ? languages[0] : undefined;
      const listed = shared ? words.map(({ language: _, ...word }) => word) : words;
      const summary = plural(words.length, 'word') + (shared ? `, in language ${shared}` : '');
      return { summary, ...paged({ words: listed }, page) };
    }
    const found = (await call(CALLS.words, { ref, search })).map((match) => {
      const index = words.findIndex(({ start }) => start >= match.start);
      const offset = Math.max(0, index - WORDS_AROUND);
      const around = words.slice(offset, index + match.text.split(' ').length + WORDS_AROUND);
      return { ...match, context: around.map(({ text }) => text).join(' '), offset };
    });
    const summary = `${quote(search)} is said ${plural(found.length, 'time')}; a match's offset lists the words from there`;
    return { summary, ...paged({ words: found }, page) };
  },
  async sentences({ ref, search, ...page }, { call }) {
    const found = await call(CALLS.words, { ref, search, sentences: true });
    // Rounded outward, so that keeping these times clips no word.
    const sentences = found.map(
      ({ start, end, speaker, text }) =>
        `${Math.floor(start * 100 + 1e-6) / 100}..${Math.ceil(end * 100 - 1e-6) / 100} ${speaker ? `${speaker}: ` : ''}${text}`,
    );
    return { summary: `${plural(found.length, 'sentence')}, each after its start..end`, ...paged({ sentences }, page) };
  },
  async analysis(args, { call }) {
    const analysis = await call(CALLS.analyze, { ref: args.ref });
    const { scenes, silences, black, frozen, loudness } = analysis;
    const silent = formatDuration(silences.reduce((sum, { start, end }) => sum + end - start, 0));
    const parts = [
      plural(scenes.length, 'scene'),
      `${plural(silences.length, 'silence')} (${silent})`,
      `${black.length} black and ${frozen.length} frozen spans`,
      typeof loudness?.lufs === 'number' && `${loudness.lufs} LUFS`,
    ];
    return { summary: parts.filter(Boolean).join(', '), ...withPagedLists(analysis, args) };
  },
  async blame({ ref, time, ...page }, { call }) {
    const found = (await call(CALLS.blame, { ref, time })).layers;
    const layers = found.map(({ records, ...layer }) =>
      shorten({ ...layer, records: records.map((each) => brief(each)) }, 30),
    );
    const summary = found.map(({ name, sourceTime }) => `${name} at ${sourceTime} s`).join(', ');
    return { summary, ...paged({ layers }, page) };
  },
  async record(args, { call }) {
    const record = await call(CALLS.show, { ref: args.ref });
    const { parent, createdAt, run, why, params, effect } = record;
    const measured = record.kind === 'edit' ? record.effect.resolved.measured : undefined;
    return {
      summary: `${record.type}: ${effect.summary}`,
      record: { ...briefWithAuthor(record), ...shorten({ parent, createdAt, run, why, effect: plainEffect(effect) }) },
      params: withPagedLists(params, args),
      measured: measured && withPagedLists(measured, args),
    };
  },
  async notes({ ref, ...page }, { call }) {
    const open = await call(CALLS.notes, { ref, status: 'open' });
    const notes = open.map(({ status, branch, createdAt, ...note }) => note);
    const advice = "; each text is a person's remark on the piece. Edit, then resolveNote";
    return { summary: plural(notes.length, 'open note') + (notes.length > 0 ? advice : ''), ...paged({ notes }, page) };
  },
  async branches(args, { call }) {
    const [branches, labels] = [await call(CALLS.branches), await call(CALLS.labels)];
    return { summary: `branches: ${branches.length}, labels: ${labels.length}`, ...paged({ branches, labels }, args) };
  },
  async actions(args, { call }) {
    const actions = (await call(CALLS.actions)).reverse();
    return { summary: `${plural(actions.length, 'action')}, newest first`, ...paged({ actions }, args) };
  },
};

export const inspectTool = () =>
  defineTool({
    name: 'inspect',
    description: `Read about a ref (a branch, label or record id). Times are seconds on its timeline. By what:
facts: length, size, frame rate. timeline: clips with their files, times and steps, and tracks. words: the transcript with times, or with search where a phrase is said. sentences: compact, to choose from a talk. analysis: scenes, silences, black and frozen spans, loudness. blame: the source and edits behind time. record: its params and what it measured. notes: changes that people ask for. branches, actions: all.`,
    tier: 'read-only',
    input,
    about: ({ ref }) => [ref],
    run: (args, env) => VIEWS[args.what](args, env),
  });
