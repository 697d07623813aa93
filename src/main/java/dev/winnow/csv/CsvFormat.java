package dev.winnow.csv;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.support.FileFailure;
import dev.winnow.types.TextRules;
import dev.winnow.types.TextTypes;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How to read a CSV file, every column as text. The reading is strict, and also stops at rows that
 * are well-formed but suspect, until {@link CsvCheck} has been through the file.
 *
 * @param skip the lines above the header
 * @param header the cells by which a repeated header is known
 * @param cleaning what to do to each cell once its line is known to be a row
 * @param textNotes by column, why it is text if it turns out to be
 */
public record CsvFormat(
    CsvDialect dialect,
    int skip,
    Header headerLine,
    List<@Nullable String> header,
    Schema columns,
    TextRules rules,
    State state,
    Cleaning cleaning,
    Map<String, String> textNotes) {
  /** The error of a suspect row. */
  static final String SUSPECT = "winnow-suspect-row";

  /** No row of data starts with this many of the header's names. */
  private static final int COMPARED_CELLS = 16;

  /** With fewer commas, an address of two lines would look like two rows. */
  private static final int MIN_COMMAS = 3;

  /** {@code nullText} stands for null beside the empty cell, and may be empty. */
  record Cleaning(boolean trims, String nullText) {
    String of(String cell) {
      String trimmed = trims ? "nullif(" + Sql.trimmed(cell) + ", '')" : cell;
      return nullText.isEmpty() ? trimmed : "nullif(" + trimmed + ", " + Sql.text(nullText) + ")";
    }
  }

  public enum Header {
    NONE,
    FOUND,
    DECLARED
  }

  public enum State {
    UNCHECKED,
    /** Unchecked, and its first lines have no quoted cell, so later quotes may be plain text. */
    UNQUOTED,
    /** It must be checked before it is read. */
    SUSPECT,
    /** The same, and only the start of a file, so its last row may be cut. */
    PARTIAL,
    CHECKED
  }

  CsvFormat with(CsvDialect other) {
    return new CsvFormat(
        other, skip, headerLine, header, columns, rules, state, cleaning, textNotes);
  }

  CsvFormat with(State other) {
    return new CsvFormat(
        dialect, skip, headerLine, header, columns, rules, other, cleaning, textNotes);
  }

  public CsvFormat with(TextRules other) {
    return new CsvFormat(
        dialect, skip, headerLine, header, columns, other, state, cleaning, textNotes);
  }

  public boolean needsCheck() {
    return state == State.SUSPECT || state == State.PARTIAL;
  }

  /**
   * Refuses a file whose first row is plainly not the header that the other files have, since that
   * row would be lost.
   */
  public void requireHeaderLike(Schema others) {
    if (headerLine == Header.FOUND && columns.isUnrelatedTo(others)) {
      throw FileFailure.damaged(
          "its first row names few or none of the other files' columns, so it has no header or"
              + " holds other data. Leave it out with --exclude, or add --csv header=false --csv"
              + " names=... with a name for each column, or --csv header=true if that row does name"
              + " them");
    }
  }

  public boolean isChecked() {
    return state == State.CHECKED;
  }

  /** The rows, as columns {@code c0}, {@code c1} and so on, and {@code file_index}. */
  public String scan(Collection<?> files) {
    return cleaned(rowsOf(files));
  }

  private String cleaned(String rows) {
    return cleaning.equals(new Cleaning(false, ""))
        ? rows
        : "(SELECT * REPLACE (%s) FROM %s)"
            .formatted(Sql.numbered(columns.size(), i -> cleaning.of("c" + i) + " AS c" + i), rows);
  }

  /** Tells why some of these columns of the file are text, where that may come as a surprise. */
  public void explainText(Schema typed, Messages messages) {
    textNotes.forEach((name, note) ->
        typed
            .find(name)
            .filter(column -> column.type() == Plain.VARCHAR)
            .ifPresent(column -> messages.notice(note)));
  }

  private String rowsOf(Collection<?> files) {
    if (isChecked()) {
      return "(SELECT *, file_index FROM %s WHERE %s)"
          .formatted(read(files, ", parallel = false"), isRow());
    }
    String guarded =
        "(SELECT *, file_index FROM %s WHERE CASE WHEN %s OR %s THEN error('%s') ELSE %s END)"
            .formatted(
                read(files, ""),
                repeatsHeader(),
                state == State.UNQUOTED ? mayHoldRows() : "false",
                SUSPECT,
                isNotBlank());
    // No filter is pushed through a sample, so the guard also sees the rows that the user's filter
    // drops.
    return state == State.UNQUOTED ? guarded + " TABLESAMPLE 100% (system)" : guarded;
  }

  /** Up to this many rows, without the malformed ones. */
  String firstRows(Path file, long count) {
    return cleaned(
        "(SELECT * FROM %s WHERE %s LIMIT %s)"
            .formatted(read(List.of(file), ", ignore_errors = true"), isRow(), count));
  }

  String read(Collection<?> files, String options) {
    return dialect.read(
        files,
        columns.size(),
        "header = " + (headerLine != Header.NONE) + ", skip = " + skip + options);
  }

  private String isRow() {
    return isNotBlank() + " AND NOT " + repeatsHeader();
  }

  /** False for a row of empty cells, which is how a spreadsheet saves a blank line. */
  String isNotBlank() {
    return "coalesce(" + cells() + ") IS NOT NULL";
  }

  String cells() {
    return Sql.numbered(columns.size(), i -> "c" + i);
  }

  /**
   * As where files were joined end to end, perhaps each with its byte order mark. A lone cell
   * proves nothing.
   */
  String repeatsHeader() {
    if (header.size() < 2) {
      return "false";
    }
    String first = Objects.requireNonNullElse(header.get(0), "");
    var test = new StringJoiner(" AND ", "(", ")");
    test.add(
        "coalesce(c0, '') IN ("
            + Sql.join(List.of(first, "\uFEFF" + first, "\uFEFF\"" + first + '"'), Sql::text)
            + ")");
    for (int i = 1; i < Math.min(COMPARED_CELLS, header.size()); i++) {
      test.add("c" + i + " IS NOT DISTINCT FROM " + Sql.text(header.get(i)));
    }
    return test.toString();
  }

  /**
   * True where a quoted cell has a row's worth of separators for each line break, as between two
   * stray quotes.
   */
  String mayHoldRows() {
    int width = columns.size();
    if (dialect.quote().isEmpty() || width < 2) {
      return "false";
    }
    String spansLines =
        IntStream.range(0, width)
            .mapToObj(i -> "contains(c" + i + ", chr(10))")
            .collect(Collectors.joining(" OR "));
    return "CASE WHEN %s THEN len(string_split(concat(%s), %s)) - 1 = nullif(greatest(%s * len(regexp_extract_all(concat(%2$s), '[\\r\\n]+')), %5$s), %5$s) END"
        .formatted(
            spansLines,
            cells(),
            Sql.text(dialect.separator()),
            width - 1,
            dialect.separator().equals(",") ? MIN_COMMAS - 1 : 0);
  }

  /** The types that some of a file's columns can take, judged by its first rows. */
  public Schema inferTypes(Engine engine, Path file, List<String> names, long rows) {
    try {
      return TextTypes.infer(
              engine,
              firstRows(file, rows),
              names,
              names.stream().map(name -> "c" + columns.indexOf(name)).toList(),
              rules)
          .schema();
    } catch (SqlFailure failure) {
      throw FileFailure.damaged(CsvErrors.of(failure).orElseThrow(() -> failure).toString());
    }
  }
}
