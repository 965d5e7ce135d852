import type { Queue } from 'bullmq';
import { canonical } from '#core';
import { largestBatch, type Order, readOrder } from '#render';

/** Other workers may have claimed the nearest, so this many batches are looked at. */
const LOOK_AHEAD = 3;

function orderIn(data: unknown): Order[] {
  try {
    return [readOrder(data)];
  } catch {
    // It is refused when its own turn comes.
    return [];
  }
}

/**
 * Waiting orders that may share a process with this one, and how many of them to take. A batch saves a start of ffmpeg
 * for each of them. Batches shrink as the queue does, so that all `encoders` end together.
 */
export async function neighboursOf(
  order: Order,
  queue: Queue,
  encoders: number,
): Promise<{ orders: Order[]; most: number }> {
  const room = 'source' in order.feed ? largestBatch(order.encoding) - 1 : 0;
  const most = room > 0 ? Math.min(room, Math.floor((await queue.getWaitingCount()) / (encoders + 1))) : 0;
  const jobs = most > 0 ? await queue.getWaiting(0, LOOK_AHEAD * most) : [];
  const likeness = ({ feed, files, encoding }: Order) => canonical([feed, files, encoding]);
  const orders = jobs.flatMap((job) => orderIn(job?.data)).filter((other) => likeness(other) === likeness(order));
  return { orders, most };
}
