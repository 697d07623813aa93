package dev.winnow.pull;

import dev.winnow.FetchResult;
import dev.winnow.Progress;
import dev.winnow.engine.Sieve;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.parquet.Footer;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Folder;
import dev.winnow.store.Source;
import dev.winnow.store.Store;
import dev.winnow.store.Tenancy;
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
  private final Folder folder;
  private final Tenancy tenancy;
  private final Store store;
  private final Planner planner;
  private final Scope asked;
  private final Tally tally;
  private final @Nullable Rejects rejects;

  public static FetchResult run(Session session) {
    return new Pull(session).run();
  }

  /** DuckDB loads and the first listing is under way while the folder is opened. */
  private Pull(Session session) {
    this.session = session;
    this.settings = session.settings();
    Settings.Output output = settings.output();
    session.catalog().anticipate(Scope.likelySelection(settings.range()));
    session.engine();
    session.claimOutput();
    folder = Folder.at(output.folder());
    Path rejectsFile = settings.parsing().rejects();
    rejects =
        rejectsFile == null ? null : new Rejects(folder.rejects(), rejectsFile, folder.data());
    tenancy =
        new Tenancy(folder, Optional.ofNullable(output.shard()).map(String::valueOf), session);
    session.atClose(tenancy::close);
    session.offerScratch(tenancy.scratch());
    var queries = new Queries(session, settings.rows());
    session.loadHttpfsIfAsked();
    session.tasks().start(Footer::preload);
    Tenancy.preload();
    asked = scopeOf(settings.range());
    store =
        output.overwrite()
            ? tenancy.overwrite(queries.identity(), settings.range().toString())
            : tenancy.resume(queries.identity());
    planner = new Planner(session, queries.query(), queries.partitionBy());
    tally = new Tally(session).reporting();
  }

  private Scope scopeOf(Settings.Range range) {
    return new Scope(session.catalog().partitioning(), range);
  }

  private FetchResult run() {
    Pass.Outcome outcome = settle(settings.range());
    boolean complete = settings.output().shard() == null && outcome.missing().isEmpty();
    if (complete) {
      Dates done = asked.dates().union(readUnsoundSources(outcome));
      Dates pulled =
          store.holdings().stream()
              .filter(held -> held.state() != Source.State.STAGED)
              .map(held -> asked.extentOf(held.source()))
              .distinct()
              .reduce(Dates.NONE, Dates::union);
      store.finish(done, pulled, session.catalog().description());
      new Remarks(session, store).make(outcome, asked, tally.progress().filesRead() > 0);
    }
    if (rejects != null && settings.output().shard() == null) {
      rejects.report(store.holdings(), session);
    }
    Store.Totals totals = store.totals();
    if (settings.output().overwrite()) {
      tenancy.replace();
    }
    tally.report();
    return resultOf(outcome, totals, complete);
  }

  /** Repeats the pass while types widen or files change under it. */
  private Pass.Outcome settle(Settings.Range range) {
    for (int listings = 1; ; ) {
      try {
        Pass.Outcome outcome = new Pass(session, store, planner, scopeOf(range), this, tally).run();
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
  private Dates readUnsoundSources(Pass.Outcome first) {
    Dates done = Dates.NONE;
    List<Source> before = List.of();
    for (Pass.Outcome outcome = first; ; ) {
      var currency = new Currency(outcome.plan(), asked);
      List<Source> unsound =
          store.holdings().stream()
              .filter(held -> held.state() != Source.State.STAGED && !currency.isSound(held))
              .map(Source.Held::source)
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

  private FetchResult resultOf(Pass.Outcome outcome, Store.Totals totals, boolean complete) {
    Progress progress = tally.progress();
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
  public void accept(Store.Reading reading, Schema schema, Sieve.@Nullable Staged rows) {
    store.stage(reading, schema, rows);
  }

  @Override
  public @Nullable Consumer<List<Sieve.Reject>> rejectsOf(Store.Reading reading) {
    Rejects kept = rejects;
    return kept == null ? null : rows -> kept.keep(reading.files(), rows);
  }
}
