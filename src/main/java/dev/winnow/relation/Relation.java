package dev.winnow.relation;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.TypeOrigin;
import dev.winnow.types.Casts;
import dev.winnow.types.TextRules;
import dev.winnow.types.TextTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows in local files, under one schema, not yet read. */
public final class Relation {
  private final String sql;
  private final Schema schema;
  private final boolean typed;

  public Relation(String query, Schema schema, boolean typed) {
    this.sql = "(" + query + ")";
    this.schema = schema;
    this.typed = typed;
  }

  /** The parts' rows in order. {@code declared} names the columns whose types the user chose. */
  public static Relation of(List<Part> parts, Schema schema, Schema declared, TypeOrigin origin) {
    Set<String> chosen = foldedNames(declared);
    String union =
        parts.stream()
            .map(part ->
                "SELECT "
                    + part.conform(schema, chosen, i -> Sql.name(schema.get(i).name()))
                    + " FROM "
                    + part.rows())
            .collect(Collectors.joining(" UNION ALL "));
    return parts.isEmpty()
        ? empty(schema)
        : new Relation(union, schema, origin == TypeOrigin.STORED);
  }

  public static Relation empty(Schema schema) {
    String nulls =
        Sql.join(schema.columns(), c -> Sql.cast("NULL", c.type()) + " AS " + Sql.name(c.name()));
    return new Relation("SELECT " + nulls + " WHERE false", schema, true);
  }

  /** Some rows of each of some single Parquet files, in order. */
  public static Relation ofRows(Map<Part, Spans> rowsByFile, Schema schema, Schema declared) {
    List<String> selects = new ArrayList<>();
    rowsByFile.forEach((part, rows) ->
        selects.add("SELECT * FROM " + keeping(part, rows, schema, foldedNames(declared))));
    return new Relation(String.join(" UNION ALL ", selects), schema, true);
  }

  /** The casts come after the filter, since a row that is left out may not fit the new types. */
  private static String keeping(Part part, Spans rows, Schema schema, Set<String> declared) {
    return "(SELECT %s FROM %s WHERE %s)"
        .formatted(
            part.conform(schema, declared, i -> Sql.name(schema.get(i).name())),
            part.rows(),
            isIn("file_row_number", rows.list()));
  }

  /** A search tree, so that neither the work for a row nor the nesting grows with the spans. */
  public static String isIn(String number, List<Span> spans) {
    if (spans.size() <= 1) {
      return spans.isEmpty()
          ? "false"
          : "("
              + number
              + " >= "
              + spans.get(0).start()
              + " AND "
              + number
              + " < "
              + spans.get(0).end()
              + ")";
    }
    int middle = spans.size() / 2;
    return "CASE WHEN %s < %s THEN %s ELSE %s END"
        .formatted(
            number,
            spans.get(middle).start(),
            isIn(number, spans.subList(0, middle)),
            isIn(number, spans.subList(middle, spans.size())));
  }

  /** The same rows, with the columns at these types. */
  public Relation as(Schema types) {
    String list =
        Sql.numbered(
            schema.size(),
            i ->
                Casts.storable(Sql.name(schema.get(i).name()), schema.get(i).type(), types.get(i))
                    + " AS "
                    + Sql.name(schema.get(i).name()));
    return new Relation("SELECT " + list + " FROM " + sql, types, typed);
  }

  /** A select list of just these columns. */
  public static String selectList(List<String> columns) {
    return Sql.join(columns, Sql::name);
  }

  public static Set<String> foldedNames(Schema schema) {
    return schema.names().stream().map(Column::fold).collect(Collectors.toSet());
  }

  /** The type that some values from folder names can take. */
  public static Column inferType(Engine engine, String name, List<@Nullable String> values) {
    String rows =
        "(SELECT unnest(CAST([" + Sql.join(values, Sql::text) + "] AS VARCHAR[])) AS item)";
    return TextTypes.infer(engine, rows, List.of(name), List.of("item"), TextRules.STORED)
        .schema()
        .get(0);
  }

  /** Makes the rows a table that the user's SQL can name; they are still read only when it runs. */
  public void nameAs(Engine engine, String name) {
    engine.run("CREATE OR REPLACE VIEW " + Sql.name(name) + " AS SELECT * FROM " + sql);
  }

  /** Reads the rows into a table that the user's SQL can name, and returns a digest of them. */
  public String loadAs(Engine engine, String name) {
    long rows =
        engine.run("CREATE OR REPLACE TABLE " + Sql.name(name) + " AS SELECT * FROM " + sql);
    String row =
        "CAST(to_json(["
            + Sql.join(schema.names(), column -> Sql.cast(Sql.name(column), Plain.VARCHAR))
            + "]) AS VARCHAR)";
    String digest =
        engine.value(
            "SELECT coalesce(sum(md5_number_lower(" + row + ")), 0) FROM " + Sql.name(name));
    return "%s (%s; %s rows, digest %s)".formatted(name, schema, rows, digest);
  }

  public Schema schema() {
    return schema;
  }

  public String sql() {
    return sql;
  }

  /** False for text files, in which spaces around a value are an accident. */
  public boolean isTyped() {
    return typed;
  }
}
