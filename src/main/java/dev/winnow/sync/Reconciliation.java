package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.model.Spans;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.IngestedFile.Holding;
import dev.winnow.store.journal.IngestedFile.State;
import dev.winnow.store.publish.Publisher.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Compares what the store holds with a complete listing.
 *
 * <p>Nothing tells which new file took a renamed one's place. So within a partition, old rows leave
 * and new rows enter in one change, once all its files have been read.
 *
 * @param change what can be published now
 * @param missing the listed files that have not been read as they are now
 */
record Reconciliation(Change change, List<SourceFile> missing) {
  /**
   * Works it out.
   *
   * @param isCovered whether the listing would show the source's file if it still existed
   * @param isCurrent whether the source was read with today's dates and types
   */
  static Reconciliation of(
      List<Holding> holdings,
      List<SourceFile> listing,
      Predicate<IngestedFile> isCovered,
      Predicate<Holding> isCurrent) {
    Set<FileId> listed = listing.stream().map(SourceFile::id).collect(Collectors.toSet());
    Set<String> listedKeys =
        listed.stream().map(FileId::partitionKeyOrEmpty).collect(Collectors.toSet());
    Map<FileId, Holding> keepers = new HashMap<>();
    List<Holding> stale = new ArrayList<>();
    for (Holding held : holdings) {
      FileId file = held.source().file();
      if (listed.contains(file) && isCurrent.test(held)) {
        Holding rival = keepers.putIfAbsent(file, held);
        if (rival != null) {
          stale.add(held.state() == State.STAGED ? held : keepers.put(file, held));
        }
      } else if (listedKeys.contains(file.partitionKeyOrEmpty()) || isCovered.test(held.source())) {
        stale.add(held);
      }
    }
    List<SourceFile> missing =
        listing.stream().filter(file -> !keepers.containsKey(file.id())).toList();
    Set<String> unfinishedKeys =
        missing.stream().map(file -> file.id().partitionKeyOrEmpty()).collect(Collectors.toSet());

    Set<String> heldBack = new HashSet<>();
    List<Integer> outgoing = new ArrayList<>();
    for (Holding held : stale) {
      String key = held.source().file().partitionKeyOrEmpty();
      // A partition that is gone may have been moved into any other.
      boolean waits = listedKeys.contains(key) ? unfinishedKeys.contains(key) : !missing.isEmpty();
      if (held.state() != State.STAGED && waits) {
        heldBack.add(key);
      } else {
        outgoing.add(held.source().id());
      }
    }
    boolean partitionsMoved = !listedKeys.containsAll(heldBack);
    List<Integer> incoming =
        keepers.values().stream()
            .filter(
                held ->
                    held.state() == State.STAGED
                        && !heldBack.contains(held.source().file().partitionKeyOrEmpty()))
            .map(held -> held.source().id())
            .toList();
    return partitionsMoved
        ? new Reconciliation(new Change(Spans.NONE, Spans.NONE), missing)
        : new Reconciliation(new Change(Spans.ofEach(incoming), Spans.ofEach(outgoing)), missing);
  }
}
