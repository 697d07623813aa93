package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.PartialPartition;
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
  private final boolean handPicked;
  private final List<FileId> withdrawn = new ArrayList<>();
  private final List<String> undecided = new ArrayList<>();
  private final Set<String> conflicts = new LinkedHashSet<>();
  private final List<String> leftOut = new ArrayList<>();
  private final List<Holding> newlyKept = new ArrayList<>();

  /** In a {@code handPicked} list, a new file need not be meant to replace any. */
  WithdrawalRule(Withdrawn choice, boolean handPicked) {
    this.choice = choice;
    this.handPicked = handPicked;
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
   * @param before null if all the files that it listed then were published
   */
  Fate ofLostFiles(
      Partition partition, Partition.Difference difference, @Nullable PartialPartition before) {
    List<Holding> kept = difference.lost().stream().filter(Holding::kept).toList();
    List<Holding> lost = difference.lost().stream().filter(holding -> !holding.kept()).toList();
    Function<List<Holding>, List<String>> names =
        open -> open.stream().map(holding -> holding.file().toString()).toList();
    if (handPicked || difference.lost().isEmpty()) {
      return withdraw(difference.lost(), false, names);
    }
    boolean mayHaveGained =
        !difference.gained().isEmpty()
            && (before == null
                || !(listedThen(partition, lost).equals(before)
                    || listedThen(partition, difference.lost()).equals(before)));
    boolean revised =
        (!partition.isFolder() && difference.isRefresh())
            || (mayHaveGained
                && (before == null || partition.listed.size() > before.files() - lost.size()));
    if (revised && (kept.isEmpty() || (partition.isDated() && difference.unchanged() == 0))) {
      return new Fate(List.of(), difference.lost(), true);
    }

    // After a revision the kept rows may be there again. Without dates, that is likely only if
    // other files were replaced too.
    Fate fate =
        revised
            ? withdraw(kept, !lost.isEmpty(), names)
            : withdraw(difference.lost(), false, names);
    if ((revised || mayHaveGained)
        && !fate.staying().isEmpty()
        && (partition.isDated() || (!revised && !lost.isEmpty()))) {
      cannotKeep(partition, "its new files");
    }
    if (revised) {
      fate.leaving().addAll(lost);
    }
    return new Fate(fate.staying(), fate.leaving(), revised && !lost.isEmpty());
  }

  /**
   * What the partition listed earlier, if all that has happened since is the loss of these files.
   */
  private static PartialPartition listedThen(Partition partition, List<Holding> lost) {
    return PartialPartition.of(
        Stream.concat(partition.listedIds().stream(), lost.stream().map(Holding::file)).toList());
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

  Withdrawals withdrawals(boolean anotherList) {
    return new Withdrawals(withdrawn, undecided, List.copyOf(conflicts), leftOut, anotherList);
  }
}
