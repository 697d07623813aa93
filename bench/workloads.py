"""The race's queries, and the network that they run over."""

from hashlib import md5, sha256
from typing import NamedTuple

NETWORK = dict(total_mbs=110, conn_mbs=25, connect_ms=120, latency_ms=60, api_latency_ms=150)


class Query(NamedTuple):
    select: str
    where: str
    partition_by: str
    group_by: str = ""
    aggregate: str = ""


class Workload(NamedTuple):
    dataset: str
    query: Query
    rivals: tuple = ()  # the peers that are fastest on it

    @property
    def is_csv(self):
        return self.dataset == "csv"

    def sql(self, source):
        select, where, _, group_by, aggregate = self.query
        rows = f"SELECT {select} FROM {source}" + f" WHERE {where}" * bool(where)
        return f"SELECT {group_by}, {aggregate} FROM ({rows}) AS selected GROUP BY {group_by}" if group_by else rows

    def duckdb_sql(self, files):
        return self.sql(f"{'read_csv' if self.is_csv else 'read_parquet'}({files})")


def one_of(column, values):
    return f"{column} IN ({', '.join(map(repr, values))})"


def morning_hour(day):
    return f"local_timestamp BETWEEN '{day} 08:00:00' AND '{day} 08:59:59'"


def in_box(x, y):
    return f"{x} BETWEEN -112.0 AND -109.5 AND {y} BETWEEN 33.0 AND 34.5"


def daily_sum(day):
    # Rounded, since the last digit of a sum of floats depends on their order.
    dwell = "round(sum(minimum_dwell), 2) AS dwell, count(*) AS visits"
    return Query(f"state,city,{day} AS day,minimum_dwell", "", "state", "state,city,day", dwell)


# Ids are derived from their numbers as in tables.py.
PLACE_KEYS = ["pk-" + md5(b"%d" % n).hexdigest()[:12] for n in (1, 12345, 100000, 123456, 654321, 777777)]
DEVICE_IDS = [sha256(b"%d" % n).hexdigest() for n in range(1, 9)]
TENNESSEE = "state = 'tennessee'"
LABELS = "names.main AS name,categories.main AS category"
GRADE = "floor(confidence * 2)::INT AS grade"

RECIPE = Query("local_timestamp,location_name,state,city,naics_code", f"{TENNESSEE} AND naics_code = 712190", "city")
ONE_STATE = Query("*", TENNESSEE, "local_date")
MOST_ROWS = Query("local_timestamp,caid,place_id,state,city,minimum_dwell", "minimum_dwell >= 5", "state")
ONE_BRAND = Query(
    "local_timestamp,caid,location_name,street_address,city,minimum_dwell",
    f"brands = 'Brand 77' AND {TENNESSEE}",
    "city",
)
TWO_HOURS = Query(
    "caid,local_date,latitude,longitude",
    f"{morning_hour('2024-01-03')} OR {morning_hour('2024-01-05')}",
    "local_date",
)
SIX_PLACES = Query("*", one_of("PLACEKEY", PLACE_KEYS), "LOCAL_DATE")
EIGHT_DEVICES = Query("*", one_of("caid", DEVICE_IDS), "local_date")
ONE_SITE = Query("*", "url LIKE 'https://site77.example/%'", "language")
STRUCT_BOX = Query(f"id,{LABELS},geometry,{GRADE}", in_box("bbox.xmin", "bbox.ymin"), "grade")
FLAT_BOX = Query(f"*,{GRADE}", in_box("longitude", "latitude"), "grade")
TWO_FIELDS = Query(LABELS, one_of("categories.main", ["category 7", "category 77"]), "category")

RACE = {
    "recipe": Workload("visits", RECIPE, ("tuned",)),
    "snowflake": Workload("snowflake", RECIPE, ("tuned",)),
    "unindexed": Workload("unindexed", RECIPE, ("tuned",)),
    "small": Workload("small", RECIPE, ("tuned",)),
    "giant": Workload("giant", RECIPE, ("tuned", "polars")),
    "csv": Workload("csv", RECIPE, ("download",)),
    "scattered": Workload("visits", ONE_STATE, ("click",)),
    "bulk": Workload("visits", MOST_ROWS, ("polars",)),
    "brand": Workload("visits", ONE_BRAND, ("tuned", "click")),
    "clustered": Workload("clustered", ONE_STATE, ("click",)),
    "hour": Workload("timeline", TWO_HOURS, ("click",)),
    "needle": Workload("patterns", SIX_PLACES, ("click",)),
    "blind": Workload("unload", SIX_PLACES, ("click",)),
    "required": Workload("required", SIX_PLACES, ("click",)),
    "lists": Workload("lists", SIX_PLACES, ("click",)),
    "device": Workload("bloom", EIGHT_DEVICES, ("click",)),
    "corpus": Workload("corpus", ONE_SITE, ("tuned",)),
    "box": Workload("places", STRUCT_BOX, ("tuned",)),
    "latlon": Workload("places", FLAT_BOX, ("tuned", "click")),
    "field": Workload("places", TWO_FIELDS, ("tuned",)),
}
# These run only when they are named.
SUMS = {
    "sum": Workload("visits", daily_sum("local_date"), ("tuned", "polars")),
    "sum-time": Workload("visits", daily_sum("CAST(local_timestamp AS DATE)"), ("tuned", "polars")),
}
WORKLOADS = RACE | SUMS
