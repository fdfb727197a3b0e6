import subprocess

import imageio.v3 as iio
import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageOps

from minicomm.files import VIDEO_SUFFIXES, images
from minicomm.files.images import read_image
from minicomm.files.video import open_video, write_video


def ffmpeg(*arguments):
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)], check=True)


def counting(count, shape=(32, 48, 3)):
    """Frame k is a flat grey of 20 + 4k, so that a decoded frame says which it is."""
    return [np.full(shape, 20 + 4 * k, np.uint8) for k in range(count)]


def numbers(pictures):
    return [round((picture.mean() - 20) / 4) for picture in pictures]


@pytest.mark.parametrize("suffix, fps", list(zip(VIDEO_SUFFIXES, [29.97, 25, 29.97, 60, 25, 50], strict=True)))
def test_every_frame_comes_back_once_in_each_container(tmp_path, suffix, fps):
    write_video(tmp_path / f"clip{suffix}", counting(40), fps, crf=5)
    clip = open_video(tmp_path / f"clip{suffix}")
    assert (clip.size, clip.fps) == ((48, 32), pytest.approx(fps, abs=0.001))
    assert numbers(clip.pictures()) == list(range(40))


@pytest.mark.parametrize("step", [2, 3])
def test_thinning_keeps_the_frame_filmed_at_each_tick(tmp_path, step):
    write_video(tmp_path / "clip.mp4", counting(36), 30 * step, crf=5)
    frames = open_video(tmp_path / "clip.mp4").frames((48, 32), 30)
    assert numbers(frame.rgb() for frame in frames) == list(range(0, 36, step))


def test_a_frame_has_the_colours_that_were_written(tmp_path, rng):
    colour = rng.integers(30, 225, 3, dtype=np.uint8)
    write_video(tmp_path / "clip.mp4", [np.tile(colour, (32, 48, 1))] * 2, 25, crf=5)
    frame = next(open_video(tmp_path / "clip.mp4").frames((96, 64), 25))
    assert frame.luma.shape == (64, 96) and np.abs(frame.rgb().astype(int) - colour).max() <= 3


def test_a_variable_rate_is_read_by_its_times(tmp_path):
    write_video(tmp_path / "even.mp4", counting(50), 25, crf=5)
    thinned = "-vf", "select='lt(n,20)+not(mod(n,5))'", "-fps_mode", "vfr"
    ffmpeg("-i", tmp_path / "even.mp4", *thinned, tmp_path / "vfr.mp4")
    read = numbers(frame.rgb() for frame in open_video(tmp_path / "vfr.mp4").frames((48, 32), 25))
    assert np.abs(np.subtract(read[:45], [*range(20), *np.repeat([20, 25, 30, 35, 40], 5)])).max() <= 1


def test_a_long_pause_does_not_lower_the_rate(tmp_path):
    write_video(tmp_path / "even.mp4", counting(30), 25, crf=5)
    ffmpeg("-i", tmp_path / "even.mp4", "-vf", "setpts=PTS+2*gte(N\\,20)/TB", "-fps_mode", "vfr", tmp_path / "vfr.mp4")
    read = numbers(open_video(tmp_path / "vfr.mp4").pictures())
    assert np.abs(np.subtract(read[:80], [*range(20), *[19] * 50, *range(20, 30)])).max() <= 1


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts"])
def test_pictures_that_start_after_the_sound_keep_their_times(tmp_path, suffix):
    write_video(tmp_path / "mute.mp4", counting(10), 25, crf=5)
    sources = "-f", "lavfi", "-i", "sine=d=2", "-itsoffset", 1, "-i", tmp_path / "mute.mp4"
    ffmpeg(*sources, "-c:v", "copy", "-c:a", "aac", late := tmp_path / f"late{suffix}")
    read = numbers(open_video(late).pictures())
    assert read[-10:] == list(range(10)) and len(read) - 10 in (25, 26)  # the sound's encoder adds 23 ms before it


def test_narrow_pixels_are_read_as_they_are_shown(tmp_path):
    write_video(tmp_path / "square.mp4", counting(3), 25)
    ffmpeg("-i", tmp_path / "square.mp4", "-vf", "scale=36:32,setsar=4/3", tmp_path / "narrow.mp4")
    clip = open_video(tmp_path / "narrow.mp4")
    assert clip.size == (48, 32) and next(clip.pictures()).shape == (32, 48, 3)


