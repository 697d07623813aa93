package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.FolderValues;
import dev.winnow.model.FolderVerdict;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.TypedDate;
import dev.winnow.types.Casts;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Has DuckDB run the parts of a filter that read only the keys of {@code key=value} folders.
 *
 * <p>A key's type turns to text when a value such as {@code 01} appears, and the answer may change
 * with it. So a verdict must hold under every type that the keys can still get.
 */
public final class FolderFilter {
  /** Each doubles the statements. */
  private static final int MAX_TYPED_KEYS = 5;

  private final ParsedQuery query;
  private final Map<JsonNode, Optional<String>> termSql = new ConcurrentHashMap<>();

  public FolderFilter(ParsedQuery query) {
    this.query = query;
  }

  public boolean filtersOn(String column) {
    return query.filterNames(column);
  }

  /** One verdict for each folder, from these of its columns alone. */
  public List<FolderVerdict> judge(Schema keys, List<FolderValues> folders) {
    List<Schema> typings = typingsOf(keys);
    String condition =
        query.where == null ? "true" : conditionOf(query.where, query.where.tree, typings.get(0));
    List<List<FolderVerdict>> answers = new ArrayList<>();
    for (Schema typing : typings) {
      answerAt(typing, condition, folders).ifPresent(answers::add);
    }
    if (answers.isEmpty() || typings.size() > 1 << MAX_TYPED_KEYS) {
      return Collections.nCopies(folders.size(), FolderVerdict.UNKNOWN);
    }
    return IntStream.range(0, folders.size())
        .mapToObj(i ->
            answers.stream().map(answer -> answer.get(i)).reduce(FolderFilter::both).orElseThrow())
        .toList();
  }

  private static FolderVerdict both(FolderVerdict a, FolderVerdict b) {
    return new FolderVerdict(
        a.mayMatch() || b.mayMatch(), Objects.equals(a.day(), b.day()) ? a.day() : null);
  }

  /** The first has the types as they are now. It stops once there are too many. */
  private List<Schema> typingsOf(Schema keys) {
    List<Schema> typings =
        new ArrayList<>(
            List.of(
                keys.map(key -> key.withType(query.declaredType(key.name()).orElse(key.type())))));
    for (Column key : keys.columns()) {
      if (key.type() != Plain.VARCHAR
          && query.declaredType(key.name()).isEmpty()
          && typings.size() <= 1 << MAX_TYPED_KEYS) {
        List.copyOf(typings)
            .forEach(typing ->
                typings.add(
                    typing.map(each -> each.equals(key) ? key.withType(Plain.VARCHAR) : each)));
      }
    }
    return typings;
  }

  /** SQL that is false only where no row can pass this part of the filter. */
  private String conditionOf(Clause filter, JsonNode part, Schema keys) {
    String type = part.path("type").asString("");
    if (type.startsWith("CONJUNCTION_")) {
      return part.path("children")
          .valueStream()
          .map(child -> conditionOf(filter, child, keys))
          .collect(Collectors.joining(type.endsWith("AND") ? " AND " : " OR ", "(", ")"));
    }
    // A term that fails is left for the scan to report. TRY also refuses one that is not
    // repeatable.
    return Optional.of(part)
        .filter(term -> readsOnly(filter.part(term), keys))
        .flatMap(
            term -> termSql.computeIfAbsent(term, first -> SqlParser.textOf(query.engine, term)))
        .map(sql -> "coalesce(TRY(coalesce(CAST((" + sql + ") AS BOOLEAN), false)), true)")
        .filter(sql -> typeOf(sql, keys).isPresent())
        .orElse("true");
  }

  private static boolean readsOnly(Clause clause, Schema keys) {
    return !clause.evaluatesAll()
        && clause.possibleColumns().stream()
            .allMatch(name -> keys.has(name) || name.equals("data"));
  }

  private Optional<SqlType> typeOf(String sql, Schema keys) {
    try {
      return Optional.of(
          query
              .engine
              .describe("SELECT " + sql + " FROM " + tableOf(keys, List.of()))
              .get(0)
              .type());
    } catch (SqlFailure doesNotBind) {
      return Optional.empty();
    }
  }

  /** Empty if the query cannot run at these types. */
  private Optional<List<FolderVerdict>> answerAt(
      Schema keys, String condition, List<FolderValues> folders) {
    List<String> tests = new ArrayList<>(List.of(condition));
    query.lists.forEach(list ->
        keys.find(list.column())
            .ifPresent(key ->
                tests.add(
                    "coalesce(" + list.predicate(Sql.name(key.name()), key.type()) + ", false)")));
    String day = "NULL";
    if (query.date != null && readsOnly(query.date, keys)) {
      String value = "(" + Sql.userSql(query.date.sql) + ")";
      Optional<SqlType> type = typeOf(value, keys).filter(DateFilter::canFilter);
      if (type.isEmpty()) {
        return Optional.empty();
      }
      day = "TRY(" + DateFilter.dayOf(value, type.get()) + ")";
    }
    try {
      return Optional.of(
          query
              .engine
              .rows(
                  "SELECT %s, %s FROM %s ORDER BY %s"
                      .formatted(
                          String.join(" AND ", tests), day, tableOf(keys, folders), BatchSql.ROW))
              .stream()
              .map(row -> new FolderVerdict(Boolean.parseBoolean(row.get(0)), dayIn(row.get(1))))
              .toList());
    } catch (SqlFailure unfit) {
      return typeOf(condition, keys)
          .map(binds -> Collections.nCopies(folders.size(), FolderVerdict.UNKNOWN));
    }
  }

  private static @Nullable LocalDate dayIn(@Nullable String text) {
    return Optional.ofNullable(text).flatMap(TypedDate::tryParse).map(Dates::first).orElse(null);
  }

  private static String tableOf(Schema keys, List<FolderValues> folders) {
    String texts =
        Sql.numbered(
            keys.size(),
            i ->
                "unnest(CAST([%s] AS VARCHAR[])) AS c%s"
                    .formatted(
                        Sql.join(folders, folder -> Sql.text(folder.valueOf(keys.get(i).name()))),
                        i));
    String typed =
        Sql.numbered(
            keys.size(),
            i ->
                Casts.declared("c" + i, Plain.VARCHAR, keys.get(i))
                    + " AS "
                    + Sql.name(keys.get(i).name()));
    return "(SELECT %s, %s FROM (SELECT %s, unnest(range(%s)) AS %2$s)) data"
        .formatted(typed, BatchSql.ROW, texts, folders.size());
  }
}
