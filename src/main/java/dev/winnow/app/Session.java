package dev.winnow.app;

import dev.winnow.FetchListener;
import dev.winnow.FetchRequest;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Httpfs;
import dev.winnow.http.Http;
import dev.winnow.io.ReadHints;
import dev.winnow.model.Messages;
import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.demo.Demo;
import dev.winnow.source.dewey.DatasetAddress;
import dev.winnow.source.dewey.DeweyCatalog;
import dev.winnow.source.local.LocalCatalog;
import dev.winnow.source.local.LocalFiles;
import dev.winnow.source.url.UrlCatalog;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Tasks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one command works with. Each part starts when it is first asked for. */
public final class Session implements Messages {
  private final Settings settings;
  private final FetchListener listener;
  private final long startNanos = System.nanoTime();
  private final ReadHints hints = new ReadHints();
  private final Tasks tasks = new Tasks();
  private final Set<String> noticed = ConcurrentHashMap.newKeySet();
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private @Nullable Engine engine;
  private @Nullable Http http;
  private @Nullable Catalog catalog;
  private @Nullable Path scratch;
  private volatile boolean writesOutput;
  private volatile boolean cancelled;

  public Session(Settings settings, FetchListener listener) {
    this.settings = settings;
    this.listener = listener;
  }

  /**
   * Runs the command, once, and cleans up after it. Whatever it throws becomes the one public
   * exception.
   */
  public <T> T run(Function<Session, T> command) {
    try {
      return Tasks.await(tasks.call(() -> command.apply(this)));
    } catch (RuntimeException e) {
      throw cancelled ? Failures.cancelled() : Failures.of(e);
    } finally {
      close();
    }
  }

  /** May be called from any thread, at any time. */
  public void cancel() {
    cancelled = true;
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
  private void close() {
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
  public synchronized void atClose(Runnable cleanUp) {
    cleanUps.push(cleanUp);
  }

  public Settings settings() {
    return settings;
  }

  public Tasks tasks() {
    return tasks;
  }

  public ReadHints hints() {
    return hints;
  }

  public FetchListener listener() {
    return listener;
  }

  public double seconds() {
    return (double) (System.nanoTime() - startNanos) / 1e9;
  }

  public synchronized Engine engine() {
    if (engine == null) {
      Settings.Resources resources = settings.resources();
      boolean usesHttpfs = resources.reader() == FetchRequest.Reader.HTTPFS;
      engine =
          new Engine(
              tasks,
              JobLimits.of(resources),
              usesHttpfs ? resources.httpfs().engineSettings() : Map.of());
    }
    return engine;
  }

  public void loadHttpfsIfAsked() {
    Settings.Resources resources = settings.resources();
    if (resources.reader() == FetchRequest.Reader.HTTPFS) {
      String repository =
          Objects.requireNonNullElse(resources.httpfs().repository(), Httpfs.REPOSITORY);
      Httpfs.load(
          engine(),
          resources.httpfs(),
          resources.http().maxConnections(),
          http().proxyFor(repository));
    }
  }

  public synchronized Http http() {
    if (http == null) {
      http = new Http(settings.resources().http(), this);
    }
    return http;
  }

  public synchronized Catalog catalog() {
    if (catalog == null) {
      catalog = openCatalog(settings.input());
    }
    return catalog;
  }

  private Catalog openCatalog(Settings.Input input) {
    String glob = input.glob();
    if (input.urls() != null) {
      return new UrlCatalog(input.urls(), http(), tasks);
    } else if (glob != null) {
      return new LocalCatalog(glob, () -> new LocalFiles(this).sourceFiles(glob));
    } else if (input.dataset() == null) {
      throw Failures.request(
          "no source. Name one with --dataset, --urls or --files, in WINNOW_DATASET or in"
              + " winnow.toml; or try --dataset demo.");
    } else if (input.dataset().equals(Demo.NAME)) {
      var demo = new Demo();
      atClose(demo::close);
      notice("the demo's data is synthetic: made-up visits, served from this machine.");
      return new DeweyCatalog(DatasetAddress.parse(demo.url()), demo.key(), http(), tasks, this);
    }
    return new DeweyCatalog(
        DatasetAddress.parse(input.dataset()), input.apiKey(), http(), tasks, this);
  }

  /** Says that this command writes to the output folder, which a glob must then leave out. */
  public void claimOutput() {
    writesOutput = true;
  }

  public boolean writesOutput() {
    return writesOutput;
  }

  /** Makes this the scratch folder, unless the user has named one. Its owner deletes it. */
  public void offerScratch(Path folder) {
    if (settings.resources().scratch() == null) {
      useScratch(Disk.folder(folder));
    }
  }

  /** A folder of this command's own, into which DuckDB spills too. */
  public synchronized Path scratch() {
    if (scratch != null) {
      return scratch;
    }
    Path parent = settings.resources().scratch();
    Path made =
        Disk.get(
            () ->
                parent == null
                    ? Files.createTempDirectory("winnow-")
                    : Files.createTempDirectory(Disk.folder(parent), "winnow-"));
    atClose(() -> Disk.deleteTree(made));
    return useScratch(made.toAbsolutePath());
  }

  private synchronized Path useScratch(Path folder) {
    scratch = folder;
    engine().spillTo(folder.resolve("spill"));
    return folder;
  }

  public Path newScratchFile() {
    return scratch().resolve(Disk.uniqueName());
  }

  @Override
  public void notice(String message) {
    if (noticed.add(message)) {
      listener.onNotice(SafeText.of(message));
    }
  }

  @Override
  public void detail(String message) {
    listener.onDetail(SafeText.of(message));
  }
}
