package dev.winnow.scan;

import dev.winnow.io.Fetcher;
import dev.winnow.io.LocalCopy;
import dev.winnow.model.FileId;
import dev.winnow.query.BoundQuery;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.PriorityPool;
import dev.winnow.support.Tasks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes splits to staged rows, many at once. Footers are fetched as soon as splits are added;
 * nothing more moves until {@link #start}. Any thread may call it.
 */
public final class ScanPipeline {
  /** The parts that need the bound query. */
  record Stages(SplitReader reader, RowSelector selector, Batcher<FetchedSplit> stager) {}

  interface StageFactory {
    Stages create(BoundQuery query, RowSink sink, Outcomes outcomes);
  }

  /**
   * A query that fails on more splits than this, and on most, is at fault for more than a bad cell.
   */
  private static final int MAX_FAILED_QUERIES = 8;

  private final Tasks tasks;
  private final int maxWorkers;
  private final Fetcher fetcher;
  private final FormatDetector detector;
  private final ProgressTracker tracker;
  private final StageFactory factory;
  private final PriorityPool splitWorkers;
  private final Reports reports = new Reports();
  private final CompletableFuture<Stages> stages = new CompletableFuture<>();
  private final Map<FileId, OpenFile> openFiles = new ConcurrentHashMap<>();
  private final Map<FileId, FileFailure> failures = new ConcurrentHashMap<>();
  private final AtomicLong priorities = new AtomicLong();
  private final AtomicLong stagedSplits = new AtomicLong();
  private final AtomicLong failedQueries = new AtomicLong();
  private final Set<FileId> added = new HashSet<>();
  private final Queue<Split> queue = new ArrayDeque<>();
  private int workers;
  private @Nullable RuntimeException stoppedBy;
  private ScanResult.@Nullable NeedsWiderTypes widerTypes;
  private @Nullable Future<ScanResult> result;

  ScanPipeline(
      Tasks tasks,
      int maxWorkers,
      Fetcher fetcher,
      FormatDetector detector,
      ProgressTracker tracker,
      StageFactory factory) {
    this.tasks = tasks;
    this.maxWorkers = maxWorkers;
    this.fetcher = fetcher;
    this.detector = detector;
    this.tracker = tracker;
    this.factory = factory;
    this.splitWorkers = new PriorityPool(tasks, maxWorkers);
  }

  /** Enough of a file to tell its columns. Scanning it afterwards fetches nothing twice. */
  public FileContent sample(SourceFile file) {
    return open(file).sample();
  }

  private OpenFile open(SourceFile file) {
    return openFiles.computeIfAbsent(
        file.id(),
        id ->
            new OpenFile(
                fetcher.copyOf(file.bytes().get(), priorities.getAndIncrement()),
                FormatHint.of(file.extension()),
                detector));
  }

  /** A file that has been added before is passed over. */
  public synchronized void add(Split split) {
    if (stoppedBy == null && added.add(split.id())) {
      tracker.due(split.file());
      queue.add(split);
      if (workers < maxWorkers) {
        workers++;
        tasks.start(this::work);
      }
    }
  }

  public synchronized void start(BoundQuery query, RowSink sink) {
    if (!stages.isDone()) {
      // A sampled file that is not due would hold its share for good, and others would wait for it.
      for (OpenFile file : openFiles.values()) {
        file.copy().releaseShare();
        file.copy().releaseFooter();
      }
      fetcher.enforceBudget();
      stages.complete(factory.create(query, sink, reports));
    }
  }

  private void work() {
    for (Split split; (split = nextSplit()) != null; ) {
      try {
        process(split);
      } catch (RuntimeException | Error e) {
        reports.failed(split, e);
      }
    }
  }

  private synchronized @Nullable Split nextSplit() {
    Split split = queue.poll();
    if (split == null) {
      workers--;
      notifyAll();
    }
    return split;
  }

  private void process(Split split) {
    OpenFile file = open(split.file());
    LocalCopy copy = file.copy();
    boolean handedOn = false;
    try {
      tracker.started(split, copy::progress);
      if (!stages.isDone()) {
        file.prefetch();
      }
      Stages ready = Tasks.await(stages);
      List<ParquetReader.Planned> planned = ready.reader().plan(split, file);
      if (planned.size() == 1) {
        tracker.cut(split.file(), 1);
        fetch(planned.get(0), copy, ready);
        handedOn = true;
      } else if (!planned.isEmpty()) {
        fetchSideBySide(planned, copy, ready);
      }
    } finally {
      if (!handedOn) {
        copy.close();
      }
      // The sample may still ask for a file that has failed, and should not try it again.
      if (stages.isDone()) {
        openFiles.remove(split.id());
      }
    }
  }

  private void fetch(ParquetReader.Planned planned, LocalCopy copy, Stages ready) {
    tracker.started(planned.split(), copy::progress);
    FetchedSplit fetched = planned.fetch().apply(copy);
    copy.finish();
    ready.stager().add(fetched);
  }

  /**
   * Each split has a copy of its own. The file's stays open, since they start with what it holds.
   */
  private void fetchSideBySide(List<ParquetReader.Planned> planned, LocalCopy file, Stages ready) {
    tracker.cut(planned.get(0).split().file(), planned.size());
    file.releaseShare();
    List<Future<?>> fetches = new ArrayList<>();
    for (ParquetReader.Planned each : planned) {
      int number = fetches.size();
      fetches.add(
          splitWorkers.submit(
              file.priorityOfSplit(number),
              () -> {
                if (!isStopped() && !failures.containsKey(each.split().id())) {
                  LocalCopy copy = file.copyForSplit(number);
                  try {
                    fetch(each, copy, ready);
                  } catch (RuntimeException | Error e) {
                    copy.close();
                    reports.failed(each.split(), e);
                  }
                }
              }));
    }
    Tasks.awaitAll(fetches);
  }

  private synchronized boolean isStopped() {
    return stoppedBy != null;
  }

  /** Starts no further split. Those in flight go on only if they can still add to the progress. */
  public synchronized void stop(RuntimeException reason) {
    queue.clear();
    if (stoppedBy == null) {
      stoppedBy = reason;
      if (!(reason instanceof Failure failure
          && failure.category() == Failure.Category.INCOMPLETE)) {
        fetcher.abort();
      }
      stages.completeExceptionally(reason);
    }
  }

  /**
   * Call it when every split has been added, and after {@link #start} or {@link #stop}. The future
   * throws what stopped the scan.
   */
  public synchronized Future<ScanResult> finish() {
    if (result == null) {
      result = tasks.call(this::drain);
    }
    return result;
  }

  private ScanResult drain() {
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
    closeFiles();
    synchronized (this) {
      if (widerTypes != null) {
        return widerTypes;
      } else if (stoppedBy != null) {
        throw stoppedBy;
      }
    }
    if (ready != null) {
      ready.reader().noteMissingColumns();
    }
    return new ScanResult.Finished(Map.copyOf(failures));
  }

  /** Of a pipeline that has only sampled; {@link #finish} does it too. */
  public void closeFiles() {
    openFiles.values().forEach(file -> file.copy().close());
  }

  private synchronized void awaitWorkers(int most) {
    while (workers > most) {
      Tasks.block(this::wait);
    }
  }

  private final class Reports implements Outcomes {
    @Override
    public void staged(List<Split> splits, long rows) {
      stagedSplits.addAndGet(splits.size());
      tracker.read(splits, rows);
    }

    @Override
    public void failed(Split split, Throwable thrown) {
      if (thrown instanceof FileFailure failure) {
        failures.putIfAbsent(split.id(), failure.in(split.file()));
        if (failure.kind() == FileFailure.Kind.QUERY_FAILED
            && failedQueries.incrementAndGet() > Math.max(MAX_FAILED_QUERIES, stagedSplits.get())) {
          stop(Failures.ofFiles(List.copyOf(failures.values())));
        }
      } else {
        stop(Failures.of(thrown));
      }
    }

    @Override
    public void needsWiderTypes(ScanResult.NeedsWiderTypes needed) {
      synchronized (ScanPipeline.this) {
        if (stoppedBy == null) {
          widerTypes = needed;
          stop(Failures.cancelled());
        }
      }
    }

    @Override
    public void requireNotAborted() {
      fetcher.requireNotAborted();
    }
  }
}
