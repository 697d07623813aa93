package dev.winnow;

import dev.winnow.app.App;
import dev.winnow.app.Listener;
import dev.winnow.app.Tuning;
import dev.winnow.model.ScanProgress;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * One run of a request. To resume or update a pull, run the same request in a new {@code Fetch}.
 *
 * <pre>{@code
 * FetchRequest request =
 *     FetchRequest.builder().dataset("demo").from("2024-01").to("2024-03")
 *         .where("state = 'tennessee'").out(Path.of("visits")).build();
 * FetchResult result = new Fetch(request).run();
 * }</pre>
 */
public final class Fetch {
  private final App app;
  private final AtomicBoolean started = new AtomicBoolean();

  /**
   * Prepares a run that reports nothing while it works.
   *
   * @param request what to pull
   */
  public Fetch(FetchRequest request) {
    this(request, FetchListener.SILENT);
  }

  /**
   * Prepares a run. Nothing happens until {@link #run} or {@link #estimate} is called.
   *
   * @param request what to pull
   * @param listener hears of progress and notices
   */
  public Fetch(FetchRequest request, FetchListener listener) {
    app = new App(request.settings(), new ListenerAdapter(listener), Tuning.DEFAULT);
  }

  /**
   * Pulls, and returns when the output is finished. Interrupting the thread cancels it.
   *
   * @return what was done
   * @throws WinnowException if it could not be finished; what was done is kept
   */
  public FetchResult run() {
    return FetchResult.of(once(app::fetch));
  }

  /**
   * Reads a few files to tell what {@link #run} would do, and writes nothing.
   *
   * @return the plan and the estimates
   * @throws WinnowException if the request is wrong or the sample cannot be read
   */
  public FetchEstimate estimate() {
    return FetchEstimate.of(once(app::dryRun));
  }

  /**
   * Makes the run throw with {@link WinnowException.Category#CANCELLED}. Any thread may call it.
   */
  public void cancel() {
    app.cancel();
  }

  private <T> T once(Supplier<T> command) {
    if (started.getAndSet(true)) {
      throw new IllegalStateException("a Fetch runs once; make a new one");
    }
    return WinnowException.translating(command);
  }

  private record ListenerAdapter(FetchListener listener) implements Listener {
    @Override
    public void progress(ScanProgress progress) {
      listener.onProgress(Progress.of(progress));
    }

    @Override
    public void notice(String message) {
      listener.onNotice(message);
    }

    @Override
    public void detail(String message) {
      listener.onDetail(message);
    }
  }
}
