package dev.winnow.app;

import dev.winnow.csv.TextFiles;
import dev.winnow.csv.TextSettings;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Httpfs;
import dev.winnow.http.Http;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.ScanProgress;
import dev.winnow.options.Settings;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.Scanner;
import dev.winnow.source.Catalog;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.source.FolderProofs;
import dev.winnow.source.SourceProvider;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.OutputLease;
import dev.winnow.support.Disk;
import dev.winnow.support.Tasks;
import dev.winnow.sync.Scope;
import dev.winnow.table.LocalData;
import dev.winnow.table.SideFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes the parts of one command, and closes them. No class outside this package sees it. */
final class Components {
  private static final long PROGRESS_MILLIS = 200;

  /** Local files need no more, since none waits for a network. */
  private static final int LOCAL_WORKERS = 8;

  final Settings settings;
  final Tuning tuning;
  final Notes notes;
  final Tasks tasks = new Tasks();
  private final Listener listener;
  private final long startNanos = System.nanoTime();
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private final CompletableFuture<FolderProofs> folderProofs = new CompletableFuture<>();
  private @Nullable Engine engine;
  private @Nullable Http http;

  Components(Settings settings, Listener listener, Tuning tuning) {
    this.settings = settings;
    this.listener = listener;
    this.tuning = tuning;
    this.notes = new Notes(listener);
  }

  /** May be called from any thread, at any time. */
  void cancel() {
    tasks.interrupt();
    synchronized (this) {
      if (http != null) {
        http.close();
      }
      if (engine != null) {
        engine.cancel();
      }
    }
  }

