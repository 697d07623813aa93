package dev.winnow;

import dev.winnow.duckdb.Httpfs;
import dev.winnow.model.Dates;
import dev.winnow.model.TypedDate;
import dev.winnow.options.HttpPolicy;
import dev.winnow.options.Settings;
import dev.winnow.options.Settings.ListFilter;
import dev.winnow.options.Settings.Shard;
import dev.winnow.query.ValueList.Sense;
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

/** What to pull, and where to. It is immutable, and can be run any number of times. */
public final class FetchRequest {
  /** Who does the HTTP. */
  public enum Reader {
    /** winnow, which fetches only the pages that hold matching rows. */
    RANGES,
    /** DuckDB's httpfs extension. */
    HTTPFS
  }

  private final Settings settings;

  private FetchRequest(Settings settings) {
    this.settings = settings;
  }

  /** {@return a builder with every default} */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * For winnow's own commands; not part of the API.
   *
   * @return the options
   */
  public Settings settings() {
    return settings;
  }

  /**
   * Collects a request's options, which are those of {@code winnow fetch}. A wrong value throws a
   * {@link WinnowException} that names the option as the command line does.
   */
  public static final class Builder {
    private static final int MAX_CONNECTIONS = 512;
    private static final long MIN_MEMORY = 100_000_000;

    private final List<ListFilter> lists = new ArrayList<>();
    private final Map<String, Path> tables = new HashMap<>();
    private final Map<String, String> types = new HashMap<>();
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
    private boolean allText;
    private Charset encoding = StandardCharsets.UTF_8;
    private @Nullable Path rejects;
    private @Nullable Path out;
    private @Nullable List<String> partitionBy;
    private boolean overwrite;
    private int rowGroupSize = 256_000;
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

    private Builder() {}

    /**
     * Pulls from a Dewey dataset, or from the built-in {@code demo}. The key is sent to this URL's
     * host.
     *
     * @param idOrUrl the dataset's id or API URL
     * @return this builder
     */
    public Builder dataset(String idOrUrl) {
      dataset = idOrUrl.strip();
      return this;
    }

    /**
     * Pulls from files behind signed or plain URLs.
     *
     * @param links one for each file
     * @return this builder
     */
    public Builder urls(List<String> links) {
      urls = List.copyOf(links);
      return this;
    }

    /**
     * Pulls from local Parquet or CSV files.
     *
     * @param pattern a file, a folder or a glob
     * @return this builder
     */
    public Builder files(String pattern) {
      glob = pattern;
      return this;
    }

    /**
     * Sets the Dewey API key, in place of {@code DEWEY_API_KEY}.
     *
     * @param key the key
     * @return this builder
     */
    public Builder apiKey(String key) {
      apiKey = key;
      return this;
    }

    /**
     * Sets the first day of the range.
     *
     * @param date a day, month or year, such as {@code 2024-01-05}, {@code 2024-01} or {@code 2024}
     * @return this builder
     */
    public Builder from(String date) {
      from = TypedDate.parse("--from", date).first();
      return this;
    }

    /**
     * Sets the last day of the range.
     *
     * @param date a day, or a month or year whose last day is meant
     * @return this builder
     */
    public Builder to(String date) {
      to = TypedDate.parse("--to", date).last();
      return this;
    }

    /**
     * Names what the range applies to, in place of the dataset's partition column.
     *
     * @param sql a column or an expression
     * @return this builder
     */
    public Builder dateColumn(String sql) {
      dateColumn = sql;
      return this;
    }

    /**
     * Leaves out the partitions before this one.
     *
     * @param key a category, or a date
     * @return this builder
     */
    public Builder firstPartitionKey(String key) {
      firstKey = key;
      return this;
    }

    /**
     * Leaves out the partitions after this one.
     *
     * @param key a category, or a date
     * @return this builder
     */
    public Builder lastPartitionKey(String key) {
      lastKey = key;
      return this;
    }

    /**
     * Chooses the columns; all of them by default.
     *
     * @param sql a select list that works row by row
     * @return this builder
     */
    public Builder select(String sql) {
      select = sql;
      return this;
    }

