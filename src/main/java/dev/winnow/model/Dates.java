package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of days. A side that the user left open reaches to {@link #FIRST} or {@link #LAST}. */
public record Dates(Spans days) {
  public static final LocalDate FIRST = LocalDate.of(1, 1, 1);
  public static final LocalDate LAST = LocalDate.of(9999, 12, 31);
  public static final Dates ALL = between(null, null);
  public static final Dates NONE = new Dates(Spans.NONE);

  /** Both ends are included. */
  public static Dates between(@Nullable LocalDate first, @Nullable LocalDate last) {
    long start = (first == null ? FIRST : first).toEpochDay();
    return new Dates(Spans.of(new Span(start, (last == null ? LAST : last).toEpochDay() + 1)));
  }

  public static Dates unionOf(Stream<Dates> sets) {
    return new Dates(Spans.of(sets.distinct().flatMap(set -> set.days.list().stream()).toList()));
  }

  public boolean isAll() {
    return days.equals(ALL.days);
  }

  public boolean isEmpty() {
    return days.isEmpty();
  }

  public LocalDate first() {
    return LocalDate.ofEpochDay(days.hull().start());
  }

  public LocalDate last() {
    return LocalDate.ofEpochDay(days.hull().end() - 1);
  }

  /** The runs of consecutive days. */
  public List<Dates> runs() {
    return days.list().stream().map(run -> new Dates(Spans.of(run))).toList();
  }

  public Dates union(Dates other) {
    return new Dates(days.union(other.days));
  }

  public Dates minus(Dates other) {
    return new Dates(days.minus(other.days));
  }

  public Dates intersect(Dates other) {
    return new Dates(days.intersect(other.days));
  }

  public boolean contains(Dates other) {
    return other.minus(this).isEmpty();
  }

  public boolean overlaps(Dates other) {
    return !intersect(other).isEmpty();
  }

  /** These days and those next to them. */
  public Dates widenedByADay() {
    var wider = days.list().stream().map(run -> new Span(run.start() - 1, run.end() + 1)).toList();
    return new Dates(Spans.of(wider)).intersect(ALL);
  }

  /** Reads what {@link #toString} wrote. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Dates parse(String text) {
    if (text.equals("all")) {
      return ALL;
    }
    List<Span> runs = new ArrayList<>();
    for (String run : text.equals("none") ? new String[0] : text.split(", ", -1)) {
      String[] ends = run.split(" to ", -1);
      runs.addAll(between(LocalDate.parse(ends[0]), LocalDate.parse(ends[1])).days.list());
    }
    return new Dates(Spans.of(runs));
  }

  @JsonValue
  @Override
  public String toString() {
    if (isAll() || isEmpty()) {
      return isEmpty() ? "none" : "all";
    }
    return String.join(", ", runs().stream().map(r -> r.first() + " to " + r.last()).toList());
  }
}
