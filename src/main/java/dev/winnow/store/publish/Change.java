package dev.winnow.store.publish;

import dev.winnow.model.Spans;
import dev.winnow.store.journal.PartialPartition;
import java.util.Map;

/**
 * One atomic change to a folder, by the ids of source files.
 *
 * @param incoming staged ones to publish
 * @param outgoing ones to forget, with their rows if they are published
 * @param partialPartitions as they are after the change
 */
public record Change(
    Spans incoming, Spans outgoing, Map<String, PartialPartition> partialPartitions) {
  public boolean isEmpty() {
    return incoming.isEmpty() && outgoing.isEmpty();
  }
}
