import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { CutlogError } from '#core';
import type { RenderContext } from '../../context.js';
import { type Finished, type RunOptions, runFfmpeg } from '../../ffmpeg/run.js';
import { buildGraphText } from '../../filtergraph/text.js';
import { getPictureFile } from '../../raster/picture.js';
import { withMemory } from '../../runtime/memory.js';
import { getPlayablePath } from '../../source/intermediate.js';
import { type DecodeJob, inputsOf } from '../plan/plan.js';
import { drawStillFrame } from '../plan/still-frame.js';
import { type Command, seekOptions } from './command.js';
import { limitReversing, processBytes } from './memory.js';

/** Where a seek misses, decoding starts again this many seconds sooner. */
const SECOND_TRY_SECONDS = 15;
const LONG_TEXT = 4096;

const digestOf = (text: string) => createHash('sha256').update(text).digest('base64url');
const digests = new LRUCache<string, string>({ max: 16, memoMethod: digestOf });

/** What a job's output is a pure function of. A colour table counts by its hash, as each chunk holds the same one. */
export function identityOf(job: DecodeJob, command: Command): { files: unknown[]; command: string } {
  const brief = (_: string, value: unknown) =>
    typeof value === 'string' && value.length > LONG_TEXT ? digests.memo(value) : value;
  const files = inputsOf(job).map(({ source, pieces }) => [
    source.stillFrame?.key ?? source.sha256,
    ...new Set(pieces.flatMap(({ chain }) => chain.reads)),
  ]);
  return { files, command: digestOf(JSON.stringify(command, brief)) };
}

export interface DrawTask extends Pick<RunOptions, 'threaded'> {
  job: DecodeJob;
  command: Command;
  path: string;
  /** Throws if what was written is wrong, given what ffmpeg counted and said. */
  check(finished: Finished): void | Promise<void>;
  onFrames?: (frames: number) => void;
  urgent?: boolean;
  /** What its encoder holds, if that is a video codec. */
  encoderBytes?: number;
}

/** Runs a job's command when the pool has room and there is memory for it. */
export async function draw(task: DrawTask, context: RenderContext): Promise<void> {
  const { job, command, path, check, onFrames, urgent, threaded, encoderBytes } = task;
  const inputJobs = inputsOf(job);
  const open = async (input: DecodeJob, position: number) => {
    const { source } = input;
    const file = await (source.stillFrame
      ? drawStillFrame(source.stillFrame, context)
      : getPlayablePath(source, context));
    return { input, file, decode: command.decode[position] ?? [] };
  };
  const [files, graph] = await Promise.all([
    Promise.all(inputJobs.map(open)),
    buildGraphText(command.graph, context, getPictureFile),
  ]);
  const attempt = async (earlier: number) => {
    const inputs = files.map(({ input, file, decode }) => ({
      path: file,
      options: [...decode, ...seekOptions(input, earlier)],
    }));
    const invocation = { inputs, graph, outputs: [{ path, options: command.encode }] };
    const onProgress: RunOptions['onProgress'] = ({ frames }) => onFrames?.(frames);
    await check(await runFfmpeg(invocation, { signal: context.signal, onProgress, threaded }));
  };
  const again = (error: unknown) => {
    const wrong = error instanceof CutlogError && error.code === 'RENDER_FAILED' && error.retry === 'no';
    if (!wrong || inputJobs.every((input) => seekOptions(input).length === 0)) throw error;
    return attempt(SECOND_TRY_SECONDS);
  };
  const bytes = processBytes(job, encoderBytes);
  const run = () => withMemory(bytes, () => attempt(0).catch(again), { urgent, signal: context.signal });
  await limitReversing(job, bytes, () => context.pool.run(run, { urgent }));
}
