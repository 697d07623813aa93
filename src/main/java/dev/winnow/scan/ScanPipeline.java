package dev.winnow.scan;

import dev.winnow.FetchRequest;
import dev.winnow.WinnowException;
import dev.winnow.WinnowException.Category;
import dev.winnow.app.Session;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes jobs from the listing to staged rows, many at once. Footers are fetched as soon as files
 * are listed; nothing more moves until there is a plan.
 */
public final class ScanPipeline {
  /** Long enough to fill a batch of tiny files, and short against any pull that has many. */
  private static final long LINGER_MILLIS = 250;

  private record Stages(
      BoundQuery plan, ParquetReader reader, RowSelector selector, Batcher<FetchedSplit> stager) {}

  private final Session session;
  private final Extent extent;
  private final Workshop shop;
  private final Stager.Sink sink;
  private final ProgressTracker tracker;
  private final int maxWorkers;
  private final CompletableFuture<Stages> stages = new CompletableFuture<>();
  private final Map<FileId, Transfer> transfers = new ConcurrentHashMap<>();
  private final Map<FileId, FileFailure> failures = new ConcurrentHashMap<>();
  private final AtomicLong priorities = new AtomicLong();
  private final Queue<Split> splits = new ArrayDeque<>();
  private int workers;
  private @Nullable RuntimeException stoppedBy;

