package dev.winnow.scan;

import dev.winnow.app.Session;
import dev.winnow.duckdb.Httpfs;
import dev.winnow.http.Origin;
import dev.winnow.model.Dates;
import dev.winnow.parquet.Excerpt;
import dev.winnow.query.Batch;
import dev.winnow.query.Batch.Form;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Pushdown;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Leaves the reading to DuckDB's httpfs. The footer has come through winnow's own client, since
 * DuckDB would cast every file of a batch to the first one's types silently.
 */
final class HttpfsReader implements ParquetReader {
  private final Session session;
  private final BoundQuery plan;
  private final ParquetReader local;
  private final AtomicBoolean proxyIsSet = new AtomicBoolean();

  /** {@code local} takes the files that are on this machine already. */
  HttpfsReader(Session session, BoundQuery plan, ParquetReader local) {
    this.session = session;
    this.plan = plan;
    this.local = local;
  }

  @Override
  public FetchedSplit read(Split split, Transfer transfer, FileContent.Parquet file, Dates dates) {
    String location = transfer.source().location();
    if (transfer.isWhole() || Origin.of(location).isEmpty()) {
      return local.read(split, transfer, file, dates);
    }
    if (!proxyIsSet.getAndSet(true)) {
      Httpfs.useProxy(session.engine(), session.http().proxyFor(location));
    }
    var pushdown = new Pushdown(plan, file.columns(), dates);
    Excerpt needed =
        Excerpt.of(
            file.footer(),
            pushdown.neededColumns(),
            pushdown.condition(plan.expectedDays(split.file().id().key())));
    if (needed.rowCount() == 0) {
      return local.read(split, transfer, file, dates);
    }
    session.http().traffic().countExternal(needed.spans().size());
    boolean misleading =
        pushdown.filterColumns().stream().anyMatch(file.footer()::hasMisleadingStatistics);
    var shape =
        new Batch.Shape(file.columns(), null, misleading ? Form.MISLEADING : Form.WHOLE, dates);
    // It takes no scratch space, and DuckDB needs many files at once to keep the link busy.
    return new FetchedSplit(
        split, transfer, shape, FetchedSplit.Place.SERVER, needed.spans().size() / 32);
  }
}
