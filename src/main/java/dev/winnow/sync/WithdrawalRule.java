package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.store.journal.Holding;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the fate of published files that the source no longer lists. Licensed data often cannot
 * be had again, so rows leave only for their replacements or at the user's word.
 */
final class WithdrawalRule {
  /** What becomes of a partition's lost files, and whether new files are what replaces them. */
  record Fate(List<Holding> staying, List<Holding> leaving, boolean isRevision) {}

  private final Withdrawn choice;
  private final boolean anotherList;
  private final List<FileId> withdrawn = new ArrayList<>();
  private final List<String> undecided = new ArrayList<>();
  private final Set<String> conflicts = new LinkedHashSet<>();
  private final List<String> leftOut = new ArrayList<>();
  private final List<Holding> newlyKept = new ArrayList<>();

  /**
   * {@code anotherList} says that the user's list of URLs has no file in common with the folder,
   * and so revises none.
   */
  WithdrawalRule(Withdrawn choice, boolean anotherList) {
    this.choice = choice;
    this.anotherList = anotherList;
  }

  Fate ofGonePartition(Partition partition) {
    return withdraw(
        partition.published(),
        false,
        open -> List.of(partition + " (" + Words.count(open.size(), "file") + ")"));
  }

  /**
   * For a partition that is still listed.
   *
   * @param listedBefore how many files it had when only some were published; null if all were
   */
  Fate ofLostFiles(
      Partition partition, Partition.Difference difference, @Nullable Integer listedBefore) {
    List<Holding> kept = difference.lost().stream().filter(Holding::kept).toList();
    List<Holding> lost = difference.lost().stream().filter(holding -> !holding.kept()).toList();
    boolean gained =
        !difference.gained().isEmpty()
            && (listedBefore == null || partition.listed.size() > listedBefore - lost.size());
    boolean revised = !anotherList && (gained || difference.isRefresh());
    Function<List<Holding>, List<String>> names =
        open -> open.stream().map(holding -> holding.file().toString()).toList();
    if (!revised || difference.lost().isEmpty()) {
      return withdraw(difference.lost(), false, names);
    } else if (kept.isEmpty() || (partition.isDated() && difference.unchanged() == 0)) {
      return new Fate(List.of(), difference.lost(), true);
    }
    // The new files may hold the kept rows again. Without dates, that is likely only after a
    // renaming.
    if (partition.isDated() && choice != Withdrawn.REMOVE) {
      cannotKeep(partition, "its new files");
    }
    Fate ofKept = withdraw(kept, !lost.isEmpty(), names);
    return new Fate(
        ofKept.staying(),
        Stream.concat(lost.stream(), ofKept.leaving().stream()).toList(),
        !lost.isEmpty());
  }

  private Fate withdraw(
      List<Holding> files, boolean askAgain, Function<List<Holding>, List<String>> names) {
    var fate = new Fate(new ArrayList<>(), new ArrayList<>(), false);
    List<Holding> open = new ArrayList<>();
    for (Holding holding : files) {
      boolean leaves = choice == Withdrawn.REMOVE || !holding.hasRows();
      (leaves ? fate.leaving() : fate.staying()).add(holding);
      if (leaves || !holding.kept()) {
        withdrawn.add(holding.file());
      }
      if (!leaves && choice == Withdrawn.STOP && (askAgain || !holding.kept())) {
        open.add(holding);
      } else if (!leaves && !holding.kept()) {
        newlyKept.add(holding);
      }
    }
    if (!open.isEmpty()) {
      undecided.addAll(names.apply(open));
    }
    return fate;
  }

  /** Notes that a listed partition is not read, since kept rows stand for it. */
  void leaveOut(Partition listed, Partition kept) {
    leftOut.add(listed + " (for " + kept + ")");
  }

  void cannotKeep(Partition kept, String rival) {
    conflicts.add(kept + " beside " + rival);
  }

  List<Holding> newlyKept() {
    return newlyKept;
  }

  Withdrawals withdrawals() {
    return new Withdrawals(withdrawn, undecided, List.copyOf(conflicts), leftOut, anotherList);
  }
}
