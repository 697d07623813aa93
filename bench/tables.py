"""The synthetic tables, as DuckDB queries. Each function gives `rows` rows, numbered from `first`."""

from typing import NamedTuple

STATES = """california texas florida new_york pennsylvania illinois ohio georgia north_carolina michigan new_jersey
virginia washington arizona tennessee massachusetts indiana missouri maryland wisconsin colorado minnesota
south_carolina alabama louisiana kentucky oregon oklahoma connecticut utah iowa nevada arkansas mississippi kansas
new_mexico nebraska idaho west_virginia hawaii new_hampshire maine montana rhode_island delaware south_dakota
north_dakota alaska vermont wyoming""".split()
NAICS = [722511, 722513, 445110, 447110, 452319, 712190, 713940, 611110, 621111, 813110, 721110, 531120]


class World(NamedTuple):
    """What the rows are drawn from."""

    seed: int
    devices: int = 30_000_000
    brands: int = 5000
    sites: int = 4000
    map_step: int = 1  # cells of the map from one feature to the next


def visits(day, first, rows, world):
    """One row per device visit; every column about a place follows from the place's number."""
    states = [s.replace("_", " ") for s in STATES]
    return f"""
    WITH v AS (SELECT i, hash(i, {world.seed}) AS h, (hash(i, {world.seed}, 'p') % 2000000)::BIGINT AS place
               FROM range({first}, {first + rows}) t(i)),
         p AS (SELECT *, floor(pow(hash(place, {world.seed}) % 10000 / 10000, 1.8) * 50)::INT AS s FROM v)
    SELECT epoch(DATE '{day}')::BIGINT + (h % 86400)::BIGINT + 18000 AS utc_timestamp,
           TIMESTAMP '{day}' + to_seconds((h % 86400)::BIGINT) AS local_timestamp,
           DATE '{day}' AS local_date,
           sha256((h % {world.devices})::VARCHAR) AS caid,
           ['idfa', 'aaid'][(h % 2)::INT + 1] AS id_type,
           'Place ' || left(md5(place::VARCHAR), 10) AS location_name,
           'Category ' || hash(place, 'n') % 12 AS top_category,
           'Sub-category ' || hash(place, 'n') % 96 AS sub_category,
           (place % 9000 + 1) || ' ' || left(md5('s' || place), 8) || ' Street' AS street_address,
           'City ' || s || '-' || hash(place, 'c') % 40 AS city,
           {states}[s + 1] AS state,
           {NAICS}[(hash(place, 'n') % 12)::INT + 1] AS naics_code,
           CASE WHEN place % 3 = 0 THEN 'Brand ' || hash(place, 'b') % {world.brands} END AS brands,
           lpad((s * 1900 + hash(place, 'z') % 700)::VARCHAR, 5, '0') AS zipcode,
           (h >> 20) % 24000 / 100 AS minimum_dwell,
           'sg:' || md5('id' || place) AS place_id,
           left(md5('g' || s || '-' || hash(place, 'c') % 40), 5) AS geohash_5,
           lpad((s + 1)::VARCHAR, 2, '0') || lpad((hash(place, 'k') % 4000)::VARCHAR, 10, '0') AS census_block_group,
           25 + s * 0.45 + hash(place, 'y') % 1000000 / 1e6 AS latitude,
           -120 + s * 0.9 + hash(place, 'x') % 1000000 / 1e6 AS longitude
    FROM p"""


