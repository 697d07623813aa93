package dev.winnow.scan;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Httpfs;
import dev.winnow.http.Http;
import dev.winnow.http.Origin;
import dev.winnow.model.Dates;
import dev.winnow.parquet.ColumnTraits;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.Footer;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Pushdown;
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
   * {@code local} takes the files that are on this machine already, and those that DuckDB would
   * misread.
   */
  HttpfsReader(Engine engine, Http http, BoundQuery query, ParquetReader local) {
    this.engine = engine;
    this.http = http;
    this.query = query;
    this.local = local;
  }

  @Override
  public FetchedSplit read(Split split, OpenFile file, FileContent.Parquet parquet, Dates dates) {
    String location = file.copy().source().location();
    if (file.copy().isWhole() || Origin.of(location).isEmpty()) {
      return local.read(split, file, parquet, dates);
    }
    if (!proxyIsSet.getAndSet(true)) {
      Httpfs.useProxy(engine, http.proxyFor(location));
    }
    var pushdown = new Pushdown(query, parquet.columns(), dates);
    Excerpt needed =
        Excerpt.of(
            parquet.footer(),
            pushdown.neededColumns(),
            pushdown.condition(query.expectedDays(split.file().id().key())));
    Footer footer = parquet.footer();
    if (needed.rowCount() == 0
        || ColumnTraits.needsExcerpt(footer, pushdown.neededColumns())
        || pushdown.neededColumns().stream()
            .anyMatch(column -> ColumnTraits.hasInt96(footer, column))) {
      return local.read(split, file, parquet, dates);
    }
    http.traffic().countExternal(needed.spans().size());
    var shape = Batch.Shape.whole(parquet.columns(), null, dates);
    // It takes no scratch space, and DuckDB needs many files at once to keep the link busy.
    return FetchedSplit.of(
        split, file, shape, FetchedSplit.Place.SERVER, needed.spans().size() / 32);
  }
}
