"""`minicomm tennis events`."""

import argparse

from minicomm.cli.report import Commands, positive, print_json, report_failure


def add_commands(commands: Commands) -> None:
    summary = "find the hits and bounces in ball tracks"
    parser = commands.add_parser("events", help=summary, description=summary)
    parser.add_argument("tracks", nargs="+", metavar="TRACK.csv", help="a ball track, in TrackNet's columns")
    parser.add_argument("--fps", type=positive, default=30, help="frames a second (default: 30)")
    parser.add_argument("--height", type=positive, default=720, help="the picture's height in pixels (default: 720)")
    parser.add_argument("--vision-model", metavar="M", help="a model from `tennis train-vision`")
    parser.add_argument("--json", action="store_true", help="one JSON object for each track")
    parser.set_defaults(run=run_events)


def run_events(options: argparse.Namespace) -> int:
    from minicomm.tennis.watch.events.detection import find_events_in_file
    from minicomm.tennis.watch.model import load_vision_model

    model, status = load_vision_model(options.vision_model).events, 0
    for path in options.tracks:
        try:
            hits, bounces = find_events_in_file(model, path, options.fps, options.height)
        except (ValueError, OSError) as error:
            report_failure(path, error, options.json)
            status = 1
            continue
        if options.json:
            print_json({"input": path, "hits": hits, "bounces": bounces})
        else:
            print(path)
            for name, frames in (("hits", hits), ("bounces", bounces)):
                print(f"  {name} at frames {', '.join(map(str, frames))}" if frames else f"  no {name}")
    return status
