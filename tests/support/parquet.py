"""pyarrow as the other side of tests/node/parquet.test.mjs.

`write FOLDER` writes the sample files; `read FILE` prints what it finds in one, as JSON.
"""

import json
import struct
import sys
from datetime import date, datetime, time, timezone
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

NOON = datetime(2024, 2, 29, 12, 0, 0, 123000)
ROWS = 3000


def point(x, y):
    return struct.pack("<BIdd", 1, 1, x, y)


def with_geo(table, primary, **columns):
    geo = {"version": "1.1.0", "primary_column": primary, "columns": columns}
    return table.replace_schema_metadata({"geo": json.dumps(geo)})


def write(folder):
    def save(name, table, **options):
        pq.write_table(table, f"{folder}/{name}.parquet", **options)

    types = {
        "flag": (True, pa.bool_()),
        "tiny": (-5, pa.int8()),
        "small": (7, pa.int64()),
        "long": (9007199254740993, pa.int64()),
        "u32": (4294967295, pa.uint32()),
        "u64": (18446744073709551615, pa.uint64()),
        "single": (0.1, pa.float32()),
        "code": ("007", pa.string()),
        "empty": ("", pa.string()),
        "price": (Decimal("-12.50"), pa.decimal128(9, 2)),
        "count": (Decimal("123"), pa.decimal128(18, 0)),
        "exact": (Decimal("-1234567890123456789.012345678"), pa.decimal128(38, 9)),
        "day": (date(1969, 12, 31), pa.date32()),
        "ms": (NOON, pa.timestamp("ms")),
        "us": (NOON.replace(tzinfo=timezone.utc), pa.timestamp("us", "UTC")),
        "ns": (1709208000123456789, pa.timestamp("ns")),
        "clock": (time(1, 2, 3), pa.time32("ms")),
        "uuid": (UUID("f24f9b64-81fa-49d1-b74e-8c09a6e31c56").bytes, pa.uuid()),
        "blob": (b"\x00\xff", pa.binary()),
        "json": ('{"a":[1]}', pa.json_()),
        "list": ([[1, None], [], None], pa.list_(pa.list_(pa.int32()))),
        "struct": ({"day": date(2024, 1, 2), "tags": ["a"]}, pa.struct({"day": pa.date32(), "tags": pa.list_(pa.string())})),
        "map": ([(1, "one"), (2, None)], pa.map_(pa.int32(), pa.string())),
    }
    save("types", pa.table({name: pa.array([value, None], kind) for name, (value, kind) in types.items()}))
    save("int96", pa.table({"at": [NOON, datetime(1500, 1, 1, 6)]}), use_deprecated_int96_timestamps=True)

    rows = range(ROWS)
    many = pa.table({"n": rows, "name": [f"row {n % 7}" if n % 5 else None for n in rows], "list": [[n] * (n % 3) for n in rows]})
    for codec in ("none", "snappy", "gzip", "zstd", "brotli", "lz4"):
        for version in ("1.0", "2.0"):
            save(f"many-{codec}-{version}", many, compression=codec, data_page_version=version, row_group_size=1100, data_page_size=900)
    save("many-delta", many, use_dictionary=False, column_encoding={"n": "DELTA_BINARY_PACKED", "name": "DELTA_BYTE_ARRAY"})
    save("no-rows", many.slice(0, 0))

    wkb = {"encoding": "WKB", "geometry_types": []}
    save("two-geometries", with_geo(pa.table({"centre": [point(1, 2)], "site": [point(3, 4)]}), "site", centre=wkb, site=wkb))
    save("undeclared", pa.table({"geom": [None, point(3, 4)]}))
    save("lon-lat", pa.table({"lon": [3.0], "lat": [4.0]}))
    save("unknown-crs", with_geo(pa.table({"g": [point(155000, 463000)]}), "g", g={**wkb, "crs": None}))
    ring = [{"x": x, "y": y, "z": 9.0} for x, y in ((0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (0.0, 0.0))]
    native = {"point": ring[1], "linestring": ring, "multipoint": ring, "polygon": [ring], "multilinestring": [ring], "multipolygon": [[ring]]}
    for encoding, shape in native.items():
        save(encoding, with_geo(pa.table({"g": [shape, None]}), "g", g={"encoding": encoding, "geometry_types": []}))

    class Wkb(pa.ExtensionType):
        """pyarrow writes this as Parquet's own GEOMETRY type."""

        def __arrow_ext_serialize__(self):
            return b'{"crs":"EPSG:28992"}'

        @classmethod
        def __arrow_ext_deserialize__(cls, storage, _):
            return cls(storage, "geoarrow.wkb")

    shapes = Wkb(pa.binary(), "geoarrow.wkb").wrap_array(pa.array([point(155000, 463000)]))
    save("own-type", pa.table({"shape": shapes}), store_schema=False)


def read(path):
    table = pq.read_table(path)
    types = {field.name: str(field.type) for field in table.schema}
    return {"types": types, "rows": table.to_pylist(), "geo": json.loads((table.schema.metadata or {}).get(b"geo", "null"))}


def plain(value):
    return value.hex() if isinstance(value, bytes) else value.isoformat()


print(json.dumps({"write": write, "read": read}[sys.argv[1]](sys.argv[2]), default=plain))
