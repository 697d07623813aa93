package dev.winnow.relation;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.support.Failures;
import dev.winnow.types.Casts;
import dev.winnow.types.TextTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows in local files, under one schema, not yet read. */
public final class Relation {
  /**
   * Files that store the same columns in the same way.
   *
   * @param csv null for Parquet
   * @param constants for each column that is in the files' paths and not in the files, one value a
   *     file
   * @param constantTypes the types of those columns
   */
  public record Part(
      List<Path> files,
      Schema stored,
      @Nullable CsvFormat csv,
      Schema constantTypes,
      Map<String, List<@Nullable String>> constants) {
    public static Part parquet(List<Path> files, Schema stored) {
      return new Part(files, stored, null, Schema.EMPTY, Map.of());
    }

    public Schema columns() {
      return stored.merge(constantTypes, (own, constant) -> own);
    }

    public String scan() {
      return csv == null
          ? Sql.parquet(files, stored.size())
          : csv.read(files, "") + " WHERE " + csv.isNotBlank();
    }

    /** The select list that gives the target's columns under the names that {@code alias} gives. */
    public String conform(Schema target, Set<String> declared, IntFunction<String> alias) {
      Schema columns = columns();
      IntFunction<String> spell = i -> i < stored.size() ? "c" + i : constant(columns.get(i));
      return Sql.numbered(
          target.size(),
          i ->
              Casts.conform(
                      target.get(i), columns, spell, name -> declared.contains(Column.fold(name)))
                  + " AS "
                  + alias.apply(i));
    }

    private String constant(Column column) {
      return Sql.cast(
          Sql.perFile(constants.getOrDefault(column.name(), List.of()), "file_index"),
          column.type());
    }
  }

  private final String sql;
  private final Schema schema;
  private final boolean typed;

  public Relation(String query, Schema schema, boolean typed) {
    this.sql = "(" + query + ")";
    this.schema = schema;
    this.typed = typed;
  }

  /** The parts' rows in order. {@code declared} names the columns whose types the user chose. */
  public static Relation of(List<Part> parts, Schema schema, Schema declared) {
    Set<String> chosen = foldedNames(declared);
    String union =
        parts.stream()
            .map(
                part ->
                    "SELECT "
                        + part.conform(schema, chosen, i -> Sql.name(schema.get(i).name()))
                        + " FROM "
                        + part.scan())
            .collect(Collectors.joining(" UNION ALL "));
    return parts.isEmpty()
        ? empty(schema)
        : new Relation(union, schema, parts.get(0).csv() == null);
  }

  public static Relation empty(Schema schema) {
    String nulls =
        Sql.join(schema.columns(), c -> Sql.cast("NULL", c.type()) + " AS " + Sql.name(c.name()));
    return new Relation("SELECT " + nulls + " WHERE false", schema, true);
  }

  /** Some rows of each of some single Parquet files, in order. */
  public static Relation ofRows(Map<Part, Spans> rowsByFile, Schema schema, Schema declared) {
    List<String> selects = new ArrayList<>();
    rowsByFile.forEach(
        (part, rows) ->
            selects.add("SELECT * FROM " + keeping(part, rows, schema, foldedNames(declared))));
    return new Relation(String.join(" UNION ALL ", selects), schema, true);
  }

  /** The casts come after the filter, since a row that is left out may not fit the new types. */
  private static String keeping(Part part, Spans rows, Schema schema, Set<String> declared) {
    return "(SELECT %s FROM %s WHERE %s)"
        .formatted(
            part.conform(schema, declared, i -> Sql.name(schema.get(i).name())),
            part.scan(),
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

  /** A select list of just these columns. */
  public static String selectList(List<String> columns) {
    return Sql.join(columns, Sql::name);
  }

  public static Set<String> foldedNames(Schema schema) {
    return schema.names().stream().map(Column::fold).collect(Collectors.toSet());
  }

  /**
   * A text file with one value a line. A spreadsheet quotes a value that holds a comma.
   *
   * @param header a line among the first that says this is no value, and neither are those above it
   */
  public static Relation lines(Engine engine, Path file, String header) {
    String lines =
        ("read_csv(%s, auto_detect = false, hive_partitioning = false, compression = 'none', header"
             + " = false, delim = chr(1), quote = '\"', escape = '\"', strict_mode = false, columns"
             + " = {'item': 'VARCHAR'})")
            .formatted(Sql.files(List.of(file)));
    List<String> first =
        engine.column("SELECT coalesce(trim(item), '') FROM " + lines + " LIMIT 10");
    int skipped = first.stream().map(Column::fold).toList().indexOf(Column.fold(header)) + 1;
    return new Relation(
        "SELECT item FROM " + lines + " OFFSET " + skipped,
        new Schema(List.of(new Column("item", Plain.VARCHAR))),
        false);
  }

  /** Groups Parquet files by their schemas, reading only their footers. */
  public static Map<Schema, List<Path>> bySchema(Engine engine, List<Path> files) {
    Map<String, List<Path>> groups = new LinkedHashMap<>();
    String fingerprints =
        "SELECT file_name, md5(string_agg(concat_ws(':', name, type, repetition_type, num_children,"
            + " converted_type, scale, precision, logical_type), ',' ORDER BY column_id)) FROM"
            + " parquet_schema(%s) GROUP BY 1 ORDER BY 1";
    try {
      for (List<@Nullable String> row : engine.rows(fingerprints.formatted(Sql.files(files)))) {
        groups
            .computeIfAbsent(Engine.cell(row, 1), key -> new ArrayList<>())
            .add(Path.of(Engine.cell(row, 0)));
      }
      Map<Schema, List<Path>> bySchema = new LinkedHashMap<>();
      groups
          .values()
          .forEach(
              group ->
                  bySchema
                      .computeIfAbsent(engine.schemaOf(group.get(0)), key -> new ArrayList<>())
                      .addAll(group));
      return bySchema;
    } catch (SqlFailure damaged) {
      throw Failures.data("a Parquet file is damaged: " + damaged.reason());
    }
  }

  /** The types that some columns of these text parts can take, judged by all their rows. */
  public static Schema inferTypes(Engine engine, Part text, List<String> names) {
    Schema wanted =
        new Schema(names.stream().map(name -> new Column(name, Plain.VARCHAR)).toList());
    String rows =
        "(SELECT " + text.conform(wanted, Set.of(), i -> "t" + i) + " FROM " + text.scan() + ")";
    return TextTypes.infer(
        engine, rows, names, names.stream().map(name -> "t" + wanted.indexOf(name)).toList());
  }

  /** The type that some values from folder names can take. */
  public static Column inferType(Engine engine, String name, List<@Nullable String> values) {
    String rows =
        "(SELECT unnest(CAST([" + Sql.join(values, Sql::text) + "] AS VARCHAR[])) AS item)";
    return TextTypes.infer(engine, rows, List.of(name), List.of("item")).get(0);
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