    /**
     * Chooses the rows.
     *
     * @param sql a condition on the source's columns
     * @return this builder
     */
    public Builder where(String sql) {
      where = sql;
      return this;
    }

    /**
     * Keeps only rows whose value is in a list.
     *
     * @param column the source's column
     * @param list a text, CSV or Parquet file, or an earlier pull
     * @param listColumn the list's column; null if it has one, or one named like the source's
     * @return this builder
     */
    public Builder in(String column, Path list, @Nullable String listColumn) {
      lists.add(new ListFilter(column, Sense.IN, list, listColumn));
      return this;
    }

    /**
     * Drops the rows whose value is in a list.
     *
     * @param column the source's column
     * @param list as for {@link #in}
     * @param listColumn as for {@link #in}
     * @return this builder
     */
    public Builder notIn(String column, Path list, @Nullable String listColumn) {
      lists.add(new ListFilter(column, Sense.NOT_IN, list, listColumn));
      return this;
    }

    /**
     * Adds a side table that subqueries can use.
     *
     * @param name its name in SQL
     * @param data a CSV or Parquet file, or an earlier pull
     * @return this builder
     */
    public Builder table(String name, Path data) {
      if (!name.matches("[A-Za-z_]\\w*") || name.equalsIgnoreCase("data")) {
        throw Failures.request(
            "--table cannot be named \""
                + name
                + "\". Use letters, digits and _, and not \"data\".");
      }
      tables.put(name, data);
      return this;
    }

    /**
     * Declares a source column's type.
     *
     * @param column the column
     * @param type one of DuckDB's types
     * @return this builder
     */
    public Builder type(String column, String type) {
      types.put(column, type);
      return this;
    }

    /**
     * Keeps every column of a CSV source as text.
     *
     * @return this builder
     */
    public Builder allText() {
      allText = true;
      return this;
    }

    /**
     * Names the encoding of CSV files; UTF-8 by default.
     *
     * @param charset the encoding
     * @return this builder
     */
    public Builder encoding(Charset charset) {
      encoding = charset;
      return this;
    }

    /**
     * Collects malformed CSV rows, which otherwise fail the pull.
     *
     * @param file where to list them
     * @return this builder
     */
    public Builder rejects(Path file) {
      rejects = file;
      return this;
    }

    /**
     * Sets the output folder; by default it is named after the source.
     *
     * @param folder the folder, whose state is kept beside it
     * @return this builder
     */
    public Builder out(Path folder) {
      out = folder;
      return this;
    }

    /**
     * Partitions the output; by default by the source's {@code partition_key}.
     *
     * @param columns source columns or aliases; none for no partitioning
     * @return this builder
     */
    public Builder partitionBy(List<String> columns) {
      partitionBy = List.copyOf(columns);
      return this;
    }

    /**
     * Replaces the pull that the folder holds, once the new one is complete.
     *
     * @return this builder
     */
    public Builder overwrite() {
      overwrite = true;
      return this;
    }

    /**
     * Sets the rows in a row group; 256,000 by default.
     *
     * @param rows the size, which DuckDB meets to within 2,048 rows
     * @return this builder
     */
    public Builder rowGroupSize(int rows) {
      rowGroupSize = atLeast(1, rows, "--row-group-size");
      return this;
    }

    /**
     * Pulls only some files, spread over the listing. The full request later goes on from them.
     *
     * @param files how many
     * @return this builder
     */
    public Builder sample(int files) {
      sample = atLeast(1, files, "--sample");
      return this;
    }

