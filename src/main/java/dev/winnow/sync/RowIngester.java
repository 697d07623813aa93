package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.query.BoundQuery;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.scan.ScanResult;
import dev.winnow.scan.Scanner;
import dev.winnow.scan.Split;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Holdings;
import dev.winnow.store.RejectLog;
import dev.winnow.store.Store;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.support.Failure;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries plans out for {@code fetch}: scans files into staged rows, and publishes those. */
public final class RowIngester implements Ingester {
  private final Store store;
  private final Scanner scanner;
  private final QueryTypes types;
  private final RowPublisher publisher;
  private final Stamps stamps;
  private final Optional<RejectLog> rejects;
  private final BiConsumer<BoundQuery, List<SourceFile>> check;
  private final ProgressTracker tracker;
  private final Tasks tasks;
  private final Messages messages;

  /** {@code check} may refuse a query before the files that are due are read. */
  public RowIngester(
      Store store,
      Scanner scanner,
      QueryTypes types,
      RowPublisher publisher,
      Stamps stamps,
      Optional<RejectLog> rejects,
      BiConsumer<BoundQuery, List<SourceFile>> check,
      ProgressTracker tracker,
      Tasks tasks,
      Messages messages) {
    this.store = store;
    this.scanner = scanner;
    this.types = types;
    this.publisher = publisher;
    this.stamps = stamps;
    this.rejects = rejects;
    this.check = check;
    this.tracker = tracker;
    this.tasks = tasks;
    this.messages = messages;
  }

  @Override
  public SyncState state() {
    Holdings holdings = store.holdings();
    return holdings.files().isEmpty() ? SyncState.EMPTY : types.stateOf(holdings);
  }

  /** Known once a round has run. */
  public BoundQuery query() {
    return types.bind(store.holdings().sampled().orElseThrow().columns());
  }

  @Override
  public Round newRound() {
    tracker.startRound();
    return new ScanRound();
  }

  private final class ScanRound implements Round {
    private final ScanPipeline pipeline = scanner.newPipeline(Scanner.Limit.NONE, tracker);
    private final List<SourceFile> firstAndLastPages = new ArrayList<>();
    private volatile @Nullable Future<JournalEntry.Sampled> earlyStart;

    @Override
    public void readAhead(List<SourceFile> page, List<Split> due, boolean hasBothEnds) {
      Future<JournalEntry.Sampled> starting = earlyStart;
      if (starting == null) {
        firstAndLastPages.addAll(page);
      } else if (starting.isDone()) {
        // A mistake in the query ends the listing.
        Tasks.await(starting);
      }
      if (starting == null && hasBothEnds) {
        earlyStart =
            tasks.call(() -> start(types.sample(firstAndLastPages, pipeline), firstAndLastPages));
      }
      add(due);
    }

    /** The last file goes first, since the sample waits for it as it does for the first one. */
    private void add(List<Split> splits) {
      List<Split> rotated = new ArrayList<>(splits);
      Collections.rotate(rotated, 1);
      rotated.forEach(pipeline::add);
    }

    private JournalEntry.Sampled start(JournalEntry.Sampled sampled, List<SourceFile> due) {
      BoundQuery query = types.bind(sampled.columns());
      check.accept(query, due);
      String signature = types.signatureOf(sampled);
      store.recordSampled(sampled);
      messages.detail("the source has " + sampled.columns());
      pipeline.start(query, new StoreSink(store, stamps, signature, rejects));

      return sampled;
    }

    @Override
    public Map<FileId, FileFailure> run(SyncPlan plan, Supplier<SyncPlan> replan) {
      Future<JournalEntry.Sampled> starting = earlyStart;
      JournalEntry.Sampled sampled;
      if (starting != null) {
        add(plan.toRead());
        sampled = Tasks.await(starting);
      } else {
        Optional<JournalEntry.Sampled> before = store.holdings().sampled();
        sampled = start(typesFor(plan), plan.toRead().stream().map(Split::file).toList());
        // Other types may make other files due.
        add(before.equals(Optional.of(sampled)) ? plan.toRead() : replan.get().toRead());
      }
      return awaitScan(sampled, replan);
    }

    private JournalEntry.Sampled typesFor(SyncPlan plan) {
      Holdings holdings = store.holdings();
      return holdings
          .sampled()
          .map(known -> types.refreshed(known, plan, holdings.files(), pipeline))
          .orElseGet(() -> types.sample(plan.sourceFiles(), pipeline));
    }

    private Map<FileId, FileFailure> awaitScan(
        JournalEntry.Sampled sampled, Supplier<SyncPlan> replan) {
      BoundQuery query = types.bind(sampled.columns());
      Future<ScanResult> scan = pipeline.finish();
      publisher.publishWavesUntil(scan, query, replan, tracker);
      ScanResult result;
      try {
        result = Tasks.await(scan);
      } catch (Failure failure) {
        if (failure.category() == Failure.Category.INCOMPLETE) {
          publisher.publishWhatIsReady(query, replan.get());
        }
        throw failure;
      }
      if (result instanceof ScanResult.NeedsWiderTypes needed) {
        Schema changed =
            needed.columns().filter(column -> !sampled.columns().columns().contains(column));
        messages.notice(
            "files differ in their types, so winnow now reads "
                + changed
                + ", and reads again whatever that could change.");
        store.recordSampled(types.widened(sampled, needed));
        return Map.of();
      }
      publisher.publishWhatIsReady(query, replan.get());
      return ((ScanResult.Finished) result).failures();
    }

    @Override
    public void abort(RuntimeException reason) {
      pipeline.stop(reason);
      Optional.ofNullable(earlyStart).ifPresent(Tasks::awaitQuietly);
      Tasks.awaitQuietly(pipeline.finish());
    }
  }
}
