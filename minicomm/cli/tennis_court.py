"""`minicomm tennis court`: where the court is in still pictures."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from minicomm.cli.report import Commands, print_json, report_failure, warn

if TYPE_CHECKING:
    from minicomm.tennis.watch.court.detection import Court

# The lines whose ends are the keypoints, two by two.
LINE_NAMES = (
    "far baseline",
    "near baseline",
    "left singles line",
    "right singles line",
    "far service line",
    "near service line",
    "centre service line",
)


def add_commands(commands: Commands) -> None:
    summary = "find the court's 14 keypoints in pictures taken from behind a baseline"
    parser = commands.add_parser("court", help=summary, description=summary)
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each picture")
    parser.add_argument("--overlay", metavar="OUT", help="draw each court on its picture, all in one .png or .jpg")
    parser.set_defaults(run=run_court)


def run_court(options: argparse.Namespace) -> int:
    from minicomm.files.images import read_image
    from minicomm.tennis.watch.court.detection import find_court

    if options.overlay:
        from minicomm.figures.court import check_overlay, save_overlay

        check_overlay(options.overlay, options.images)

    found = []
    for image in options.images:
        try:
            court = find_court(read_image(image))
        except (ValueError, OSError) as error:
            report_failure(image, error, options.json)
        else:
            found.append((Path(image), court))
            print_court(image, court, options.json)

    if options.overlay and found:
        save_overlay(options.overlay, found)
    return 0 if len(found) == len(options.images) else 1


def print_court(image: str, court: "Court", as_json: bool) -> None:
    for warning in court.warnings:
        warn(f"{image}: {warning}")
    if as_json:
        fit = {"homography": court.homography.tolist(), "support": round(court.support, 3), "warnings": court.warnings}
        print_json({"input": image, "keypoints": court.keypoints.round(2).tolist(), **fit})
        return
    print(f"{image}: {court.support:.0%} of the court's lines lie on white pixels")
    for name, ends in zip(LINE_NAMES, court.keypoints.reshape(-1, 2, 2)):
        print(f"  {name:20}" + "  to ".join(f"{x:8.1f},{y:7.1f}" for x, y in ends))
