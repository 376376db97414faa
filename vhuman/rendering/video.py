"""A recording as an MP4, with the GIF's views, encoded by ffmpeg."""

from __future__ import annotations

import itertools
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..formats.recording import Recording
from ..support.errors import InputError
from .frame_contents import working_hands
from .pictures import Progress, View, shoot, strip_of, views_of

# H.264 in 4:2:0, which every browser plays, needs even sides. The index goes first, so that playing can start early.
_ENCODING = (
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709"
    " -color_trc bt709 -c:v libx264 -crf 18 -pix_fmt yuv420p -movflags +faststart"
)


def ffmpeg() -> str:
    """The encoder's path. Raises InputError if there is none."""
    with suppress(ImportError, RuntimeError):
        import imageio_ffmpeg

        return str(imageio_ffmpeg.get_ffmpeg_exe())
    if program := shutil.which("ffmpeg"):
        return program
    raise InputError("writing MP4 needs ffmpeg. Run `pip install imageio-ffmpeg`, or put ffmpeg on the PATH.")


def write_mp4(
    recording: Recording,
    file: BinaryIO,
    progress: Progress | None = None,
    *,
    height: int = 544,
    views: list[View] | None = None,
) -> None:
    """Write every frame: the whole scene, beside a close-up of each working hand; or `views`."""
    command, frames = [ffmpeg(), "-loglevel", "error"], list(range(recording.frame_count))
    views = views or views_of(recording, working_hands(recording), (height * 7 // 8, height), height, both_sides=False)
    shots = enumerate(shoot(recording, views, frames, progress))
    strips = (strip_of(recording, views, pictures, frame) for frame, pictures in shots)
    first = next(strips)
    with tempfile.TemporaryDirectory(prefix="vhuman-") as folder, tempfile.TemporaryFile() as complaints:
        target = Path(folder, "video.mp4")  # ffmpeg has to seek in it
        command += f"-f rawvideo -pix_fmt rgb24 -s {first.shape[1]}x{first.shape[0]} -r {recording.fps} -i -".split()
        encoder = subprocess.Popen([*command, *_ENCODING.split(), target], stdin=subprocess.PIPE, stderr=complaints)
        assert encoder.stdin is not None
        try:
            with suppress(OSError), encoder.stdin as pipe:  # if ffmpeg stops early, its own words say why
                pipe.writelines(strip.tobytes() for strip in itertools.chain([first], strips))
        finally:
            encoder.wait()
        if encoder.returncode:
            complaints.seek(0)
            said = complaints.read().decode(errors="replace").strip()[-300:]
            raise InputError(
                f"ffmpeg could not write the MP4 ({said}). Run `pip install imageio-ffmpeg` for one that can."
            )
        file.write(target.read_bytes())
