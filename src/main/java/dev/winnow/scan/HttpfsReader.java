package dev.winnow.scan;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Httpfs;
import dev.winnow.http.Http;
import dev.winnow.http.Origin;
import dev.winnow.io.LocalCopy;
import dev.winnow.model.Dates;
import dev.winnow.model.Spans;
import dev.winnow.parquet.ColumnTraits;
import dev.winnow.parquet.Footer;
import dev.winnow.parquet.GeoMetadata;
import dev.winnow.parquet.Pruner;
import dev.winnow.parquet.RowSelection;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Pushdown;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Leaves the reading to DuckDB's httpfs. The footer has come through winnow's own client, since
 * DuckDB would cast every file of a batch to the first one's types silently.
 */
final class HttpfsReader implements ParquetReader {
  private final Engine engine;
  private final Http http;
  private final BoundQuery query;
  private final ParquetReader local;
  private final AtomicBoolean proxyIsSet = new AtomicBoolean();

  /**
   * {@code local} takes the files that are on this machine already, those that need a header with a
   * secret, and those that DuckDB would misread.
   */
  HttpfsReader(Engine engine, Http http, BoundQuery query, ParquetReader local) {
    this.engine = engine;
    this.http = http;
    this.query = query;
    this.local = local;
  }

  @Override
  public List<Planned> plan(Split split, LocalCopy copy, FileContent.Parquet parquet, Dates dates) {
    String location = copy.source().location();
    if (copy.isWhole() || Origin.of(location).isEmpty() || http.isAuthorized(location)) {
      return local.plan(split, copy, parquet, dates);
    }
    if (!proxyIsSet.getAndSet(true)) {
      Httpfs.useProxy(engine, http.proxyFor(location));
    }
    var pushdown = new Pushdown(query, parquet.columns(), dates);
    Footer footer = parquet.footer();
    RowSelection rows =
        new Pruner(
                footer,
                pushdown.condition(
                    query.expectedDays(split.id().key()),
                    column -> GeoMetadata.coveringOf(footer, column)),
                Spans.NONE)
            .selection();
    if (rows.rowCount() == 0
        || ColumnTraits.needsExcerpt(footer, pushdown.neededColumns())
        || pushdown.neededColumns().stream()
            .anyMatch(column -> ColumnTraits.hasInt96(footer, column))) {
      return local.plan(split, copy, parquet, dates);
    }
    long bytes = rows.chunkBytes(pushdown.neededColumns()).size();
    http.traffic().countExternal(bytes);
    var shape = Batch.Shape.whole(parquet.columns(), null, dates);
    // It takes no scratch space, and DuckDB needs many files at once to keep the link busy.
    return List.of(
        new Planned(
            split,
            same -> FetchedSplit.of(split, copy, shape, FetchedSplit.Place.SERVER, bytes / 32)));
  }
}
