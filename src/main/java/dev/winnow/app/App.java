package dev.winnow.app;

import dev.winnow.duckdb.Engine;
import dev.winnow.http.Http;
import dev.winnow.http.TlsTraining;
import dev.winnow.options.Settings;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PulledFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import dev.winnow.support.Tasks;
import dev.winnow.table.LocalData;
import dev.winnow.table.ResultRows;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs one command, for the command line or the Java API. Each throws only {@link Failure}, and
 * cleans up after itself.
 */
public final class App {
  /** Local data to read in place of a source. */
  public record LocalInput(String path, LocalData.IfIncomplete ifIncomplete) {}

  private static final int FILES_VERIFIED_AT_ONCE = 4;

  private final Components parts;
  private volatile boolean cancelled;

  public App(Settings settings, Listener listener, Tuning tuning) {
    this.parts = new Components(settings, listener, tuning);
  }

  /**
   * Loads what a command will need, the soonest needed first, for a thread that would otherwise
   * idle.
   */
  public static void preload(String command) {
    if (!command.equals("query") && !command.equals("verify")) {
      Http.preload();
    }
    if (!List.of("download", "info", "files", "verify").contains(command)) {
      Engine.preload();
    }
    Json.MAPPER.tokenStreamFactory();
    if (!command.equals("query") && !command.equals("verify")) {
      Http.preloadTls(System.getenv());
    }
  }

  /** May be called from any thread, at any time. */
  public void cancel() {
    cancelled = true;
    parts.cancel();
  }

  public Pull.Report fetch() {
    return run(() -> Pull.run(parts));
  }

  public DryRun.Report dryRun() {
    return run(() -> DryRun.run(parts));
  }

  public Download.Report download() {
    return run(() -> Download.run(parts));
  }

  public PulledFolder.Verification verify(Path folder) {
    return run(() ->
        new PulledFolder(OutputFolder.at(folder)).verify(parts.tasks, FILES_VERIFIED_AT_ONCE));
  }

  public FolderInfo info(Path folder) {
    return run(() -> FolderInfo.of(folder));
  }

  public List<FolderInfo.HeldFile> files(Path folder) {
    return run(() -> FolderInfo.filesIn(folder));
  }

  public SourceInfo info() {
    return run(
        () -> SourceInfo.of(parts.openCatalog(Optional.empty(), FilteredCatalog.Use.WHOLE_FILES)));
  }

  /**
   * Every file in the range, in order. Links are secrets, and are looked up only if they are asked
   * for.
   */
  public List<ListedFile> files(boolean withLinks) {
    return run(() ->
        ListedFile.allIn(
            parts.openCatalogForRange(Optional.empty(), FilteredCatalog.Use.WHOLE_FILES),
            parts.settings.range(),
            withLinks));
  }

  /** The result must not hold on to the inspector, which ends with the command. */
  public <T> T inspect(Optional<LocalInput> local, Function<Inspector, T> work) {
    return run(() ->
        work.apply(
            local.isPresent()
                ? new LocalInspector(parts, local.get())
                : new SourceInspector(parts)));
  }

  public void query(LocalInput input, String sql, Consumer<ResultRows> printer) {
    run(() -> {
      printer.accept(new Query(parts, input, sql).rows());
      return true;
    });
  }

  /** {@code target} is a file, {@code FILE.duckdb:TABLE}, or a folder. */
  public Query.Saved query(LocalInput input, String sql, String target) {
    return run(() -> new Query(parts, input, sql).saveAs(target));
  }

  private <T> T run(Callable<T> command) {
    try {
      return Tasks.await(parts.tasks.call(command));
    } catch (RuntimeException e) {
      throw cancelled ? Failures.cancelled() : Failures.of(e);
    } finally {
      parts.close();
    }
  }

  /** For the AOT cache's training run, since the demo speaks plain HTTP. */
  public static void trainTls(Path folder) {
    Disk.run(() -> TlsTraining.run(folder));
  }
}
