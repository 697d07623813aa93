package dev.winnow.options;

import dev.winnow.model.Box;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.TypedDate;
import dev.winnow.options.Settings.ListFilter;
import dev.winnow.options.Settings.Reader;
import dev.winnow.options.Settings.Sense;
import dev.winnow.options.Settings.Shard;
import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.support.Failures;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects and checks the options, for the command line and the Java API alike. A wrong value is
 * refused under the name of its flag.
 */
public final class SettingsBuilder {
  public static final int ROW_GROUP_SIZE = 256_000;

  private static final int MAX_CONNECTIONS = 512;
  private static final int MAX_LIST_WIDTH = 100;
  private static final long MIN_MEMORY = 100_000_000;

  private final List<ListFilter> lists = new ArrayList<>();
  private final Map<String, Path> tables = new HashMap<>();
  private final Map<String, String> types = new HashMap<>();
  private final Map<String, Integer> listWidths = new HashMap<>();
  private final List<String> excludes = new ArrayList<>();
  private @Nullable String dataset;
  private @Nullable List<String> urls;
  private @Nullable String glob;
  private @Nullable String apiKey;
  private LocalDate from = Dates.FIRST;
  private LocalDate to = Dates.LAST;
  private @Nullable String dateColumn;
  private @Nullable String firstKey;
  private @Nullable String lastKey;
  private String select = "*";
  private @Nullable String where;
  private @Nullable Box box;
  private @Nullable Path areaFile;
  private List<String> geometry = List.of();
  private List<String> groupBy = List.of();
  private @Nullable String aggregate;
  private boolean requesterPays;
  private boolean allText;
  private Charset encoding = StandardCharsets.UTF_8;
  private Charset listEncoding = StandardCharsets.UTF_8;
  private CsvOptions csv = CsvOptions.NONE;
  private @Nullable Path rejects;
  private @Nullable Path out;
  private @Nullable List<String> partitionBy;
  private boolean overwrite;
  private Withdrawn withdrawn = Withdrawn.STOP;
  private boolean datasetIsTrusted = true;
  private int rowGroupSize = ROW_GROUP_SIZE;
  private int sample;
  private @Nullable Shard shard;
  private Reader reader = Reader.RANGES;
  private @Nullable Path httpfsExtension;
  private @Nullable String httpfsRepository;
  private @Nullable Path scratch;
  private long maxBytes = Long.MAX_VALUE;
  private int maxConnections = 64;
  private int retries = 8;
  private Duration retryFor = Duration.ofHours(1);
  private int threads;
  private long memory;
  private Map<String, String> environment = System.getenv();

  public SettingsBuilder dataset(String idOrUrl) {
    dataset = idOrUrl.strip().replaceFirst("(?s)^([\"'])(.*)\\1$", "$2");
    return this;
  }

  /** For a dataset that the user did not type; see {@link Settings.Input}. */
  public SettingsBuilder distrustDataset() {
    datasetIsTrusted = false;
    return this;
  }

  public SettingsBuilder urls(List<String> links) {
    urls = List.copyOf(links);
    return this;
  }

  public SettingsBuilder files(String pattern) {
    glob = pattern;
    return this;
  }

  public SettingsBuilder apiKey(String key) {
    apiKey = key;
    return this;
  }

  public SettingsBuilder requesterPays() {
    requesterPays = true;
    return this;
  }

  public SettingsBuilder from(String date) {
    from = TypedDate.parse("--from", date).first();
    return this;
  }

  public SettingsBuilder to(String date) {
    to = TypedDate.parse("--to", date).last();
    return this;
  }

  public SettingsBuilder dateColumn(String sql) {
    dateColumn = sql;
    return this;
  }

  public SettingsBuilder firstPartitionKey(String key) {
    firstKey = key;
    return this;
  }

  public SettingsBuilder lastPartitionKey(String key) {
    lastKey = key;
    return this;
  }

  public SettingsBuilder select(String sql) {
    select = sql;
    return this;
  }

