package dev.winnow.source.s3;

import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Link;
import dev.winnow.source.s3.BucketAccess.Route;
import dev.winnow.support.Clock;
import dev.winnow.support.FileFailure;
import java.time.Instant;
import java.util.Optional;

/** One version of an object, signed when it is first needed and again before that expires. */
final class ObjectLink implements Link {
  private final BucketAccess access;
  private final String key;
  private final String etag;
  private final Clock clock;
  private Route route;
  private String url = "";
  private Instant renewAt = Instant.MIN;

  ObjectLink(BucketAccess access, String key, String etag, Clock clock) {
    this.access = access;
    this.key = key;
    this.etag = etag;
    this.clock = clock;
    this.route = access.route();
  }

  @Override
  public synchronized String url() {
    Instant now = clock.now();
    if (now.isAfter(renewAt) || !route.equals(access.route())) {
      route = access.route();
      url = access.urlOf(route, key, "");
      renewAt = Link.renewalTime(now, now.plus(BucketAccess.SIGNATURE_LIFE));
    }
    return url;
  }

  @Override
  public String lastUrl() {
    return url();
  }

  @Override
  public Optional<String> etag() {
    return Optional.of(etag);
  }

  @Override
  public synchronized boolean renew(String refusedUrl, HttpStatusException refusal) {
    if (refusal.status() == 404) {
      throw new FileFailure(FileFailure.Kind.CHANGED, "it is no longer in the bucket");
    } else if (!url.equals(refusedUrl)) {
      return true;
    }
    renewAt = Instant.MIN;
    return access.adapt(route, refusal) || route.isSigned();
  }
}
