"""Records what SQLite answers. Add a case to sqlite.json with a null answer, then run: python3 record.py"""

import json
import pathlib
import sqlite3

path = pathlib.Path(__file__).with_name("sqlite.json")
record = json.loads(path.read_text(encoding="utf-8"))
types = {"boolean": "INTEGER", "int32": "INTEGER", "int64": "INTEGER", "float": "REAL"}
db = sqlite3.connect(":memory:")
columns = ", ".join(f'"{name}" {types.get(kind, "TEXT")}' for name, kind in record["fields"].items())
db.execute(f"CREATE TABLE places ({columns})")
db.executemany(f"INSERT INTO places VALUES ({', '.join('?' * len(record['fields']))})", record["rows"])


def statement(clauses):
    words = {"select": "SELECT", "from": "FROM", "where": "WHERE", "group_by": "GROUP BY", "having": "HAVING", "sort": "ORDER BY"}
    parts = {**clauses, "from": ["places"]}
    return " ".join(f"{word} {', '.join(parts[key])}" for key, word in words.items() if key in parts)


def lines(items):
    return ",\n".join("    " + json.dumps(item, ensure_ascii=False) for item in items)


expressions = [[text, [row[0] for row in db.execute(f"SELECT {text} FROM places")]] for text, _ in record["expressions"]]
queries = [[clauses, db.execute(statement(clauses)).fetchall()] for clauses, _ in record["queries"]]
path.write_text(
    f'{{\n  "sqlite": "{sqlite3.sqlite_version}",\n  "fields": {json.dumps(record["fields"])},\n'
    f'  "rows": [\n{lines(record["rows"])}\n  ],\n  "expressions": [\n{lines(expressions)}\n  ],\n'
    f'  "queries": [\n{lines(queries)}\n  ]\n}}\n',
    encoding="utf-8",
)
