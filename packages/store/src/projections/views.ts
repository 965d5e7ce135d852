import { type Action, type BranchState, type EditRecord, type Spending, type Status, startsAnew } from '#core';
import { corrupt } from '../errors.js';
import type { Database } from '../sqlite/database.js';

/** An edit's place in the tree of edits. */
export interface EditNode {
  id: string;
  parent: string | null;
  /** The import that its chain starts from. */
  root: string;
  depth: number;
}

export interface Name {
  name: string;
  kind: 'branch' | 'label';
  head: string;
  last: string;
}

export interface ActionState extends Action {
  /** The edit that it was made from. */
  subject: string | null;
  /** Equal for two actions that are the same. */
  intent: string | null;
  saga: string | null;
  /** The records of its first step, which holds its params, and of its latest. */
  first: string;
  latest: string;
}

export interface KeyScope {
  actor?: string;
  branch: string | null;
  root: string;
}

export interface RecordFilter {
  ids?: readonly string[];
  write?: string;
  type?: string;
  actor?: string;
  run?: string;
  sha256?: string;
  since?: string;
  until?: string;
  afterSeq?: number;
  newestFirst?: boolean;
  limit?: number;
}

const CONDITIONS = {
  ids: 'seq IN (SELECT seq FROM records WHERE id IN (SELECT value FROM json_each(?)))',
  write: 'write = ?',
  type: 'type = ?',
  actor: 'actor = ?',
  run: 'run = ?',
  sha256: 'seq IN (SELECT seq FROM hashes WHERE sha256 = ?)',
  since: 'createdAt >= ?',
  until: 'createdAt <= ?',
  afterSeq: 'seq > ?',
};

const ACTIONS = 'SELECT id, type, tier, status, target, sha256, subject, intent, saga, first, latest FROM actions';

/** The questions that the projections answer. Those that a write asks read no more than they need. */
export class Views {
  /** Provisional edits, which are not in the log. */
  readonly provisional = new Map<string, EditNode>();
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  name(name: string): Name | undefined {
    return this.#database.get('SELECT * FROM names WHERE name = ?', name);
  }

  names(): Name[] {
    return this.#database.all('SELECT * FROM names ORDER BY name');
  }

  branch(name: string): BranchState | undefined {
    return this.#database.get('SELECT states.* FROM names JOIN states USING (last) WHERE name = ?', name);
  }

  /** The state that a write left its branch in. */
  stateAfter(write: string): BranchState | undefined {
    return this.#database.get('SELECT * FROM states WHERE last = ?', write);
  }

  /** A branch as it stood at a time, given in ISO form and UTC. */
  stateAt(branch: string, time: string): BranchState | undefined {
    const sql = `SELECT states.* FROM entries JOIN states ON last = id
      WHERE branch = ? AND createdAt <= ? ORDER BY seq DESC LIMIT 1`;
    return this.#database.get(sql, branch, time);
  }

  stateBefore(write: string): BranchState | undefined {
    return this.#database.get('SELECT * FROM states WHERE last = (SELECT previous FROM states WHERE last = ?)', write);
  }

  /** The writes that followed one on its branch, oldest first. */
  writesAfter(write: string, limit: number): string[] {
    const sql = `WITH RECURSIVE later(id) AS (
      SELECT last FROM states WHERE previous = ? UNION ALL SELECT last FROM states JOIN later ON previous = id LIMIT ?
    ) SELECT id FROM later`;
    return this.#ids(sql, write, limit);
  }

  edit(id: string): EditNode {
    const node = this.provisional.get(id) ?? this.#database.get<EditNode>('SELECT * FROM edits WHERE id = ?', id);
    if (node) return node;
    throw corrupt(`Edit ${id} is missing from the index of the log`, 'Run `cutlog verify --repair`');
  }

  /** The place that a new edit takes. */
  nodeFor(record: EditRecord): EditNode {
    const { id, parent } = record;
    const above = parent === null || startsAnew(record) ? undefined : this.edit(parent);
    return { id, parent, root: above?.root ?? id, depth: above ? above.depth + 1 : 0 };
  }

  /** The edits in force at one, from its import or from a depth on. */
  chain(id: string, fromDepth = 0): string[] {
    const draft = this.provisional.get(id);
    if (draft) return [...(draft.depth > 0 && draft.parent ? this.chain(draft.parent, fromDepth) : []), id];
    const sql = `WITH RECURSIVE chain AS (
      SELECT * FROM edits WHERE id = ? AND depth >= ?
      UNION ALL SELECT edits.* FROM edits JOIN chain ON edits.id = chain.parent WHERE chain.depth > ?
    ) SELECT id FROM chain`;
    return this.#ids(sql, id, fromDepth, fromDepth).reverse();
  }

