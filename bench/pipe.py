"""Runs DuckDB behind a pipe: one JSON request a line in, one JSON answer a line out."""
import json
import sys
import time

import duckdb


def text(cell):
    if cell is None:
        return None
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


database = duckdb.connect()
database.execute("set enable_progress_bar = false")
for line in sys.stdin:
    began = time.perf_counter_ns()
    try:
        rows = database.execute(json.loads(line)).fetchall()
        elapsed = time.perf_counter_ns() - began
        answer = {"elapsed": elapsed, "rows": [[text(cell) for cell in row] for row in rows]}
    except duckdb.Error as error:
        answer = {"error": str(error)}
    print(json.dumps(answer), flush=True)
