package dev.winnow.sync;

import dev.winnow.WinnowException;
import dev.winnow.WinnowException.Category;
import dev.winnow.app.Session;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.options.Settings;
import dev.winnow.query.BoundQuery;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.scan.SchemaSampler;
import dev.winnow.scan.Split;
import dev.winnow.scan.Stager;
import dev.winnow.source.FileSamples;
import dev.winnow.source.SourceFile;
import dev.winnow.source.url.UrlCatalog;
import dev.winnow.store.Store;
import dev.winnow.store.journal.IngestedFile.Holding;
import dev.winnow.store.journal.IngestedFile.State;
import dev.winnow.store.publish.Publisher;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One listing of a range, the reading of what the store lacks of it, and the waves on the way. */
public final class SyncRound {
  private static final int FILES_A_PARTITION_MEANWHILE = 12;

  /**
   * How it went.
   *
   * @param missing listed files that were not read: they failed, or were left to others
   */
  public record Outcome(
      BoundQuery plan,
      List<SourceFile> listing,
      List<SourceFile> missing,
      List<FileFailure> failures) {}

  private final Session session;
  private final Settings.Output output;
  private final Store store;
  private final SchemaSampler sampler;
  private final Scope scope;
  private final ProgressTracker tracker;
  private final ScanPipeline pipeline;
  private final List<Holding> heldBefore;
  private final List<SourceFile> firstAndLastPages = new ArrayList<>();
  private final CompletableFuture<List<SourceFile>> candidates = new CompletableFuture<>();
  private final @Nullable Currency earlier;
  private final Set<FileId> upToDate;

  SyncRound(
      Session session,
      Store store,
      SchemaSampler sampler,
      Scope scope,
      Stager.Sink sink,
      ProgressTracker tracker) {
    this.session = session;
    this.output = session.settings().output();
    this.store = store;
    this.sampler = sampler;
    this.tracker = tracker;
    this.heldBefore = store.holdings();
    this.scope = scope.keeping(heldBefore);
    this.pipeline = new ScanPipeline(session, ScanPipeline.Extent.ALL, sink, tracker);
    Currency known =
        store.sampled().map(columns -> new Currency(sampler.planFor(columns), scope)).orElse(null);
    this.earlier = known;
    this.upToDate = known == null ? Set.of() : known.currentAmong(heldBefore);
    tracker.startPass();
  }

  Outcome run() {
    Future<List<SourceFile>> listed = session.tasks().call(this::list);
    Currency currency;
    List<SourceFile> listing;
    try {
      currency = earlier != null ? earlier : new Currency(planFromSample(), scope);
      pipeline.start(currency.plan());
      session.detail("the source has " + currency.plan().sampled());
      listing = Tasks.await(listed);
      requirePlausible(listing);
      if (output.sample() > 0) {
        FileSamples.spread(listing, output.sample()).forEach(this::addIfDue);
      }
    } catch (RuntimeException e) {
      pipeline.stop(e);
      Tasks.await(pipeline.finish());
      throw e;
    }
    Future<Map<FileId, FileFailure>> read = pipeline.finish();
    Map<FileId, FileFailure> failures;
    try {
      publishWavesUntil(read, listing, currency);
      failures = Tasks.await(read);
    } catch (WinnowException e) {
      if (e.category() == Category.INCOMPLETE && read.isDone()) {
        publishWhatIsReady(listing, currency);
      }
      throw e;
    }
    List<SourceFile> missing = publishWhatIsReady(listing, currency);
    List<FileFailure> relevant =
        missing.stream()
            .map(SourceFile::id)
            .filter(failures::containsKey)
            .map(failures::get)
            .toList();
    return new Outcome(currency.plan(), listing, missing, relevant);
  }

  private List<SourceFile> list() {
    try {
      List<SourceFile> listing = session.catalog().list(scope.selection(), this::onListed);
      candidates.complete(listing);
      return listing;
    } catch (RuntimeException e) {
      candidates.completeExceptionally(e);
      throw e;
    }
  }

