package dev.winnow.app;

import dev.winnow.duckdb.Engine;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.ListCoverage;
import dev.winnow.model.ScanProgress;
import dev.winnow.options.Settings;
import dev.winnow.parquet.Footer;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.Scanner;
import dev.winnow.source.Catalog;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Donor;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.OutputLease;
import dev.winnow.store.RejectLog;
import dev.winnow.store.RequestIdentity;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.sync.FileCounts;
import dev.winnow.sync.Planner;
import dev.winnow.sync.QueryTypes;
import dev.winnow.sync.ReuseFinder;
import dev.winnow.sync.Reuser;
import dev.winnow.sync.RowIngester;
import dev.winnow.sync.RowPublisher;
import dev.winnow.sync.Scope;
import dev.winnow.sync.Stamps;
import dev.winnow.sync.Sync;
import dev.winnow.sync.SyncPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Puts {@code fetch} together. */
public final class Pull {
  /**
   * Its components are the fields of {@code --json}, and those of the API's {@code FetchResult}.
   */
  public record Report(
      Path out,
      boolean complete,
      long rows,
      long filesListed,
      long filesRead,
      long filesWritten,
      long bytesListed,
      long bytesTransferred,
      long bytesWritten,
      long requests,
      double seconds,
      List<ListCoverage> lists,
      long filesNew,
      long filesRevised,
      long filesWithdrawn,
      List<String> notes) {}

  private Pull() {}

  /** DuckDB loads and the first listing is under way while the folder is opened. */
  static Report run(Components parts) {
    Settings settings = parts.settings;
    Settings.Output output = settings.output();
    Catalog catalog =
        parts.openCatalogForRange(
            Optional.of(Disk.resolved(parts.out())), FilteredCatalog.Use.ROWS);
    Engine engine = parts.engine();
    OutputFolder folder = OutputFolder.forWriting(parts.out(), OutputFolder.Kind.FETCH);
    Optional<Path> rejectsFile = Optional.ofNullable(settings.parsing().rejects());
    rejectsFile.ifPresent(file -> RejectLog.requireUsable(file, folder.data()));
    OutputLease lease = parts.lease(folder);
    ScratchSpace scratch = parts.scratchOf(lease);
    // The query cannot be parsed until DuckDB has loaded, so this thread would only wait.
    Journal.preload();
    var request = parts.loadRequest(scratch);
    parts.loadHttpfsIfAsked();
    parts.tasks.start(Footer::preload);

    var scope = new Scope(catalog.partitioning(), settings.range());
    RequestIdentity identity = request.identity(catalog);
    var types = new QueryTypes(parts.tasks, request.query(), request.partitionBy(catalog), catalog);
    var finder = new ReuseFinder(request.query(), identity, types, catalog.partitioning());
    Store store =
        output.overwrite()
            ? lease.overwrite(identity, settings.range().storedForm())
            : resume(lease, identity, folder, finder);
    var recorder =
        new RequestRecorder(parts, folder, store, scope, request, request.partitionBy(catalog));
    if (output.shard() == null) {
      recorder.atStart();
    }

    Optional<RejectLog> rejects = rejectsFile.map(file -> new RejectLog(store, file));
    ProgressTracker tracker = parts.newReportingTracker();
    Scanner scanner = parts.scanner(catalog, scratch);
    parts.http().connectAhead();
    var publisher =
        new RowPublisher(store, engine, parts.tasks, output, parts.tuning.waves(), parts.notes);
    var lostZeros = new LostZeros(parts, catalog, scanner, scratch);
    SyncPolicy policy = SyncPolicy.ofFetch(output);
    if (output.overwrite()) {
      new Reuser(store, finder, types, scanner, tracker, scratch, parts.tasks, parts.notes)
          .run(
              Donor.in(folder),
              new Planner(catalog, scope, policy),
              publisher,
              lostZeros::requireNone);
    }
    var ingester =
        new RowIngester(
            store,
            scanner,
            types,
            publisher,
            new Stamps(catalog, parts.tuning.clock(), engine),
            rejects,
            lostZeros::requireNone,
            tracker,
            parts.tasks,
            parts.notes);
    Sync.Result result = new Sync(catalog, scope, policy, store, ingester, parts.notes).run();

    StoreState state = store.state();
    boolean readFiles = tracker.progress().filesRead() > 0;
    if (output.shard() == null) {
      new EmptyResultHints(parts, catalog, scanner, scratch)
          .explain(result, scope, state, ingester.query(), readFiles);
      rejects.ifPresent(log -> log.report(state.holdings(), parts.notes));
      recorder.atEnd();
      if (output.overwrite()) {
        lease.replace();
      }
      recorder.deleteOtherCopies();
    }
    return reportOf(
        parts,
        result,
        state.totals(),
        parts.report(tracker),
        readFiles ? ingester.query().listMatches() : List.of());
  }

  /** If the folder holds another pull, the refusal also says what replacing it would cost. */
  private static Store resume(
      OutputLease lease, RequestIdentity identity, OutputFolder folder, ReuseFinder finder) {
    try {
      return lease.resume(identity);
    } catch (Failure refusal) {
      throw withCost(refusal, identity, folder, finder);
    }
  }

  static Failure withCost(
      Failure refusal, RequestIdentity identity, OutputFolder folder, ReuseFinder finder) {
    if (!(refusal instanceof Failure.AnotherPull)) {
      return refusal;
    }
    return Donor.in(folder).stream()
        .filter(donor ->
            donor.folder().equals(folder) && !identity.differences(donor.state()).isEmpty())
        .findFirst()
        .map(donor -> Failures.folder(refusal.getMessage() + "\n" + finder.costOfReplacing(donor)))
        .orElse(refusal);
  }

  private static Report reportOf(
      Components parts,
      Sync.Result result,
      StoreState.Totals totals,
      ScanProgress progress,
      List<ListCoverage> lists) {
    FileCounts counts = result.counts();
    return new Report(
        parts.out(),
        result.complete(),
        parts.settings.output().shard() == null ? totals.rows() : progress.rows(),
        result.plan().files().size(),
        progress.filesRead(),
        totals.files(),
        SourceFile.sizeOf(result.plan().sourceFiles()),
        progress.bytesTransferred(),
        totals.bytes(),
        parts.http().traffic().requests(),
        parts.seconds(),
        lists,
        counts.added(),
        counts.revised(),
        counts.withdrawn(),
        parts.notes.all());
  }
}
