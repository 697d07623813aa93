package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Which source each row of an output file came from. A pull can have millions of runs, so they stay
 * in the journal's short form: {@code 7:120,1:80} is 120 rows of source 7, then 80 of source 8.
 */
public final class RowRuns {
  /** Consecutive rows of one source file. */
  public record Run(int source, long rows) {}

  private final String text;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  RowRuns(String text) {
    this.text = text;
  }

  public static RowRuns of(List<Run> runs) {
    var text = new StringBuilder();
    int previous = 0;
    for (Run run : runs) {
      text.append(text.isEmpty() ? "" : ",")
          .append(run.source() - previous)
          .append(':')
          .append(run.rows());
      previous = run.source();
    }
    return new RowRuns(text.toString());
  }

  public List<Run> list() {
    List<Run> runs = new ArrayList<>();
    int source = 0;
    for (int start = 0; start < text.length(); ) {
      int colon = text.indexOf(':', start);
      int comma = text.indexOf(',', colon);
      int end = comma < 0 ? text.length() : comma;
      source += Integer.parseInt(text, start, colon, 10);
      runs.add(new Run(source, Long.parseLong(text, colon + 1, end, 10)));
      start = end + 1;
    }
    return runs;
  }

  /** Finds a row's source quickly. */
  public static final class Index {
    private final long[] ends;
    private final int[] sources;

    private Index(List<Run> runs) {
      ends = runs.stream().mapToLong(Run::rows).toArray();
      sources = runs.stream().mapToInt(Run::source).toArray();
      Arrays.parallelPrefix(ends, Long::sum);
    }

    public int sourceAt(long row) {
      int found = Arrays.binarySearch(ends, row);
      return sources[found >= 0 ? found + 1 : -found - 1];
    }
  }

  public Index index() {
    return new Index(list());
  }

  public List<Run> without(Spans sources) {
    return list().stream().filter(run -> !sources.contains(run.source())).toList();
  }

  /** The row numbers of all other sources than these. */
  public Spans rowsWithout(Spans sources) {
    List<Span> kept = new ArrayList<>();
    long row = 0;
    for (Run run : list()) {
      if (!sources.contains(run.source())) {
        kept.add(Span.sized(row, run.rows()));
      }
      row += run.rows();
    }
    return Spans.of(kept);
  }

  @JsonValue
  @Override
  public String toString() {
    return text;
  }
}
