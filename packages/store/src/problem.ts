/** Something that `verify` found to be not as it was written. */
export interface Problem {
  kind: 'record' | 'projection' | 'source' | 'kept' | 'cache' | 'render';
  /** A record's id, a hash, a path or a table. */
  subject: string;
  message: string;
}
