package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.MalformedRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows that DuckDB refuses in one file, by the offset at which each starts. */
final class Rejects {
  /** {@code lines} counts the row's physical lines. */
  private record Reject(long lines, boolean isOfAQuote, String reason) {}

  /**
   * DuckDB ends a row with a bad quote at its line's end, even within a later cell of several
   * lines.
   */
  private static final Pattern CLOSES_A_CELL =
      Pattern.compile("([^\"\\\\]++|\"\"|\\\\.)*+(?<![,;|\\t])\"([,;|\\t\\r\\n]|$)");

  private final NavigableMap<Long, Reject> byOffset = new TreeMap<>();

  private Rejects() {}

  /** Empty if DuckDB gives up. */
  static Optional<Rejects> of(Engine engine, Path file, CsvFormat format) {
    String scan =
        "SELECT max(strlen(concat(*COLUMNS(*)))) FROM "
            + format.read(
                List.of(file),
                ", store_rejects = true, rejects_line_size_limit = " + CsvDialect.MAX_ROW_BYTES);
    // DuckDB counts from one, and may start a row at the end of the line before it.
    String errors =
        """
        SELECT line_byte_position - 1, max(len(regexp_split_to_array(trim(csv_line, chr(10) || chr(13)), '\\r\\n?|\\n'))),
          bool_or(error_type NOT IN ('MISSING COLUMNS', 'TOO MANY COLUMNS', 'INVALID ENCODING')), min(error_message)
        FROM reject_errors GROUP BY 1\
        """;
    try {
      var rejects = new Rejects();
      List<List<@Nullable String>> found =
          engine.use(session -> {
            session.run("DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans");
            session.rows(scan);
            return session.rows(errors);
          });
      found.forEach(row ->
          rejects.byOffset.put(
              Long.valueOf(Engine.cell(row, 0)),
              new Reject(
                  Long.parseLong(Engine.cell(row, 1)),
                  Boolean.parseBoolean(row.get(2)),
                  Engine.cell(row, 3))));
      return Optional.of(rejects);
    } catch (SqlFailure unreadable) {
      return Optional.empty();
    }
  }

  int count() {
    return byOffset.size();
  }

  /**
   * Copies the file with blank lines in place of the rejected rows, and returns those. A quote that
   * runs on over several lines stays, since nothing tells where its row should have ended. Empty if
   * the end of a rejected row could pass for a row.
   *
   * @param partial whether the file is cut, so that a last quote that never closes is no fault
   */
  Optional<List<MalformedRow>> blank(Path file, Path copy, boolean partial) {
    var blanker = new Blanker(partial);
    PhysicalLines.rewrite(file, copy, blanker);
    return blanker.leavesAFragment ? Optional.empty() : Optional.of(blanker.rows);
  }

  private final class Blanker implements PhysicalLines.Edit {
    final List<MalformedRow> rows = new ArrayList<>();
    private final NavigableMap<Long, Reject> left = new TreeMap<>(byOffset);
    private final boolean partial;
    private final StringBuilder text = new StringBuilder();
    private @Nullable Reject open;
    private long number;
    private long linesTaken;
    private boolean cutOff;
    private boolean followsABadQuote;
    private boolean leavesAFragment;

    Blanker(boolean partial) {
      this.partial = partial;
    }

    @Override
    public String apply(long offset, String line) {
      number++;
      int end = line.length() - PhysicalLines.endOf(line).length();
      if (followsABadQuote && line.contains("\"")) {
        followsABadQuote = false;
        leavesAFragment |= CLOSES_A_CELL.matcher(line).lookingAt();
      }
      if (open == null && end > 0 && !left.isEmpty() && left.firstKey() < offset + end) {
        Reject next = left.pollFirstEntry().getValue();
        cutOff = partial && next.isOfAQuote() && left.isEmpty();
        open = next.isOfAQuote() && next.lines() > 1 ? null : next;
      }
      if (cutOff) {
        return "";
      } else if (open == null) {
        return line;
      }
      boolean isLast = ++linesTaken == open.lines();
      text.append(line, 0, isLast ? end : line.length());
      if (isLast) {
        rows.add(
            new MalformedRow(
                number + 1 - linesTaken,
                open.reason(),
                new String(text.toString().getBytes(ISO_8859_1), UTF_8)));
        followsABadQuote = open.isOfAQuote();
        open = null;
        linesTaken = 0;
        text.setLength(0);
      }
      return line.substring(end);
    }
  }
}
