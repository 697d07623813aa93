package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.FileSamples;
import dev.winnow.store.Format1Downloads;
import dev.winnow.store.Holdings;
import dev.winnow.store.Staging;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.publish.DownloadPlaces;
import dev.winnow.store.publish.DownloadPublisher;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Carries plans out for {@code download}: saves whole files, and publishes them as they arrive. */
public final class FileIngester implements Ingester {
  /** Files that finish within this time share the journal's and the folders' syncs. */
  private static final long WAVE_MILLIS = 200;

  /** Bounds the share of the time that goes into planning, for a listing of any length. */
  private static final int WAIT_PER_WAVE_TIME = 4;

  private final Catalog catalog;
  private final Store store;
  private final FileDownloader downloader;
  private final Stamps stamps;
  private final Withdrawn withdrawn;
  private final ProgressTracker tracker;
  private final Tasks tasks;
  private final Messages messages;

  public FileIngester(
      Catalog catalog,
      Store store,
      FileDownloader downloader,
      Stamps stamps,
      Withdrawn withdrawn,
      ProgressTracker tracker,
      Tasks tasks,
      Messages messages) {
    this.catalog = catalog;
    this.store = store;
    this.downloader = downloader;
    this.stamps = stamps;
    this.withdrawn = withdrawn;
    this.tracker = tracker;
    this.tasks = tasks;
    this.messages = messages;
  }

  /**
   * Users delete the files that they have finished with. Those count as having no rows, so only the
   * range brings them back.
   */
  @Override
  public SyncState state() {
    Holdings holdings = store.holdings();
    Map<Integer, OutputFile> files = filesBySource();
    List<Holding> onDisk = new ArrayList<>();
    for (Holding holding : holdings.files()) {
      OutputFile file = files.get(holding.id());
      boolean deleted =
          holding.state() == Holding.State.NEEDS_REREAD
              && !Files.exists(
                  file == null
                      ? store.folder().damagedDownload(holding.id())
                      : store.folder().data().resolve(file.path()));
      onDisk.add(deleted ? new Holding(holding.splits(), holding.state(), false, false) : holding);
    }
    return new SyncState(onDisk, "", holdings.partialPartitions());
  }

  private Map<Integer, OutputFile> filesBySource() {
    return store.state().files().values().stream()
        .collect(Collectors.toMap(file -> file.sources().get(0), file -> file));
  }

  /** A file leaves unasked only if winnow is known to have saved it from this source. */
  @Override
  public void check(SyncPlan plan) {
    if (withdrawn == Withdrawn.REMOVE || plan.leaving().isEmpty()) {
      return;
    }
    Map<Integer, OutputFile> files = filesBySource();
    Set<String> listed =
        plan.files().stream().map(split -> split.id().toString()).collect(Collectors.toSet());
    List<String> protectedFiles = new ArrayList<>();
    for (Holding holding : plan.leaving()) {
      OutputFile file = files.get(holding.id());
      boolean ofUnknownSource =
          Format1Downloads.isMigrated(holding.file())
              && !listed.contains(holding.file().toString());
      if (file != null
          && (file.found() || ofUnknownSource)
          && Files.exists(store.folder().data().resolve(file.path()))) {
        protectedFiles.add(file.path());
      }
    }
    if (!protectedFiles.isEmpty()) {
      throw Failures.folder(
          store.folder().data()
              + " holds files that the source has replaced, and that winnow did not write or has no"
              + " full record of: "
              + Words.some(protectedFiles, 5, ", ")
              + ". Nothing was removed. Move them away, or add --withdrawn remove.");
    }
  }

  @Override
  public Round newRound() {
    tracker.startRound();
    return this::runRound;
  }

  private Map<FileId, FileFailure> runRound(SyncPlan plan, Supplier<SyncPlan> replan) {
    var places =
        new DownloadPlaces(
            store,
            plan.files().stream().map(Split::id).toList(),
            Holding.idsOf(plan.leaving()),
            catalog::placeOf);
    List<FileDownloader.Job> jobs = new ArrayList<>();
    for (Split split : FileSamples.spread(plan.toRead(), Split::id, Integer.MAX_VALUE)) {
      jobs.add(new FileDownloader.Job(split, places.placeOf(split.id()), jobs.size()));
    }
    jobs.stream()
        .filter(job -> !job.place().found())
        .forEach(job -> tracker.due(job.split().file()));
    long found = jobs.stream().filter(job -> job.place().found()).count();
    if (found > 0) {
      messages.notice(
          "left alone "
              + Words.count(found, "file")
              + " of the listed name and size that winnow did not write.");
    }

    BlockingQueue<Staging.Download> finished = new LinkedBlockingQueue<>();
    Future<Map<FileId, FileFailure>> downloads =
        tasks.call(() -> downloader.download(jobs, finished::add));
    for (long wait = WAVE_MILLIS; !Tasks.isDoneWithin(downloads, wait); ) {
      long started = System.nanoTime();
      if (stage(finished)) {
        DownloadPublisher.publish(store, replan.get().change());
      }
      wait = Math.max(WAVE_MILLIS, (System.nanoTime() - started) / 1_000_000 * WAIT_PER_WAVE_TIME);
    }
    stage(finished);
    DownloadPublisher.publish(store, replan.get().change());
    noteForeignFiles();
    return Tasks.await(downloads);
  }

  private boolean stage(BlockingQueue<Staging.Download> finished) {
    List<Staging.Download> batch = new ArrayList<>();
    if (finished.drainTo(batch) > 0) {
      store.staging().stage(batch, stamps.stamp(""));
    }
    return !batch.isEmpty();
  }

  private void noteForeignFiles() {
    Set<String> known = store.state().files().keySet();
    List<String> foreign =
        store.folder().presentFiles().stream().filter(path -> !known.contains(path)).toList();
    if (!foreign.isEmpty()) {
      messages.notice(
          "the folder also holds %s that winnow did not write, and which may repeat rows: %s."
              .formatted(Words.count(foreign.size(), "file"), Words.some(foreign, 3, ", ")));
    }
  }
}
