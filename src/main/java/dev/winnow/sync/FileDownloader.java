package dev.winnow.sync;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.io.Budget;
import dev.winnow.io.CostModel;
import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.options.HttpPolicy;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.Split;
import dev.winnow.source.SourceFile;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PartialFiles;
import dev.winnow.store.Staging;
import dev.winnow.store.journal.StagedFile;
import dev.winnow.store.publish.DownloadPlaces;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Fetches whole files into a store's staging folder, many at once, and resumes within large ones.
 */
public final class FileDownloader {
  /** A large file's progress is made durable this often. */
  private static final long ROUND_BYTES = 256 << 20;

  /** Bounds the work that an interruption loses; large files are split, so this fills any link. */
  private static final long BYTES_IN_FLIGHT = 256 << 20;

  record Job(Split split, DownloadPlaces.Place place, int priority) {}

  private final OutputFolder folder;
  private final PartialFiles partials;
  private final HttpPolicy policy;
  private final Budget budget;
  private final ProgressTracker tracker;
  private final Tasks tasks;

  public FileDownloader(
      OutputFolder folder, HttpPolicy policy, ProgressTracker tracker, Tasks tasks) {
    this.folder = folder;
    this.partials = new PartialFiles(folder);
    this.policy = policy;
    this.budget = new Budget(Math.min(BYTES_IN_FLIGHT, policy.maxBytes() / 4));
    this.tracker = tracker;
    this.tasks = tasks;
    budget.enforce();
  }

  /** Hands each finished file to the consumer, from any thread, and returns the failures. */
  Map<FileId, FileFailure> download(List<Job> jobs, Consumer<Staging.Download> finished) {
    Map<FileId, FileFailure> failures = new ConcurrentHashMap<>();
    tasks.forEach(
        jobs,
        policy.workers(),
        job -> {
          FileId id = job.split().id();
          try {
            Path file = job.place().found() ? folder.data().resolve(job.place().path()) : save(job);
            String name =
                job.place().found() ? Disk.uniqueName() : String.valueOf(file.getFileName());
            finished.accept(
                new Staging.Download(
                    id,
                    job.split().dates(),
                    new StagedFile(
                        name,
                        Disk.size(file),
                        Disk.checksum(file),
                        0,
                        0,
                        1,
                        job.place().path(),
                        job.place().found(),
                        null)));
          } catch (FileFailure failure) {
            if (failure.isChange()) {
              partials.discard(id);
            }
            failures.put(id, failure.in(id));
          }
        });
    return failures;
  }

  private Path save(Job job) {
    SourceFile file = job.split().file();
    Budget.Share share = budget.new Share(job.priority());
    try {
      share.growTo(Math.min(ROUND_BYTES / 2, file.size()));
      var saved = new AtomicLong();
      tracker.started(
          job.split(), () -> Math.min(1, (double) saved.get() / (double) Math.max(1, file.size())));
      Disk.run(() -> transfer(file, job.priority(), saved));
    } finally {
      share.resize(0);
    }
    tracker.read(List.of(job.split()), 0);
    return partials.finish(file.id());
  }

  private void transfer(SourceFile file, int priority, AtomicLong saved) throws IOException {
    ByteSource source = file.bytes().get();
    boolean sizeIsKnown = source.size() != FileId.UNKNOWN_SIZE;
    long size = sizeIsKnown ? source.size() : 1;
    long done = partials.progressOf(file.id());
    try (FileChannel partial =
        FileChannel.open(partials.pathOf(file.id()), CREATE, SPARSE, WRITE)) {
      partial.truncate(done);
      saved.set(done);
      while (done < size) {
        Spans round = Spans.of(new Span(done, Math.min(size, done + ROUND_BYTES)));
        Spans written =
            source.read(
                new CostModel(0, 0).requests(round, Spans.NONE),
                priority,
                (offset, bytes) -> {
                  saved.addAndGet(bytes.remaining());
                  Disk.writeFully(partial, bytes, offset);
                });
        partial.force(false);
        done = sizeIsKnown ? written.reachFrom(done) : size;
        if (done < size) {
          partials.recordProgress(file.id(), done);
        }
      }
    }
  }
}
