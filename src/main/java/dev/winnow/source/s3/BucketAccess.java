package dev.winnow.source.s3;

import dev.winnow.http.HttpStatusException;
import dev.winnow.support.Clock;
import dev.winnow.support.Environment;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to address a bucket, as its refusals have shown so far. Requests start unsigned, so that
 * stale keys cannot break a public bucket, and no metadata service is asked without need.
 */
final class BucketAccess implements AutoCloseable {
  static final Duration SIGNATURE_LIFE = Duration.ofHours(6);

  /** It becomes part of a host name. */
  private static final Pattern REGION = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");

  private static final int MAX_MOVES = 3;

  /** {@code region} is empty until it is known. */
  record Route(String region, boolean isSigned) {}

  private final Endpoint endpoint;
  private final boolean requesterPays;
  private final Map<String, String> environment;
  private final Clock clock;
  private volatile Route route;
  private @Nullable Presigner presigner;
  private int moves;

  BucketAccess(
      Endpoint endpoint, boolean requesterPays, Map<String, String> environment, Clock clock) {
    this.endpoint = endpoint;
    this.requesterPays = requesterPays;
    this.environment = environment;
    this.clock = clock;
    String region =
        Environment.value(environment, "AWS_REGION")
            .or(() -> Environment.value(environment, "AWS_DEFAULT_REGION"))
            .filter(REGION.asMatchPredicate())
            .orElse("");
    this.route = new Route(endpoint.address().isGoogle() ? "auto" : region, false);
  }

  Route route() {
    return route;
  }

  /** {@code query} is encoded already, and may be empty. */
  String urlOf(Route via, String key, String query) {
    String all =
        Stream.of(query, via.isSigned() && requesterPays ? "x-amz-request-payer=requester" : "")
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("&"));
    String url =
        endpoint.bucketUrl(via.region())
            + PathNames.pathInUrl(key)
            + (all.isEmpty() ? "" : "?" + all);
    return via.isSigned() ? presigner().sign(url, via.region(), clock.now()) : url;
  }

  private synchronized Presigner presigner() {
    if (presigner == null) {
      presigner = new Presigner(endpoint, environment);
    }
    return presigner;
  }

  /** Learns from a refusal, and tells whether there is now another route than the one it met. */
  synchronized boolean adapt(Route tried, HttpStatusException refusal) {
    if (route.equals(tried)) {
      if (!requesterPays
          && String.valueOf(refusal.getMessage()).matches("(?is).*requester.?pays.*")) {
        throw Failures.access(
            endpoint.address().root()
                + " bills whoever reads it. To pay for the transfer, add --requester-pays.");
      }
      String region =
          Stream.of(refusal.header("x-amz-bucket-region"), refusal.element("Region"))
              .filter(REGION.asMatchPredicate())
              .findFirst()
              .filter(stated -> !stated.equals(tried.region()) && moves++ < MAX_MOVES)
              .orElse(tried.region());
      route = new Route(region, tried.isSigned() || isDenial(refusal));
    }
    return !route.equals(tried);
  }

  static boolean isDenial(HttpStatusException refusal) {
    return refusal.status() == 401
        || refusal.status() == 403
        || refusal.element("Code").matches("(Expired|Invalid)Token");
  }

  /** For the last failure of a request that the command cannot do without. */
  Failure explain(IOException failure) {
    String bucket = endpoint.address().root();
    if (failure instanceof HttpStatusException refusal && isDenial(refusal)) {
      return Failures.access(
          "%s refused the credentials: %s. Check that they are current and may list and read it, and that this machine's clock is right."
              .formatted(bucket, refusal.getMessage()));
    } else if (failure instanceof HttpStatusException refusal && !refusal.isRetryable()) {
      return Failures.request(
          "%s cannot be listed: %s. Check its name%s."
              .formatted(
                  bucket,
                  refusal.getMessage(),
                  endpoint.address().isGoogle()
                      ? ""
                      : ", and AWS_ENDPOINT_URL if it is not at Amazon"));
    }
    return Failures.incomplete(
        "the listing of %s failed: %s. Run the same command again later."
            .formatted(bucket, failure.getMessage()));
  }

  @Override
  public synchronized void close() {
    if (presigner != null) {
      presigner.close();
    }
  }
}
