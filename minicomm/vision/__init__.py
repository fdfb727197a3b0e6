"""Methods that take pictures and points as arrays. They know no sport, file or plot."""

from minicomm.textbook.hough import Lines
from minicomm.textbook.kcf import Track
from minicomm.textbook.ransac import Consensus
from minicomm.vision.association import Association, associate
from minicomm.vision.hog import hog
from minicomm.vision.hog3d import hog3d
from minicomm.vision.homography import fit_homography, transform
from minicomm.vision.hough import hough_lines
from minicomm.vision.kcf import LOST, track
from minicomm.vision.mosaic import lay_out, median_background
from minicomm.vision.patch import Box
from minicomm.vision.ransac import ransac_homography
from minicomm.vision.registration import Keyframe
from minicomm.vision.ridges import LinePixels, line_pixels, ridge_mask

__all__ = [
    "LOST",
    "Association",
    "Box",
    "Consensus",
    "Keyframe",
    "LinePixels",
    "Lines",
    "Track",
    "associate",
    "fit_homography",
    "hog",
    "hog3d",
    "hough_lines",
    "lay_out",
    "line_pixels",
    "median_background",
    "ransac_homography",
    "ridge_mask",
    "track",
    "transform",
]
