package dev.winnow.sync;

import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.PartialPartition;
import java.util.List;
import java.util.Map;

/**
 * A folder as a plan sees it.
 *
 * @param signature the types at which the filter runs now
 */
public record SyncState(
    List<Holding> holdings, String signature, Map<String, PartialPartition> partialPartitions) {
  public static final SyncState EMPTY = new SyncState(List.of(), "", Map.of());
}
