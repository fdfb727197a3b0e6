import numpy as np
import pytest

from minicomm.files.tracks import read_track

HEADER = "file name,visibility,x-coordinate,y-coordinate,status\n"
CLEAN = HEADER + "0007.jpg,1,10.5,20,1\n0008.jpg,0,0,0,\n0010.jpg,2,30,40,2\n"
AS_SAVED = (
    "\ufeffMy track\r\nStatus;Y-Coordinate;X coordinate;Visibility;File Name\r\n"
    "2;40;30;2;clip3/10.png\r\n;;;;\r\n1,0;20;10,5;1;7\r\n;;;0;8\r\n"
)
LATER = "Frame,Visibility,X,Y,Status\n7.0,1,10.5,20,1\n8,1,NaN,NaN,0\n10,1,30,40,2\n"


@pytest.mark.parametrize("text", [CLEAN, AS_SAVED, CLEAN + CLEAN, LATER])
def test_every_frame_is_placed_however_the_table_is_saved(text, tmp_path):
    (tmp_path / "a.csv").write_bytes(text.encode())
    track = read_track(tmp_path / "a.csv")
    assert track.frames.tolist() == [7, 8, 9, 10]
    assert track.status.tolist() == [1, 0, 0, 2]
    np.testing.assert_array_equal(track.positions, [[10.5, 20], [np.nan] * 2, [np.nan] * 2, [30, 40]])


@pytest.mark.parametrize(
    "cells, read",
    [
        ("1,018;640", [1018, 640]),
        ("1.018;640,5", [1018, 640.5]),
        ("1.018,5;1 018", [1018.5, 1018]),
        ("1,018;640,125", [1.018, 640.125]),
        ("1.018;640.5", [1.018, 640.5]),
    ],
)
def test_the_other_coordinates_tell_thousands_from_decimals(cells, read, tmp_path):
    (tmp_path / "a.csv").write_text(f"frame;visibility;x;y\n1;1;{cells}")
    assert read_track(tmp_path / "a.csv").positions.tolist() == [read]


@pytest.mark.parametrize(
    "rows, cause",
    [
        ("", "the table has no rows"),
        ("first.jpg,1,1,1,0", "row 2, column file_name: 'first.jpg' holds no frame number"),
        (",1,1,1,0", "row 2 has no file name"),
        ("1.jpg,1,left,1,0", "row 2, column x_coordinate"),
        ("1.jpg,1,1,1e300,0", "row 2, column y_coordinate: '1e300' is past the limit"),
        ("1.jpg,7,1,1,0", "row 2, column visibility"),
        ("1.jpg,1,1,1,0\n01.jpg,1,5,5,0", "rows 2 and 3 are both frame 1"),
        ("1.jpg,1,1,1,0\n99999999999.jpg,1,1,1,0", "past the limit of 1,000,000"),
    ],
)
def test_a_bad_table_is_refused_by_name_and_cause(rows, cause, tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + rows)
    with pytest.raises(ValueError, match=f"a.csv: .*{cause}"):
        read_track(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Frame,Ball,x,y\n7,1,10,20\n8,0,5,5\n",
        "frameIdx,ballX,ballY,Visible\n7,10,20,True\n8,5,5,False\n",
        "frame,x,y\n7,10,20\n8,0,0\n",
        "image,frame,cx,cy\na.jpg,7,10,20\nb.jpg,8,-1,-1\n",
    ],
)
def test_other_trackers_headings_and_marks_for_no_ball(text, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    track = read_track(tmp_path / "a.csv")
    assert track.frames.tolist() == [7, 8]
    np.testing.assert_array_equal(track.positions, [[10, 20], [np.nan] * 2])


@pytest.mark.parametrize("least, most", [(0, 1), (0, 100), (-12, 12)], ids=["fractions", "per cent", "metres"])
def test_coordinates_that_are_not_pixels_are_refused(least, most, tmp_path, rng):
    rows = [f"{n},{x},{y}\n" for n, (x, y) in enumerate(rng.uniform(least, most, (30, 2)))]
    (tmp_path / "a.csv").write_text("frame,x,y\n" + "".join(rows))
    with pytest.raises(ValueError, match="a.csv: no coordinate is above .*; expected pixels"):
        read_track(tmp_path / "a.csv")
