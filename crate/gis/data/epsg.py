"""Writes epsg.tsv from the database of the installed pyproj: python3 crate/gis/data/epsg.py

A row's first cell says what it is, and its second is its key. src/crs/catalogue.rs reads them.

  A  area:    west,south,east,north; description
  C  axes:    unit; its metres or degrees; name:abbreviation:direction:meridian of each axis
  D  datum:   name; Esri's; other names; ellipsoid; Esri's; semi-major axis; inverse flattening; prime meridian; its
              longitude; "grid" if one would do better; shifts to WGS84
  H  system with heights: name; its horizontal system; its vertical system's name
  S  system:  name; Esri's; "-" or its successor if it is deprecated; datum; geographic system; axes; area;
              its method's code and name; parameters in degrees and metres
"""

import math
import sqlite3
import warnings
from collections import defaultdict
from pathlib import Path

import pyproj
from pyproj.transformer import TransformerGroup

warnings.simplefilter("ignore")
db = sqlite3.connect(Path(pyproj.datadir.get_data_dir()) / "proj.db")

# The EPSG's parameters for each `Slot` of src/crs/methods.rs, in its order.
SLOTS = [(8801, 8811, 8821), (8802, 8812, 8822, 8833), (8805, 8815, 8819, 1038), (8806, 8816, 8826),
         (8807, 8817, 8827), (8823, 8832, 8818), (8824,), (8813, 1036), (8814,), (1039,)]
SLOT_OF = {str(code): slot for slot, codes in enumerate(SLOTS) for code in codes}


def number(value, digits=15):
    return f"{value + 0.0:.{digits}g}"


def key(authority, code):
    return str(code) if authority == "EPSG" else f"{authority}:{code}"


def key_of(thing):
    identifier = thing.to_json_dict().get("id")
    return key(identifier["authority"], identifier["code"]) if identifier else None


aliases, esri_names = defaultdict(list), {}
for table, authority, code, name, source in db.execute("SELECT * FROM alias_name"):
    aliases[table, key(authority, code)].append(name)
    if source == "ESRI":
        esri_names.setdefault((table, key(authority, code)), []).append(name)


def esri_name(table, code, written=None):
    """Of several, the one that PROJ writes."""
    names = esri_names.get((table, code), [""])
    return next((name for name in names if written and len(names) > 1 and f'"{name}"' in written()), names[0])


def helmert(pipeline, meridian):
    """A pipeline as seven position-vector parameters, or None if it is not made of such steps."""
    total = [0.0] * 7
    for step in pipeline.split(" step "):
        words = dict((word.split("=") + [""])[:2] for word in step.split())
        if words["proj"] in ("helmert", "molobadekas"):
            x, y, z, rx, ry, rz, s, px, py, pz = (float(words.get(k, 0)) for k in "x y z rx ry rz s px py pz".split())
            if words.get("convention") == "coordinate_frame":
                rx, ry, rz = -rx, -ry, -rz
            if max(map(abs, (rx, ry, rz))) > 100:
                return None
            ax, ay, az, scale = *(math.radians(r / 3600) for r in (rx, ry, rz)), 1 + s * 1e-6
            x += px - scale * (px - az * py + ay * pz)
            y += py - scale * (az * px + py - ax * pz)
            z += pz - scale * (-ay * px + ax * py + pz)
            sign = -1 if "inv" in words else 1
            total = [so_far + sign * more for so_far, more in zip(total, (x, y, z, rx, ry, rz, s))]
        elif words["proj"] == "longlat" and words.get("pm", "").lstrip("-")[:1].isdigit():
            # Where it is not the datum's own meridian, the rest is a turn about the axis.
            total[5] += (float(words["pm"]) - meridian) * 3600
        elif words["proj"] not in ("pipeline", "axisswap", "unitconvert", "push", "pop", "cart", "noop", "longlat"):
            return None
    return total


def holds(outer, inner):
    def span(box):
        return box[0], box[2] + (360 if box[2] < box[0] else 0)

    (west, east), (start, end) = span(outer), span(inner)
    return outer[1] <= inner[1] and inner[3] <= outer[3] and any(west <= start + t and end + t <= east for t in (0, 360))


def shifts(crs, target=4326):
    """The shifts in the order in which PROJ prefers them at a place, then its main one."""
    try:
        group = TransformerGroup(crs, target)
    except (pyproj.exceptions.ProjError, IndexError):
        return "", ""
    found, meridian = [], math.degrees(crs.prime_meridian.longitude * crs.prime_meridian.unit_conversion_factor)
    for shift in group.transformers:
        values = "allpark" not in shift.description and shift.area_of_use and helmert(shift.definition, meridian)
        if values:
            west, south, east, north = box = shift.area_of_use.bounds
            size = ((east - west) % 360 or 360) * (math.sin(math.radians(north)) - math.sin(math.radians(south)))
            accuracy = shift.accuracy if shift.accuracy >= 0 else 999
            found.append((("- offshore" in shift.area_of_use.name, accuracy, size), box, values))
    if not found and target == 4326:
        # Some European datums have a shift only to ETRS89, which is WGS84 to within a metre.
        return shifts(crs, 4258)
    kept = []
    for shift in sorted(found, key=lambda shift: shift[0]):
        if not any(holds(better[1], shift[1]) for better in kept):
            kept.append(shift)
    if kept and kept[-1] is not found[0]:
        kept.append(found[0])
    worst = max((rank[1] for rank, _, _ in kept), default=999)
    has_grid = any(step.grids and 0 <= step.accuracy <= worst for step in group.unavailable_operations)
    rows = ([*box, rank[1], *(values if any(values[3:]) else values[:3])] for rank, box, values in kept)
    text = ";".join(",".join(number(round(value, 6)) for value in row) for row in rows)
    return "grid" if has_grid else "", text


