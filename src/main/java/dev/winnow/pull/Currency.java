package dev.winnow.pull;

import dev.winnow.engine.Plan;
import dev.winnow.model.FileId;
import dev.winnow.store.Source;
import dev.winnow.store.Source.Held;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells whether a source's rows are those that reading its file now would give. */
final class Currency {
  private final Plan plan;
  private final Scope scope;
  private final String signature;
  private final boolean trimsDates;

  Currency(Plan plan, Scope scope) {
    this.plan = plan;
    this.scope = scope;
    this.signature = plan.signature();
    this.trimsDates = plan.trimsDates();
  }

  Plan plan() {
    return plan;
  }

  /** False if it must be read again whatever dates are asked for. */
  boolean isSound(Held held) {
    return held.state() != Source.State.LOST && held.source().signature().equals(signature);
  }

  boolean isCurrent(Held held) {
    Source source = held.source();
    return isSound(held)
        && (!trimsDates || source.dates().equals(scope.wantedOf(source.file().key())));
  }

  Set<FileId> currentAmong(List<Held> holdings) {
    return holdings.stream()
        .filter(this::isCurrent)
        .map(held -> held.source().file())
        .collect(Collectors.toSet());
  }
}