def test_titles_and_names_that_look_like_ffmpegs_output_have_no_effect(tmp_path):
    forged = "Duration: 99:00:00.00, Stream #0:0: Video: h264, 640x360, 5 fps"
    write_video(tmp_path / "plain.mp4", counting(10), 25)
    ffmpeg("-i", tmp_path / "plain.mp4", "-c", "copy", "-metadata", f"title=a\n  {forged}", tmp_path / "titled.mp4")
    clip = open_video((tmp_path / "titled.mp4").rename(tmp_path / f"a\n  {forged}.mp4"))
    assert (clip.size, clip.fps, clip.duration) == ((48, 32), 25, 0.4)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_a_cut_at_an_open_gop_is_not_damage(tmp_path, suffix):
    gop = "-x264-params", "open-gop=1:keyint=24:min-keyint=24:scenecut=0:bframes=3:b-adapt=0"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=96x64:d=4", *gop, tmp_path / "whole.mp4")
    ffmpeg("-ss", 1.5, "-i", tmp_path / "whole.mp4", "-c", "copy", cut := tmp_path / f"cut{suffix}")
    assert len(list(open_video(cut).pictures())) >= 60


@pytest.mark.parametrize("height, tag", [(32, b"smpte170m"), (720, b"bt709")])
def test_a_written_clip_names_its_colours_and_has_them(tmp_path, height, tag):
    write_video(path := tmp_path / "clip.mp4", [np.tile(np.uint8([40, 200, 90]), (height, 16, 1))] * 2, 25, crf=5)
    assert tag in subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", path], capture_output=True).stderr
    assert np.abs(next(open_video(path).pictures()).astype(int) - [40, 200, 90]).max() <= 3


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".webp"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_each_exif_orientation_is_read_as_pillow_shows_it(tmp_path, rng, mode, suffix):
    exif = Image.Exif()
    for exif[0x0112] in range(1, 9):
        stored = Image.fromarray(rng.integers(256, size=(4, 6, 3), dtype=np.uint8)).convert(mode)
        stored.save(path := tmp_path / f"still{suffix}", exif=exif)
        with path.open("rb") as file:
            np.testing.assert_array_equal(read_image(path), ImageOps.exif_transpose(Image.open(file)).convert("RGB"))


def test_a_phones_rotation_is_applied(tmp_path):
    write_video(tmp_path / "flat.mp4", counting(3), 25)
    ffmpeg("-display_rotation", 90, "-i", tmp_path / "flat.mp4", "-c", "copy", tmp_path / "turned.mp4")
    clip = open_video(tmp_path / "turned.mp4")
    assert clip.size == (32, 48) and next(clip.pictures()).shape == (48, 32, 3)


@pytest.mark.filterwarnings("error::UserWarning")
def test_longer_sound_adds_no_frames_and_no_warning(tmp_path):
    write_video(tmp_path / "mute.mp4", counting(10), 25, crf=5)
    ffmpeg("-i", tmp_path / "mute.mp4", "-f", "lavfi", "-i", "sine=d=3", "-c:v", "copy", tmp_path / "loud.mp4")
    assert numbers(open_video(tmp_path / "loud.mp4").pictures()) == list(range(10))


@pytest.mark.parametrize("name, options", [("half.mkv", []), ("half.mp4", ["-movflags", "faststart"])])
def test_a_file_cut_short_is_named_in_a_warning(tmp_path, rng, name, options):
    write_video(tmp_path / "whole.mp4", rng.integers(256, size=(60, 64, 64, 3), dtype=np.uint8), 25)
    ffmpeg("-i", tmp_path / "whole.mp4", "-c", "copy", *options, path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.warns(UserWarning, match=f"{name}: the file is cut short"):
        assert 10 < len(list(open_video(path).pictures())) < 50


@pytest.mark.parametrize("content", [b"", b"no video at all", bytes(range(256)) * 20])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "clip.mp4").write_bytes(content)
    with pytest.raises(ValueError, match="clip.mp4: not a video"):
        open_video(tmp_path / "clip.mp4")


def test_sound_alone_is_refused(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", tmp_path / "sound.mp4")
    with pytest.raises(ValueError, match="not a video"):
        open_video(tmp_path / "sound.mp4")


@pytest.mark.parametrize("name", ["-dash.mp4", "rtsp:final 2%d.mp4"])
def test_a_name_is_only_ever_a_local_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError):
        open_video(name)
    write_video(name, counting(3), 25, crf=5)
    assert numbers(open_video(name).pictures()) == [0, 1, 2]


def test_an_odd_size_is_written_and_a_failure_leaves_nothing(tmp_path):
    write_video(tmp_path / "odd.mp4", counting(3, (31, 47, 3)), 25)
    assert open_video(tmp_path / "odd.mp4").size == (48, 32)

    def failing():
        yield from counting(3)
        raise ValueError("no more")

    with pytest.raises(ValueError, match="no more"):
        write_video(tmp_path / "broken.mp4", failing(), 25)
    assert [path.name for path in tmp_path.iterdir()] == ["odd.mp4"]


