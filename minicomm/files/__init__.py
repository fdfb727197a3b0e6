"""Every read and write of a user's file.

Public: `samples.sample_path`, `images.read_image`, `video.open_video` and `subtitles.write_subtitles`. Import them from
their modules, so that a program that reads only text loads no decoder.
"""

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mkv", ".mov", ".avi", ".ts")  # the usual containers for H.264
