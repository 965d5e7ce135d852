// What translators need of the renderer without a project. It is loaded on use, so that history never pays for it.
import type { DoctorReport } from '#render';

export async function doctor(): Promise<DoctorReport> {
  return (await import('#render')).doctor();
}

export async function decodeText(bytes: Uint8Array, name: string): Promise<string> {
  return (await import('#render')).decodeText(bytes, name);
}
