package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.scan.Split;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a user should know of a run that has gone ahead. */
public final class SyncNotes {
  private static final int MANY_ROWS = 20;

  private SyncNotes() {}

  /** A dry run says these too. */
  public static List<String> ofPlan(SyncPlan plan, Scope scope) {
    List<String> notes = new ArrayList<>();
    Partitioning partitioning = scope.partitioning();
    if (plan.files().isEmpty()
        && partitioning.kind() != Partitioning.Kind.NONE
        && plan.withdrawals().leftOut().isEmpty()) {
      notes.add(
          "no files are in this range. The dataset has partitions from %s to %s."
              .formatted(partitioning.firstKey(), partitioning.lastKey()));
    }
    scope
        .skippedPeriod()
        .ifPresent(period ->
            notes.add(
                "--partition-key-after chooses whole partitions, so the %s that starts on %s is left out. --from takes part of one."
                    .formatted(partitioning.kind(), period.first())));
    plan.withdrawals().note().ifPresent(notes::add);
    return notes;
  }

  /**
   * Names the source's partitions that gave no row, where the others gave so many that chance is no
   * likely cause.
   */
  public static Optional<String> emptyPartitions(StoreState state, SyncPlan plan) {
    Set<FileId> untrimmed =
        plan.files().stream()
            .filter(split -> split.dates().isAll() || split.id().key() == null)
            .map(Split::id)
            .collect(Collectors.toSet());
    Map<String, Long> rows =
        state.published().stream()
            .filter(holding -> untrimmed.contains(holding.file()))
            .collect(
                Collectors.groupingBy(
                    holding -> Partition.nameOf(holding.file()),
                    TreeMap::new,
                    Collectors.summingLong(state.rowsBySource())));
    List<String> empty =
        rows.keySet().stream().filter(name -> rows.getOrDefault(name, 0L) == 0).toList();
    long others = rows.size() - (long) empty.size();
    long mean = rows.values().stream().mapToLong(Long::longValue).sum() / Math.max(1, others);
    // A partial result may stand for any number of rows.
    if (empty.isEmpty() || mean < (state.isAggregated() ? 1 : MANY_ROWS)) {
      return Optional.empty();
    }
    return Optional.of(
        "%s of the source gave no row, and %s did%s: %s. If a value is spelled otherwise there, `winnow profile` of those shows it."
            .formatted(
                Words.count(empty.size(), "partition"),
                Words.number(others),
                state.isAggregated() ? "" : ", about " + Words.number(mean) + " each",
                Words.some(empty, 6, ", ")));
  }

  /** {@code withdrawn} are the files that this run found withdrawn. */
  static List<String> ofFolder(Store store, Set<FileId> withdrawn) {
    List<String> notes = new ArrayList<>();
    StoreState state = store.state();
    List<FileId> beyondRepair =
        state.holdings().stream()
            .filter(holding -> holding.state() == Holding.State.NEEDS_REREAD && holding.kept())
            .map(Holding::file)
            .filter(withdrawn::contains)
            .toList();
    if (!beyondRepair.isEmpty()) {
      notes.add(
          "some rows of %s were lost or have changed their type, and cannot be restored, since the source has withdrawn them.%s"
              .formatted(
                  Words.some(beyondRepair, 3, ", "),
                  Files.exists(store.folder().damaged())
                      ? " The damaged files are in " + store.folder().damaged() + "."
                      : ""));
    }
    mixedVersions(state.versions()).ifPresent(notes::add);
    return notes;
  }

  /** Empty unless the files were read from several versions of the dataset. */
  public static Optional<String> mixedVersions(List<StoreState.Version> versions) {
    List<String> counts =
        versions.stream()
            .map(version ->
                Objects.requireNonNullElse(version.dataset().version(), "not recorded")
                    + " ("
                    + Words.count(version.files(), "file")
                    + ")")
            .toList();
    return counts.size() < 2
        ? Optional.empty()
        : Optional.of(
            "the source files were read from several versions of the dataset: "
                + Words.some(counts, 3, ", ")
                + ". `winnow verify --json` has each one's citation.");
  }
}
