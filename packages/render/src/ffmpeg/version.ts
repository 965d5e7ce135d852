/** The version in the output of `-version`, such as `5.1.9-0+deb12u1`. */
export function versionIn(banner: string): string {
  return /version (\S+)/.exec(banner)?.[1] ?? 'unknown';
}

/** The major release. It is read from libavformat's, because a build from git has no number of its own. */
export function releaseIn(banner: string): number {
  return Number(/libavformat\s+(\d+)/.exec(banner)?.[1] ?? 54) - 54;
}
