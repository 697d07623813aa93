package dev.winnow;

import dev.winnow.options.Settings;
import dev.winnow.options.SettingsBuilder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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

  /** What to do with rows whose source files have been withdrawn. */
  public enum Withdrawn {
    /** They stay, in later runs too. */
    KEEP,
    /** They are deleted. */
    REMOVE
  }

  private final Settings settings;

  private FetchRequest(Settings settings) {
    this.settings = settings;
  }

  /** {@return a builder with every default} */
  public static Builder builder() {
    return new Builder();
  }

  Settings settings() {
    return settings;
  }

  /**
   * Collects a request's options, which are those of {@code winnow fetch}. A wrong value throws a
   * {@link WinnowException} that names the option as the command line does.
   */
  public static final class Builder {
    private final SettingsBuilder options = new SettingsBuilder();

    private Builder() {}

    /**
     * Pulls from a Dewey dataset, the Hugging Face Hub, a bucket, or the built-in {@code demo}.
     * Dewey's key is sent to an API URL's host.
     *
     * @param idOrUrl a Dewey id or API URL, or an {@code hf://}, {@code s3://} or {@code gs://}
     *     address with any glob
     * @return this builder
     */
    public Builder dataset(String idOrUrl) {
      return set(() -> options.dataset(idOrUrl));
    }

    /**
     * Pulls from files behind signed or plain URLs.
     *
     * @param links one for each file
     * @return this builder
     */
    public Builder urls(List<String> links) {
      return set(() -> options.urls(links));
    }

    /**
     * Pulls from local Parquet or CSV files.
     *
     * @param pattern a file, a folder or a glob
     * @return this builder
     */
    public Builder files(String pattern) {
      return set(() -> options.files(pattern));
    }

    /**
     * Sets the Dewey API key, in place of {@code DEWEY_API_KEY}.
     *
     * @param key the key
     * @return this builder
     */
    public Builder apiKey(String key) {
      return set(() -> options.apiKey(key));
    }

    /**
     * Accepts the charges of a bucket that bills its readers.
     *
     * @return this builder
     */
    public Builder requesterPays() {
      return set(options::requesterPays);
    }

    /**
     * Sets the first day of the range.
     *
     * @param date a day, month or year, such as {@code 2024-01-05}, {@code 2024-01} or {@code 2024}
     * @return this builder
     */
    public Builder from(String date) {
      return set(() -> options.from(date));
    }

    /**
     * Sets the last day of the range.
     *
     * @param date a day, or a month or year whose last day is meant
     * @return this builder
     */
    public Builder to(String date) {
      return set(() -> options.to(date));
    }

    /**
     * Names what the range applies to, in place of the dataset's partition column.
     *
     * @param sql a column or an expression
     * @return this builder
     */
    public Builder dateColumn(String sql) {
      return set(() -> options.dateColumn(sql));
    }

    /**
     * Leaves out the partitions before this one.
     *
     * @param key a category, or a date
     * @return this builder
     */
    public Builder firstPartitionKey(String key) {
      return set(() -> options.firstPartitionKey(key));
    }

    /**
     * Leaves out the partitions after this one.
     *
     * @param key a category, or a date
     * @return this builder
     */
    public Builder lastPartitionKey(String key) {
      return set(() -> options.lastPartitionKey(key));
    }

    /**
     * Chooses the columns; all of them by default.
     *
     * @param sql a select list that works row by row
     * @return this builder
     */
    public Builder select(String sql) {
      return set(() -> options.select(sql));
    }

    /**
     * Chooses the rows.
     *
     * @param sql a condition on the source's columns and the select list's aliases
     * @return this builder
     */
    public Builder where(String sql) {
      return set(() -> options.where(sql));
    }

    /**
     * Makes the output one row for each group of the selected rows.
     *
     * @param columns names of selected columns, or of the source's
     * @return this builder
     */
    public Builder groupBy(String... columns) {
      return set(() -> options.groupBy(List.of(columns)));
    }

    /**
     * Chooses what is computed for each group, or without groups for all rows.
     *
     * @param sql a select list of counts, sums, minima, maxima, averages and variances
     * @return this builder
     */
    public Builder aggregate(String sql) {
      return set(() -> options.aggregate(sql));
    }

    /**
     * Keeps only rows that touch a box.
     *
     * @param west its least longitude, in degrees
     * @param south its least latitude
     * @param east its greatest longitude
     * @param north its greatest latitude
     * @return this builder
     */
    public Builder bbox(double west, double south, double east, double north) {
      return set(() -> options.bbox(west, south, east, north));
    }

    /**
     * Keeps only rows that touch an area.
     *
     * @param geoJson a file of polygons in longitude and latitude
     * @return this builder
     */
    public Builder within(Path geoJson) {
      return set(() -> options.within(geoJson));
    }

    /**
     * Names the columns that tell where a row is; by default they are found by type or name.
     *
     * @param columns a geometry, or a longitude and a latitude
     * @return this builder
     */
    public Builder geometry(String... columns) {
      return set(() -> options.geometry(List.of(columns)));
    }

    /**
     * Keeps only rows whose value is in a list.
     *
     * @param column the source's column, or an expression
     * @param list a text, CSV or Parquet file, or an earlier pull
     * @param listColumn the list's column; null if it has one, or one named like the source's
     * @return this builder
     */
    public Builder in(String column, Path list, @Nullable String listColumn) {
      return set(() -> options.in(column, list, listColumn));
    }

    /**
     * Drops the rows whose value is in a list.
     *
     * @param column the source's column, or an expression
     * @param list as for {@link #in}
     * @param listColumn as for {@link #in}
     * @return this builder
     */
    public Builder notIn(String column, Path list, @Nullable String listColumn) {
      return set(() -> options.notIn(column, list, listColumn));
    }

    /**
     * Adds a side table that subqueries can use.
     *
     * @param name its name in SQL
     * @param data a CSV or Parquet file, or an earlier pull
     * @return this builder
     */
    public Builder table(String name, Path data) {
      return set(() -> options.table(name, data));
    }

    /**
     * Declares a source column's type.
     *
     * @param column the column
     * @param type one of DuckDB's types
     * @return this builder
     */
    public Builder type(String column, String type) {
      return set(() -> options.type(column, type));
    }

    /**
     * Keeps every column of a CSV source as text.
     *
     * @return this builder
     */
    public Builder allText() {
      return set(options::allText);
    }

    /**
     * Names the encoding of the source's CSV files; UTF-8 by default.
     *
     * @param charset the encoding
     * @return this builder
     */
    public Builder encoding(Charset charset) {
      return set(() -> options.encoding(charset));
    }

    /**
     * Names the encoding of lists and side tables; UTF-8 by default.
     *
     * @param charset the encoding
     * @return this builder
     */
    public Builder listEncoding(Charset charset) {
      return set(() -> options.listEncoding(charset));
    }

    /**
     * Says how the source's CSV files are written, where that cannot be told from them.
     *
     * @param setting the name of a setting of DuckDB's reader, such as {@code delim}
     * @param value its value, as for {@code --csv}
     * @return this builder
     */
    public Builder csv(String setting, String value) {
      return set(() -> options.csv(setting, value));
    }

    /**
     * Leaves source files out.
     *
     * @param glob matches a file's name, a folder's name, or several in a row
     * @return this builder
     */
    public Builder exclude(String glob) {
      return set(() -> options.exclude(glob));
    }

    /**
     * Restores the leading zeros that a spreadsheet has stripped from a column's lists.
     *
     * @param column the filtered column
     * @param width what to pad whole numbers to; zero takes the lists as they are
     * @return this builder
     */
    public Builder padList(String column, int width) {
      return set(() -> options.padList(column, width));
    }

    /**
     * Collects malformed CSV rows, which otherwise fail the pull.
     *
     * @param file where to list them
     * @return this builder
     */
    public Builder rejects(Path file) {
      return set(() -> options.rejects(file));
    }

    /**
     * Sets the output folder; by default it is named after the source.
     *
     * @param folder the folder, whose state is kept beside it
     * @return this builder
     */
    public Builder out(Path folder) {
      return set(() -> options.out(folder));
    }

    /**
     * Partitions the output; by default by the source's {@code partition_key}.
     *
     * @param columns source columns or aliases; none for no partitioning
     * @return this builder
     */
    public Builder partitionBy(List<String> columns) {
      return set(() -> options.partitionBy(columns));
    }

    /**
     * Replaces the pull that the folder holds, once the new one is complete.
     *
     * @return this builder
     */
    public Builder overwrite() {
      return set(options::overwrite);
    }

    /**
     * Says what to do with rows whose source files are gone, with nothing in their place. Without
     * it, such a run throws with {@link WinnowException.Category#FOLDER} and removes nothing.
     *
     * @param choice whether they stay
     * @return this builder
     */
    public Builder withdrawn(Withdrawn choice) {
      return set(() -> options.withdrawn(Settings.Withdrawn.valueOf(choice.name())));
    }

    /**
     * Sets the most rows in a row group; 256,000 by default.
     *
     * @param rows the ceiling, which DuckDB may pass by up to 2,048 rows
     * @return this builder
     */
    public Builder rowGroupSize(int rows) {
      return set(() -> options.rowGroupSize(rows));
    }

    /**
     * Pulls only some files, spread over the listing. The full request later goes on from them.
     *
     * @param files how many
     * @return this builder
     */
    public Builder sample(int files) {
      return set(() -> options.sample(files));
    }

    /**
     * Stages one share of the files. The same request without a shard then publishes all shares.
     *
     * @param index which share, from zero
     * @param count how many shares there are
     * @return this builder
     */
    public Builder shard(int index, int count) {
      return set(() -> options.shard(index, count));
    }

    /**
     * Chooses who does the HTTP; {@link Reader#RANGES} by default.
     *
     * @param choice the reader
     * @return this builder
     */
    public Builder reader(Reader choice) {
      return set(() -> options.reader(Settings.Reader.valueOf(choice.name())));
    }

    /**
     * Loads a local build of httpfs, signed or not, in place of installing it.
     *
     * @param file the extension
     * @return this builder
     */
    public Builder httpfsExtension(Path file) {
      return set(() -> options.httpfsExtension(file));
    }

    /**
     * Installs httpfs from a mirror.
     *
     * @param url the extension repository
     * @return this builder
     */
    public Builder httpfsRepository(String url) {
      return set(() -> options.httpfsRepository(url));
    }

    /**
     * Moves temporary files out of the state folder.
     *
     * @param folder a folder on a fast disk
     * @return this builder
     */
    public Builder scratch(Path folder) {
      return set(() -> options.scratch(folder));
    }

    /**
     * Stops the run before it transfers more than this.
     *
     * @param bytes the cap
     * @return this builder
     */
    public Builder maxBytes(long bytes) {
      return set(() -> options.maxBytes(bytes));
    }

    /**
     * Limits the requests in flight; 64 by default.
     *
     * @param count the limit
     * @return this builder
     */
    public Builder maxConnections(int count) {
      return set(() -> options.maxConnections(count));
    }

    /**
     * Sets how often a failed request is repeated; 8 times by default.
     *
     * @param count the number of repeats
     * @return this builder
     */
    public Builder retries(int count) {
      return set(() -> options.retries(count));
    }

    /**
     * Sets how long an outage is waited out; an hour by default.
     *
     * @param timeout the time
     * @return this builder
     */
    public Builder retryFor(Duration timeout) {
      return set(() -> options.retryFor(timeout));
    }

    /**
     * Sets DuckDB's threads; by default, the cores that the job may use.
     *
     * @param count the number of threads
     * @return this builder
     */
    public Builder threads(int count) {
      return set(() -> options.threads(count));
    }

    /**
     * Sets the memory to stay within; by default, the job's limit.
     *
     * @param bytes the limit, of which DuckDB gets three fifths
     * @return this builder
     */
    public Builder memory(long bytes) {
      return set(() -> options.memory(bytes));
    }

    /**
     * Replaces the process's environment as the source of the key, proxies and Slurm's limits.
     *
     * @param variables the environment
     * @return this builder
     */
    public Builder environment(Map<String, String> variables) {
      return set(() -> options.environment(variables));
    }

    /** {@return the request} */
    public FetchRequest build() {
      return new FetchRequest(WinnowException.translating(options::build));
    }

    private Builder set(Supplier<SettingsBuilder> change) {
      WinnowException.translating(change);
      return this;
    }
  }
}
