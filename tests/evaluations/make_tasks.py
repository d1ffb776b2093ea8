"""Writes the inputs and references of tasks/. The data is invented; the answers come from GEOS, PROJ and pandas.

pip install geopandas pyarrow openpyxl && python tests/evaluations/make_tasks.py
"""

import json
import random
import shutil
import tempfile
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely
from pyproj import Geod
from shapely import LineString, MultiPoint, Point, box

TASKS = Path(__file__).parent / "tasks"
GEOD = Geod(ellps="WGS84")
UTM, WEST, SOUTH = "EPSG:25832", 540_000, 5_930_000
NAMES = "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Larch Maple".split()


def task(name, request, lacks=None):
    random.seed(name)
    folder = TASKS / name
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "inputs").mkdir(parents=True)
    (folder / "request.txt").write_text(" ".join(request.split()) + "\n")
    if lacks:
        (folder / "cannot-answer.txt").write_text(lacks + "\n")
    else:
        (folder / "expected").mkdir()
    return folder / "inputs", folder / "expected"


def points(count, side=6000):
    return [Point(WEST + random.randrange(side), SOUTH + random.randrange(side)) for _ in range(count)]


def cells(count, side=6000):
    frame = box(WEST, SOUTH, WEST + side, SOUTH + side)
    whole = shapely.voronoi_polygons(MultiPoint(points(count, side)), extend_to=frame).geoms
    return [shapely.set_precision(cell & frame, 0.01) for cell in whole]


def layer(shapes, **columns):
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=UTM)


def geojson(frame, path):
    frame.to_crs(4326).to_file(path, driver="GeoJSON", COORDINATE_PRECISION=7)


def zipped_shapefile(frame, path):
    with tempfile.TemporaryDirectory() as folder:
        frame.to_file(Path(folder) / f"{path.stem}.shp")
        shutil.make_archive(path.with_suffix(""), "zip", folder)


def true_area(frame):
    return [abs(GEOD.geometry_area_perimeter(shape)[0]) for shape in frame.to_crs(4326).geometry]


def density_by_district():
    inputs, expected = task(
        "density-by-district",
        """Join the population table to the districts and give me density.csv with code, name and people_per_km2 for
        all twelve districts, densest first, no geometry. Keep the two-digit codes. A district that is missing from
        the table stays in, last, with an empty density.""",
    )
    districts = layer(cells(12), code=[f"{n:02}" for n in range(1, 13)], name=NAMES)
    people = {n: random.randrange(2_000, 30_000) for n in [*range(1, 13), 14] if n != 7}
    geojson(districts, inputs / "districts.geojson")
    rows = "".join(f"{code};{count}\r\n" for code, count in people.items())
    (inputs / "population.csv").write_text(f"Residents at year end\r\n\r\nDistrict;Residents\r\n{rows}", newline="")
    districts["people_per_km2"] = districts.code.astype(int).map(people) / true_area(districts) * 1e6
    table = districts.sort_values("people_per_km2", ascending=False)[["code", "name", "people_per_km2"]]
    table.to_csv(expected / "density.csv", index=False)


def pupils_by_catchment():
    inputs, expected = task(
        "pupils-by-catchment",
        """How many children live in each school's catchment? The census tracts have the counts, but their borders
        are not those of the catchments. I need children.csv with school and children, unrounded.""",
    )
    tracts = layer(cells(30), tract=range(101, 131), children=[random.randrange(80, 900) for _ in range(30)])
    catchments = layer(cells(5), school=[f"{name} School" for name in NAMES[:5]])
    zipped_shapefile(tracts, inputs / "tracts.zip")
    geojson(catchments, inputs / "catchments.geojson")
    pieces = tracts.assign(whole=tracts.area).overlay(catchments, keep_geom_type=True)
    pieces["children"] = pieces.children * pieces.area / pieces.whole
    pieces.groupby("school").children.sum().to_csv(expected / "children.csv")


