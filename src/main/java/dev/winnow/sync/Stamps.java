package dev.winnow.sync;

import dev.winnow.source.Catalog;
import dev.winnow.store.Staging;
import dev.winnow.store.journal.Provenance;
import dev.winnow.support.Clock;
import java.time.temporal.ChronoUnit;

/** Says of each file that is read now from which version of the dataset it came. */
public final class Stamps {
  private final Catalog catalog;
  private final String startedAt;

  public Stamps(Catalog catalog, Clock clock) {
    this.catalog = catalog;
    this.startedAt = clock.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  Staging.Stamp stamp(String signature) {
    return new Staging.Stamp(
        signature, catalog.partitioning(), new Provenance(catalog.description(), startedAt));
  }
}