  public SettingsBuilder where(String sql) {
    where = sql;
    return this;
  }

  public SettingsBuilder in(String column, Path list, @Nullable String listColumn) {
    lists.add(new ListFilter(column, Sense.IN, list, listColumn));
    return this;
  }

  public SettingsBuilder notIn(String column, Path list, @Nullable String listColumn) {
    lists.add(new ListFilter(column, Sense.NOT_IN, list, listColumn));
    return this;
  }

  public SettingsBuilder bbox(double west, double south, double east, double north) {
    box = AreaOptions.checked(new Box(west, south, east, north));
    return this;
  }

  public SettingsBuilder within(Path geoJson) {
    areaFile = geoJson;
    return this;
  }

  public SettingsBuilder geometry(List<String> columns) {
    if (columns.isEmpty() || columns.size() > 2 || columns.contains("")) {
      throw Failures.request("--geometry takes one column, or two: LONGITUDE,LATITUDE.");
    }
    geometry = List.copyOf(columns);
    return this;
  }

  public SettingsBuilder groupBy(List<String> columns) {
    if (columns.isEmpty()) {
      throw Failures.request("--group-by is empty. Give it columns, or leave it out.");
    }
    groupBy = List.copyOf(columns);
    return this;
  }

  public SettingsBuilder aggregate(String sql) {
    if (sql.isBlank()) {
      throw Failures.request(
          "--aggregate is empty. Give it a list such as \"sum(visits) AS visits\", or leave it"
              + " out.");
    }
    aggregate = sql;
    return this;
  }

  public SettingsBuilder table(String name, Path data) {
    if (!name.matches("[A-Za-z_]\\w*") || name.equalsIgnoreCase("data")) {
      throw Failures.request(
          "--table cannot be named \"" + name + "\". Use letters, digits and _, and not \"data\".");
    }
    tables.put(name, data);
    return this;
  }

  public SettingsBuilder type(String column, String type) {
    types.put(column, type);
    return this;
  }

  public SettingsBuilder allText() {
    allText = true;
    return this;
  }

  public SettingsBuilder encoding(Charset charset) {
    encoding = charset;
    return this;
  }

  public SettingsBuilder listEncoding(Charset charset) {
    listEncoding = charset;
    return this;
  }

  public SettingsBuilder csv(String setting, String value) {
    csv = csv.with(setting, value);
    return this;
  }

  public SettingsBuilder exclude(String pattern) {
    if (pattern.isBlank()) {
      throw Failures.request("--exclude is empty. Give it a name or a glob, such as '*.json'.");
    }
    excludes.add(pattern);
    return this;
  }

  public SettingsBuilder padList(String column, int width) {
    if (width < 0 || width > MAX_LIST_WIDTH) {
      throw Failures.request("--pad-list takes a width from 0 to " + MAX_LIST_WIDTH + ".");
    }
    listWidths.put(Column.fold(column), width);
    return this;
  }

  public SettingsBuilder rejects(Path file) {
    rejects = file;
    return this;
  }

  public SettingsBuilder out(Path folder) {
    out = folder;
    return this;
  }

  public SettingsBuilder partitionBy(List<String> columns) {
    partitionBy = List.copyOf(columns);
    return this;
  }

  public SettingsBuilder overwrite() {
    overwrite = true;
    return this;
  }

  public SettingsBuilder withdrawn(Withdrawn choice) {
    withdrawn = choice;
    return this;
  }

  public SettingsBuilder rowGroupSize(int rows) {
    rowGroupSize = atLeast(1, rows, "--row-group-size");
    return this;
  }

  public SettingsBuilder sample(int files) {
    sample = atLeast(1, files, "--sample");
    return this;
  }

  public SettingsBuilder shard(int index, int count) {
    if (index < 0 || index >= count) {
      throw Failures.request(
          "--shard "
              + index
              + "/"
              + count
              + " is out of range. Of N shards, the first is 0/N and the last is N-1.");
    }
    shard = new Shard(index, count);
    return this;
  }