  isInForce(id: string, head: string): boolean {
    return this.chain(head, this.edit(id).depth)[0] === id;
  }

  /** The rebased copies of an edit, and theirs. */
  copiesOf(id: string): string[] {
    const sql = `WITH RECURSIVE later(id) AS (
      SELECT id FROM copies WHERE replaces = ? UNION ALL SELECT copies.id FROM copies JOIN later ON replaces = later.id
    ) SELECT id FROM later`;
    return this.#ids(sql, id);
  }

  /** Where two chains diverge: the last edit that they share, and what each has after it. */
  divergence(a: string, b: string): { base: string | null; onlyA: string[]; onlyB: string[] } {
    let [nodeA, nodeB] = [this.edit(a), this.edit(b)];
    if (nodeA.root !== nodeB.root) return { base: null, onlyA: this.chain(a), onlyB: this.chain(b) };
    const [onlyA, onlyB]: [string[], string[]] = [[], []];
    const climb = (node: EditNode, passed: string[]) => {
      passed.push(node.id);
      return this.edit(node.parent ?? '');
    };
    while (nodeA.id !== nodeB.id) {
      if (nodeA.depth >= nodeB.depth) nodeA = climb(nodeA, onlyA);
      else nodeB = climb(nodeB, onlyB);
    }
    return { base: nodeA.id, onlyA: onlyA.reverse(), onlyB: onlyB.reverse() };
  }

  writeWithKey({ actor, branch, root }: KeyScope, key: string): string | undefined {
    const sql = 'SELECT write AS id FROM keys WHERE actor = ? AND branch = ? AND root = ? AND key = ?';
    return this.#ids(sql, actor ?? '', branch ?? '', root, key)[0];
  }

  /** The write that made a branch. */
  firstWrite(branch: string): string | undefined {
    return this.#ids('SELECT last AS id FROM states WHERE previous IS NULL AND branch = ?', branch)[0];
  }

  recordIds({ newestFirst, limit = -1, ...filter }: RecordFilter): string[] {
    const used = Object.entries(CONDITIONS).flatMap(([name, condition]) => {
      const value = filter[name as keyof typeof CONDITIONS];
      return value === undefined ? [] : [{ condition, value: Array.isArray(value) ? JSON.stringify(value) : value }];
    });
    const where = used.map(({ condition }) => condition).join(' AND ') || 'TRUE';
    const sql = `SELECT id FROM entries WHERE ${where} ORDER BY seq ${newestFirst ? 'DESC' : 'ASC'} LIMIT ?`;
    return this.#ids(sql, ...used.map(({ value }) => value), limit);
  }

  /** The hashes of the files that edits have read. */
  sources(): string[] {
    return this.#ids("SELECT DISTINCT sha256 AS id FROM hashes WHERE kind = 'edit'");
  }

  action(id: string): ActionState | undefined {
    return this.#database.get(`${ACTIONS} WHERE id = ?`, id);
  }

  /** Oldest first. */
  actions(where?: { target: string } | { status: Status } | { subject: string } | { saga: string }): ActionState[] {
    const [column, value] = Object.entries(where ?? {})[0] ?? [];
    if (column === undefined) return this.#database.all(`${ACTIONS} ORDER BY seq`);
    return this.#database.all(`${ACTIONS} WHERE ${column} = ? ORDER BY seq`, value);
  }

  /** The latest note on a topic. */
  noteOn(topic: string): string | undefined {
    return this.#ids('SELECT id FROM topics WHERE topic = ?', topic)[0];
  }

  /** Changes whenever a purge takes words. */
  lastErasure(): string | undefined {
    return this.noteOn('erasure');
  }

  spending(run: string): Spending {
    const spent = this.#database.get<Spending>('SELECT writes, tokens, cost FROM spending WHERE run = ?', run);
    return spent ?? { writes: 0, tokens: 0, cost: 0 };
  }

  /** How often a run has made one request from one state, or met one refusal. */
  attempts(run: string, attempt: string): number {
    const sql = 'SELECT count FROM attempts WHERE run = ? AND attempt = ?';
    return this.#database.get<{ count: number }>(sql, run, attempt)?.count ?? 0;
  }

  #ids(sql: string, ...values: unknown[]): string[] {
    return this.#database.all<{ id: string }>(sql, ...values).map(({ id }) => id);
  }
}