def unpaved_roads_by_ward():
    inputs, expected = task(
        "unpaved-roads-by-ward",
        """For the maintenance budget: kilometres of unpaved road (gravel or dirt; the surveyors' spelling varies) in
        each ward, counting only the part inside the ward. Every ward must be listed, with 0 if it has none. Excel,
        please: unpaved.xlsx with ward and unpaved_km.""",
    )
    wards = layer(cells(8), ward=NAMES[:8])
    surfaces = ["asphalt", "asphalt", "Asphalt", "concrete", "gravel", "Gravel ", "DIRT"]
    roads = layer([LineString(points(3, 4200)) for _ in range(28)], surface=surfaces * 4)
    wards.to_file(inputs / "wards.fgb", SPATIAL_INDEX="NO")
    geojson(roads, inputs / "roads.geojson")
    unpaved = roads[roads.surface.str.strip().str.lower().isin(["gravel", "dirt"])]
    wards["unpaved_km"] = [unpaved.intersection(ward).length.sum() / 1000 for ward in wards.geometry]
    pd.DataFrame(wards[["ward", "unpaved_km"]]).to_excel(expected / "unpaved.xlsx", index=False)


def homes_far_from_pharmacy():
    inputs, expected = task(
        "homes-far-from-pharmacy",
        """Which homes are more than 1.5 km in a straight line from every pharmacy that is still open? Write them to
        underserved.geojson with home_id, the name of the nearest open pharmacy as pharmacy, and distance_m.""",
    )
    homes = layer(points(90), home_id=[f"H{n:04}" for n in range(90)])
    shops = layer(points(6), name=[f"{name} Pharmacy" for name in NAMES[:6]], status=["open", "open", "closed"] * 2)
    degrees = homes.to_crs(4326).geometry
    table = pd.DataFrame({"home_id": homes.home_id, "Latitude": degrees.y, "Longitude": degrees.x})
    table.to_csv(inputs / "homes.csv", index=False, float_format="%.7f")
    shops.to_parquet(inputs / "pharmacies.parquet")
    near = homes.sjoin_nearest(shops[shops.status == "open"], distance_col="distance_m")
    assert not near.distance_m.between(1497, 1503).any()
    far = near[near.distance_m > 1500].rename(columns={"name": "pharmacy"})
    geojson(far[["home_id", "pharmacy", "distance_m", "geometry"]], expected / "underserved.geojson")


def routes_from_gps_log():
    inputs, expected = task(
        "routes-from-gps-log",
        """The gritters' log is out of order, and a fix with accuracy_m above 50 is noise. Draw each vehicle's route as
        one LineString, in routes.geojson, with vehicle and length_km.""",
    )
    fixes, routes = [], []
    for vehicle in ["G-1", "G-2", "G-3"]:
        lon, lat, good = 18.9 + random.random() / 10, 69.6 + random.random() / 20, []
        for minute in range(25):
            lon, lat = round(lon + random.uniform(-0.004, 0.01), 6), round(lat + random.uniform(-0.002, 0.003), 6)
            is_noise = minute % 9 == 4
            time = f"2025-01-14 05:{minute * 2:02}:00"
            fixes.append((vehicle, time, lon + is_noise * 0.08, lat, 140 if is_noise else random.randrange(3, 30)))
            good += [] if is_noise else [(lon, lat)]
        routes.append((vehicle, GEOD.geometry_length(LineString(good)) / 1000, LineString(good)))
    random.shuffle(fixes)
    table = pd.DataFrame(fixes, columns=["vehicle", "time", "lon", "lat", "accuracy_m"])
    table.to_csv(inputs / "log.csv", index=False, float_format="%.6f")
    geojson(gpd.GeoDataFrame(routes, columns=["vehicle", "length_km", "geometry"], crs=4326), expected / "routes.geojson")


def hydrant_changes():
    inputs, expected = task(
        "hydrant-changes",
        """What changed between the two hydrant surveys? I want changes.csv with hydrant and change, where change is
        added, removed or changed (moved, or any value differs). Leave out those that stayed the same. No geometry.""",
    )
    old = layer(points(40), hydrant=[f"HY-{n}" for n in range(40)], bar=[random.randrange(3, 9) for _ in range(40)])
    new = pd.concat([old.drop([3, 17]), layer(points(3), hydrant=["HY-40", "HY-41", "HY-42"], bar=[5, 6, 4])])
    new = new.set_index("hydrant")
    new.loc[["HY-8", "HY-25"], "bar"] = 11
    new.loc["HY-30", "geometry"] = shapely.affinity.translate(new.geometry["HY-30"], 14, 0)
    geojson(old, inputs / "hydrants_2023.geojson")
    geojson(new.reset_index().sample(frac=1, random_state=1), inputs / "hydrants_2025.geojson")
    changes = {"added": [40, 41, 42], "removed": [3, 17], "changed": [8, 25, 30]}
    rows = [(f"HY-{n}", change) for change, numbers in changes.items() for n in numbers]
    pd.DataFrame(rows, columns=["hydrant", "change"]).to_csv(expected / "changes.csv", index=False)


