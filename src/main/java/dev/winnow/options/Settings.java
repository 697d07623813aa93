package dev.winnow.options;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.support.Digest;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's options, each checked by itself, and grouped by the stage that reads them. */
public record Settings(
    Input input, Range range, Rows rows, Parsing parsing, Output output, Resources resources) {
  /**
   * Where the files are; at most one of the first three is set.
   *
   * @param datasetIsTrusted false if the dataset comes from a config file, a state or the
   *     environment, which may be someone else's: a credential then goes only to its own service
   */
  public record Input(
      @Nullable String dataset,
      @Nullable List<String> urls,
      @Nullable String glob,
      @Nullable String apiKey,
      boolean datasetIsTrusted,
      boolean requesterPays,
      Excludes excludes) {
    public boolean hasSource() {
      return dataset != null || urls != null || glob != null;
    }

    /** Without the key and the links. */
    @Override
    public String toString() {
      return "Input";
    }
  }

  public record Range(
      Dates dates,
      @Nullable String dateColumn,
      @Nullable String firstKey,
      @Nullable String lastKey) {
    /** State folders hold a digest of this text, so it must never change. */
    public String storedForm() {
      return "Range[dates=%s, dateColumn=%s, firstKey=%s, lastKey=%s]"
          .formatted(dates, dateColumn, firstKey, lastKey);
    }
  }

  /**
   * {@code listWidths} has, by folded column name, the width to which a list's numbers are padded
   * with zeros.
   */
  public record Rows(
      String select,
      @Nullable String where,
      List<ListFilter> lists,
      Map<String, Integer> listWidths,
      Map<String, Path> tables,
      @Nullable AreaOptions area,
      List<String> groupBy,
      @Nullable String aggregate) {}

  public record ListFilter(String column, Sense sense, Path path, @Nullable String listColumn) {}

  public enum Sense {
    IN,
    NOT_IN
  }

  /**
   * {@code encoding} and {@code csv} are the data's, and {@code listEncoding} that of lists and
   * side tables.
   */
  public record Parsing(
      Map<String, String> types,
      boolean allText,
      Charset encoding,
      Charset listEncoding,
      CsvOptions csv,
      @Nullable Path rejects) {}

  /**
   * Where and how to write.
   *
   * @param folder null to name it after the source
   * @param partitionBy null for the default
   * @param sample how many files to pull; zero for all
   */
  public record Output(
      @Nullable Path folder,
      @Nullable List<String> partitionBy,
      boolean overwrite,
      Withdrawn withdrawn,
      int rowGroupSize,
      int sample,
      @Nullable Shard shard) {}

  /** What to do with rows whose source files are gone, with nothing in their place. */
  public enum Withdrawn {
    STOP,
    KEEP,
    REMOVE
  }

  public record Shard(int index, int count) {
    public boolean takes(FileId file) {
      return Digest.number(file.toString()) % count == index;
    }

    @Override
    public String toString() {
      return index + "-of-" + count;
    }
  }

  /** What the run may use. Zero threads or memory means whatever the job's limits allow. */
  public record Resources(
      HttpPolicy http,
      Reader reader,
      HttpfsLocation httpfs,
      @Nullable Path scratch,
      int threads,
      long memory) {}

  /** Who does the HTTP: winnow, or DuckDB's extension. */
  public enum Reader {
    RANGES,
    HTTPFS
  }

  /**
   * Where to get the httpfs extension.
   *
   * @param file a local build
   * @param repository a mirror of DuckDB's extension host
   * @param home the folder below which DuckDB keeps installed extensions
   */
  public record HttpfsLocation(
      @Nullable Path file, @Nullable String repository, @Nullable String home) {}
}
