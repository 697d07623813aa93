#!/usr/bin/env python3
"""Times the commands other than a plain fetch, each beside its nearest peer: others.py DATA WINNOW [CASE ...]

DATA holds the race's datasets. The two outsize ones are made there when they are first needed.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import HERE, Service
from workloads import NETWORK

COLUMNS = "local_timestamp,location_name,state,city,naics_code"
PRELUDE = f"import sys; sys.path.insert(0, {str(HERE)!r}); import peers; from workloads import Query, Workload\n"


def make_outsize(data):
    """One file of 500 columns in 200 row groups, and one of over 2 GB."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    wide, huge = (data / name / "2024-01-01" / "data.snappy.parquet" for name in ("wide", "huge"))
    for file in (wide, huge):
        file.parent.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(1)
    columns = {f"c{i}": random.integers(0, 1000, 400_000) if i else np.arange(400_000) for i in range(500)}
    pq.write_table(pa.table(columns), wide, row_group_size=2000)
    day = pq.read_table(next((data / "clustered" / "2024-01-01").iterdir()))
    with pq.ParquetWriter(huge, day.schema, compression="snappy") as writer:
        for _ in range(18):
            writer.write_table(day, row_group_size=450_000)


def python(code):
    return [sys.executable, "-c", PRELUDE + code]


def cases(data, winnow, service, work):
    """For each case, winnow's command and its peer's. `verify` checks the folder of the case before it."""

    def links(dataset):
        return f"list(peers.list_links({service.api!r}, {service.key!r}, {dataset!r}))"

    def pull(dataset, select, where, partition_by, *flags):
        out = tempfile.mkdtemp(dir=work) if dataset != "visits" else work / "partitions"
        query = f"Workload({dataset!r}, Query({select!r}, {where!r}, {partition_by!r}))"
        rows = flags or ("--where", where)
        ours = [winnow, "fetch", "--dataset", service.url(dataset), "--select", select, *rows]
        peer = f"peers.PEERS['tuned']({query}, {links(dataset)}, {tempfile.mkdtemp(dir=work)!r})"
        return [*ours, "--partition-by", partition_by, "--out", out], python(peer)

    def download(dataset):
        peer = f"""from concurrent.futures import ThreadPoolExecutor; from urllib.request import urlopen; import shutil
def save(job): shutil.copyfileobj(urlopen(job[1]), open(f'{work}/{dataset}{{job[0]}}', 'wb'), 1 << 20)
list(ThreadPoolExecutor(8).map(save, enumerate({links(dataset)})))"""
        return [winnow, "download", "--dataset", service.url(dataset), "--out", work / dataset], python(peer)

    def local(command, path, sql):
        peer = f"import duckdb; duckdb.sql(\"CREATE VIEW data AS FROM '{path}'\"); duckdb.sql({sql!r}).fetchall()"
        return [winnow, command, path, *([sql] if command == "query" else [])], python(peer)

    ids = work / "ids.txt"
    with ids.open("w") as file:  # line by line, because a child's peak memory starts at its parent's
        file.writelines(f"pk-{i * 2654435761 % 16**12:012x}\n" for i in range(999_999))
        file.write("pk-827ccb0eea8a\n")
    listed = f"PLACEKEY IN (FROM read_csv('{ids}', header = false))"
    by_city = "SELECT city, count(*), avg(minimum_dwell) FROM data GROUP BY city"
    exact = "SELECT count(COLUMNS(*)), count(DISTINCT COLUMNS(*)), min(COLUMNS(*)), max(COLUMNS(*)) FROM data"
    checksums = (
        f"import pathlib, zlib; [zlib.crc32(f.read_bytes()) for f in pathlib.Path('{work}/partitions').glob('*/*')]"
    )
    return {
        "download": download("csv"),
        "download-small": download("small"),
        "query": local("query", f"{data}/visits/*/*.parquet", by_city),
        "query-small": local("query", f"{data}/small/2024-01-01/*.parquet", by_city),
        "profile": local("profile", f"{data}/visits/2024-01-0*/*.parquet", exact),
        "million-ids": pull("patterns", "*", listed, "LOCAL_DATE", "--in", f"PLACEKEY={ids}"),
        "partitions": pull("visits", COLUMNS, "naics_code = 712190", "city"),
        "verify": ([winnow, "verify", work / "partitions"], python(checksums)),
        "wide": pull("wide", "c0,c1,c250,c499", "c1 < 10", "c1"),
        "huge": pull("huge", COLUMNS, "naics_code = 712190", "state"),
    }


def measure(command, service):
    service.reset()
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=service.environment)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - started
    if status:
        sys.exit(f"failed: {command}")
    return f"{seconds:6.1f} s {service.stat('bytes') / 1e6:6.0f} MB moved {usage.ru_maxrss / 1024:5.0f} MB memory"


def main():
    if sys.argv[1] == "--outsize":
        return make_outsize(Path(sys.argv[2]))
    data, winnow, chosen = Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:]
    if not (data / "huge").exists():
        # In a process of its own, because a child's peak memory starts at its parent's.
        subprocess.run([sys.executable, __file__, "--outsize", data], check=True)
    with Service(data, **NETWORK) as service, tempfile.TemporaryDirectory() as work:
        for name, (ours, peer) in cases(data, winnow, service, Path(work)).items():
            if not chosen or name in chosen:
                print(f"{name:15} winnow {measure(ours, service)}   peer {measure(peer, service)}", flush=True)


if __name__ == "__main__":
    main()
