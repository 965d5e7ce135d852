import type { Redis } from 'ioredis';
import { aborted, CutlogError, throwIfAborted } from '#core';
import { type Address, addressOf, badAddress, unavailable } from './address.js';
import { loadIoredis } from './peers.js';

const RECONNECT_MS = 200;
const HINT = 'Check that Redis runs there and that the password is right, or render without the farm';

// A lease is a member of a sorted set, scored by when it lapses. Redis keeps the time, so machines' clocks may differ.
const NOW = "local time = redis.call('time'); local now = time[1] * 1000 + math.floor(time[2] / 1000)";
const HOLD = `${NOW}
  redis.call('zadd', KEYS[1], now + ARGV[2], ARGV[1])
  if redis.call('pttl', KEYS[1]) < tonumber(ARGV[2]) then redis.call('pexpire', KEYS[1], ARGV[2]) end`;
const HOLDERS = `${NOW}
  redis.call('zremrangebyscore', KEYS[1], '-inf', now)
  return redis.call('zrange', KEYS[1], 0, -1)`;

const CLAIM = `local won = {}
  for _, key in ipairs(KEYS) do
    if #won < tonumber(ARGV[1]) and redis.call('set', key, '', 'nx', 'px', ARGV[2]) then won[#won + 1] = key end
  end
  return won`;

/** A connection to Redis that rides out a restart, but never waits longer than its patience. */
export class Link {
  #lastError: unknown;

  private constructor(
    readonly redis: Redis,
    readonly address: Address,
    readonly patienceMs: number,
  ) {
    redis.on('error', (error) => {
      this.#lastError = error;
    });
    redis.on('ready', () => {
      this.#lastError = undefined;
    });
  }

  /** A server that refuses the first connection is not waited for. */
  static async open(url: string, patienceMs: number, signal?: AbortSignal): Promise<Link> {
    const address = addressOf(url, ['redis:', 'rediss:']);
    if (!address || !/^\/?\d*$/.test(address.url.pathname)) {
      throw badAddress('farm.redis', 'a URL such as redis://:PASSWORD@HOST:6379');
    }
    const { Redis } = await loadIoredis();
    const options = { lazyConnect: true, maxRetriesPerRequest: null, disconnectTimeout: RECONNECT_MS };
    const link = new Link(new Redis(url, { ...options, retryStrategy: () => RECONNECT_MS }), address, patienceMs);
    try {
      await link.answer(link.redis.connect(), signal);
      return link;
    } catch (error) {
      link.close();
      throw error;
    }
  }

  /** What Redis answers, or a clear error if it refuses or stays silent. */
  async answer<Result>(asking: Promise<Result>, signal?: AbortSignal): Promise<Result> {
    let stop = () => {};
    let timer: NodeJS.Timeout | undefined;
    const givingUp = new Promise<never>((_, reject) => {
      stop = () => reject(aborted());
      timer = setTimeout(reject, this.patienceMs, `no answer for ${this.patienceMs / 1000} s`);
      signal?.addEventListener('abort', stop);
      if (signal?.aborted) stop();
    });
    try {
      return await Promise.race([asking, givingUp]);
    } catch (error) {
      throwIfAborted(signal);
      throw error instanceof CutlogError ? error : this.explain(this.#lastError ?? error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
    }
  }

  explain(error: unknown): CutlogError {
    return unavailable('Redis', this.address, error, HINT);
  }

  /** Puts `member` in a set for a while. Whoever dies drops out of it without a word. */
  async hold(set: string, member: string, ms: number): Promise<void> {
    await this.redis.eval(HOLD, 1, set, member, Math.ceil(ms));
  }

  async release(set: string, member: string): Promise<void> {
    await this.redis.zrem(set, member);
  }

  async holders(set: string): Promise<string[]> {
    return (await this.redis.eval(HOLDERS, 1, set)) as string[];
  }

  /** Takes, for a while, the first of these keys that nobody has, and gives them. */
  async claim(keys: readonly string[], most: number, ms: number): Promise<string[]> {
    return (await this.redis.eval(CLAIM, keys.length, ...keys, most, ms)) as string[];
  }

  close(): void {
    this.redis.disconnect();
  }
}
