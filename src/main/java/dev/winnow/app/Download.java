package dev.winnow.app;

import dev.winnow.model.ScanProgress;
import dev.winnow.options.Settings;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.source.Catalog;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.source.SourceFile;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.OutputLease;
import dev.winnow.store.RequestIdentity;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Journal;
import dev.winnow.support.Disk;
import dev.winnow.sync.FileCounts;
import dev.winnow.sync.FileDownloader;
import dev.winnow.sync.FileIngester;
import dev.winnow.sync.Scope;
import dev.winnow.sync.Stamps;
import dev.winnow.sync.Sync;
import dev.winnow.sync.SyncPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts {@code download} together. */
public final class Download {
  /** Its components are the fields of {@code --json}. */
  public record Report(
      Path out,
      long filesListed,
      long filesRead,
      long bytesListed,
      long bytesTransferred,
      long requests,
      double seconds,
      long filesNew,
      long filesRevised,
      long filesWithdrawn,
      List<String> notes) {}

  private Download() {}

  static Report run(Components parts) {
    Settings settings = parts.settings;
    Catalog catalog =
        parts.openCatalogForRange(
            Optional.of(Disk.resolved(parts.out())), FilteredCatalog.Use.WHOLE_FILES);
    OutputFolder folder = OutputFolder.forWriting(parts.out(), OutputFolder.Kind.DOWNLOAD);
    OutputLease lease = parts.lease(folder);
    Journal.preload();
    var scope = new Scope(catalog.partitioning(), settings.range());
    Map<String, String> request = RequestIdentity.ofDownload(catalog.identity());
    if (scope.partitioning().followsDateColumn()) {
      // It gives the files their partitions.
      request.put("--date-column", String.valueOf(settings.range().dateColumn()).strip());
    }
    Store store = lease.resume(new RequestIdentity(request, String::equals, catalog::hasIdentity));
    var recorder = new RequestRecorder(parts, folder, store, scope, null, List.of());
    recorder.atStart();
    ProgressTracker tracker = parts.newReportingTracker();
    parts.http().connectAhead();

    var ingester =
        new FileIngester(
            catalog,
            store,
            new FileDownloader(folder, settings.resources().http(), tracker, parts.tasks),
            new Stamps(catalog, parts.tuning.clock(), null),
            settings.output().withdrawn(),
            tracker,
            parts.tasks,
            parts.notes);
    Sync.Result result =
        new Sync(
                catalog,
                scope,
                SyncPolicy.ofDownload(settings.output()),
                store,
                ingester,
                parts.notes)
            .run();

    recorder.atEnd();
    ScanProgress progress = parts.report(tracker);
    FileCounts counts = result.counts();
    return new Report(
        parts.out(),
        result.plan().files().size(),
        progress.filesRead(),
        SourceFile.sizeOf(result.plan().sourceFiles()),
        progress.bytesTransferred(),
        parts.http().traffic().requests(),
        parts.seconds(),
        counts.added(),
        counts.revised(),
        counts.withdrawn(),
        parts.notes.all());
  }
}
