package dev.winnow.http;

import dev.winnow.support.Clock;
import dev.winnow.support.Disk;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import okhttp3.HttpUrl;

/**
 * A lasting address that redirects to a signed one. It is asked without a range, since what it
 * gives for a range may serve no other, and only when the last answer is about to expire.
 */
final class ResolvedLink implements Link {
  private final Disk.IoSupplier<HttpUrl> resolver;
  private final Function<IOException, RuntimeException> explain;
  private final Clock clock;
  private volatile String url;
  private Instant renewAt = Instant.MIN;

  ResolvedLink(
      String address,
      Disk.IoSupplier<HttpUrl> resolver,
      Function<IOException, RuntimeException> explain,
      Clock clock) {
    this.url = address;
    this.resolver = resolver;
    this.explain = explain;
    this.clock = clock;
  }

  @Override
  public synchronized String url() {
    if (clock.now().isAfter(renewAt)) {
      try {
        HttpUrl signed = resolver.get();
        Instant now = clock.now();
        renewAt =
            expiryOf(signed, now).map(expiry -> Link.renewalTime(now, expiry)).orElse(Instant.MAX);
        url = signed.toString();
      } catch (IOException e) {
        throw explain.apply(e);
      }
    }
    return url;
  }

  /** As CloudFront and S3 state it. */
  private static Optional<Instant> expiryOf(HttpUrl signed, Instant now) {
    for (String name : signed.queryParameterNames()) {
      String seconds = String.valueOf(signed.queryParameter(name));
      if (name.matches("(?i)(x-amz-)?expires") && seconds.matches("\\d{1,10}(\\.\\d*)?")) {
        Instant start = name.equalsIgnoreCase("expires") ? Instant.EPOCH : now;
        return Optional.of(start.plusMillis((long) (Double.parseDouble(seconds) * 1000)));
      }
    }
    return Optional.empty();
  }

  @Override
  public String lastUrl() {
    return url;
  }

  @Override
  public synchronized boolean renew(String refusedUrl, HttpStatusException refusal) {
    if (url.equals(refusedUrl)) {
      renewAt = Instant.MIN;
    }
    return true;
  }
}
