package dev.winnow.http;

import dev.winnow.model.ByteSource;
import dev.winnow.model.Messages;
import dev.winnow.options.HttpPolicy;
import dev.winnow.support.Clock;
import dev.winnow.support.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import okhttp3.ConnectionSpec;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import tools.jackson.databind.JsonNode;

/** Every request of one command. Closing it ends those in flight. */
public final class Http implements AutoCloseable {

  private static final int OPTIONAL_RETRIES = 3;

  /** A little longer than Dewey's own client waits for its API. A second try waits far longer. */
  private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(35);

  private static final Headers ACCEPT_JSON = Headers.of("Accept", "application/json, */*");

  /**
   * A file's metadata, from one small request.
   *
   * @param size its length, if the server gives it
   * @param version its ETag or modification time; empty if there is neither
   */
  public record ObjectStat(long size, String version, boolean hasEtag) {}

  private final HttpPolicy policy;
  private final Messages messages;
  private final Clock clock;
  private final Traffic traffic;
  private final Proxies proxies;
  private final Preconnector preconnector;
  private final Exchange exchange;
  private final Retries retries;
  private final RequestScheduler scheduler;
  private final OutageProbe outageProbe;
  private final Set<Origin> workingOrigins = ConcurrentHashMap.newKeySet();

  public Http(HttpPolicy policy, Messages messages, Clock clock) {
    this.policy = policy;
    this.messages = messages;
    this.clock = clock;
    traffic = new Traffic(policy.maxBytes());
    proxies = new Proxies(policy.environment());
    preconnector = new Preconnector(policy.maxConnections());
    exchange = new Exchange(policy, proxies, traffic, preconnector);
    retries = new Retries(policy, exchange, messages, clock);
    scheduler = new RequestScheduler(policy);
    outageProbe = new OutageProbe(exchange);
  }

  /** Initializes the client's classes, and connects to nothing. */
  public static void preload() {
    Exchange.clientBuilder(ConnectionSpec.CLEARTEXT)
        .build()
        .newCall(new Request.Builder().url("http://localhost/").build());
  }

  /** Loads TLS and the trusted certificates. A failure to do so shows at the first connection. */
  public static void preloadTls(Map<String, String> environment) {
    try {
      Tls.configure(new OkHttpClient.Builder(), environment);
      new ServerTrust(environment).preload();
    } catch (IllegalStateException | CertificateException reportedLater) {
      // Nothing depends on this.
    }
  }

  /**
   * For a command that reads all the listed files: its first request opens connections for the
   * later ones.
   */
  public void connectAhead() {
    preconnector.enable();
  }

  /**
   * Sends the scheme and the secret in this header with every request to this origin, and with no
   * other.
   */
  public void authorize(Origin origin, String header, String scheme, String secret) {
    exchange.authorize(origin, new Exchange.Credential(header, scheme, secret));
  }

  /** Whether a request for the URL carries a secret that the URL itself lacks. */
  public boolean isAuthorized(String url) {
    return Origin.of(url).filter(exchange::hasCredential).isPresent();
  }

  /** For one kind of request, which a server rations by itself. */
  public Quota newQuota() {
    return new Quota(policy.retryFor(), messages, clock);
  }

  /**
   * A reply of an API. Once the API has worked, its failures are waited out as an outage.
   *
   * @throws IOException the last failure; an {@link HttpStatusException} if the service answered
   */
  public <T> T get(String url, Document.Parser<T> parser) throws IOException {
    return get(url, newQuota(), parser);
  }

  public <T> T get(String url, Quota quota, Document.Parser<T> parser) throws IOException {
    return callApi(
        HttpUrl.get(url), quota, ACCEPT_JSON, reply -> parser.parse(new Document(reply)));
  }

  /**
   * A link to wherever the address redirects; see {@link ResolvedLink}. {@code explain} makes what
   * it throws.
   */
  public Link resolving(String url, Quota quota, Function<IOException, RuntimeException> explain) {
    return new ResolvedLink(url, () -> locate(HttpUrl.get(url), quota), explain, clock);
  }

  /** Follows redirects as far as they stay within the origin. */
  private HttpUrl locate(HttpUrl address, Quota quota) throws IOException {
    return callApi(
        address,
        quota,
        Headers.of("Accept-Encoding", "identity"),
        new Exchange.ReplyReader<HttpUrl>() {
          @Override
          public boolean stopsAt(HttpUrl next) {
            return !Origin.of(next).equals(Origin.of(address));
          }

          @Override
          public HttpUrl read(Response reply) {
            HttpUrl asked = reply.request().url();
            return reply.isSuccessful()
                ? asked
                : Objects.requireNonNull(asked.resolve(String.valueOf(reply.header("Location"))));
          }
        });
  }

  private <T> T callApi(
      HttpUrl address, Quota quota, Headers headers, Exchange.ReplyReader<T> reader)
      throws IOException {
    T result =
        retry(
            address,
            Integer.MAX_VALUE,
            failure -> workingOrigins.contains(Origin.of(address)),
            timeout ->
                quota.send(reader, noting -> exchange.get(address, headers, timeout, noting)));
    workingOrigins.add(Origin.of(address));
    return result;
  }

