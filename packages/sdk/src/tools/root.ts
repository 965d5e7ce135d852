import { readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { CutlogError, definitionOf, invalid, isObject, quote, roleOf, type Schema } from '#core';
import { attempt } from './attempt.js';

const MOST_LINKS = 40;

/** Where a path leads, also if the file is yet to be made, or a link names one that is. */
function destination(path: string, links = 0): string {
  const real = attempt(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = destination(dirname(path), links);
  const place = join(folder, basename(path));
  const link = links < MOST_LINKS ? attempt(() => readlinkSync(place)) : undefined;
  if (link === undefined) return place;
  // Not `resolve`, which would cancel a `..` against a link before it.
  return destination(isAbsolute(link) ? link : folder + sep + link, links + 1);
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The folder whose files an agent may read and write. */
export class Root {
  readonly path: string;
  readonly #project: string;

  constructor(path: string, project: string) {
    this.path = destination(resolve(path));
    this.#project = resolve(project);
    if (!attempt(() => statSync(this.path).isDirectory())) {
      throw invalid('root', 'a folder that exists', path, 'Name the folder that holds the media');
    }
    if (holds(destination(this.#project), this.path)) {
      throw invalid('root', "outside the project's own folder", path, 'Keep the project in a folder of its own');
    }
  }

  /** The absolute form of a path that may be used. It keeps its own name, whose extension may matter. */
  admit(path: string): string {
    if (/^[a-z][a-z\d+.-]+:\/\//i.test(path)) throw this.#refusal(path, 'is a URL');
    const absolute = resolve(this.path, path);
    const real = destination(absolute);
    if (!holds(this.path, real)) throw this.#refusal(path, 'leads outside the root');
    if (holds(destination(this.#project), real)) throw this.#refusal(path, "is inside the project's own folder");
    return absolute;
  }

  /** Unparsed params, with each file that their schema knows of admitted. What is malformed is left for the parser. */
  confine(schema: Schema, value: unknown): unknown {
    const definition = definitionOf(schema);
    if (typeof value === 'string' && value !== '' && roleOf(schema) === 'file') return this.admit(value);
    switch (definition.type) {
      case 'default':
      case 'prefault':
        return this.confine(definition.innerType, value ?? definition.defaultValue);
      case 'pipe':
        return this.confine(definitionOf(definition.in).type === 'transform' ? definition.out : definition.in, value);
      case 'lazy':
        return value === undefined ? value : this.confine(definition.getter(), value);
      case 'intersection':
        return this.confine(definition.right, this.confine(definition.left, value));
      case 'union': {
        const option = definition.options.find((each) => z.safeParse(each, value).success);
        return option ? this.confine(option, value) : value;
      }
      case 'array':
        return this.#items(value, () => definition.element);
      case 'tuple':
        return this.#items(value, (index) => definition.items[index] ?? definition.rest);
      case 'record':
        return this.#fields(value, {}, definition.valueType);
      case 'object':
        return this.#fields(value, definition.shape, definition.catchall);
      default:
        return 'innerType' in definition ? this.confine(definition.innerType, value) : value;
    }
  }

  #items(value: unknown, schemaAt: (index: number) => Schema | null): unknown {
    if (!Array.isArray(value)) return value;
    return value.map((item, index) => this.confine(schemaAt(index) ?? z.unknown(), item));
  }

  #fields(value: unknown, shape: Readonly<Record<string, Schema>>, others: Schema = z.unknown()): unknown {
    if (!isObject(value)) return value;
    const schemas = new Map(Object.entries(shape));
    const fields = [...new Set([...Object.keys(value), ...schemas.keys()])].flatMap((name) => {
      const confined = this.confine(schemas.get(name) ?? others, value[name]);
      // A default is spelled out only if it names a file, which would otherwise be sought in the working folder.
      const namesFile = JSON.stringify(confined)?.includes(JSON.stringify(this.path).slice(1, -1));
      if (namesFile || (value[name] ?? undefined) !== undefined) return [[name, confined]];
      return Object.hasOwn(value, name) ? [[name, value[name]]] : [];
    });
    return Object.fromEntries(fields);
  }

  #refusal(path: string, fault: string): CutlogError {
    return new CutlogError('BLOCKED', `${quote(path)} ${fault}`, {
      hint: `Use a file under ${this.path}, outside ${basename(this.#project)}; a relative path starts there`,
      retry: 'no',
      details: { path, root: this.path },
    });
  }
}
