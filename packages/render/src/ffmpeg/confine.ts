import { resolve } from 'node:path';

export type Options = readonly (string | number)[];

/** Demuxers that read the one file. Playlists, scripts and image sequences, which open others, are left out. */
const DEMUXERS = [
  'mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,mxf,ogg,nut,dv,rm,wtv,ivf,obu,h264,hevc,m4v,yuv4mpegpipe',
  'wav,w64,aiff,caf,au,flac,mp3,aac,loas,ac3,eac3,dts,truehd,amr,ape,wv,tta,tak,mpc,mpc8,dsf,voc',
  'gif,apng,webp_anim,ico,gif_pipe,png_pipe,jpeg_pipe,jpegxl_pipe,j2k_pipe,webp_pipe,bmp_pipe,tiff_pipe',
  'psd_pipe,exr_pipe,dpx_pipe,qoi_pipe,ppm_pipe,pgm_pipe,pbm_pipe,pam_pipe',
].join();

/** A path that ffmpeg cannot take for an option or a URL. */
export function fileUrl(path: string): string {
  return `file:${resolve(path)}`;
}

/** An input's options, after those that keep ffmpeg to it. A format named with `-f` is allowed too. */
export function confined(options: Options, protocol: 'file' | 'pipe' = 'file'): string[] {
  const named = options.filter((_, index) => options[index - 1] === '-f');
  return ['-protocol_whitelist', protocol, '-format_whitelist', [...named, DEMUXERS].join(), ...options.map(String)];
}