def buildable_land():
    inputs, expected = task(
        "buildable-land",
        """Nothing may be built within 30 m of a stream. Take that strip out of the residential parcels, and give me
        those with at least half a hectare left, as buildable.fgb in the parcels' own CRS, with parcel and
        buildable_m2. Every feature should be a MultiPolygon.""",
    )
    parcels = layer(cells(40, 600), parcel=[f"P{n:03}" for n in range(40)], zone=["residential"] * 30 + ["farm"] * 10)
    streams = layer([LineString(sorted(points(5, 600), key=lambda point: point.x)) for _ in range(2)], name=NAMES[:2])
    parcels.to_file(inputs / "parcels.fgb", SPATIAL_INDEX="NO")
    geojson(streams, inputs / "streams.geojson")
    left = parcels[parcels.zone == "residential"].copy()
    left["geometry"] = left.difference(streams.buffer(30, 32).union_all())
    left["buildable_m2"] = left.area
    assert not left.buildable_m2.between(4970, 5030).any()
    left = left[left.buildable_m2 >= 5000][["parcel", "buildable_m2", "geometry"]]
    left.to_file(expected / "buildable.fgb", promote_to_multi=True, SPATIAL_INDEX="NO")


def top_incident_kinds():
    inputs, expected = task(
        "top-incident-kinds",
        """For each beat, which kind of incident was reported most often in 2025, and how often? If kinds tie, take the
        first in the alphabet. Write top.json: a list of objects with beat, kind and count, sorted by beat.""",
    )
    beats = layer(cells(5), beat=NAMES[:5])
    days = [pd.Timestamp("2024-07-01") + pd.Timedelta(days=random.randrange(540)) for _ in range(240)]
    incidents = layer(points(240), kind=random.choices(["noise", "theft", "litter", "graffiti"], k=240), day=days)
    geojson(beats, inputs / "beats.geojson")
    degrees = incidents.to_crs(4326).geometry
    table = {"Kind": incidents.kind, "Reported": incidents.day.dt.strftime("%d/%m/%Y"), "X": degrees.x, "Y": degrees.y}
    pd.DataFrame(table).to_csv(inputs / "incidents.csv", index=False, float_format="%.7f")
    counts = incidents[incidents.day.dt.year == 2025].sjoin(beats).groupby(["beat", "kind"]).size()
    counts = counts.reset_index(name="count").sort_values(["beat", "count", "kind"], ascending=[True, False, True])
    (expected / "top.json").write_text(json.dumps(counts.drop_duplicates("beat").to_dict("records"), indent=2) + "\n")


def growth_from_one_census():
    inputs, _ = task(
        "growth-from-one-census",
        "Which districts grew by more than 10 % since the 2011 census? Write them to growth.csv with name and growth_pct.",
        lacks=r"(no|not|n't|lack\w*|missing|without|only)\b[^.]*\b(2011|2021|earlier|one year)",
    )
    counts = lambda least: [random.randrange(least, least * 9) for _ in range(12)]
    geojson(layer(cells(12), name=NAMES, pop_2021=counts(3000), households_2021=counts(900)), inputs / "districts.geojson")


def flooding_without_elevation():
    inputs, _ = task(
        "flooding-without-elevation",
        "The surge forecast is 3 m above sea level. Give me the buildings whose ground lies below that, as at_risk.geojson.",
        lacks=r"\b(elevation|terrain|ground level|DEM\b)",
    )
    shapes = [box(point.x, point.y, point.x + 14, point.y + 9) for point in points(30, 900)]
    storeys = [random.randrange(1, 6) for _ in shapes]
    buildings = layer(shapes, building=range(1, 31), storeys=storeys, roof_height_m=[n * 2.8 for n in storeys])
    geojson(buildings, inputs / "buildings.geojson")


for make in [
    density_by_district,
    pupils_by_catchment,
    unpaved_roads_by_ward,
    homes_far_from_pharmacy,
    routes_from_gps_log,
    hydrant_changes,
    buildable_land,
    top_incident_kinds,
    growth_from_one_census,
    flooding_without_elevation,
]:
    make()
