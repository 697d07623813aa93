package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.store.journal.Holding;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Some files of partitions that the source no longer has, looked up by the listed partitions that
 * could stand for the same rows.
 */
final class GoneFiles {
  private final Map<Partition, List<Holding>> byPartition = new LinkedHashMap<>();
  private final Map<Partition, Dates> extents = new HashMap<>();
  private final List<Partition> dated;
  private final Dates datedDays;

  /** Those of a source without dates, which stand for all days. */
  private final List<Partition> undated;

  private final Dates undatedExtent;

  GoneFiles(Map<Partition, List<Holding>> files, Scope scope) {
    files.forEach((partition, held) -> {
      if (!held.isEmpty()) {
        byPartition.put(partition, held);
        extents.put(
            partition,
            Dates.unionOf(held.stream().map(holding -> scope.extentOf(holding.source()))));
      }
    });
    this.dated = partitions().stream().filter(Partition::isDated).toList();
    this.datedDays = Coverage.daysOf(dated);
    this.undated = partitions().stream().filter(partition -> partition.days.isAll()).toList();
    this.undatedExtent = extentOf(undated);
  }

  Set<Partition> partitions() {
    return byPartition.keySet();
  }

  List<Holding> files() {
    return byPartition.values().stream().flatMap(List::stream).toList();
  }

  /** Two partitions without dates hold different rows, as far as anyone can tell. */
  List<Partition> sharingDaysWith(Partition listed) {
    Stream<Partition> overlapping =
        listed.days.overlaps(datedDays)
            ? dated.stream().filter(gone -> gone.days.overlaps(listed.days))
            : Stream.empty();
    return Stream.concat(overlapping, listed.isDated() ? undated.stream() : Stream.empty())
        .toList();
  }

  /** The days for which the files of these partitions stand. */
  Dates extentOf(List<Partition> some) {
    return Dates.unionOf(
        some.stream().map(partition -> extents.getOrDefault(partition, Dates.NONE)));
  }

  /**
   * The days of the files that a listed partition may replace. Without dates, any new one may be a
   * renamed one.
   */
  Dates replacedBy(Partition listed) {
    return extentOf(sharingDaysWith(listed))
        .union(listed.days.isAll() && listed.isNew() ? undatedExtent : Dates.NONE);
  }
}
