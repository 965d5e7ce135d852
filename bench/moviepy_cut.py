"""The benchmark's edit in MoviePy: python moviepy_cut.py SOURCE OUTPUT JOB_AS_JSON."""
import json
import os
import sys

from moviepy import VideoFileClip, concatenate_videoclips

source, output, job = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
whole = VideoFileClip(source)
fps = job["fps"]
parts = [whole.subclipped(start / fps, min(end / fps, whole.duration)) for start, end in job["kept"]]
# MoviePy has no saturation effect. Its encoder's own filter is faster than one in NumPy would be.
concatenate_videoclips(parts).write_videofile(
    output,
    fps=fps,
    preset="veryfast",
    ffmpeg_params=["-crf", "20", "-vf", f"eq=saturation={job['saturation']}"],
    audio_codec="aac",
    audio_fps=48000,
    audio_bitrate="160k",
    temp_audiofile_path=os.path.dirname(output),
    logger=None,
)
