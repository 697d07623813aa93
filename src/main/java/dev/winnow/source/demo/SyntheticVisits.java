package dev.winnow.source.demo;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.Locale;

/** Makes up the demo's visits. Every value follows from the row's number, so runs agree. */
final class SyntheticVisits {
  private static final int ROWS = 60_000;

  private SyntheticVisits() {}

  /** The rows come state by state, so that statistics can rule out most row groups. */
  static void write(Engine engine, YearMonth month, Path file) {
    String rows =
        String.format(
            Locale.ROOT,
            """
            WITH towns AS (
              SELECT ['alabama', 'california', 'georgia', 'illinois', 'kentucky', 'massachusetts',
                      'new york', 'ohio', 'tennessee', 'texas'] AS states,
                     ['Birmingham', 'Mobile', 'Huntsville', 'Fresno', 'Oakland', 'San Diego',
                      'Atlanta', 'Macon', 'Savannah', 'Chicago', 'Peoria', 'Rockford',
                      'Lexington', 'Louisville', 'Paducah', 'Boston', 'Lowell', 'Worcester',
                      'Albany', 'Buffalo', 'Rochester', 'Akron', 'Dayton', 'Toledo',
                      'Knoxville', 'Memphis', 'Nashville', 'Austin', 'Dallas', 'El Paso'] AS cities,
                     [712190, 722511, 445110, 447110, 713940] AS codes,
                     ['Park', 'Diner', 'Grocery', 'Fuel Stop', 'Gym'] AS kinds),
            draws AS (
              SELECT i * 10 // %2$d AS home, md5('%1$s/' || i) AS device,
                     CAST(md5_number_lower('%1$s/' || i) >> 8 AS BIGINT) AS draw
              FROM range(%2$d) numbers(i)),
            visits AS (
              SELECT *, draw %% 900 AS place, home * 3 + draw %% 3 AS town,
                     TIMESTAMP '%1$s-01' + to_seconds(draw // 900 %% (%3$d * 86400)) AS arrived
              FROM draws)
            SELECT CAST(arrived AS DATE) AS local_date, arrived AS local_timestamp, device AS device_id,
                   'Demo ' || kinds[place %% 5 + 1] || ' ' || place AS location_name,
                   codes[place %% 5 + 1] AS naics_code, cities[town + 1] AS city, states[home + 1] AS state,
                   lpad(CAST(town * 3000 + place %% 40 + 1001 AS VARCHAR), 5, '0') AS zipcode,
                   draw // 7 %% 1200 / 10 AS dwell_minutes,
                   round(30 + town * 0.4 + place / 9000, 5) AS latitude,
                   round(-118 + town * 1.5 + place * 7 %% 900 / 9000, 5) AS longitude
            FROM visits, towns
            """,
            month,
            ROWS,
            month.lengthOfMonth());
    engine.run(
        "COPY ("
            + rows
            + ") TO "
            + Sql.text(file)
            + " (FORMAT parquet, COMPRESSION snappy, ROW_GROUP_SIZE 6144)");
  }
}
