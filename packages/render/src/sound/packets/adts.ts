// ADTS is AAC with a short header on each packet, which gives its size.

const HEADER = 7;

/** The packets of a stream, without their headers. */
export function packetsOf(stream: Buffer): Buffer[] {
  const packets: Buffer[] = [];
  for (let at = 0; at + HEADER < stream.length; ) {
    const size = Math.max(HEADER, (stream.readUIntBE(at + 3, 3) >> 5) & 0x1fff);
    packets.push(stream.subarray(at + HEADER, at + size));
    at += size;
  }
  return packets;
}
