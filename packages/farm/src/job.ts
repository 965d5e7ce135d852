import type * as Bullmq from 'bullmq';
import { type ChunkShop, type Order, type Outcome, readOrder } from '#render';
import type { Depot } from './depot.js';
import type { Link } from './link.js';
import { asCutlogError, channelOf, SETS } from './protocol.js';

/** What a worker tells of itself. None of it holds a credential. */
export type WorkerEvent =
  | { event: 'ready'; redis: string; store: string }
  | { event: 'fetched'; sha256: string }
  | { event: 'started' | Outcome | 'withdrawn'; key: string }
  | { event: 'failed'; key: string; message: string }
  | { event: 'trouble'; message: string };

interface Means {
  /** The worker's. */
  id: string;
  link: Link;
  depot: Depot;
  shop: ChunkShop;
  bullmq: Pick<typeof Bullmq, 'DelayedError' | 'UnrecoverableError'>;
  onEvent(event: WorkerEvent): void;
}

const WANTED_POLL_MS = 500;
const DECLINE_MS = 600_000;
const HAND_BACK_MS = 300;

/** Gives the function that BullMQ runs for each job. */
export function jobRunner({ id, link, depot, shop, bullmq, onEvent }: Means) {
  const holders = (set: string) => link.answer(link.holders(set));
  const isWanted = async (key: string) => (await holders(SETS.wanting(key))).length > 0;

  async function make(order: Order): Promise<Outcome | 'withdrawn'> {
    const { key } = order;
    const withdrawal = new AbortController();
    const { signal } = withdrawal;
    // While Redis is away, the work goes on.
    const look = async () => (await isWanted(key).catch(() => true)) || withdrawal.abort();
    const watch = setInterval(look, WANTED_POLL_MS);
    onEvent({ event: 'started', key });
    try {
      return await shop.make(order, {
        signal,
        onFrames: (frames) => link.redis.publish(channelOf(key), String(frames)).catch(() => {}),
        deliver: (chunk, scratch) => depot.putChunk(order, chunk, scratch, signal),
      });
    } catch (error) {
      if (signal.aborted) return 'withdrawn';
      throw error;
    } finally {
      clearInterval(watch);
    }
  }

  /** Gives whether the job is over, and not one for another worker. */
  async function attend(order: Order): Promise<boolean> {
    const { key } = order;
    const [wanted, stored, declining] = await Promise.all([
      isWanted(key),
      depot.hasChunk(key),
      holders(SETS.declining(key)),
    ]);
    if (!wanted || stored) return true;
    if (declining.includes(id)) return false;
    const event = await make(order);
    onEvent({ event, key });
    if (event === 'declined') await link.answer(link.hold(SETS.declining(key), id, DECLINE_MS));
    return event !== 'declined';
  }

  return async (job: Bullmq.Job, token?: string): Promise<void> => {
    try {
      if (await attend(readOrder(job.data))) return;
    } catch (cause) {
      const error = asCutlogError(cause);
      onEvent({ event: 'failed', key: job.id ?? '', message: error.message });
      // Only the client can mend its order, or send a source again.
      const isFinal = error.code === 'INVALID_PARAMS' || error.details.source !== undefined;
      throw new (isFinal ? bullmq.UnrecoverableError : Error)(JSON.stringify(error));
    }
    await job.moveToDelayed(Date.now() + HAND_BACK_MS, token);
    throw new bullmq.DelayedError();
  };
}
