package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.query.BoundQuery;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.IngestedFile.Holding;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells whether a source's rows are those that reading its file now would give. */
public final class Currency {
  private final BoundQuery plan;
  private final Scope scope;
  private final String signature;
  private final boolean trimsDates;

  public Currency(BoundQuery plan, Scope scope) {
    this.plan = plan;
    this.scope = scope;
    this.signature = plan.signature();
    this.trimsDates = plan.trimsDates();
  }

  BoundQuery plan() {
    return plan;
  }

  /** False if it must be read again whatever dates are asked for. */
  boolean isSound(Holding held) {
    return held.state() != IngestedFile.State.NEEDS_REREAD
        && held.source().signature().equals(signature);
  }

  boolean isCurrent(Holding held) {
    IngestedFile source = held.source();
    return isSound(held)
        && (!trimsDates || source.dates().equals(scope.wantedOf(source.file().key())));
  }

  public Set<FileId> currentAmong(List<Holding> holdings) {
    return holdings.stream()
        .filter(this::isCurrent)
        .map(held -> held.source().file())
        .collect(Collectors.toSet());
  }
}
