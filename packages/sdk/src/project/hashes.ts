import type { Timeline } from '#core';

/** The files that a timeline may read. Clips, steps and fonts all name theirs by hash. */
export const hashesIn = (timeline: Timeline) => new Set(JSON.stringify(timeline).match(/\b[\da-f]{64}\b/g));
