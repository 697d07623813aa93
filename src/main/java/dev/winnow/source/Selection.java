package dev.winnow.source;

import dev.winnow.model.Dates;
import dev.winnow.model.Partitioning;
import org.jspecify.annotations.Nullable;

/**
 * Which partitions to list.
 *
 * @param dates for partitions by date
 * @param firstKey for other partitions; the service compares the keys
 */
public record Selection(Dates dates, @Nullable String firstKey, @Nullable String lastKey) {
  public static final Selection ALL = of(Dates.ALL);

  public static Selection of(Dates dates) {
    return new Selection(dates, null, null);
  }

  public boolean hasKeyBounds() {
    return firstKey != null || lastKey != null;
  }

  public boolean includes(Partitioning partitioning, @Nullable String key) {
    return dates.isAll() || partitioning.datesOf(key).overlaps(dates);
  }
}