  /** Nothing may still write when the clean-ups delete the scratch folder and release the lock. */
  void close() {
    boolean interrupted = Thread.interrupted();
    cancel();
    if (engine != null) {
      engine.close();
    }
    tasks.close();
    cleanUps.forEach(Runnable::run);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs after every thread has stopped, the last one first. */
  synchronized void atClose(Runnable cleanUp) {
    cleanUps.push(cleanUp);
  }

  double seconds() {
    return (double) (System.nanoTime() - startNanos) / 1e9;
  }

  /** DuckDB starts to load at the first call. */
  synchronized Engine engine() {
    if (engine == null) {
      Settings.Resources resources = settings.resources();
      engine =
          new Engine(
              tasks,
              JobLimits.of(resources),
              usesHttpfs() ? Httpfs.engineSettings(resources.httpfs()) : Map.of());
    }
    return engine;
  }

  private boolean usesHttpfs() {
    return settings.resources().reader() == Settings.Reader.HTTPFS;
  }

  void loadHttpfsIfAsked() {
    Settings.Resources resources = settings.resources();
    if (usesHttpfs()) {
      String repository =
          Objects.requireNonNullElse(resources.httpfs().repository(), Httpfs.REPOSITORY);
      Httpfs.load(
          engine(),
          resources.httpfs(),
          resources.http().maxConnections(),
          http().proxyFor(repository));
      resources.http().certificates().ifPresent(file -> Httpfs.trust(engine(), file));
    }
  }

  synchronized Http http() {
    if (http == null) {
      http = new Http(settings.resources().http(), notes, tuning.clock());
    }
    return http;
  }

  /** The folder of {@code --out}, as the user would write it. */
  Path out() {
    return Objects.requireNonNullElseGet(
        settings.output().folder(),
        () -> Path.of(Sources.of(settings.input()).folderName(settings.input())));
  }

  /** {@code output} is the folder that the command writes to. */
  Catalog openCatalog(Optional<Path> output, FilteredCatalog.Use use) {
    var context =
        new SourceProvider.Context(
            this::http,
            tasks,
            notes,
            tuning.clock(),
            settings.resources().http().environment(),
            output,
            use,
            settings.range(),
            settings.input().excludes(),
            () -> folderProofs(use));
    Catalog catalog = Sources.of(settings.input()).open(settings.input(), context);
    atClose(catalog::close);
    return new FilteredCatalog(catalog, settings.input().excludes(), use, notes);
  }

  /** The same, with the first page of the range's listing already on its way. */
  Catalog openCatalogForRange(Optional<Path> output, FilteredCatalog.Use use) {
    Catalog catalog = openCatalog(output, use);
    catalog.prefetch(Scope.likelySelection(settings.range()));
    return catalog;
  }

  /** Parses the request's own query, which a catalog may be waiting for. */
  QueryLoader loadRequest(ScratchSpace scratch) {
    var request = new QueryLoader(this, scratch, settings.rows());
    folderProofs.complete(new RequestProofs(this, request.query(), scratch));
    return request;
  }

  /** A command on whole files has no other use for a query than to date folders. */
  private FolderProofs folderProofs(FilteredCatalog.Use use) {
    if (use == FilteredCatalog.Use.WHOLE_FILES && settings.range().dateColumn() == null) {
      return FolderProofs.NONE;
    } else if (use == FilteredCatalog.Use.WHOLE_FILES && !folderProofs.isDone()) {
      loadRequest(newScratch());
    }
    return Tasks.await(folderProofs);
  }

  OutputLease lease(OutputFolder folder) {
    var lease = new OutputLease(folder, shardName(), notes);
    atClose(lease::close);
    return lease;
  }

  Optional<String> shardName() {
    return Optional.ofNullable(settings.output().shard()).map(String::valueOf);
  }

  /** In the lease's state folder, unless the user has named another place. */
  ScratchSpace scratchOf(OutputLease lease) {
    return settings.resources().scratch() == null
        ? spillingTo(Disk.folder(lease.scratch()))
        : newScratch();
  }

  /** A folder of this command's own. */
  ScratchSpace newScratch() {
    Path parent = settings.resources().scratch();
    Path made =
        Disk.get(() ->
            parent == null
                ? Files.createTempDirectory("winnow-")
                : Files.createTempDirectory(Disk.folder(parent), "winnow-"));
    atClose(() -> Disk.deleteTree(made));
    return spillingTo(made.toAbsolutePath());
  }

  private ScratchSpace spillingTo(Path folder) {
    engine().spillTo(folder.resolve("spill"));
    return new ScratchSpace(folder);
  }

  private TextFiles textFiles(ScratchSpace scratch) {
    return new TextFiles(engine(), scratch, TextSettings.ofData(settings.parsing()), notes);
  }

  LocalData.Table openLocal(ScratchSpace scratch, App.LocalInput input) {
    return new LocalData(engine(), tasks, textFiles(scratch), scratch, notes)
        .open(input.path(), input.ifIncomplete(), settings.parsing(), settings.input().excludes());
  }

  SideFiles sideFiles(ScratchSpace scratch) {
    var textFiles =
        new TextFiles(engine(), scratch, TextSettings.ofSideFiles(settings.parsing()), notes);
    return new SideFiles(
        engine(), textFiles, new LocalData(engine(), tasks, textFiles, scratch, notes), notes);
  }

  Scanner scanner(Catalog catalog, ScratchSpace scratch) {
    return scanner(
        catalog.isLocal() ? LOCAL_WORKERS : settings.resources().http().workers(), scratch);
  }

  Scanner scanner(int workers, ScratchSpace scratch) {
    Settings.Resources resources = settings.resources();
    return new Scanner(
        engine(),
        tasks,
        http(),
        scratch,
        textFiles(scratch),
        notes,
        new Scanner.Options(
            resources.reader(),
            workers,
            tuning.lingerMillis(),
            tuning.splitBytes(),
            settings.output().rowGroupSize()));
  }

  ProgressTracker newTracker() {
    return new ProgressTracker(http().traffic()::bytes, this::seconds);
  }

  /** Tells the listener of the progress until the command ends. */
  ProgressTracker newReportingTracker() {
    ProgressTracker tracker = newTracker();
    tasks.start(() -> {
      while (!Thread.currentThread().isInterrupted()) {
        Tasks.sleep(PROGRESS_MILLIS);
        report(tracker);
      }
    });
    return tracker;
  }

  ScanProgress report(ProgressTracker tracker) {
    ScanProgress progress = tracker.progress();
    listener.progress(progress);
    return progress;
  }
}
