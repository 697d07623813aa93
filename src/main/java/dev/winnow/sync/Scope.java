package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.Partitioning;
import dev.winnow.model.TypedDate;
import dev.winnow.options.Settings;
import dev.winnow.scan.Split;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.support.Failures;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a range asks of a source: which partitions to list, and which days' rows to take from them.
 */
public final class Scope {
  private final Partitioning partitioning;
  private final Settings.Range range;
  private final Dates keyDays;
  private final Selection selection;

  /** Refuses a range that the source gives no way to honour. */
  public Scope(Partitioning partitioning, Settings.Range range) {
    this.partitioning = partitioning;
    this.range = range;
    boolean hasKeyBounds = range.firstKey() != null || range.lastKey() != null;
    if (hasKeyBounds && partitioning.kind() == Partitioning.Kind.NONE) {
      throw Failures.request(
          "this source has no partitions, so --partition-key-after and --partition-key-before would"
              + " select everything. Filter with --where, or with --from, --to and --date-column.");
    } else if (!range.dates().isAll() && !partitioning.isByDate() && range.dateColumn() == null) {
      throw Failures.request(
          "this source is not partitioned by date, so --from and --to need --date-column: a column,"
              + " or an expression such as \"to_timestamp(local_timestamp)\".");
    }
    this.keyDays = partitioning.isByDate() ? daysOfKeys() : Dates.ALL;
    this.selection =
        partitioning.isByDate()
            ? Selection.of(
                (usesPartitionDates() ? range.dates() : likelySelection(range).dates())
                    .intersect(keyDays))
            : new Selection(Dates.ALL, range.firstKey(), range.lastKey());
    if (selection.dates().isEmpty()) {
      throw Failures.request(
          "no %s starts in this range. Check the order of its ends, or use --from and --to, which also take part of a partition."
              .formatted(partitioning.kind()));
    }
  }

  /**
   * As in Dewey's own clients, the key bounds choose the whole partitions whose keys lie between
   * them.
   */
  private Dates daysOfKeys() {
    Dates days = Dates.ALL;
    if (range.firstKey() != null) {
      LocalDate after = TypedDate.parse("--partition-key-after", range.firstKey()).first();
      Dates period = partitioning.periodOf(after);
      days = Dates.between(after, null).minus(period.first().equals(after) ? Dates.NONE : period);
    }
    if (range.lastKey() != null) {
      LocalDate before = TypedDate.parse("--partition-key-before", range.lastKey()).last();
      days = days.intersect(Dates.between(null, partitioning.periodOf(before).last()));
    }
    return days;
  }

  /**
   * What to list before the partitioning is known. A date column may be in another time zone than
   * the keys, hence the day on each side.
   */
  public static Selection likelySelection(Settings.Range range) {
    Dates dates = range.dateColumn() == null ? range.dates() : range.dates().widenedByADay();
    return new Selection(dates, range.firstKey(), range.lastKey());
  }

  public Partitioning partitioning() {
    return partitioning;
  }

  public Selection selection() {
    return selection;
  }

  /** The days whose rows are wanted, of the partitions that are selected. */
  public Dates dates() {
    return range.dates();
  }

  /** The days that a finished run has pulled. */
  public Dates days() {
    return range.dates().intersect(keyDays);
  }

  /** The bounds on category keys, as text; empty if there are none. */
  String keyRange() {
    return selection.hasKeyBounds() ? selection.firstKey() + " to " + selection.lastKey() : "";
  }

  /** Whether rows are chosen by the date that the partitions follow. */
  boolean usesPartitionDates() {
    return range.dateColumn() == null || partitioning.followsDateColumn();
  }

  /** The split that gives what the range asks of a file, if a folder holds nothing yet. */
  public Split splitOf(SourceFile file) {
    return new Split(file, trim(file.id().key(), range.dates()));
  }

  /** The days of a partition among these; all days if none of its rows needs to be left out. */
  Dates trim(@Nullable String key, Dates wanted) {
    Dates span = usesPartitionDates() ? partitioning.datesOf(key) : Dates.ALL;
    return wanted.contains(span) ? Dates.ALL : wanted.intersect(span);
  }

  /** The days that a held file's partition stood for when it was read. */
  Dates partitionDaysOf(IngestedFile source) {
    return Objects.requireNonNullElseGet(
        source.partitionDays(), () -> partitioning.daysCoveredBy(source.file().key()));
  }

  /** The days for which some held files' rows stand. */
  public Dates extentOf(List<Holding> holdings) {
    return Dates.unionOf(holdings.stream().map(holding -> extentOf(holding.source())));
  }

  /** The days for which a held file's rows stand. */
  Dates extentOf(IngestedFile source) {
    Dates dates = source.untrimmed() ? Dates.ALL : source.dates();
    return usesPartitionDates() ? dates.intersect(partitionDaysOf(source)) : dates;
  }

  /**
   * Whether the listing might show a partition if it existed. Only the service knows how it
   * compares categories.
   */
  boolean mayInclude(@Nullable String key, Dates partitionDays) {
    if (selection.hasKeyBounds()) {
      return key == null
          || Stream.<Comparator<String>>of(
                  Comparator.naturalOrder(), String.CASE_INSENSITIVE_ORDER, Scope::compareAsNumbers)
              .anyMatch(order -> isWithinKeys(key, order));
    }
    return selection.dates().isAll() || selection.dates().overlaps(partitionDays);
  }

  private boolean isWithinKeys(String key, Comparator<String> order) {
    return (selection.firstKey() == null || order.compare(key, selection.firstKey()) >= 0)
        && (selection.lastKey() == null || order.compare(key, selection.lastKey()) <= 0);
  }

  private static int compareAsNumbers(String a, String b) {
    return (a + b).matches("\\d+") && a.length() != b.length()
        ? a.length() - b.length()
        : a.compareTo(b);
  }

  /** Whether the listing would certainly show it. Bounds may compare as text, hence the margin. */
  boolean surelyIncludes(Dates partitionDays) {
    return !selection.hasKeyBounds()
        && (selection.dates().isAll()
            || (!partitionDays.isEmpty()
                && selection.dates().contains(partitionDays.widenedByADay())));
  }

  /** The partition that {@code --partition-key-after} falls inside, and so leaves out. */
  Optional<Dates> skippedPeriod() {
    return Optional.ofNullable(partitioning.isByDate() ? range.firstKey() : null)
        .flatMap(TypedDate::tryParse)
        .map(Dates::first)
        .filter(after -> after.isBefore(keyDays.first()))
        .map(partitioning::periodOf);
  }
}
