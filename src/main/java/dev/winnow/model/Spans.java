package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** A set of whole numbers, held as sorted spans that neither overlap nor touch. */
public final class Spans {
  public static final Spans NONE = new Spans(List.of());

  private final List<Span> list;

  private Spans(List<Span> list) {
    this.list = list;
  }

  public static Spans of(Span... spans) {
    return of(List.of(spans));
  }

  public static Spans of(Collection<Span> spans) {
    return bridging(spans, 0);
  }

  public static Spans ofEach(Collection<Integer> numbers) {
    return of(numbers.stream().map(number -> Span.sized(number, 1)).toList());
  }

  /** The spans, together with every gap between them of at most {@code gap}. */
  public static Spans bridging(Collection<Span> spans, long gap) {
    List<Span> sorted = new ArrayList<>(spans);
    sorted.removeIf(span -> span.length() == 0);
    sorted.sort(Comparator.comparingLong(Span::start));
    List<Span> merged = new ArrayList<>();
    for (Span span : sorted) {
      Span last = merged.isEmpty() ? null : merged.getLast();
      if (last != null && span.start() - last.end() <= gap) {
        merged.set(merged.size() - 1, new Span(last.start(), Math.max(last.end(), span.end())));
      } else {
        merged.add(span);
      }
    }
    return new Spans(List.copyOf(merged));
  }

  public List<Span> list() {
    return list;
  }

  public boolean isEmpty() {
    return list.isEmpty();
  }

  public long size() {
    long size = 0;
    for (Span span : list) {
      size += span.length();
    }
    return size;
  }

  /** The smallest span that holds the whole set, which must not be empty. */
  public Span hull() {
    return new Span(list.get(0).start(), list.getLast().end());
  }

  public boolean contains(long number) {
    return reachFrom(number) > number;
  }

  public boolean contains(Span span) {
    return reachFrom(span.start()) >= span.end();
  }

  /** The first number from {@code start} on that is not in the set. */
  public long reachFrom(long start) {
    int at = firstEndingAfter(start);
    return at < list.size() && list.get(at).start() <= start ? list.get(at).end() : start;
  }

  public Spans union(Spans other) {
    List<Span> both = new ArrayList<>(list);
    both.addAll(other.list);
    return of(both);
  }

  public Spans minus(Spans other) {
    List<Span> left = new ArrayList<>();
    for (Span span : list) {
      long start = span.start();
      for (int i = other.firstEndingAfter(start);
          i < other.list.size() && other.list.get(i).start() < span.end();
          i++) {
        Span cut = other.list.get(i);
        if (cut.start() > start) {
          left.add(new Span(start, cut.start()));
        }
        start = cut.end();
      }
      if (start < span.end()) {
        left.add(new Span(start, span.end()));
      }
    }
    return new Spans(List.copyOf(left));
  }

  public Spans intersect(Spans other) {
    return minus(minus(other));
  }

  private int firstEndingAfter(long number) {
    int low = 0;
    for (int high = list.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (list.get(middle).end() > number) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Reads what {@link #toString} wrote. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Spans parse(String text) {
    List<Span> spans = new ArrayList<>();
    for (String part : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      int plus = part.indexOf('+');
      long start = Long.parseLong(part, 0, plus, 10);
      spans.add(Span.sized(start, Long.parseLong(part.substring(plus + 1))));
    }
    return of(spans);
  }

  /** Each span as start+length, as in {@code 0+5,9+1}. */
  @JsonValue
  @Override
  public String toString() {
    return String.join(",", list.stream().map(span -> span.start() + "+" + span.length()).toList());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Spans spans && list.equals(spans.list);
  }

  @Override
  public int hashCode() {
    return list.hashCode();
  }
}
