package dev.winnow.options;

import dev.winnow.FetchRequest.Reader;
import dev.winnow.duckdb.Httpfs;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.query.ValueList;
import dev.winnow.source.demo.Demo;
import dev.winnow.source.dewey.DatasetAddress;
import dev.winnow.support.Digest;
import dev.winnow.support.PathNames;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's options, each checked by itself, and grouped by the stage that reads them. */
public record Settings(
    Input input, Range range, Rows rows, Parsing parsing, Output output, Resources resources) {
  /** Where the files are; at most one of the three is set. */
  public record Input(
      @Nullable String dataset,
      @Nullable List<String> urls,
      @Nullable String glob,
      @Nullable String apiKey) {
    /** What to call the output folder if the user does not say. */
    public String name() {
      if (dataset == null) {
        return "winnow-data";
      }
      return dataset.equals(Demo.NAME)
          ? dataset
          : PathNames.safe(DatasetAddress.parse(dataset).id());
    }

    @Override
    public String toString() {
      return name();
    }
  }

  public record Range(
      Dates dates,
      @Nullable String dateColumn,
      @Nullable String firstKey,
      @Nullable String lastKey) {}

  public record Rows(
      String select, @Nullable String where, List<ListFilter> lists, Map<String, Path> tables) {
    public static Rows of(String select) {
      return new Rows(select, null, List.of(), Map.of());
    }
  }

  public record ListFilter(
      String column, ValueList.Sense sense, Path path, @Nullable String listColumn) {}

  public record Parsing(
      Map<String, String> types, boolean allText, Charset encoding, @Nullable Path rejects) {}

  /**
   * Where and how to write.
   *
   * @param partitionBy null for the default
   * @param sample how many files to pull; zero for all
   */
  public record Output(
      Path folder,
      @Nullable List<String> partitionBy,
      boolean overwrite,
      int rowGroupSize,
      int sample,
      @Nullable Shard shard) {}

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
      Httpfs.Location httpfs,
      @Nullable Path scratch,
      int threads,
      long memory) {}
}
