package dev.winnow.sync;

import dev.winnow.FetchResult;
import dev.winnow.Progress;
import dev.winnow.app.EmptyResultHints;
import dev.winnow.app.QueryLoader;
import dev.winnow.app.Session;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.options.Settings;
import dev.winnow.parquet.Footer;
import dev.winnow.scan.BatchExecutor;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.SchemaSampler;
import dev.winnow.scan.Stager;
import dev.winnow.scan.Widening;
import dev.winnow.source.SourceFile;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.OutputLease;
import dev.winnow.store.RejectLog;
import dev.winnow.store.Store;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A whole fetch: passes over the listing, until the store holds exactly what was asked for. */
public final class Pull implements Stager.Sink {
  /** A file that is different on each of this many listings is being rewritten right now. */
  private static final int MAX_LISTINGS = 3;

  private final Session session;
  private final Settings settings;
  private final OutputFolder folder;
  private final OutputLease lease;
  private final Store store;
  private final SchemaSampler sampler;
  private final Scope asked;
  private final ProgressTracker tracker;
  private final @Nullable RejectLog rejects;

  public static FetchResult run(Session session) {
    return new Pull(session).run();
  }

  /** DuckDB loads and the first listing is under way while the folder is opened. */
  private Pull(Session session) {
    this.session = session;
    this.settings = session.settings();
    Settings.Output output = settings.output();
    session.catalog().prefetch(Scope.likelySelection(settings.range()));
    session.engine();
    session.claimOutput();
    folder = OutputFolder.at(output.folder());
    Path rejectsFile = settings.parsing().rejects();
    rejects =
        rejectsFile == null ? null : new RejectLog(folder.rejects(), rejectsFile, folder.data());
    lease =
        new OutputLease(folder, Optional.ofNullable(output.shard()).map(String::valueOf), session);
    session.atClose(lease::close);
    session.offerScratch(lease.scratch());
    var queries = new QueryLoader(session, settings.rows());
    session.loadHttpfsIfAsked();
    session.tasks().start(Footer::preload);
    OutputLease.preload();
    asked = scopeOf(settings.range());
    store =
        output.overwrite()
            ? lease.overwrite(queries.identity(), settings.range().toString())
            : lease.resume(queries.identity());
    sampler = new SchemaSampler(session, queries.query(), queries.partitionBy());
    tracker = new ProgressTracker(session).reporting();
  }

  private Scope scopeOf(Settings.Range range) {
    return new Scope(session.catalog().partitioning(), range);
  }

  private FetchResult run() {
    SyncRound.Outcome outcome = settle(settings.range());
    boolean complete = settings.output().shard() == null && outcome.missing().isEmpty();
    if (complete) {
      Dates done = asked.dates().union(readUnsoundSources(outcome));
      Dates pulled =
          store.holdings().stream()
              .filter(held -> held.state() != IngestedFile.State.STAGED)
              .map(held -> asked.extentOf(held.source()))
              .distinct()
              .reduce(Dates.NONE, Dates::union);
      store.finish(done, pulled, session.catalog().description());
      new EmptyResultHints(session, store).make(outcome, asked, tracker.progress().filesRead() > 0);
    }
    if (rejects != null && settings.output().shard() == null) {
      rejects.report(store.holdings(), session);
    }
    Store.Totals totals = store.totals();
    if (settings.output().overwrite()) {
      lease.replace();
    }
    tracker.report();
    return resultOf(outcome, totals, complete);
  }

  /** Repeats the pass while types widen or files change under it. */
  private SyncRound.Outcome settle(Settings.Range range) {
    for (int listings = 1; ; ) {
      try {
        SyncRound.Outcome outcome =
            new SyncRound(session, store, sampler, scopeOf(range), this, tracker).run();
        if (outcome.failures().isEmpty()) {
          // A wave can mark earlier sources for another reading, although none of them has failed.
          Settings.Output output = settings.output();
          if (outcome.missing().isEmpty() || output.shard() != null || output.sample() > 0) {
            return outcome;
          }
          continue;
        }
        boolean changed = outcome.failures().stream().anyMatch(FileFailure::isChange);
        if (!changed || listings++ == MAX_LISTINGS) {
          throw Failures.ofFiles(outcome.failures());
        }
      } catch (Widening widening) {
        Schema before = store.sampled().orElse(Schema.EMPTY);
        Schema changed = widening.columns.filter(column -> !before.columns().contains(column));
        session.notice(
            "files differ in their types, so winnow now reads "
                + changed
                + ", and reads again whatever that could change.");
        store.recordSampled(widening.columns);
      } catch (FileFailure sampleFailure) {
        if (!sampleFailure.isChange() || listings++ == MAX_LISTINGS) {
          throw Failures.ofFiles(List.of(sampleFailure));
        }
      }
    }
  }

  /** Lost rows and widened types also concern dates outside the range. Returns those it pulled. */
  private Dates readUnsoundSources(SyncRound.Outcome first) {
    Dates done = Dates.NONE;
    List<IngestedFile> before = List.of();
    for (SyncRound.Outcome outcome = first; ; ) {
      var currency = new Currency(outcome.plan(), asked);
      List<IngestedFile> unsound =
          store.holdings().stream()
              .filter(held -> held.state() != IngestedFile.State.STAGED && !currency.isSound(held))
              .map(IngestedFile.Holding::source)
              .toList();
      if (unsound.isEmpty()) {
        return done;
      } else if (unsound.equals(before)) {
        throw Failures.incomplete(
            "the rows of %s must be read again, but it is no longer listed. Try later, or start afresh with --overwrite."
                .formatted(unsound.get(0).file()));
      }
      before = unsound;
      Settings.Range range = asked.rangeOf(unsound);
      outcome = settle(range);
      done = done.union(range.dates());
    }
  }

  private FetchResult resultOf(SyncRound.Outcome outcome, Store.Totals totals, boolean complete) {
    Progress progress = tracker.progress();
    return new FetchResult(
        settings.output().folder(),
        complete,
        settings.output().shard() == null ? totals.rows() : progress.rows(),
        outcome.listing().size(),
        progress.filesRead(),
        totals.files(),
        SourceFile.sizeOf(outcome.listing()),
        progress.bytesTransferred(),
        totals.bytes(),
        session.http().traffic().requests(),
        session.seconds(),
        progress.filesRead() == 0 ? List.of() : outcome.plan().listMatches());
  }

  @Override
  public Path newFile() {
    return store.newStagedFile();
  }

  @Override
  public void accept(Store.Reading reading, Schema schema, BatchExecutor.@Nullable Staged rows) {
    store.stage(reading, schema, rows);
  }

  @Override
  public @Nullable Consumer<List<BatchExecutor.Reject>> rejectsOf(Store.Reading reading) {
    RejectLog kept = rejects;
    return kept == null ? null : rows -> kept.keep(reading.files(), rows);
  }
}
