package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Spans;
import dev.winnow.scan.Split;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.publish.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is left to do for a folder to mirror a source. It alone decides when a run is done: {@code
 * fetch} and {@code download} work until it has no work, and a dry run prints it.
 *
 * @param toList days of which the plan must see the partitions first; if there are any, all else is
 *     empty
 * @param files every file that the run answers for: those in the range, and those of repairs
 * @param toRead those of them that this run must read
 * @param deferred those that must be read too, but not by this sample or shard
 * @param change what can be published and removed now
 * @param leaving every held file that will be removed, once its replacements are read
 * @param toKeep all the withdrawn files whose rows stay, if the folder must record other ones than
 *     it has
 * @param arrivals the files that this run adds or puts in the place of others
 * @param withdrawals what is gone from the source, and whether that stops the run
 */
public record SyncPlan(
    Dates toList,
    List<Split> files,
    List<Split> toRead,
    List<Split> deferred,
    Change change,
    List<Holding> leaving,
    Optional<Spans> toKeep,
    Map<FileId, Arrival> arrivals,
    Withdrawals withdrawals) {
  /** A file that is read again as it was is neither. */
  public enum Arrival {
    NEW,
    REVISED
  }

  /** Pure: it looks at nothing but its arguments. */
  public static SyncPlan of(SyncState state, Listing listing, Scope scope, SyncPolicy policy) {
    return new PlanBuilder(state, listing, scope, policy).build();
  }

  static SyncPlan toList(Dates days) {
    return new SyncPlan(
        days,
        List.of(),
        List.of(),
        List.of(),
        new Change(Spans.NONE, Spans.NONE, Map.of()),
        List.of(),
        Optional.empty(),
        Map.of(),
        Withdrawals.NONE);
  }

  boolean hasWork() {
    return !toList.isEmpty() || !toRead.isEmpty() || !change.isEmpty() || toKeep.isPresent();
  }

  /** Whether every file has been read, by this run or another. */
  boolean hasReadAll() {
    return toRead.isEmpty() && deferred.isEmpty();
  }

  public List<SourceFile> sourceFiles() {
    return files.stream().map(Split::file).toList();
  }
}
