package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.source.SourceFile;
import java.util.List;

/**
 * What the source has been seen to hold.
 *
 * @param asked every file that the range selects
 * @param further every file of the partitions on {@code furtherDays}, which a plan asked to see too
 * @param handPicked whether the user made the list
 */
public record Listing(
    List<SourceFile> asked, List<SourceFile> further, Dates furtherDays, boolean handPicked) {
  public static Listing of(List<SourceFile> asked) {
    return new Listing(asked, List.of(), Dates.NONE, false);
  }

  Listing withFurther(List<SourceFile> files, Dates days) {
    return new Listing(asked, files, days, handPicked);
  }
}
