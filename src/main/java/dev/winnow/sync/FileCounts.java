package dev.winnow.sync;

import dev.winnow.model.FileId;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;

/** How the source's files differ from those that a folder held. */
public record FileCounts(long added, long revised, long withdrawn) {
  public static FileCounts of(
      Map<FileId, SyncPlan.Arrival> arrivals, Collection<FileId> withdrawn) {
    long revised = Collections.frequency(arrivals.values(), SyncPlan.Arrival.REVISED);
    return new FileCounts(arrivals.size() - revised, revised, withdrawn.size());
  }
}
