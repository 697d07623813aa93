package dev.winnow.store.journal;

import dev.winnow.model.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The readings of files that were cut into splits. A reading counts only once it has all of its
 * file's row groups.
 */
final class SplitReadings {
  private final Map<Integer, List<IngestedFile>> splitsByReading = new HashMap<>();
  private final Set<Integer> unfinished = new TreeSet<>();

  void add(IngestedFile split) {
    List<IngestedFile> splits =
        splitsByReading.computeIfAbsent(readingOf(split), first -> new ArrayList<>());
    if (!IngestedFile.rowGroupsOf(splits)
        .intersect(IngestedFile.rowGroupsOf(List.of(split)))
        .isEmpty()) {
      throw new IllegalStateException("a row group was read twice");
    }
    splits.add(split);
    review(split);
  }

  void remove(IngestedFile split) {
    splitsOf(split).remove(split);
    review(split);
  }

  private void review(IngestedFile split) {
    List<IngestedFile> splits = splitsOf(split);
    if (splits.isEmpty()) {
      splitsByReading.remove(readingOf(split));
    }
    if (splits.isEmpty()
        || IngestedFile.rowGroupsOf(splits)
            .contains(new Span(0, Objects.requireNonNull(split.split()).run().groupCount()))) {
      unfinished.remove(readingOf(split));
    } else {
      unfinished.add(readingOf(split));
    }
  }

  private static int readingOf(IngestedFile split) {
    return Objects.requireNonNull(split.split()).reading();
  }

  /** All of the reading that this split belongs to, in order of id. */
  List<IngestedFile> splitsOf(IngestedFile split) {
    return Objects.requireNonNull(splitsByReading.get(readingOf(split)));
  }

  boolean isUnfinished(IngestedFile source) {
    return source.split() != null && unfinished.contains(readingOf(source));
  }

  /** The splits of each. */
  Stream<List<IngestedFile>> unfinished() {
    return unfinished.stream()
        .map(reading -> List.copyOf(Objects.requireNonNull(splitsByReading.get(reading))));
  }
}
