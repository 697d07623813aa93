package dev.winnow.app;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.Column;
import dev.winnow.model.Partitioning;
import dev.winnow.options.Settings;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ParsedQuery;
import dev.winnow.query.SqlParser;
import dev.winnow.query.ValueList;
import dev.winnow.store.RequestIdentity;
import dev.winnow.table.LocalData;
import dev.winnow.table.ValueListLoader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Turns a request's text and side files into a checked query, and tells its identity. */
public final class QueryLoader {
  private final Session session;
  private final List<ValueList> lists = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private final ParsedQuery query;

  public QueryLoader(Session session, Settings.Rows rows) {
    this.session = session;
    Engine engine = session.engine();
    Settings settings = session.settings();
    var local = new LocalData(session);
    new TreeMap<>(rows.tables())
        .forEach((name, path) -> tables.add(local.sideTable(path).loadAs(engine, name)));
    rows.lists().forEach(list -> lists.add(new ValueListLoader(session, local).read(list)));
    var text =
        new ParsedQuery.Text(
            rows.select(),
            rows.where(),
            settings.range().dateColumn(),
            settings.parsing().types(),
            settings.parsing().allText(),
            rows.tables().keySet());
    this.query = new ParsedQuery(engine, text, lists);
    session.detail("DuckDB has parsed the query");
  }

  public ParsedQuery query() {
    return query;
  }

  public List<String> partitionBy() {
    List<String> named = session.settings().output().partitionBy();
    boolean hasKeys = session.catalog().partitioning().kind() != Partitioning.Kind.NONE;
    return named != null ? named : hasKeys ? List.of(BoundQuery.PARTITION_KEY) : List.of();
  }

  public RequestIdentity identity() {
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
            column ->
                options.put(
                    RequestIdentity.TYPE_OF + Column.fold(column.name()),
                    column.type().toString()));
    options.put("--all-text", settings.parsing().allText() ? "true" : "");
    options.put("--encoding", settings.parsing().encoding().name());
    options.put("--row-group-size", String.valueOf(settings.output().rowGroupSize()));
    options.values().removeIf(String::isEmpty);
    return new RequestIdentity(
        options, (one, other) -> SqlParser.meanTheSame(session.engine(), one, other));
  }
}
