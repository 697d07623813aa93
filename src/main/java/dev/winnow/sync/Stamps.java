package dev.winnow.sync;

import dev.winnow.duckdb.Engine;
import dev.winnow.source.Catalog;
import dev.winnow.store.Staging;
import dev.winnow.store.journal.Provenance;
import dev.winnow.support.Clock;
import dev.winnow.support.Release;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Says of each file that is read now from which version of the dataset it came. */
public final class Stamps {
  private final Catalog catalog;
  private final String startedAt;
  private final @Nullable Engine engine;

  /** {@code engine} is null for a download. */
  public Stamps(Catalog catalog, Clock clock, @Nullable Engine engine) {
    this.engine = engine;
    this.catalog = catalog;
    this.startedAt = clock.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  Staging.Stamp stamp(String signature) {
    return new Staging.Stamp(
        signature,
        catalog.partitioning(),
        new Provenance(
            catalog.description(),
            startedAt,
            Release.VERSION,
            engine == null ? null : engine.version()));
  }
}
