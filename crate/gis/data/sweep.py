"""Compares us with the installed pyproj, without its grids: python3 crate/gis/data/sweep.py [STEP]

Takes every STEP-th system of the table (10 by default), and the first of each datum, method and kind of axes.
Positions are compared for all of these, and the texts in and out for every fourth and for each method and axes.
"""

import json
import math
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

warnings.simplefilter("ignore")
step = int(sys.argv[1]) if sys.argv[1:] else 10
command = ["cargo", "run", "--quiet", "--package", "alidade-gis", "--example", "crs_probe"]
probe = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
counts = Counter()


def ask(**question):
    print(json.dumps(question), file=probe.stdin, flush=True)
    return json.loads(probe.stdout.readline())


def record(subject, outcome, *details):
    counts[subject, outcome] += 1
    if details:
        print(subject, outcome, *details, sep="\t", flush=True)


def metres_apart(crs, ours, theirs):
    unit = crs.axis_info[0].unit_conversion_factor * (6.4e6 if crs.is_geographic else 1)
    return max(math.dist(one, other) * unit if one else math.inf for one, other in zip(ours, theirs))


def moved(crs, points):
    """Outside the area of every shift PROJ would shift nothing, where we take the nearest."""
    try:
        transformer = Transformer.from_crs(4326, crs, always_xy=True, allow_ballpark=False)
    except ProjError:
        transformer = Transformer.from_crs(4326, crs, always_xy=True)
    return list(transformer.itransform(points))


def check_positions(code, crs, points, ours):
    gap = metres_apart(crs, ours["there"], moved(crs, points))
    band = next((f"within {most} m" for most in (0.02, 1, 10) if gap < most), "over 10 m")
    if gap >= 0.02 and ("towgs84" not in ours["proj"] or ",999" in ours["proj"].split("+accuracy=")[-1]):
        band = "apart, with a warning that the shift or its accuracy is unknown"
    record("positions", band, *([code, crs.name, f"{gap:.2f}"] if gap >= 0.02 else []))
    drift = metres_apart(CRS(4326), ours["back"], points)
    record("round trip", *(["within 1 mm"] if drift < 1e-3 else ["over 1 mm", code, crs.name, f"{drift:.3f}"]))


def check_texts(code, crs, points, ours):
    for dialect in ("WKT1_ESRI", "WKT1_GDAL", "WKT2_2019", "PROJJSON"):
        try:
            text = crs.to_json() if dialect == "PROJJSON" else crs.to_wkt(dialect)
        except ProjError:
            continue
        read = ask(crs=text, points=points)
        if read.get("id") == ours["id"]:
            record("reading " + dialect, "same code")
        elif "there" in read and metres_apart(crs, read["there"], ours["there"]) < 0.05:
            record("reading " + dialect, "same positions", code, read["id"][:40])
        else:
            record("reading " + dialect, "refused" if "error" in read else "wrong", code, read.get("error"), text)
    for dialect, text in zip(("WKT1_GDAL", "WKT1_ESRI", "PROJJSON"), ours["texts"]):
        try:
            read = CRS(text)
            if ":".join(read.to_authority() or ()) in (code, ours["id"]):
                record("writing " + dialect, "same code")
            elif metres_apart(crs, moved(read, points), moved(crs, points)) < 0.05:
                record("writing " + dialect, "same positions", code)
            else:
                record("writing " + dialect, "wrong", code, text)
        except ProjError:
            record("writing " + dialect, "refused", code, text)


rows = [line.split("\t") + [""] * 2 for line in Path(__file__).with_name("epsg.tsv").read_text("utf-8").splitlines()]
seen = set()
for index, row in enumerate(row for row in rows if row[0] == "S" and "geocentric" not in row[9]):
    datum, kinds = ("datum", row[5]), {("method", row[9]), ("axes", row[7])}
    is_new_kind = not kinds <= seen
    if index % step and not is_new_kind and (datum in seen or ":" in row[1]):
        continue
    seen |= {datum, *kinds}
    code = row[1] if ":" in row[1] else "EPSG:" + row[1]
    crs = CRS(code)
    west, south, east, north = crs.area_of_use.bounds if crs.area_of_use else (-180, -90, 180, 90)
    across = (east - west) % 360 or 360
    points = [((west + across * x + 180) % 360 - 180, south + (north - south) * y) for x, y in ((0.3, 0.4), (0.65, 0.7))]
    has_texts = is_new_kind or index % (step * 4) == 0
    ours = ask(crs=code, points=points, texts=has_texts)
    if "error" in ours:
        record("positions", "refused", code, ours["error"][:140])
        continue
    try:
        check_positions(code, crs, points, ours)
        if has_texts:
            check_texts(code, crs, points, ours)
    except ProjError:
        record("positions", "PROJ cannot", code)

for (subject, outcome), count in sorted(counts.items()):
    print(f"{count:6} {subject}: {outcome}")
