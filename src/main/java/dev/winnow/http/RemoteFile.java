package dev.winnow.http;

import dev.winnow.model.ByteSource;
import dev.winnow.model.ByteSource.Sink;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.support.FileFailure;
import dev.winnow.support.FileFailure.Kind;
import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** One version of one file behind a link. It remembers where the link leads. */
final class RemoteFile implements ByteSource {
  private record Target(String link, HttpUrl url) {}

  private final Http http;
  private final Link link;
  private final long size;
  private volatile @Nullable Target target;
  private volatile boolean targetsCanBeReused;

  /**
   * Whether a redirect was refused before any was used twice: each may serve only its own range.
   */
  private volatile boolean followsEveryRedirect;

  private @Nullable String version;

  RemoteFile(Http http, Link link, long size) {
    this.http = http;
    this.link = link;
    this.size = size;
  }

  @Override
  public Spans read(List<Span> spans, long priority, Sink sink) {
    var group = new RangeRequest.Group(priority, sink);
    List<Span> rest = spans;
    // The first reply shows where the link leads and whether ranges work; the others wait for it.
    if (target == null || spans.size() == 1) {
      new RangeRequest(http, this, group, spans.get(0)).run();
      rest = spans.subList(1, spans.size());
    }
    List<Future<?>> requests = new ArrayList<>();
    for (Span span : rest) {
      var request = new RangeRequest(http, this, group, span);
      requests.add(http.scheduler().submit(request.priority(), request::run));
    }
    Tasks.awaitAll(requests);
    return group.writtenInstead().orElse(Spans.of(spans));
  }

  @Override
  public String location() {
    return targetOf(link.url()).toString();
  }

  Link link() {
    return link;
  }

  @Override
  public long size() {
    return size;
  }

  HttpUrl targetOf(String linkUrl) {
    Target known = target;
    HttpUrl url =
        known != null && known.link().equals(linkUrl) && !followsEveryRedirect
            ? known.url()
            : HttpUrl.parse(linkUrl);
    if (url == null) {
      throw new FileFailure(Kind.UNREACHABLE, "its link is not a URL");
    }
    return url;
  }

  void rememberRedirect(String linkUrl, HttpUrl url) {
    target = new Target(linkUrl, url);
  }

  /** {@code url} is the one that the request started with. */
  void served(String linkUrl, HttpUrl url) {
    if (!targetsCanBeReused && !isLink(url, linkUrl)) {
      targetsCanBeReused = true;
    }
  }

  /**
   * The spellings are compared first, so that a long signed link is not parsed for each request.
   */
  private static boolean isLink(HttpUrl url, String linkUrl) {
    return url.toString().equals(linkUrl) || url.equals(HttpUrl.get(linkUrl));
  }

  /** Finds another address after one was refused; false if there is none. */
  boolean replace(String linkUrl, HttpUrl refused, HttpStatusException refusal) {
    target = null;
    if (isLink(refused, linkUrl)) {
      return link.renew(linkUrl, refusal);
    }
    // A redirect's target may also expire long before the link does.
    if (!targetsCanBeReused && !refusal.isRetryable()) {
      followsEveryRedirect = true;
    }
    return true;
  }

  synchronized void requireSameVersion(RangeReply reply) {
    boolean resized =
        reply.fileSize() != size && Math.min(reply.fileSize(), size) > FileId.UNKNOWN_SIZE;
    // Some servers mark an ETag as weak in some replies only.
    String seen = reply.version().startsWith("W/") ? reply.version().substring(2) : reply.version();
    if (resized || (version != null && !version.equals(seen))) {
      throw new FileFailure(
          Kind.CHANGED, "it changed while it was read, or differs from its listing");
    }
    version = seen;
  }
}
