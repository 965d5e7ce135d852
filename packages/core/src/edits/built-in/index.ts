import { crop } from './crop.js';
import { cut } from './cut.js';
import { flip } from './flip.js';
import { grade } from './grade.js';
import { importMedia } from './import.js';
import { keep } from './keep.js';
import { resize } from './resize.js';
import { rotate } from './rotate.js';
import { transcode } from './transcode.js';
import { trim } from './trim.js';

/** In the order of the help and the reference. */
export const BUILT_IN_EDITS = { import: importMedia, trim, cut, keep, crop, resize, rotate, flip, grade, transcode };
