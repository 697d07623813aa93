package dev.winnow.http;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A file's address, which may expire. Its text is a credential. */
public interface Link {
  /** The address to use now, renewed first if it is about to expire. */
  String url();

  /** The address as it stands. */
  String lastUrl();

  /** Replaces an address that was refused, unless that has happened already; false if it cannot. */
  boolean renew(String refusedUrl, HttpStatusException refusal);

  /** The ETag that its listing gave, if the server will refuse any other version. */
  default Optional<String> etag() {
    return Optional.empty();
  }

  /**
   * When to replace a link. Never, if it seems to have expired already: this clock may be wrong,
   * and a refusal then renews.
   */
  static Instant renewalTime(Instant now, Instant expiry) {
    long lifeMillis = Duration.between(now, expiry).toMillis();
    return lifeMillis < 500 ? Instant.MAX : expiry.minusMillis(Math.min(600_000, lifeMillis / 3));
  }

  static Link fixed(String url) {
    return new Link() {
      @Override
      public String url() {
        return url;
      }

      @Override
      public String lastUrl() {
        return url;
      }

      @Override
      public boolean renew(String refusedUrl, HttpStatusException refusal) {
        return false;
      }
    };
  }
}
