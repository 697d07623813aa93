package dev.winnow.model;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset is split, and so which days a partition key stands for.
 *
 * @param followsDateColumn whether each key is the very day that {@code --date-column} gives its
 *     rows
 */
public record Partitioning(
    Kind kind,
    @Nullable String column,
    @Nullable String firstKey,
    @Nullable String lastKey,
    boolean followsDateColumn) {
  /** The column through which a query sees each file's partition key. */
  public static final String KEY_COLUMN = "partition_key";

  public static final Partitioning NONE = new Partitioning(Kind.NONE, null, null, null);

  public enum Kind {
    NONE,
    CATEGORY,
    DAY,
    WEEK,
    MONTH,
    YEAR;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Partitioning(
      Kind kind, @Nullable String column, @Nullable String firstKey, @Nullable String lastKey) {
    this(kind, column, firstKey, lastKey, false);
  }

  /** Of a source whose folders' names tell the date. */
  public static Partitioning ofFolderDays(LocalDate first, LocalDate last) {
    return new Partitioning(Kind.DAY, null, first.toString(), last.toString(), true);
  }

  /** The API has no word for weeks, and may have none at all; the keys' own shape then decides. */
  public static Kind dateKind(
      @Nullable String aggregation,
      @Nullable String firstKey,
      @Nullable String lastKey,
      long count) {
    for (Kind stated : new Kind[] {Kind.WEEK, Kind.MONTH, Kind.YEAR}) {
      if (stated.name().equalsIgnoreCase(aggregation)) {
        return stated;
      }
    }
    Dates first = spelled(firstKey).orElse(null);
    Dates last = spelled(lastKey).orElse(null);
    if (first == null || last == null) {
      return Kind.DAY;
    } else if (first.days().size() > 1) {
      return first.days().size() > 31 ? Kind.YEAR : Kind.MONTH;
    }
    boolean weekly =
        count > 1
            && count <= ChronoUnit.WEEKS.between(first.first(), last.first()) + 1
            && first.first().getDayOfWeek() == DayOfWeek.MONDAY
            && last.first().getDayOfWeek() == DayOfWeek.MONDAY;
    return weekly ? Kind.WEEK : Kind.DAY;
  }

  public boolean isByDate() {
    return kind != Kind.NONE && kind != Kind.CATEGORY;
  }

  /** The days that rows under this key can have; all days if the key does not tell. */
  public Dates datesOf(@Nullable String key) {
    Dates spelled = isByDate() ? spelled(key).orElse(null) : null;
    return spelled == null ? Dates.ALL : spelled.union(periodOf(spelled.first()));
  }

  /**
   * The days that a partition stands for: all in a source without dates, and none for a key such as
   * {@code _NULL_} among dated ones.
   */
  public Dates daysCoveredBy(@Nullable String key) {
    Dates dates = datesOf(key);
    return isByDate() && dates.isAll() ? Dates.NONE : dates;
  }

  /** The first and last days of the partition that holds this day. */
  public Dates periodOf(LocalDate day) {
    LocalDate monday = day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
    return switch (kind) {
      case WEEK -> Dates.between(monday, monday.plusDays(6));
      case MONTH -> Dates.between(day.withDayOfMonth(1), day.withDayOfMonth(day.lengthOfMonth()));
      case YEAR -> Dates.between(day.withDayOfYear(1), day.withDayOfYear(day.lengthOfYear()));
      default -> Dates.between(day, day);
    };
  }

  /** Whether the keys are plain days, which compare as text just as they do as dates. */
  public boolean hasPlainDayKeys() {
    return kind == Kind.DAY && lastKey != null && lastKey.matches("\\d{4}-\\d\\d-\\d\\d");
  }

  private static Optional<Dates> spelled(@Nullable String key) {
    return key == null ? Optional.empty() : TypedDate.tryParse(key.split("[T ]", 2)[0]);
  }
}