def patterns(day, first, rows, world):
    """One row per place and month, wide: most bytes are JSON text. Names are upper case."""
    states = [s.replace("_", " ") for s in STATES]
    return f"""
    WITH p AS (SELECT i AS place, hash(i, '{day}', {world.seed}) AS h FROM range({first}, {first + rows}) t(i))
    SELECT 'pk-' || left(md5(place::VARCHAR), 12) AS PLACEKEY,
           DATE '{day}' AS LOCAL_DATE,
           'Place ' || left(md5('n' || place), 10) AS LOCATION_NAME,
           {states}[(hash(place, {world.seed}) % 50)::INT + 1] AS REGION,
           {NAICS}[(hash(place, 'n') % 12)::INT + 1] AS NAICS_CODE,
           (h % 5000)::INT AS RAW_VISIT_COUNTS,
           to_json([hash(h, d) % 200 FOR d IN range(31)])::VARCHAR AS VISITS_BY_DAY,
           to_json([hash(h, d, 1) % 90 FOR d IN range(24)])::VARCHAR AS POPULARITY_BY_HOUR,
           '{{' || array_to_string(['"' || lpad((hash(h, d, 2) % 560000000000)::VARCHAR, 12, '0') || '":'
                   || 4 + hash(h, d) % 30 FOR d IN range(1 + (h % 50)::INT)], ',') || '}}' AS VISITOR_HOME_CBGS
    FROM p"""


def decimal_visits(*args):
    """Snowflake has no integer type, so it unloads whole numbers as decimals."""
    return recast(visits(*args), utc_timestamp="DECIMAL(38, 0)", naics_code="DECIMAL(38, 0)")


def nested_patterns(*args):
    """The patterns' JSON, parsed into lists and a map."""
    types = dict(VISITS_BY_DAY="INT[]", POPULARITY_BY_HOUR="INT[]", VISITOR_HOME_CBGS="JSON::MAP(VARCHAR, INT)")
    return recast(patterns(*args), **types)


def recast(query, **types):
    casts = ", ".join(f"{column}::{kind} AS {column}" for column, kind in types.items())
    return f"SELECT * REPLACE ({casts}) FROM ({query})"


def map_features(_day, first, rows, world):
    """Nested rows like Overture's. They follow a Z-order curve, so that a row group covers a small area."""
    column, line = (" | ".join(f"((cell >> {n + axis}) & {1 << n})" for n in range(11)) for axis in (0, 1))
    return f"""
    WITH cells AS (SELECT i * {world.map_step} AS cell, hash(i, {world.seed}) AS h
                   FROM range({first}, {first + rows}) t(i)),
         points AS (SELECT h, (({column}) + h % 100 / 100) / 35 - 125 AS lon,
                              (({line}) + (h >> 8) % 100 / 100) / 85 + 25 AS lat FROM cells)
    SELECT md5(h::VARCHAR) AS id,
           unhex('0101000000' || md5('g' || h)) AS geometry,
           struct_pack(xmin := lon::FLOAT, xmax := (lon + 0.001)::FLOAT,
                       ymin := lat::FLOAT, ymax := (lat + 0.001)::FLOAT) AS bbox,
           lon AS longitude,
           lat AS latitude,
           struct_pack(main := 'Place ' || left(md5('n' || h), 8),
                       "local" := [md5('l' || h || n) FOR n IN range((h % 5)::INT)],
                       rules := [struct_pack(variant := 'short', value := md5('r' || h || n))
                                 FOR n IN range((h % 3)::INT)]) AS names,
           struct_pack(main := 'category ' || h % 300,
                       others := ['category ' || hash(h, n) % 300 FOR n IN range(2)]) AS categories,
           [struct_pack(dataset := 'set ' || h % 4, record := md5('s' || h || n))
            FOR n IN range(1 + (h % 2)::INT)] AS sources,
           (h >> 16) % 1000 / 1000 AS confidence
    FROM points"""


def web_pages(_day, first, rows, world):
    """A crawl like FineWeb, whose text outweighs all its other columns."""
    word = "left(md5((hash(h, n) % 40000)::VARCHAR), 3 + n % 6)"
    return f"""
    SELECT array_to_string([{word} FOR n IN range(100 + (h % 700)::INT)], ' ') AS text,
           'urn:' || md5(h::VARCHAR) AS id,
           format('https://site{{}}.example/{{}}', (h >> 9) % {world.sites}, left(md5('u' || h), 12)) AS url,
           CASE (h >> 30) % 3 WHEN 0 THEN 'en' WHEN 1 THEN 'de' ELSE 'fr' END AS language,
           (h >> 20) % 1000 / 1000 AS score
    FROM (SELECT hash(i, {world.seed}) AS h FROM range({first}, {first + rows}) t(i))"""
