package dev.winnow.table;

import dev.winnow.csv.TextFiles;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Schema;
import dev.winnow.options.Settings.ListFilter;
import dev.winnow.query.ValueList;
import dev.winnow.relation.Relation;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Reads the values for {@code --in} and {@code --not-in}, from a table's column or a plain list.
 */
public final class ValueListLoader {
  private final Engine engine;
  private final TextFiles textFiles;
  private final LocalData local;

  public ValueListLoader(Engine engine, TextFiles textFiles, LocalData local) {
    this.engine = engine;
    this.textFiles = textFiles;
    this.local = local;
  }

  public ValueList read(ListFilter list) {
    try {
      return isText(list.path()) ? readText(list) : readColumn(list, local.untyped(list.path()));
    } catch (SqlFailure | FileFailure failure) {
      throw Failures.request(
          "the list " + list.path() + " cannot be read: " + Failures.of(failure).getMessage());
    }
  }

  private static boolean isText(Path path) {
    return Files.isRegularFile(path) && !TextFiles.isParquet(path);
  }

  private ValueList readText(ListFilter list) {

    Path plain = textFiles.plain(list.path());
    Schema header = textFiles.formatOf(plain).map(csv -> csv.columns()).orElse(Schema.EMPTY);
    // In a .txt file a comma is part of a value, as in "Smith, Jones Inc", unless a header says
    // otherwise.
    boolean isTable =
        header.size() > 1
            && (header.has(list.column()) || !list.path().toString().endsWith(".txt"));
    if (isTable
        || (list.listColumn() != null && (header.size() > 1 || header.has(list.listColumn())))) {
      return readColumn(list, local.untyped(list.path()));
    }
    Relation lines =
        Relation.lines(engine, plain, Objects.requireNonNullElse(list.listColumn(), list.column()));
    return new ValueList(engine, list.column(), list.sense(), lines, lines.schema().get(0).name());
  }

  private ValueList readColumn(ListFilter list, Relation table) {
    Schema columns = table.schema();
    String wanted = Objects.requireNonNullElse(list.listColumn(), list.column());
    boolean takesTheOnlyOne = list.listColumn() == null && columns.size() == 1;
    if (!takesTheOnlyOne && !columns.has(wanted)) {
      throw Failures.request(
          "the list %s has no column \"%s\". Name one of its columns after a colon, as in %s=%1$s:%s. It has: %s."
              .formatted(
                  list.path(),
                  wanted,
                  list.column(),
                  columns.get(0).name(),
                  Words.some(columns.names(), 20, ", ")));
    }
    return new ValueList(
        engine,
        list.column(),
        list.sense(),
        table,
        takesTheOnlyOne ? columns.get(0).name() : wanted);
  }
}
