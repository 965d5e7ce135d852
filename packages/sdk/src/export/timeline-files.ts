import { extname, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type EditRecord,
  type Media,
  type OtioRequest,
  otioMedia,
  type SequenceSource,
  sequenceOf,
  writeEdl,
  writeFcpxml,
  writeOtio,
  writeXmeml,
} from '#core';
import type { CallContext } from '../project/context.js';
import { listNotes } from '../project/notes.js';
import { serializeXml } from './xml.js';

type Written = { text: string; warnings: string[] };

/** Editors go by a file's extension, and a source is stored without one. */
const fileNameOf = ({ name, format }: Media) => (extname(name) ? name : `${name}.${format}`);

function timelineFile(write: (request: OtioRequest, sources: SequenceSource[]) => Written | Promise<Written>) {
  return async (id: string, { project, renderer, options: { signal } }: CallContext): Promise<Written> => {
    const { timelines, views, log, sources } = project.store;
    const timeline = timelines.at(id);
    const located = new Map<string, SequenceSource>();
    const variableRate: string[] = [];
    for (const media of otioMedia(timeline)) {
      const { isSteady, ...counting } = await (await renderer.load()).counting(media, { signal });
      if (!isSteady)
        variableRate.push(`${media.name} has a variable frame rate, so an editor may count its frames otherwise`);
      const path = await sources.named(media.sha256, fileNameOf(media));
      located.set(media.sha256, { media, path, url: pathToFileURL(path).href, ...counting });
    }
    const request: OtioRequest = {
      name: parse(timeline.origin.name).name,
      timeline,
      records: views.chain(id).map((edit) => log.get<EditRecord>(edit)),
      notes: listNotes(project.store, id),
      shownAt: (edit) => timelines.at(edit),
      locate: ({ sha256 }) => located.get(sha256) as SequenceSource,
    };
    const { text, warnings } = await write(request, [...located.values()]);
    return { text, warnings: [...variableRate, ...warnings] };
  };
}

/** The formats that hand a cut to an editing program. */
export const TIMELINE_WRITERS = {
  otio: timelineFile(writeOtio),
  edl: timelineFile((...cut) => writeEdl(sequenceOf(...cut))),
  xml: timelineFile((...cut) => serializeXml(writeXmeml(sequenceOf(...cut)))),
  fcpxml: timelineFile((...cut) => serializeXml(writeFcpxml(sequenceOf(...cut)))),
};
