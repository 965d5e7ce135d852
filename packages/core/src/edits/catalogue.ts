import { CutlogError } from '../errors.js';
import { isObject } from '../json.js';
import { checkLimit } from '../limits.js';
import { invalid, parseParams } from '../params/parse.js';
import { didYouMean, quote } from '../text.js';
import { BUILT_IN_EDITS } from './built-in/index.js';
import type { Edit } from './define.js';
import { inBatch } from './in-batch.js';
import { checkUserEdit, USER_TYPE } from './user-edit.js';

/** An edit with its parsed params. */
export interface EditRequest {
  edit: Edit;
  params: Record<string, unknown>;
}

const loosely = (type: string) => type.toLowerCase().replace(/[\s_-]/g, '');

/** The edits that a project knows: the built-in ones and its user's. */
export class EditCatalogue {
  readonly #edits = new Map<string, Edit>();

  constructor(userEdits: readonly Edit[] = []) {
    for (const edit of userEdits) checkUserEdit(edit);
    for (const edit of [...Object.values(BUILT_IN_EDITS), ...new Set(userEdits)] as Edit[]) {
      if (this.#edits.has(loosely(edit.type))) throw invalid('edits', 'a list with each type once', edit.type);
      this.#edits.set(loosely(edit.type), edit);
    }
  }

  get all(): Edit[] {
    return [...this.#edits.values()];
  }

  named(type: string): Edit {
    const edit = this.#edits.get(loosely(type));
    if (edit) return edit;
    if (USER_TYPE.test(type)) {
      throw new CutlogError('MISSING_PLUGIN', `No plugin that is loaded defines the edit ${quote(type)}`, {
        hint: 'Pass it to `openProject` in `edits`, or load it with `--plugin FILE`',
        details: { type },
      });
    }
    const types = this.all.map((known) => known.type);
    throw new CutlogError('INVALID_PARAMS', `There is no edit ${quote(type)}${didYouMean(type, types)}`, {
      hint: `The edits are ${types.join(', ')}`,
      details: { field: 'type' },
    });
  }

  request(type: string, given: unknown): EditRequest {
    const edit = this.named(type);
    return { edit, params: parseParams(edit.params, given, edit.type) };
  }

  /** Reads a list of `{ type, ...params }`. */
  requests(list: unknown): EditRequest[] {
    if (!Array.isArray(list) || list.length === 0) throw invalid('edits', 'a list of at least one edit', list);
    checkLimit('batch', list.length, 'edits');
    return list.map((item, index) => {
      const { type, ...params } = isObject(item) ? item : { type: undefined };
      if (typeof type !== 'string') throw invalid(`edits[${index}]`, 'an object with a type', item);
      try {
        return this.request(type, params);
      } catch (error) {
        throw inBatch(error, index, list.length);
      }
    });
  }
}
