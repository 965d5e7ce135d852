/** Properties are kept by name, because every maker has its own for a location. */
const KEPT = {
  dc: {
    uri: 'http://purl.org/dc/elements/1.1/',
    names: ['title', 'description', 'creator', 'rights', 'subject'],
  },
  xmp: { uri: 'http://ns.adobe.com/xap/1.0/', names: ['CreateDate', 'CreatorTool', 'Label', 'Rating'] },
  xmpRights: { uri: 'http://ns.adobe.com/xap/1.0/rights/', names: ['Marked', 'UsageTerms', 'WebStatement'] },
  photoshop: { uri: 'http://ns.adobe.com/photoshop/1.0/', names: ['Credit', 'DateCreated', 'Headline', 'Source'] },
  Iptc4xmpExt: { uri: 'http://iptc.org/std/Iptc4xmpExt/2008-02-29/', names: ['DigitalSourceType'] },
};

/** A property as an element, whether the packet has it as one or as an attribute. */
function elementOf(packet: string, name: string): string {
  const [start, end] = [packet.search(new RegExp(`<${name}[\\s>]`)), packet.indexOf(`</${name}>`)];
  if (start >= 0 && end > start) return `${packet.slice(start, end)}</${name}>`;
  const [, , value] = new RegExp(`\\s${name}=(["'])([^<]*?)\\1`).exec(packet) ?? [];
  return value === undefined ? '' : `<${name}>${value}</${name}>`;
}

/** A packet with the title, keywords, credit and rights of another, or undefined if it has none. */
export function keptXmp(packet: string): string | undefined {
  const groups = Object.entries(KEPT);
  const kept = groups.flatMap(([prefix, { names }]) => names.map((name) => elementOf(packet, `${prefix}:${name}`)));
  if (kept.every((element) => element === '')) return undefined;
  return [
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
    `<rdf:Description rdf:about="" ${groups.map(([prefix, { uri }]) => `xmlns:${prefix}="${uri}"`).join(' ')}>`,
    ...kept,
    '</rdf:Description></rdf:RDF></x:xmpmeta>',
  ].join('');
}
