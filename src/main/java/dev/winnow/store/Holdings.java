package dev.winnow.store;

import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.PartialPartition;
import dev.winnow.store.journal.StoreState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a run has to go on: the source files that a folder holds, with its damage accounted for.
 *
 * @param sampled the types at which they were filtered
 */
public record Holdings(
    List<Holding> files,
    Optional<JournalEntry.Sampled> sampled,
    Map<String, PartialPartition> partialPartitions) {
  public static final Holdings NONE = new Holdings(List.of(), Optional.empty(), Map.of());

  static Holdings of(StoreState state, List<OutputFile> damaged) {
    Set<Integer> affected =
        damaged.stream().flatMap(file -> file.sources().stream()).collect(Collectors.toSet());
    return new Holdings(
        state.holdings().stream()
            .map(holding ->
                holding.splits().stream().anyMatch(split -> affected.contains(split.id()))
                    ? holding.damaged()
                    : holding)
            .toList(),
        Optional.ofNullable(state.sampled()),
        state.partialPartitions());
  }

  /** These and a shard's, whose ids are moved past these. */
  Holdings with(Holdings shard) {
    int offset =
        files.stream()
                .flatMap(holding -> holding.splits().stream())
                .mapToInt(IngestedFile::id)
                .max()
                .orElse(-1)
            + 1;
    List<Holding> all = new ArrayList<>(files);
    for (Holding holding : shard.files) {
      all.add(
          new Holding(
              holding.splits().stream()
                  .map(split -> split.renumbered(offset, split.schema(), null))
                  .toList(),
              holding.state(),
              false,
              false));
    }
    return new Holdings(all, sampled.or(shard::sampled), partialPartitions);
  }
}
