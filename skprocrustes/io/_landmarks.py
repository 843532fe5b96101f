"""Read landmark coordinates from TPS files, as tpsDig and geomorph write them."""

import math
import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

import numpy as np

from .._utils.streams import Line, open_lines
from .._utils.validation import brief, check_option

_FIELD = re.compile(r"([A-Za-z]\w*)\s*=(.*)")
_WIDTHS = {"LM": 2, "LM3": 3}
_MISSING_WORDS = {"na", "nan"}  # R's
MISSING_MARK = -1  # tpsDig's, on every axis

Missing = Literal["minus_one", "negative"] | None


@dataclass
class _Specimen:
    line: int
    width: int
    points: list[list[float]]
    n_landmarks: int  # the points after these lie on curves
    fields: dict[str, str] = field(default_factory=dict)
    scale: float | None = None


def read_landmarks(
    path: str | os.PathLike,
    *,
    scale: bool = True,
    curves: bool = False,
    missing: Missing = "minus_one",
    return_ids: bool = False,
    encoding: str = "utf-8",
    errors: str = "strict",
) -> np.ndarray | tuple[np.ndarray, list[str]]:
    """Read a TPS file of landmarks in two or three dimensions.

    Parameters
    ----------
    path : str or path-like
        The file. A name that ends in ``.gz``, ``.bz2`` or ``.xz`` is decompressed.
    scale : bool, default=True
        Whether to multiply each specimen by its ``SCALE``. If only some have one, their sizes
        could not be compared, which is an error.
    curves : bool, default=False
        Whether the points of ``CURVES`` follow the landmarks. ``OUTLINES`` are never read.
    missing : {"minus_one", "negative"} or None, default="minus_one"
        What marks a missing landmark, besides ``NA``: -1 on every axis, as tpsDig writes it, any
        negative coordinate, or nothing.
    return_ids : bool, default=False
        Whether to name the specimens too.
    encoding : str, default="utf-8"
        The text's encoding, as for :func:`open`.
    errors : str, default="strict"
        What to do with undecodable bytes, as for :func:`open`.

    Returns
    -------
    specimens : ndarray of shape (n_specimens, n_landmarks, n_dimensions)
        The coordinates, with NaN for missing landmarks, as :class:`~skprocrustes.ShapeAligner`
        takes them.
    ids : list of str
        Only with ``return_ids``: each specimen's ``ID``, or else its ``IMAGE`` or its position.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes.io import read_landmarks
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "wings.tps")
    ...     _ = path.write_text("LM=3\\n10 20\\n-1 -1\\n30 40\\nID=left\\nSCALE=0.5\\n")
    ...     read_landmarks(path).tolist()
    [[[5.0, 10.0], [nan, nan], [15.0, 20.0]]]
    """
    for name, value in {"scale": scale, "curves": curves, "return_ids": return_ids}.items():
        check_option(value, name, [True, False])
    check_option(missing, "missing", ["minus_one", "negative", None])
    with open_lines(path, encoding, errors) as lines:
        records = _parse(lines)
        specimens = _stack(records, curves)
        scales = _scales(records) if scale else np.ones(len(records))
    is_marked = (specimens == MISSING_MARK).all(axis=2)
    is_negative = (specimens < 0).any(axis=2)
    if missing == "minus_one" and is_marked.any() and (is_negative & ~is_marked).any():
        warnings.warn(
            f"{path}: {is_marked.sum()} landmark(s) at -1 were read as missing, although other "
            "coordinates are negative too. Pass missing=None to keep them, or missing='negative' "
            "if all of those are missing.",
            stacklevel=2,
        )
    specimens[np.isnan(specimens).any(axis=2)] = np.nan
    if missing:
        specimens[is_negative if missing == "negative" else is_marked] = np.nan
    specimens *= scales[:, None, None]
    ids = [r.fields.get("ID") or r.fields.get("IMAGE") or str(at) for at, r in enumerate(records)]
    return (specimens, ids) if return_ids else specimens


def _parse(lines: Iterable[Line]) -> list[_Specimen]:
    filled = ((number, text) for number, line in lines if (text := line.strip()))
    records: list[_Specimen] = []
    section = ""
    for number, text in filled:
        match = _FIELD.fullmatch(text)
        key, value = (match[1].upper(), match[2].strip()) if match else ("", "")
        if key in _WIDTHS:
            points = _points(filled, value, _WIDTHS[key], number)
            records.append(_Specimen(number, _WIDTHS[key], points, len(points)))
            section = ""
        elif not records:
            raise ValueError(f"line {number} is {brief(text)}, but a TPS file starts with LM=.")
        elif key == "POINTS":
            points = _points(filled, value, records[-1].width, number)
            records[-1].points += points if section == "CURVES" else []
        elif key == "SCALE":
            records[-1].scale = _number(value, number)
            if not records[-1].scale > 0:
                raise ValueError(f"line {number}: SCALE must be above zero, got {brief(value)}.")
        elif key:
            records[-1].fields[key] = value
            section = key if key in ("CURVES", "OUTLINES") else section
        elif not {"VARIABLES", "RADII", "CHAIN"} & records[-1].fields.keys():  # these run on
            raise ValueError(
                f"line {number} is {brief(text)}, where a field such as ID= should be. Does the "
                f"specimen of line {records[-1].line} have more points than it declares?"
            )
    if not records:
        raise ValueError("the file holds no specimens.")
    return records


def _points(lines: Iterable[Line], count: str, width: int, start: int) -> list[list[float]]:
    if not count.isdecimal() or len(count) > 9:
        raise ValueError(f"line {start}: the number of points is {brief(count)}.")
    points = []
    for number, text in islice(lines, int(count)):
        if _FIELD.fullmatch(text):
            break
        if len(cells := text.split()) != width:
            raise ValueError(
                f"line {number} is {brief(text)}, not {width} coordinates with spaces between. "
                "LM= starts points in two dimensions, and LM3= in three."
            )
        points.append([_number(cell, number) for cell in cells])
    if len(points) < int(count):
        raise ValueError(f"line {start} declares {count} points, but {len(points)} follow.")
    return points


def _number(text: str, line: int) -> float:
    if text.lower() in _MISSING_WORDS:
        return math.nan
    try:  # tpsDig writes the decimal mark of its Windows, and never separates thousands
        if math.isfinite(value := float(text.replace(",", ".").replace("−", "-"))):
            return value
    except ValueError:
        pass
    raise ValueError(f"line {line} has {brief(text)} in place of a number.")


def _stack(records: list[_Specimen], curves: bool) -> np.ndarray:
    points = [record.points[: None if curves else record.n_landmarks] for record in records]
    for record, listed in zip(records, points, strict=True):
        if (len(listed), record.width) != (len(points[0]), records[0].width):
            raise ValueError(
                f"the specimen of line {record.line} has {len(listed)} points in {record.width} "
                f"dimensions, but the first has {len(points[0])} in {records[0].width}."
            )
    if not points[0]:
        raise ValueError("the specimens have no landmarks. For points on curves, pass curves=True.")
    return np.array(points)


def _scales(records: list[_Specimen]) -> np.ndarray:
    unscaled = [record for record in records if record.scale is None]
    if 0 < len(unscaled) < len(records):
        raise ValueError(
            f"the specimen of line {unscaled[0].line} has no SCALE, but others do. Add it, or pass "
            "scale=False if sizes do not matter."
        )
    return np.array([record.scale or 1.0 for record in records])
