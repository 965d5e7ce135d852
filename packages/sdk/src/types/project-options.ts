import type { Hooks } from './hooks.js';
import type { UserAction, UserEdit } from './plugins.js';

export interface FarmOptions {
  /** Such as `redis://:PASSWORD@HOST:6379`. */
  redis: string;
  /** A shared folder, `s3://BUCKET/PREFIX`, or the URL of a bucket on another S3 server. */
  store: string;
  /** How long Redis, the store or the last suitable worker may be gone before a render fails; by default 10. */
  patienceSeconds?: number;
}

export interface ProjectOptions {
  /** Who is writing. Keys are scoped to it, and `undo` asks before taking back another's write. */
  actor?: string;
  /** One job of an agent, by which its writes can be found. */
  run?: string;
  /** The most encoders that run at once; by default about one for each core. It never changes a byte of a render. */
  jobs?: number;
  /** The size that the cache is kept under; by default 10 GiB. */
  cacheMaxBytes?: number;
  /** How long `gc` leaves a file that an export replaced; by default 30. */
  retentionDays?: number;
  /** Your own edits, from `defineEdit`. */
  edits?: readonly UserEdit[];
  /** Your own actions, from `defineAction`. */
  actions?: readonly UserAction[];
  /** They see every write made through this handle. */
  hooks?: Hooks;
  /** Has `cutlog worker` on other machines encode the chunks of video. It never changes a byte of a render. */
  farm?: FarmOptions;
  /** Renders each new head while no call is running, so that `export` finds it ready. It never changes a byte of a render. */
  prerender?: boolean;
}
