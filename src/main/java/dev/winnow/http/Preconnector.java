package dev.winnow.http;

import dev.winnow.support.Tasks;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.Call;
import okhttp3.Connection;
import okhttp3.EventListener;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/**
 * Opens connections while a pull's first requests wait for their replies, so that later rounds of
 * requests do not each wait for handshakes. It sends no request, so the server's limit on those is
 * not touched.
 */
final class Preconnector implements AutoCloseable {
  /** Fewer listed bytes are not worth a connection. */
  private static final long BYTES_A_CONNECTION = 4_000_000;

  private static final int MAX_WAIT_MILLIS = 500;

  /**
   * OkHttp has no call that only connects. One that ends here leaves its connection in the pool.
   */
  private static final class Connected extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final int maxConnections;
  private final AtomicLong listedBytes = new AtomicLong();
  private final Set<Origin> origins = ConcurrentHashMap.newKeySet();
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private volatile boolean enabled;

  Preconnector(int maxConnections) {
    this.maxConnections = maxConnections;
  }

  void enable() {
    enabled = true;
  }

  void expect(long bytes) {
    listedBytes.addAndGet(Math.max(0, bytes));
  }

  /**
   * Returns at once, and connects only once to each origin. {@code inFlight} requests have
   * connections already.
   */
  void connectTo(HttpUrl url, OkHttpClient client, int inFlight) {
    int count = (int) Math.min(maxConnections, listedBytes.get() / BYTES_A_CONNECTION) - inFlight;
    if (enabled && count > 0 && origins.add(Origin.of(url))) {
      Tasks.DAEMONS.newThread(() -> connect(url, client, count)).start();
    }
  }

  /** Each call holds its connection until all have one, or the next would take it from the pool. */
  private void connect(HttpUrl url, OkHttpClient client, int count) {
    var pending = new CountDownLatch(count);
    OkHttpClient.Builder builder =
        client
            .newBuilder()
            .fastFallback(false)
            .eventListener(
                new EventListener() {
                  @Override
                  public void connectionAcquired(Call call, Connection connection) {
                    pending.countDown();
                    Tasks.block(() -> pending.await(MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS));
                    throw new Connected();
                  }
                });
    builder.interceptors().clear();
    OkHttpClient connector = builder.build();
    Request request = new Request.Builder().url(url).build();
    for (int i = 0; i < count && enabled; i++) {
      Call call = connector.newCall(request);
      calls.add(call);
      Tasks.DAEMONS.newThread(() -> execute(call, pending)).start();
    }
  }

  private void execute(Call call, CountDownLatch pending) {
    try {
      call.execute().close();
    } catch (Connected asPlanned) {
      // It is in the pool now.
    } catch (IOException reportedByARequest) {
      pending.countDown();
    } finally {
      calls.remove(call);
    }
  }

  @Override
  public void close() {
    enabled = false;
    calls.forEach(Call::cancel);
  }
}