  private void onListed(List<SourceFile> files, boolean hasBothEnds) {
    session.detail("listed " + Words.count(files.size(), "file"));
    if (!candidates.isDone()) {
      firstAndLastPages.addAll(files);
      if (hasBothEnds && !firstAndLastPages.isEmpty()) {
        candidates.complete(firstAndLastPages);
      }
    }
    if (output.sample() == 0) {
      // The last file goes first, since the plan waits for it as it does for the first one.
      List<SourceFile> rotated = new ArrayList<>(files);
      Collections.rotate(rotated, 1);
      rotated.forEach(this::addIfDue);
    }
  }

  private void addIfDue(SourceFile file) {
    if (!upToDate.contains(file.id())
        && (output.shard() == null || output.shard().takes(file.id()))) {
      store.start(scope.dates());
      pipeline.add(new Split(file, scope.wantedOf(file.id().key())));
    }
  }

  private BoundQuery planFromSample() {
    Schema columns =
        sampler.sample(FileSamples.orAny(session, Tasks.await(candidates)), pipeline::transferOf);
    BoundQuery plan = sampler.planFor(columns);
    store.recordSampled(columns);
    return plan;
  }

  /** An outage that looks like an empty dataset, or the wrong list of URLs, must not cost rows. */
  private void requirePlausible(List<SourceFile> listing) {
    Set<String> pulled =
        heldBefore.stream()
            .filter(
                held -> held.state() != State.STAGED && scope.covers(held.source().file().key()))
            .map(held -> held.source().file().name())
            .collect(Collectors.toSet());
    if (listing.isEmpty() && !pulled.isEmpty()) {
      throw Failures.incomplete(
          "the listing is empty, although this range had files before. Nothing was removed: run the"
              + " same command again later, or use --overwrite if they are gone for good.");
    } else if (listing.isEmpty()) {
      Partitioning split = session.catalog().partitioning();
      session.notice(
          "no files are in this range. The dataset has partitions from %s to %s."
              .formatted(split.firstKey(), split.lastKey()));
    } else if (session.catalog() instanceof UrlCatalog
        && !pulled.isEmpty()
        && listing.stream().noneMatch(file -> pulled.contains(file.id().name()))) {
      throw Failures.folder(
          store.folder().data()
              + " holds another pull: none of its URLs is in this list. Choose another --out, or"
              + " replace it with --overwrite.");
    }
  }

  private void publishWavesUntil(Future<?> read, List<SourceFile> listing, Currency currency) {
    var schedule = new WaveSchedule();
    while (!Tasks.isDoneWithin(read, 100)) {
      long staged = store.stagedBytes();
      if (output.shard() == null
          && schedule.isDue(staged, () -> store.totals().bytes(), tracker.progress())) {
        Publisher.Change change = reconcile(listing, currency).change();
        if (change.isEmpty()) {
          schedule.heldBack(staged);
        } else {
          Publisher publisher = publisher(currency.plan());
          publisher.publish(change);
          publisher.compact(FILES_A_PARTITION_MEANWHILE);
          schedule.heldBack(0);
        }
      }
    }
  }

  private List<SourceFile> publishWhatIsReady(List<SourceFile> listing, Currency currency) {
    Reconciliation now = reconcile(listing, currency);
    if (output.shard() == null && (now.missing().isEmpty() || !now.change().isEmpty())) {
      if (!now.change().isEmpty()) {
        store.start(scope.dates());
      }
      Publisher publisher = publisher(currency.plan());
      publisher.publish(now.change());
      publisher.compact(2);
    }
    return now.missing();
  }

  private Reconciliation reconcile(List<SourceFile> listing, Currency currency) {
    return Reconciliation.of(
        store.holdings(),
        listing,
        source -> scope.covers(source.file().key()),
        currency::isCurrent);
  }

  private Publisher publisher(BoundQuery plan) {
    var target =
        new Publisher.Target(
            plan.output(), plan.partitionBy(), plan::declaredOutput, output.rowGroupSize());
    return new Publisher(store, session.engine(), session.tasks(), target, session);
  }
}