  /**
   * A JSON object, with few retries and none after a timeout, for what a command can do without.
   */
  public JsonNode optionalJson(String url) throws IOException {
    HttpUrl address = HttpUrl.get(url);
    try {
      return retry(
          address,
          OPTIONAL_RETRIES,
          failure -> false,
          timeout -> {
            try {
              return exchange.get(
                  address, ACCEPT_JSON, timeout, reply -> new Document(reply).jsonObject());
            } catch (Exchange.ReplyTimeout late) {
              throw new UncheckedIOException(late);
            }
          });
    } catch (UncheckedIOException late) {
      throw Objects.requireNonNull(late.getCause());
    }
  }

  /** Asks for a file's first byte, since a link signed for GET refuses HEAD. */
  public ObjectStat stat(String url) throws IOException {
    HttpUrl address = HttpUrl.get(url);
    Headers headers = Headers.of("Range", "bytes=0-0", "Accept-Encoding", "identity");
    try {
      return retry(
          address,
          Integer.MAX_VALUE,
          Http::isThrottling,
          timeout -> scheduledStat(address, headers, timeout));
    } catch (HttpStatusException status) {
      if (status.status() == 416) {
        return new ObjectStat(0, "", false);
      }
      throw status;
    }
  }

  /** No other file is known yet to compare with, so only the status tells an outage. */
  private static boolean isThrottling(IOException failure) {
    return failure instanceof HttpStatusException status
        && (status.status() == 429 || status.status() == 503);
  }

  private ObjectStat scheduledStat(HttpUrl address, Headers headers, Duration timeout)
      throws IOException {
    scheduler.acquire(Long.MIN_VALUE);
    try {
      ObjectStat stat = exchange.get(address, headers, timeout, Http::readStat);
      // It has no body to speak of, so all its time is waiting.
      scheduler.served(1, 0, 0);
      return stat;
    } catch (HttpStatusException status) {
      if (status.isRetryable()) {
        scheduler.refused();
      }
      throw status;
    } finally {
      scheduler.release();
    }
  }

  private static ObjectStat readStat(Response reply) throws IOException {
    RangeReply content = RangeReply.of(reply);
    // Reading the one byte leaves the connection fit for the next request.
    reply.body().source().request(content.span() == null ? 0 : 2);
    return new ObjectStat(content.fileSize(), content.version(), reply.header("ETag") != null);
  }

  /**
   * Repeats work that talks to this address, at most as often as the policy allows, and not through
   * an outage.
   */
  public <T> T retry(String url, int maxRetries, Disk.IoSupplier<T> attempt) throws IOException {
    return retry(HttpUrl.get(url), maxRetries, failure -> false, timeout -> attempt.get());
  }

  private interface Attempt<T> {
    T within(Duration timeout) throws IOException;
  }

  private <T> T retry(
      HttpUrl address, int mostRetries, Predicate<IOException> outage, Attempt<T> attempt)
      throws IOException {
    return retries.run(
        new Retries.Request<T>() {
          private Duration timeout = FIRST_TIMEOUT;

          @Override
          public T attempt() throws IOException {
            try {
              return attempt.within(timeout);
            } catch (Exchange.ReplyTimeout late) {
              timeout = Exchange.LONGEST_TIMEOUT;
              throw late;
            }
          }

          @Override
          public HttpUrl url() {
            return address;
          }

          @Override
          public int maxRetries() {
            return mostRetries;
          }

          @Override
          public boolean isOutage(IOException failure) {
            return outage.test(failure);
          }
        });
  }

  /** Each call of the supplier starts afresh, with no memory of an earlier version of the file. */
  public Supplier<ByteSource> file(Link link, long size) {
    outageProbe.consider(link);
    preconnector.expect(size);
    return () -> new RemoteFile(this, link, size);
  }

  /** The proxy that the environment names for this address, as a URL with any login. */
  public Optional<String> proxyFor(String url) {
    return Origin.of(url).map(proxies::proxyFor).map(HttpUrl::toString);
  }

  /** How many unwanted bytes it is worth fetching, right now, to save one request. */
  public long mergeGapBytes() {
    return traffic.mergeGapBytes(scheduler.utilization());
  }

  public int connections() {
    return policy.maxConnections();
  }

  /** How many threads it takes to keep the connections busy. */
  public int workers() {
    return policy.workers();
  }

  public int maxConnections() {
    return policy.maxConnections();
  }

  public Traffic traffic() {
    return traffic;
  }

  Exchange exchange() {
    return exchange;
  }

  Retries retries() {
    return retries;
  }

  RequestScheduler scheduler() {
    return scheduler;
  }

  OutageProbe outageProbe() {
    return outageProbe;
  }

  @Override
  public void close() {
    exchange.close();
    scheduler.close();
  }
}
