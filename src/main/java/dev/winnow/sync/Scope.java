package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.Partitioning;
import dev.winnow.model.TypedDate;
import dev.winnow.options.Settings;
import dev.winnow.source.Selection;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.support.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which partitions a range takes in, and which days' rows each of their files must give. */
public final class Scope {
  private final Partitioning partitioning;
  private final Settings.Range range;
  private final Map<String, Dates> publishedByKey = new HashMap<>();
  private final Map<String, Dates> wantedByKey = new ConcurrentHashMap<>();

  /** Refuses a range that the source gives no way to honour. */
  public Scope(Partitioning partitioning, Settings.Range asked) {
    this.partitioning = partitioning;
    this.range = withKeysAsDates(asked, partitioning);
    if (!range.dates().isAll() && !partitioning.isByDate() && range.dateColumn() == null) {
      throw Failures.request(
          "this source is not partitioned by date, so --from and --to need --date-column: a column,"
              + " or an expression such as \"to_timestamp(local_timestamp)\".");
    }
  }

  /** Dewey's own clients give dates as bounds on the keys. */
  private static Settings.Range withKeysAsDates(Settings.Range range, Partitioning partitioning) {
    if (range.firstKey() == null && range.lastKey() == null) {
      return range;
    } else if (partitioning.kind() == Partitioning.Kind.NONE) {
      throw Failures.request(
          "this source has no partitions, so --partition-key-after and --partition-key-before would"
              + " select everything. Filter with --where, or with --from, --to and --date-column.");
    } else if (!partitioning.isByDate()) {
      return range;
    }
    Dates dates = range.dates();
    if (range.firstKey() != null) {
      dates =
          dates.intersect(
              Dates.between(
                  TypedDate.parse("--partition-key-after", range.firstKey()).first(), null));
    }
    if (range.lastKey() != null) {
      dates =
          dates.intersect(
              Dates.between(
                  null, TypedDate.parse("--partition-key-before", range.lastKey()).last()));
    }
    if (dates.isEmpty()) {
      throw Failures.request("the range ends before it starts. Swap its two ends.");
    }
    return new Settings.Range(dates, range.dateColumn(), null, null);
  }

  /** What to list before the partitioning is known: right whenever it is by date. */
  public static Selection likelySelection(Settings.Range range) {
    Dates dates = range.dateColumn() == null ? range.dates() : range.dates().widenedByADay();
    return new Selection(dates, range.firstKey(), range.lastKey());
  }

  /** A date column may be in another time zone than the keys, hence the day on each side. */
  public Selection selection() {
    return partitioning.isByDate()
        ? likelySelection(range)
        : new Selection(Dates.ALL, range.firstKey(), range.lastKey());
  }

  public Dates dates() {
    return range.dates();
  }

  /** A file that is read again, or takes another's place, must also give the days pulled before. */
  public Scope keeping(List<IngestedFile.Holding> holdings) {
    for (IngestedFile.Holding held : holdings) {
      if (held.state() != IngestedFile.State.STAGED) {
        IngestedFile source = held.source();
        publishedByKey.merge(
            source.file().partitionKeyOrEmpty(),
            source.dates(),
            (a, b) -> a.equals(b) ? a : a.union(b));
      }
    }
    return this;
  }

  /** All days, if no row of the partition needs to be trimmed. */
  public Dates wantedOf(@Nullable String key) {
    return wantedByKey.computeIfAbsent(
        Objects.requireNonNullElse(key, ""),
        name -> {
          Dates span = spanOf(key);
          Dates wanted =
              range.dates().union(publishedByKey.getOrDefault(name, Dates.NONE)).intersect(span);
          return wanted.equals(span) ? Dates.ALL : wanted;
        });
  }

  private Dates spanOf(@Nullable String key) {
    return range.dateColumn() == null ? partitioning.datesOf(key) : Dates.ALL;
  }

  /** The days for which the source's rows stand. */
  Dates extentOf(IngestedFile source) {
    return source.dates().intersect(spanOf(source.file().key()));
  }

  /** Whether the listing covers this key. Only the service knows how it compares categories. */
  boolean covers(@Nullable String key) {
    Selection selection = selection();
    return !selection.hasKeyBounds() && partitioning.selects(selection, key);
  }

  /** The range that takes in these sources, or at least the first of them. */
  Settings.Range rangeOf(List<IngestedFile> sources) {
    String key =
        partitioning.kind() == Partitioning.Kind.CATEGORY ? sources.get(0).file().key() : null;
    Dates dates =
        sources.stream()
            .filter(source -> key == null || key.equals(source.file().key()))
            .map(this::extentOf)
            .distinct()
            .reduce(Dates.NONE, Dates::union);
    return new Settings.Range(dates, range.dateColumn(), key, key);
  }

  /** Whether the range starts inside this partition, and after its first day. */
  public boolean startsInside(@Nullable String key) {
    Dates span = spanOf(key);
    return !span.isAll()
        && span.overlaps(range.dates())
        && wantedOf(key).first().isAfter(span.first());
  }
}