def test_a_folder_is_read_in_numeric_order_whatever_its_pictures_depth(tmp_path):
    one, two, ten, eleven = counting(4)
    iio.imwrite(tmp_path / "1.png", one[..., 0])
    iio.imwrite(tmp_path / "2.PNG", np.dstack([two, np.full((32, 48), 255, np.uint8)]), extension=".png")
    iio.imwrite(tmp_path / "10.png", ten[..., 0].astype(np.uint16) * 257)
    iio.imwrite(tmp_path / "11.jpg", eleven)
    (tmp_path / "notes.txt").write_text("not a frame")
    assert numbers(open_video(tmp_path).pictures()) == [0, 1, 2, 3]

    iio.imwrite(tmp_path / "12.png", one[:8])
    with pytest.raises(ValueError, match="12.png: its size differs from that of 1.png"):
        list(open_video(tmp_path).pictures())


def test_input_past_the_limits_is_refused_unread(tmp_path, monkeypatch):
    write_video(tmp_path / "long.mp4", counting(14), 1 / 3600)
    with pytest.raises(ValueError, match="hours long, past the limit of 12"):
        open_video(tmp_path / "long.mp4")
    iio.imwrite(tmp_path / "large.png", counting(1)[0])
    monkeypatch.setattr(images, "MAX_PIXELS", 1000)
    for read, name in (open_video, "long.mp4"), (read_image, "large.png"):
        with pytest.raises(ValueError, match="48 x 32 pixels is past the limit"):
            read(tmp_path / name)


def joined(folder, suffix, *options):
    """Frames 0 to 29, of which the last 15 were recorded with other options."""
    write_video(folder / "whole.mp4", counting(30), 25, crf=5)
    ffmpeg("-i", folder / "whole.mp4", "-frames:v", 15, "-crf", 5, folder / "a.ts")
    ffmpeg("-ss", 0.6, "-i", folder / "whole.mp4", *options, "-crf", 5, folder / "b.ts")
    (folder / "list.txt").write_text("file a.ts\nfile b.ts\n")
    ffmpeg("-f", "concat", "-i", folder / "list.txt", "-c", "copy", folder / f"joined{suffix}")
    return folder / f"joined{suffix}"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "suffix, options",
    [
        (".ts", "-s 96x64"),
        (".mkv", "-s 24x16"),
        (".ts", "-vf scale=24:32,setsar=2"),
        (".ts", "-vf setparams=colorspace=bt709"),
        (".ts", "-s 96x64 -pix_fmt yuvj420p"),
        (".ts", "-pix_fmt yuv444p10le"),
    ],
)
def test_joined_recordings_give_every_frame(tmp_path, suffix, options):
    clip = open_video(joined(tmp_path, suffix, *options.split()))
    for read in numbers(clip.pictures()), numbers(frame.rgb() for frame in clip.frames((48, 32), 25)):
        assert len(read) == 30 and np.abs(np.subtract(read, range(30))).max() <= 1


def test_a_phones_joined_recordings_stay_upright_and_on_their_clock(tmp_path):
    ffmpeg("-display_rotation", 90, "-i", joined(tmp_path, ".mkv", "-s", "24x16"), "-c", "copy", tmp_path / "a.mp4")
    pictures = list(open_video(tmp_path / "a.mp4").pictures())
    assert np.shape(pictures) == (30, 48, 32, 3) and np.abs(np.subtract(numbers(pictures), range(30))).max() <= 2


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "name, other, options",
    [
        ("a.mkv", "testsrc=d=1", "-disposition:v:0 0 -disposition:v:1 default"),
        ("a.mp4", "testsrc=d=1", "-disposition:v:0 0 -disposition:v:1 default"),
        ("a.mp4", "testsrc=d=0.04", "-c:v:0 png -disposition:v:0 attached_pic"),
        ("a.mkv", "testsrc=d=0.04", "-c:v:0 mjpeg"),
        ("a.ts", "sine=d=1", "-c:a mp2 -bsf:a noise=drop=1"),
    ],
    ids=["second in mkv", "second in mp4", "cover art", "a cover as a track", "empty sound"],
)
def test_the_track_that_a_player_shows_is_read(tmp_path, name, other, options):
    write_video(tmp_path / "plain.mp4", counting(10), 25, crf=5)
    sources = "-f", "lavfi", "-i", other, "-i", tmp_path / "plain.mp4", "-map", 0, "-map", 1
    ffmpeg(*sources, "-crf", 5, *options.split(), tmp_path / name)
    assert numbers(open_video(tmp_path / name).pictures()) == list(range(10))
