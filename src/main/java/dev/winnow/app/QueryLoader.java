package dev.winnow.app;

import dev.winnow.duckdb.Engine;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Column;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.options.Settings;
import dev.winnow.query.AreaFilter;
import dev.winnow.query.ParsedQuery;
import dev.winnow.query.SqlParser;
import dev.winnow.query.ValueList;
import dev.winnow.relation.Relation;
import dev.winnow.source.Catalog;
import dev.winnow.store.RequestIdentity;
import dev.winnow.store.journal.StoreState;
import dev.winnow.table.SideFiles;
import dev.winnow.types.TextRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a request's text and side files into a checked query, and tells its identity. */
final class QueryLoader {
  private final Engine engine;
  private final Settings settings;
  private final List<ValueList> lists = new ArrayList<>();
  private final Map<String, String> tables = new TreeMap<>();
  private final @Nullable AreaFilter area;
  private final ParsedQuery query;

  QueryLoader(Components parts, ScratchSpace scratch, Settings.Rows rows) {
    this.engine = parts.engine();
    this.settings = parts.settings;
    SideFiles sideFiles = parts.sideFiles(scratch);
    Map<String, Schema> schemas = new HashMap<>();
    new TreeMap<>(rows.tables())
        .forEach((name, path) -> {
          Relation table = sideFiles.table(path);
          tables.put(name, table.loadAs(engine, name));
          schemas.put(Column.fold(name), table.schema());
        });
    for (Settings.ListFilter list : rows.lists()) {
      Integer width = rows.listWidths().get(Column.fold(list.column()));
      lists.add(sideFiles.list(list, width == null ? OptionalInt.empty() : OptionalInt.of(width)));
    }
    var text =
        new ParsedQuery.Text(
            rows.select(),
            rows.where(),
            settings.range().dateColumn(),
            rows.groupBy(),
            rows.aggregate());
    var reading =
        new ParsedQuery.Reading(
            settings.parsing().types(),
            settings.parsing().allText(),
            TextRules.of(settings.parsing().csv()),
            schemas);
    this.area = rows.area() == null ? null : new AreaFilter(engine, rows.area(), parts.notes);
    this.query = new ParsedQuery(engine, text, reading, lists, area);
    parts.notes.detail("DuckDB has parsed the query");
  }

  ParsedQuery query() {
    return query;
  }

  /** The identity of each side table, by name. */
  Map<String, String> tables() {
    return tables;
  }

  List<String> partitionBy(Catalog catalog) {
    List<String> named = settings.output().partitionBy();
    boolean hasKeys =
        catalog.partitioning().kind() != Partitioning.Kind.NONE
            && !catalog.partitioning().followsDateColumn();
    return named != null
        ? named
        : (hasKeys && !query.isAggregated()) ? List.of(Partitioning.KEY_COLUMN) : List.of();
  }

  RequestIdentity identity(Catalog catalog) {
    Map<String, String> options = new LinkedHashMap<>();
    options.put(RequestIdentity.SOURCE, catalog.identity());
    options.put("--select", settings.rows().select().strip());
    Optional.ofNullable(settings.rows().where())
        .ifPresent(sql -> options.put("--where", sql.strip()));
    Optional.ofNullable(settings.range().dateColumn())
        .ifPresent(sql -> options.put("--date-column", sql.strip()));
    options.put(RequestIdentity.LISTS, ValueList.identityOf(lists));
    options.put(StoreState.GROUP_BY, Column.fold(String.join(",", settings.rows().groupBy())));
    options.put(
        StoreState.AGGREGATE, Objects.requireNonNullElse(settings.rows().aggregate(), "").strip());
    options.put(RequestIdentity.AREA, area == null ? "" : area.identity());
    options.put("--table", String.join("; ", tables.values()));
    options.put("--partition-by", Column.fold(String.join(",", partitionBy(catalog))));
    query
        .declaredTypes()
        .forEach(column ->
            options.put(
                RequestIdentity.TYPE_OF + Column.fold(column.name()), column.type().toString()));
    options.put("--all-text", settings.parsing().allText() ? "true" : "");
    options.put("--encoding", settings.parsing().encoding().name());
    options.put("--row-group-size", String.valueOf(settings.output().rowGroupSize()));
    options.values().removeIf(String::isEmpty);
    settings.parsing().csv().settings().forEach((key, value) -> options.put("--csv " + key, value));
    return new RequestIdentity(
        options, (one, other) -> SqlParser.meanTheSame(engine, one, other), catalog::hasIdentity);
  }
}