  /**
   * How much of each file is wanted.
   *
   * @param matchingRows after this many, a Parquet file's other rows are left
   * @param storedRows after this many, whether they match or not, a text file's are
   */
  public record Extent(long matchingRows, long storedRows) {
    public static final Extent ALL = new Extent(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  public ScanPipeline(Session session, Extent extent, Stager.Sink sink, ProgressTracker tracker) {
    this.extent = extent;
    this.session = session;
    this.shop = new Workshop(session, extent.storedRows());
    this.sink = sink;
    this.tracker = tracker;
    // More files than connections, since some are always waiting for DuckDB.
    int connections = session.settings().resources().http().maxConnections();
    this.maxWorkers =
        session.settings().input().glob() == null ? connections + connections / 2 + 2 : 8;
  }

  /** The sample opens files through this, so that they are not fetched a second time. */
  public Transfer transferOf(SourceFile file) {
    return transfers.computeIfAbsent(
        file.id(), id -> new Transfer(shop, file, priorities.getAndIncrement()));
  }

  public synchronized void add(Split split) {
    if (stoppedBy == null) {
      tracker.due(split.file());
      splits.add(split);
      if (workers < maxWorkers) {
        workers++;
        session.tasks().start(this::work);
      }
    }
  }

  public void start(BoundQuery plan) {
    var executor = new BatchExecutor(plan);
    var selector = new RowSelector(session.tasks(), executor);
    var stager = new Stager(shop, plan, executor, sink, tracker, this::fail);
    ParquetReader ranges = new RangeReader(shop, plan, selector, extent.matchingRows());
    boolean httpfs = session.settings().resources().reader() == FetchRequest.Reader.HTTPFS;
    var batcher =
        new Batcher<FetchedSplit>(
            session.tasks(), 2, LINGER_MILLIS, fetched -> fetched, stager::stage);
    // A sampled file that is not due would hold its share for good, and others would wait for it.
    transfers.values().forEach(Transfer::setAside);
    shop.budget.enforce();
    stages.complete(
        new Stages(
            plan, httpfs ? new HttpfsReader(session, plan, ranges) : ranges, selector, batcher));
  }

  private void work() {
    for (Split split; (split = nextSplit()) != null; ) {
      try {
        process(split);
      } catch (RuntimeException | Error e) {
        fail(split, e);
      }
    }
  }

  private synchronized @Nullable Split nextSplit() {
    Split split = splits.poll();
    if (split == null) {
      workers--;
      notifyAll();
    }
    return split;
  }

  private void process(Split split) {
    Transfer transfer = transferOf(split.file());
    try {
      if (!stages.isDone()) {
        transfer.start();
      }
      Stages ready = Tasks.await(stages);
      FetchedSplit fetched = read(ready, split, transfer);
      transfer.finish();
      ready.stager().add(fetched);
    } catch (RuntimeException | Error e) {
      transfer.close();
      throw e;
    } finally {
      transfers.remove(split.file().id());
    }
  }

  private FetchedSplit read(Stages ready, Split split, Transfer transfer) {
    BoundQuery plan = ready.plan();
    FileContent content = transfer.open();
    if (content instanceof FileContent.Parquet parquet) {
      Widening.requireNone(plan, split, parquet.columns(), TypeOrigin.STORED);
      return ready.reader().read(split, transfer, parquet, datesOf(split, parquet.columns(), plan));
    } else if (content instanceof FileContent.Csv csv) {
      var columns = csv.format().columns();
      if (columns.names().stream().noneMatch(plan.sampled()::has)) {
        throw FileFailure.damaged(
            "its first row names none of the other files' columns, so it has no header or holds"
                + " other data");
      }
      Predicate<String> isNew = name -> plan.query.evaluates(name) && !plan.sampled().has(name);
      Widening.requireNone(
          plan,
          split,
          new SourceTypes(plan.query)
              .ofCsv(csv.format(), csv.file(), isNew, Long.MAX_VALUE)
              .filter(column -> isNew.test(column.name())),
          TypeOrigin.INFERRED);
      var shape =
          new Batch.Shape(columns, csv.format(), Batch.Form.WHOLE, datesOf(split, columns, plan));
      return new FetchedSplit(
          split, transfer, shape, FetchedSplit.Place.LOCAL_COPY, Disk.size(csv.file()));
    }
    return FetchedSplit.nothing(split, transfer);
  }

  private Dates datesOf(Split split, Schema columns, BoundQuery plan) {
    boolean canTrim = plan.trimsDatesOf(columns);
    if (!canTrim && !split.dates().isAll()) {
      session.notice(
          "partition %s reaches beyond the dates asked for, and is kept whole: its files have no date column \"%s\" to trim it by. --date-column can name one."
              .formatted(split.file().id().key(), session.catalog().partitioning().column()));
    }
    return canTrim ? split.dates() : Dates.ALL;
  }

  private void fail(Split split, Throwable thrown) {
    if (thrown instanceof FileFailure failure) {
      failures.put(split.file().id(), failure.in(split.file()));
      session.detail("failed: " + split.file() + ": " + failure.getMessage());
    } else {
      stop(thrown instanceof Widening widening ? widening : Failures.of(thrown));
    }
  }

  /** Starts no further file. Those in flight go on only if they can still add to the progress. */
  public synchronized void stop(RuntimeException reason) {
    splits.clear();
    if (stoppedBy == null) {
      stoppedBy = reason;
      if (!(reason instanceof WinnowException failure
          && failure.category() == Category.INCOMPLETE)) {
        shop.abandon();
      }
      stages.completeExceptionally(reason);
    }
  }

  /** Call it when every job has been added. The future throws what stopped the pipeline. */
  public Future<Map<FileId, FileFailure>> finish() {
    return session.tasks().call(this::drain);
  }

  private Map<FileId, FileFailure> drain() {
    Stages ready = stages.isCompletedExceptionally() ? null : Tasks.await(stages);
    awaitWorkers(2);
    if (ready != null) {
      ready.stager().flush();
    }
    awaitWorkers(0);
    if (ready != null) {
      ready.selector().finish();
      ready.stager().finish();
    }
    transfers.values().forEach(Transfer::close);
    synchronized (this) {
      if (stoppedBy != null) {
        throw stoppedBy;
      }
    }
    return failures;
  }

  private synchronized void awaitWorkers(int most) {
    while (workers > most) {
      Tasks.block(this::wait);
    }
  }
}
