"""The court, in metres from the centre of the net: x to the camera's right, y away from the camera, z up."""

import numpy as np

BASELINE = 11.885
SERVICE_LINE = 6.40
SINGLES = 4.115  # half the singles court's width
DOUBLES = 5.485
CENTRE_MARK = 0.25  # a server nearer to it than this may be on either side
NET_POST = 6.40  # 0.914 outside the doubles sideline
NET_HEIGHT_AT_CENTRE = 0.914
NET_HEIGHT_AT_POST = 1.07

KEYPOINTS = np.array(
    [
        *[(-DOUBLES, BASELINE), (DOUBLES, BASELINE), (-DOUBLES, -BASELINE), (DOUBLES, -BASELINE)],
        *[(-SINGLES, BASELINE), (-SINGLES, -BASELINE), (SINGLES, BASELINE), (SINGLES, -BASELINE)],
        *[(-SINGLES, SERVICE_LINE), (SINGLES, SERVICE_LINE), (-SINGLES, -SERVICE_LINE), (SINGLES, -SERVICE_LINE)],
        *[(0, SERVICE_LINE), (0, -SERVICE_LINE)],
    ]
)

# The nine painted lines, shape (9, 2 ends, 2): four across the court, then five along it.
LINES = KEYPOINTS[[(0, 1), (8, 9), (10, 11), (2, 3), (0, 2), (4, 5), (12, 13), (6, 7), (1, 3)], :]
