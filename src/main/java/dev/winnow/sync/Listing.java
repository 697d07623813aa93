package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.source.SourceFile;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the source has been seen to hold.
 *
 * @param asked every file that the range selects
 * @param further every file of the partitions on {@code furtherDays}, which a plan asked to see too
 * @param takenIn the partitions among those that an earlier plan of this run has answered for
 * @param handPicked whether the user made the list
 */
public record Listing(
    List<SourceFile> asked,
    List<SourceFile> further,
    Dates furtherDays,
    Set<String> takenIn,
    boolean handPicked) {
  public static Listing of(List<SourceFile> asked, boolean handPicked) {
    return new Listing(asked, List.of(), Dates.NONE, Set.of(), handPicked);
  }

  Listing withFurther(List<SourceFile> files, Dates days) {
    return new Listing(asked, files, days, takenIn, handPicked);
  }

  /**
   * A partition stays in the run even if what brought it in is undone, as when types widen back.
   */
  Listing after(SyncPlan plan) {
    return further.isEmpty()
        ? this
        : new Listing(
            asked,
            further,
            furtherDays,
            plan.files().stream()
                .map(split -> Partition.nameOf(split.id()))
                .collect(Collectors.toSet()),
            handPicked);
  }
}
