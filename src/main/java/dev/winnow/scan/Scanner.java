package dev.winnow.scan;

import dev.winnow.csv.TextFiles;
import dev.winnow.duckdb.Engine;
import dev.winnow.http.Http;
import dev.winnow.io.Fetcher;
import dev.winnow.io.ReadHints;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Messages;
import dev.winnow.options.Settings;
import dev.winnow.relation.SchemaCache;
import dev.winnow.support.Tasks;

/** Puts scan pipelines together. What one scan learns of the files' layout serves the next. */
public final class Scanner {
  /**
   * How to scan.
   *
   * @param workers how many files are in flight
   * @param lingerMillis how long a small file waits for others to share its statement
   * @param splitBytes how much of a Parquet file's needed columns makes a split
   */
  public record Options(
      Settings.Reader reader, int workers, long lingerMillis, long splitBytes, int rowGroupSize) {}

  /**
   * How much of each file is wanted.
   *
   * @param matchingRows after this many, a Parquet file's other rows are left
   * @param storedRows after this many, whether they match or not, a text file's are
   */
  public record Limit(long matchingRows, long storedRows) {
    public static final Limit NONE = new Limit(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  private final Engine engine;
  private final Tasks tasks;
  private final Http http;
  private final ScratchSpace scratch;
  private final TextFiles textFiles;
  private final Messages messages;
  private final Options options;
  private final ReadHints hints = new ReadHints();
  private final CpuLimiter cpu;
  private final SchemaCache schemas;

  public Scanner(
      Engine engine,
      Tasks tasks,
      Http http,
      ScratchSpace scratch,
      TextFiles textFiles,
      Messages messages,
      Options options) {
    this.engine = engine;
    this.tasks = tasks;
    this.http = http;
    this.scratch = scratch;
    this.textFiles = textFiles;
    this.messages = messages;
    this.options = options;
    this.cpu = new CpuLimiter(engine.threads());
    this.schemas = new SchemaCache(engine, scratch);
  }

  public ScanPipeline newPipeline(Limit limit, ProgressTracker tracker) {
    var fetcher =
        new Fetcher(
            scratch, hints, http::mergeGapBytes, http.connections(), http.traffic().maxBytes());
    var detector = new FormatDetector(fetcher, cpu, schemas, textFiles, limit.storedRows());
    return new ScanPipeline(
        tasks,
        options.workers(),
        fetcher,
        detector,
        tracker,
        (query, sink, outcomes) -> {
          var executor = new BatchExecutor(query);
          var plan = new EncodingPlan();
          var selector = new RowSelector(tasks, executor);
          ParquetReader reader =
              new RangeReader(
                  new SplitFetch.Context(
                      fetcher,
                      cpu,
                      query,
                      selector,
                      new ScratchNullCounter(engine, scratch),
                      limit.matchingRows()),
                  schemas,
                  sink,
                  options.splitBytes());
          if (options.reader() == Settings.Reader.HTTPFS) {
            reader = new HttpfsReader(engine, http, query, reader);
          }
          var stager =
              new Stager(
                  query,
                  executor,
                  new BatchEncoder(query, options.rowGroupSize(), plan, messages),
                  textFiles.check(),
                  sink,
                  outcomes,
                  new HttpfsRetries(http, tasks, messages),
                  messages);
          return new ScanPipeline.Stages(
              new SplitReader(query, reader, outcomes, messages),
              selector,
              new Batcher<>(
                  tasks,
                  2,
                  options.lingerMillis(),
                  plan::batchBytes,
                  fetched -> fetched,
                  stager::stage));
        });
  }
}
