package dev.winnow.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.options.HttpPolicy;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Credentials;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;

/** One try at one GET: follows redirects, sends a key to its origin alone, and times out. */
final class Exchange implements AutoCloseable {
  private static final int MAX_REDIRECTS = 10;

  /** For a reply to start; as long as Dewey's own client waits for a file. */
  static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(5);

  /** A body that brings no byte for this long has stalled; one that moves never times out. */
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(15);

  interface ReplyReader<T> {
    T read(Response reply) throws IOException;

    /** Whether to read a redirect to this address, in place of following it. */
    default boolean stopsAt(HttpUrl next) {
      return false;
    }
  }

  record Credential(String header, String scheme, String secret) {
    @Override
    public String toString() {
      return header;
    }
  }

  /** A reply did not start in time. */
  static final class ReplyTimeout extends IOException {
    private static final long serialVersionUID = 1L;

    private final Duration timeout;

    ReplyTimeout(Duration timeout) {
      super("no reply within " + timeout.toMillis() + " ms");
      this.timeout = timeout;
    }

    /** Whether no request waits longer. */
    boolean isFinal() {
      return timeout.compareTo(LONGEST_TIMEOUT) >= 0;
    }
  }

  private final HttpPolicy policy;
  private final Proxies proxies;
  private final Traffic traffic;
  private final Map<Boolean, OkHttpClient> clients = new ConcurrentHashMap<>();
  private final Map<Origin, Credential> credentials = new ConcurrentHashMap<>();
  private final Set<Origin> answered = ConcurrentHashMap.newKeySet();
  private final Set<Origin> connected = ConcurrentHashMap.newKeySet();
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private final ScheduledThreadPoolExecutor watchdog =
      new ScheduledThreadPoolExecutor(1, Tasks.DAEMONS);
  private final Preconnector preconnector;
  private volatile boolean closed;

  Exchange(HttpPolicy policy, Proxies proxies, Traffic traffic, Preconnector preconnector) {
    this.preconnector = preconnector;
    this.proxies = proxies;
    this.policy = policy;
    this.traffic = traffic;
  }

  void authorize(Origin origin, Credential credential) {
    credentials.put(origin, credential);
  }

  boolean hasCredential(Origin origin) {
    return credentials.containsKey(origin);
  }

  boolean hasConnected(Origin origin) {
    return connected.contains(origin);
  }

  boolean hasAnswered(Origin origin) {
    return answered.contains(origin);
  }

  /**
   * Hands a successful reply to the reader.
   *
   * @param timeout how long a connected server may take to start its reply
   * @throws HttpStatusException for any other status
   */
  <T> T get(HttpUrl first, Headers headers, Duration timeout, ReplyReader<T> reader)
      throws IOException {
    HttpUrl url = first;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
      Call call = client(url).newCall(request(url, headers, timeout));
      calls.add(call);
      try (Response reply = execute(call)) {
        answered.add(Origin.of(url));
        String location = reply.isRedirect() ? reply.header("Location") : null;
        HttpUrl next = location == null ? null : url.resolve(location);
        if (reply.isSuccessful() || (next != null && reader.stopsAt(next))) {
          return reader.read(reply);
        } else if (next == null) {
          throw HttpStatusException.of(reply, words -> redact(words, first, reply.request().url()));
        }
        url = next;
      } catch (IOException e) {
        requireOpen();
        throw e;
      } finally {
        calls.remove(call);
      }
    }
    throw new IOException("more than " + MAX_REDIRECTS + " redirects");
  }

  private Response execute(Call call) throws IOException {
    requireOpen();
    traffic.countRequest();
    return call.execute();
  }

  private void requireOpen() {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw Failures.cancelled();
    }
  }

  private Request request(HttpUrl url, Headers headers, Duration timeout) {
    Request.Builder request =
        new Request.Builder()
            .url(url)
            .headers(headers)
            .header("User-Agent", "winnow")
            .tag(Duration.class, timeout);
    // A redirect to another host brings a URL without the login.
    if (!url.username().isEmpty()) {
      request.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
    }
    Credential credential = credentials.get(Origin.of(url));
    return (credential == null
            ? request
            : request.header(credential.header(), credential.scheme() + credential.secret()))
        .build();
  }

  private String redact(String words, HttpUrl... urls) {
    String safe = words;
    for (Credential credential : credentials.values()) {
      safe = safe.replace(credential.secret(), "***");
    }
    for (HttpUrl url : urls) {
      if (!url.password().isEmpty()) {
        safe = safe.replace(url.password(), "***");
      }
      for (String value : String.valueOf(url.encodedQuery()).split("(^|&)[^&=]*=?", -1)) {
        // Short values, such as dates and page numbers, are no secrets and help in a message.
        if (value.length() > 10) {
          safe = safe.replace(value, "***").replace(PathNames.unescape(value), "***");
        }
      }
    }
    return safe;
  }

  /** One client for each scheme, so that plain HTTP does not wait for TLS to load. */
  private OkHttpClient client(HttpUrl url) {
    return clients.computeIfAbsent(
        url.isHttps(),
        https -> {
          OkHttpClient.Builder client =
              clientBuilder(https ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT)
                  .connectionPool(
                      new ConnectionPool(policy.maxConnections() + 8, 1, TimeUnit.MINUTES))
                  .proxySelector(proxies)
                  .proxyAuthenticator(proxies::authenticate)
                  .addNetworkInterceptor(this::awaitReply);
          if (https) {
            Tls.configure(client, policy.environment());
          }
          return client.build();
        });
  }

  static OkHttpClient.Builder clientBuilder(ConnectionSpec spec) {
    return new OkHttpClient.Builder()
        .connectionSpecs(List.of(spec))
        // HTTP/2 would put every range on one connection, and that would be the ceiling.
        .protocols(List.of(Protocol.HTTP_1_1))
        .followRedirects(false)
        .connectTimeout(Duration.ofSeconds(8))
        .addInterceptor(Exchange::allowSlowServer);
  }

  private static Response allowSlowServer(Interceptor.Chain chain) throws IOException {
    long seconds = Math.max(READ_TIMEOUT.toSeconds(), timeoutOf(chain).toSeconds() + 1);
    return chain.withReadTimeout((int) seconds, TimeUnit.SECONDS).proceed(chain.request());
  }

  private static Duration timeoutOf(Interceptor.Chain chain) {
    return Objects.requireNonNull(chain.request().tag(Duration.class));
  }

  /** Runs on an open connection, so a slow handshake is not mistaken for a stall. */
  private Response awaitReply(Interceptor.Chain chain) throws IOException {
    HttpUrl url = chain.request().url();
    connected.add(Origin.of(url));
    if (chain.request().header("Range") != null) {
      preconnector.connectTo(url, client(url), calls.size());
    }
    Duration timeout = timeoutOf(chain);
    var alarm = watchdog.schedule(chain.call()::cancel, timeout.toMillis(), TimeUnit.MILLISECONDS);
    try {
      return chain.proceed(chain.request());
    } catch (IOException e) {
      throw chain.call().isCanceled() ? new ReplyTimeout(timeout) : e;
    } finally {
      alarm.cancel(false);
    }
  }

  @Override
  public void close() {
    closed = true;
    preconnector.close();
    calls.forEach(Call::cancel);
    clients.values().forEach(client -> client.connectionPool().evictAll());
    watchdog.setRejectedExecutionHandler((alarm, executor) -> {});
    watchdog.shutdownNow();
  }
}
