package dev.winnow.pull;

import dev.winnow.engine.Engine;
import dev.winnow.engine.Plan;
import dev.winnow.engine.RowQuery;
import dev.winnow.engine.SqlParser;
import dev.winnow.engine.ValueList;
import dev.winnow.model.Column;
import dev.winnow.source.Partitioning;
import dev.winnow.store.Identity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Turns a request's text and side files into a checked query, and tells its identity. */
final class Queries {
  private final Session session;
  private final List<ValueList> lists = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private final RowQuery query;

  Queries(Session session, Settings.Rows rows) {
    this.session = session;
    Engine engine = session.engine();
    Settings settings = session.settings();
    var local = new LocalData(session);
    new TreeMap<>(rows.tables())
        .forEach((name, path) -> tables.add(local.sideTable(path).loadAs(engine, name)));
    rows.lists().forEach(list -> lists.add(new ListFiles(session, local).read(list)));
    var text =
        new RowQuery.Text(
            rows.select(),
            rows.where(),
            settings.range().dateColumn(),
            settings.parsing().types(),
            settings.parsing().allText(),
            rows.tables().keySet());
    this.query = new RowQuery(engine, text, lists);
    session.detail("DuckDB has parsed the query");
  }

  RowQuery query() {
    return query;
  }

  List<String> partitionBy() {
    List<String> named = session.settings().output().partitionBy();
    boolean hasKeys = session.catalog().partitioning().kind() != Partitioning.Kind.NONE;
    return named != null ? named : hasKeys ? List.of(Plan.PARTITION_KEY) : List.of();
  }

  Identity identity() {
    Settings settings = session.settings();
    Map<String, String> options = new LinkedHashMap<>();
    options.put("source", session.catalog().identity());
    options.put("--select", settings.rows().select().strip());
    Optional.ofNullable(settings.rows().where())
        .ifPresent(sql -> options.put("--where", sql.strip()));
    Optional.ofNullable(settings.range().dateColumn())
        .ifPresent(sql -> options.put("--date-column", sql.strip()));
    options.put(
        "--in and --not-in",
        lists.stream().map(ValueList::identity).sorted().collect(Collectors.joining("; ")));
    options.put("--table", String.join("; ", tables));
    options.put("--partition-by", Column.fold(String.join(",", partitionBy())));
    query
        .declaredTypes()
        .forEach(
            column -> options.put(Identity.TYPE_OF + Column.fold(column.name()), column.type()));
    options.put("--all-text", settings.parsing().allText() ? "true" : "");
    options.put("--encoding", settings.parsing().encoding().name());
    options.put("--row-group-size", String.valueOf(settings.output().rowGroupSize()));
    options.values().removeIf(String::isEmpty);
    return new Identity(
        options, (one, other) -> SqlParser.meanTheSame(session.engine(), one, other));
  }
}
