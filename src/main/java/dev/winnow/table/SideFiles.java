package dev.winnow.table;

import dev.winnow.csv.FirstLines;
import dev.winnow.csv.TextFiles;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.options.Settings.ListFilter;
import dev.winnow.query.ValueList;
import dev.winnow.relation.Relation;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.IntPredicate;

/** The one loader of lists and side tables: from text, a workbook, Parquet or an earlier pull. */
public final class SideFiles {
  private static final String LINES =
      "string_split(replace(replace(ltrim(content, chr(65279)), chr(13) || chr(10), chr(10)),"
          + " chr(13), chr(10)), chr(10))";

  /** A workbook's cells are all quoted, and may span lines. */
  private static final String QUOTED_CELLS =
      "regexp_extract_all(content, '(\"(?:[^\"]|\"\")*\"|)\\n', 1)";

  private final Engine engine;
  private final TextFiles textFiles;
  private final LocalData local;
  private final Messages messages;

  /** {@code local} and {@code textFiles} have the settings for side files. */
  public SideFiles(Engine engine, TextFiles textFiles, LocalData local, Messages messages) {
    this.engine = engine;
    this.textFiles = textFiles;
    this.local = local;
    this.messages = messages;
  }

  public Relation table(Path path) {
    return local.sideFile(path, LocalData.Guessing.TYPES, name -> false);
  }

  /** {@code width} is what to pad whole numbers to with zeros; empty if the user has not said. */
  public ValueList list(ListFilter list, OptionalInt width) {
    String wanted = Objects.requireNonNullElse(list.listColumn(), list.column());
    try {
      Path path = list.path();
      if (Files.isRegularFile(path)
          && !TextFiles.isParquet(path)
          && DatabaseTable.parse(path.toString()).isEmpty()) {
        Path plain = textFiles.plain(path);
        String name = path.toString().toLowerCase(Locale.ROOT);
        if (!TextFiles.isParquet(plain)
            && !textFiles.isTable(plain, wanted, name.endsWith(".txt"))) {
          return new ValueList(
              engine,
              list,
              linesOf(plain, wanted, name.endsWith(".xlsx") ? QUOTED_CELLS : LINES),
              "item",
              width);
        }
      }
      Relation table = local.sideFile(path, LocalData.Guessing.NONE, wanted::equalsIgnoreCase);
      return new ValueList(engine, list, table, columnOf(list, table.schema(), wanted), width);
    } catch (SqlFailure | FileFailure failure) {
      RuntimeException cause =
          String.valueOf(failure.getMessage()).contains("valid UTF-8")
              ? textFiles.settings().wrongEncoding("it is not UTF-8", "windows-1252")
              : failure;
      throw Failures.request(
          "the list " + list.path() + " cannot be read: " + Failures.of(cause).getMessage());
    }
  }

  /** A value on each line. A spreadsheet quotes one that holds a comma; any other quote is text. */
  private Relation linesOf(Path plain, String header, String splitting) {
    String values =
        """
        SELECT CASE WHEN regexp_full_match(line, '"([^"]|"")*"') THEN replace(line[2:-2], '""', '"') ELSE line END AS item
        FROM (SELECT trim(unnest(%s[%s:])) AS line FROM read_text(%s))\
        """
            .formatted(
                splitting,
                linesAboveValues(FirstLines.of(plain), header) + 1,
                Sql.files(List.of(plain)));
    return new Relation(values, new Schema(List.of(new Column("item", Plain.VARCHAR))), false);
  }

  /** Only the first line can be a header, unless that is a title with a blank line below it. */
  private int linesAboveValues(FirstLines lines, String header) {
    int first = lines.leadingBlanks();
    IntPredicate isHeader =
        line -> Column.fold(lines.get(line).replace("\"", "").strip()).equals(Column.fold(header));
    if (!isHeader.test(first) && lines.get(first + 1).isBlank() && isHeader.test(first + 2)) {
      messages.notice(
          "left out above a list's header, as a title: \""
              + SafeText.shorten(lines.first(), 100)
              + "\".");
      return first + 3;
    }
    return isHeader.test(first) ? first + 1 : 0;
  }

  private static String columnOf(ListFilter list, Schema columns, String wanted) {
    if (list.listColumn() == null && columns.size() == 1) {
      return columns.get(0).name();
    } else if (!columns.has(wanted)) {
      throw Failures.request(
          "the list %s has no column \"%s\". Name one of its columns after a colon, as in %s=%1$s:%s. It has: %s."
              .formatted(
                  list.path(),
                  wanted,
                  list.column(),
                  columns.get(0).name(),
                  Words.some(columns.names(), 20, ", ")));
    }
    return wanted;
  }
}