  public SettingsBuilder reader(Reader choice) {
    reader = choice;
    return this;
  }

  public SettingsBuilder httpfsExtension(Path file) {
    httpfsExtension = file;
    return this;
  }

  public SettingsBuilder httpfsRepository(String url) {
    httpfsRepository = url;
    return this;
  }

  public SettingsBuilder scratch(Path folder) {
    scratch = folder;
    return this;
  }

  public SettingsBuilder maxBytes(long bytes) {
    if (bytes < 1) {
      throw Failures.request("--max-bytes must be at least 1.");
    }
    maxBytes = bytes;
    return this;
  }

  public SettingsBuilder maxConnections(int count) {
    if (count < 1 || count > MAX_CONNECTIONS) {
      throw Failures.request("--max-connections must be from 1 to " + MAX_CONNECTIONS + ".");
    }
    maxConnections = count;
    return this;
  }

  public SettingsBuilder retries(int count) {
    retries = atLeast(0, count, "--retries");
    return this;
  }

  public SettingsBuilder retryFor(Duration timeout) {
    retryFor = timeout;
    return this;
  }

  public SettingsBuilder threads(int count) {
    threads = atLeast(1, count, "--threads");
    return this;
  }

  public SettingsBuilder memory(long bytes) {
    if (bytes < MIN_MEMORY) {
      throw Failures.request("--memory must be at least 100MB. Give a unit, as in 4GB.");
    }
    memory = bytes;
    return this;
  }

  public SettingsBuilder environment(Map<String, String> variables) {
    environment = Map.copyOf(variables);
    return this;
  }

  public Settings build() {
    if (Stream.of(dataset, urls, glob).filter(Objects::nonNull).count() > 1) {
      throw Failures.request(
          "--dataset, --urls and --files each name the source. Give one of them.");
    } else if (to.isBefore(from)) {
      throw Failures.request("--to " + to + " is before --from " + from + ". Swap them.");
    } else if (box != null && areaFile != null) {
      throw Failures.request("--bbox and --within each name the area. Give one of them.");
    } else if (box == null && areaFile == null && !geometry.isEmpty()) {
      throw Failures.request(
          "--geometry has no area to test. Add --bbox or --within, or leave it out.");
    } else if (overwrite && (shard != null || sample > 0)) {
      throw Failures.request(
          "--overwrite keeps the old data until the new is complete, which a shard or a sample"
              + " never is. Use another --out.");
    }
    for (String column : listWidths.keySet()) {
      if (lists.stream().noneMatch(list -> Column.fold(list.column()).equals(column))) {
        throw Failures.request(
            "--pad-list names \""
                + column
                + "\", which no --in or --not-in filters. Name the same column.");
      }
    }
    return new Settings(
        new Settings.Input(
            dataset, urls, glob, apiKey, datasetIsTrusted, requesterPays, new Excludes(excludes)),
        new Settings.Range(Dates.between(from, to), dateColumn, firstKey, lastKey),
        new Settings.Rows(
            select,
            where,
            List.copyOf(lists),
            Map.copyOf(listWidths),
            Map.copyOf(tables),
            box == null && areaFile == null ? null : new AreaOptions(box, areaFile, geometry),
            groupBy,
            aggregate),
        new Settings.Parsing(Map.copyOf(types), allText, encoding, listEncoding, csv, rejects),
        new Settings.Output(out, partitionBy, overwrite, withdrawn, rowGroupSize, sample, shard),
        new Settings.Resources(
            new HttpPolicy(maxConnections, retries, retryFor, maxBytes, environment),
            reader,
            new Settings.HttpfsLocation(httpfsExtension, httpfsRepository, environment.get("HOME")),
            scratch,
            threads,
            memory));
  }

  private static int atLeast(int least, int value, String option) {
    if (value < least) {
      throw Failures.request(option + " must be at least " + least + ".");
    }
    return value;
  }
}