    /**
     * Stages one share of the files. The same request without a shard then publishes all shares.
     *
     * @param index which share, from zero
     * @param count how many shares there are
     * @return this builder
     */
    public Builder shard(int index, int count) {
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

    /**
     * Chooses who does the HTTP; {@link Reader#RANGES} by default.
     *
     * @param choice the reader
     * @return this builder
     */
    public Builder reader(Reader choice) {
      reader = choice;
      return this;
    }

    /**
     * Loads a local build of httpfs, signed or not, in place of installing it.
     *
     * @param file the extension
     * @return this builder
     */
    public Builder httpfsExtension(Path file) {
      httpfsExtension = file;
      return this;
    }

    /**
     * Installs httpfs from a mirror.
     *
     * @param url the extension repository
     * @return this builder
     */
    public Builder httpfsRepository(String url) {
      httpfsRepository = url;
      return this;
    }

    /**
     * Moves temporary files out of the state folder.
     *
     * @param folder a folder on a fast disk
     * @return this builder
     */
    public Builder scratch(Path folder) {
      scratch = folder;
      return this;
    }

    /**
     * Stops the run before it transfers more than this.
     *
     * @param bytes the cap
     * @return this builder
     */
    public Builder maxBytes(long bytes) {
      if (bytes < 1) {
        throw Failures.request("--max-bytes must be at least 1.");
      }
      maxBytes = bytes;
      return this;
    }

    /**
     * Limits the requests in flight; 64 by default.
     *
     * @param count the limit
     * @return this builder
     */
    public Builder maxConnections(int count) {
      if (count < 1 || count > MAX_CONNECTIONS) {
        throw Failures.request("--max-connections must be from 1 to " + MAX_CONNECTIONS + ".");
      }
      maxConnections = count;
      return this;
    }

    /**
     * Sets how often a failed request is repeated; 8 times by default.
     *
     * @param count the number of repeats
     * @return this builder
     */
    public Builder retries(int count) {
      retries = atLeast(0, count, "--retries");
      return this;
    }

    /**
     * Sets how long an outage is waited out; an hour by default.
     *
     * @param timeout the time
     * @return this builder
     */
    public Builder retryFor(Duration timeout) {
      retryFor = timeout;
      return this;
    }

    /**
     * Sets DuckDB's threads; by default, the cores that the job may use.
     *
     * @param count the number of threads
     * @return this builder
     */
    public Builder threads(int count) {
      threads = atLeast(1, count, "--threads");
      return this;
    }

    /**
     * Sets the memory to stay within; by default, the job's limit.
     *
     * @param bytes the limit, of which DuckDB gets three fifths
     * @return this builder
     */
    public Builder memory(long bytes) {
      if (bytes < MIN_MEMORY) {
        throw Failures.request("--memory must be at least 100MB. Give a unit, as in 4GB.");
      }
      memory = bytes;
      return this;
    }

    /**
     * Replaces the process's environment as the source of the key, proxies and Slurm's limits.
     *
     * @param variables the environment
     * @return this builder
     */
    public Builder environment(Map<String, String> variables) {
      environment = Map.copyOf(variables);
      return this;
    }

    /** {@return the request} */
    public FetchRequest build() {
      if (Stream.of(dataset, urls, glob).filter(Objects::nonNull).count() > 1) {
        throw Failures.request(
            "--dataset, --urls and --files each name the source. Give one of them.");
      } else if (to.isBefore(from)) {
        throw Failures.request("--to " + to + " is before --from " + from + ". Swap them.");
      } else if (overwrite && (shard != null || sample > 0)) {
        throw Failures.request(
            "--overwrite keeps the old data until the new is complete, which a shard or a sample"
                + " never is. Use another --out.");
      }
      var input =
          new Settings.Input(
              dataset, urls, glob, apiKey == null ? environment.get("DEWEY_API_KEY") : apiKey);
      return new FetchRequest(
          new Settings(
              input,
              new Settings.Range(Dates.between(from, to), dateColumn, firstKey, lastKey),
              new Settings.Rows(select, where, List.copyOf(lists), Map.copyOf(tables)),
              new Settings.Parsing(Map.copyOf(types), allText, encoding, rejects),
              new Settings.Output(
                  out == null ? Path.of(input.name()) : out,
                  partitionBy,
                  overwrite,
                  rowGroupSize,
                  sample,
                  shard),
              new Settings.Resources(
                  new HttpPolicy(maxConnections, retries, retryFor, maxBytes, environment),
                  reader,
                  new Httpfs.Location(httpfsExtension, httpfsRepository, environment.get("HOME")),
                  scratch,
                  threads,
                  memory)));
    }

    private static int atLeast(int least, int value, String option) {
      if (value < least) {
        throw Failures.request(option + " must be at least " + least + ".");
      }
      return value;
    }
  }
}