def datum_row(code, crs, names):
    ellipsoid, meridian = crs.ellipsoid, crs.prime_meridian
    name = crs.datum.name.removesuffix(" ensemble")
    a, b = ellipsoid.semi_major_metre, ellipsoid.semi_minor_metre
    esri = esri_name("geodetic_datum", code, lambda: crs.to_wkt("WKT1_ESRI"))
    others = dict.fromkeys(other for other in aliases["geodetic_datum", code] + names if other not in (name, esri))
    return [name, esri, "|".join(others), ellipsoid.name, esri_name("ellipsoid", key_of(ellipsoid)), number(a),
            number(ellipsoid.inverse_flattening or (a / (a - b) if a != b else 0)), meridian.name,
            number(math.degrees(meridian.longitude * meridian.unit_conversion_factor)),
            *(("", "-180,-90,180,90,0,0,0,0") if code == "6326" else shifts(crs))]


def axes_row(crs):
    def cell(axis):
        meridian = axis.get("meridian", {}).get("longitude", "")
        return f"{axis['name']}:{axis['abbreviation']}:{axis['direction']}:{meridian}"

    first = crs.axis_info[0]
    factor = math.degrees(first.unit_conversion_factor) if crs.is_geographic else first.unit_conversion_factor
    return first.unit_name, number(factor), *map(cell, crs.coordinate_system.to_json_dict()["axis"][:2])


def projection_cells(conversion):
    values = [""] * len(SLOTS)
    for parameter in conversion.params:
        slot = SLOT_OF.get(parameter.code)
        if conversion.method_code == "1102" and parameter.code == "8801":
            slot = SLOT_OF["8823"]
        if slot is None:
            return [f"- {conversion.method_name} with {parameter.name}", ""]
        value = parameter.value * parameter.unit_conversion_factor
        values[slot] = number(math.degrees(value) if parameter.unit_category == "angular" else value, 14)
    code = conversion.method_code if conversion.method_auth_name == "EPSG" else "-"
    # The two commonest need no name.
    method = code if code in ("9807", "9802") else f"{code} {conversion.method_name}"
    return [method, ",".join(values).rstrip(",")]


def main():
    successors = {key(*row[:2]): key(*row[2:]) for row in db.execute(
        "SELECT deprecated_auth_name, deprecated_code, replacement_auth_name, replacement_code FROM deprecation"
        " WHERE table_name LIKE '%_crs'")}
    listed = db.execute(
        "SELECT table_name, auth_name, code, type, deprecated FROM crs_view WHERE auth_name IN ('EPSG', 'ESRI')"
        " AND type IN ('geographic 2D', 'geographic 3D', 'geocentric', 'projected', 'compound')"
        " ORDER BY auth_name, CAST(code AS INTEGER)").fetchall()
    areas, axes, systems, heights, solid = {}, {}, {}, {}, []
    on_datum, datum_names = defaultdict(list), defaultdict(list)
    for table, authority, code, kind, deprecated in listed:
        crs, code = pyproj.CRS.from_authority(authority, code), key(authority, code)
        if kind == "compound":
            heights[code] = [crs.name, key_of(crs.sub_crs_list[0]), crs.sub_crs_list[1].name]
            continue
        datum = key_of(crs.datum)
        if not datum or not 6.3e6 < crs.ellipsoid.semi_major_metre < 6.4e6 or "degree minute" in crs.axis_info[0].unit_name:
            continue
        if kind == "geographic 3D":
            solid.append((code, crs.name, datum))
            continue
        if kind == "geographic 2D":
            on_datum[datum].append((deprecated, len(on_datum[datum]), code, crs))
            datum_names[datum] += [crs.name, *esri_names.get((table, code), [])]
        area = crs.area_of_use
        area = (",".join(map(number, area.bounds)), " ".join(area.name.split())) if area else ("-180,-90,180,90", "")
        method = projection_cells(crs.coordinate_operation) if kind == "projected" else ["", ""]
        systems[code] = [
            crs.name, esri_name(table, code, lambda: crs.to_wkt("WKT1_ESRI")),
            successors.get(code, "-") if deprecated else "", datum,
            key_of(crs.geodetic_crs) or "" if kind == "projected" else "", axes.setdefault(axes_row(crs), len(axes)),
            areas.setdefault(area, len(areas)), *(["- geocentric", ""] if kind == "geocentric" else method)]
    heights.update({code: [name, min(on_datum[datum])[2], ""] for code, name, datum in solid if datum in on_datum})

    versions = dict(db.execute("SELECT * FROM metadata"))
    rows = [[f"# From the EPSG Dataset {versions['EPSG.VERSION']} (IOGP, https://epsg.org/terms-of-use.html) and Esri's"
             f" {versions['ESRI.VERSION']} definitions (Apache-2.0), by way of PROJ {versions['PROJ.VERSION']}."
             " Abridged, with units converted, by epsg.py."]]
    rows += [["A", index, *area] for area, index in areas.items()]
    rows += [["C", index, *row] for row, index in axes.items()]
    rows += [["D", code, *datum_row(code, min(on)[3], datum_names[code])] for code, on in on_datum.items()]
    rows += [["H", code, *row] for code, row in heights.items() if row[1] in systems]
    rows += [["S", code, *row] for code, row in systems.items() if row[3] in on_datum]
    text = "".join("\t".join(map(str, row)).rstrip("\t") + "\n" for row in rows)
    Path(__file__).with_suffix(".tsv").write_text(text, encoding="utf-8")


main()
