package dev.winnow.http;

import dev.winnow.model.ByteSource.Sink;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.support.FileFailure;
import dev.winnow.support.FileFailure.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.IntConsumer;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** Fetches one span of a file. It checks every reply, and goes on from where one stopped. */
final class RangeRequest implements Retries.Request<Boolean> {
  /**
   * Requests up to this size fetch metadata that others wait for, so they go ahead of bulk
   * transfers.
   */
  private static final long URGENT_BYTES = 72 * 1024;

  /** An address that is refused this often in a row, each time fresh, is not merely expiring. */
  private static final int MAX_RENEWALS = 4;

  /** How long a body may take before its pace is judged. */
  private static final int GRACE_SECONDS = 4;

  private static final ThreadLocal<byte[]> BUFFER =
      ThreadLocal.withInitial(() -> new byte[128 * 1024]);

  /** The requests of one read. They stop together, and only one takes a whole file. */
  static final class Group {
    private final long priority;
    private final Sink sink;
    private volatile boolean failed;
    private volatile @Nullable Spans writtenInstead;
    private @Nullable RangeRequest wholeFileTaker;

    Group(long priority, Sink sink) {
      this.priority = priority;
      this.sink = sink;
    }

    /** What was written in place of the spans, if the server ignored a range. */
    Optional<Spans> writtenInstead() {
      return Optional.ofNullable(writtenInstead);
    }

    private synchronized boolean needs(RangeRequest request) {
      return !failed && (wholeFileTaker == null || wholeFileTaker == request);
    }

    private synchronized boolean givesWholeFileTo(RangeRequest request) {
      if (wholeFileTaker != null) {
        return wholeFileTaker == request;
      }
      wholeFileTaker = request;
      writtenInstead = Spans.NONE;
      return sink.acceptsWholeFile();
    }
  }

  /** A whole file of another length than was listed: an error page, or a new version. */
  private static final class WrongLength extends IOException {
    private static final long serialVersionUID = 1L;

    WrongLength(long listed) {
      super("the reply is not the listed " + listed + " bytes long");
    }
  }

  private final Http http;
  private final RemoteFile file;
  private final Group group;
  private final long end;
  private long next;
  private int stalls;
  private int slowReplies;

  private String linkUrl;

  RangeRequest(Http http, RemoteFile file, Group group, Span span) {
    this.http = http;
    this.file = file;
    this.group = group;
    this.next = span.start();
    this.end = span.end();
    this.linkUrl = file.link().lastUrl();
  }

  long priority() {
    return end - next <= URGENT_BYTES ? group.priority - Long.MAX_VALUE / 2 : group.priority;
  }

  void run() {
    boolean done = false;
    try {
      done = http.retries().run(this);
    } catch (IOException e) {
      boolean changed =
          e instanceof WrongLength
              || (e instanceof HttpStatusException status && showsChange(status));
      throw new FileFailure(changed ? Kind.CHANGED : Kind.UNREACHABLE, "" + e.getMessage());
    } finally {
      if (!done) {
        group.failed = true;
      }
    }
  }

  private static boolean showsChange(HttpStatusException refusal) {
    return refusal.status() == 412 || refusal.status() == 416;
  }

  @Override
  public Boolean attempt() throws IOException {
    for (int renewals = 0; next < end && group.needs(this); renewals++) {
      // Renewing may wait for a quota, which should hold up no connection.
      file.link().url();
      http.scheduler().acquire(priority());
      HttpUrl url;
      HttpStatusException lasting;
      try {
        http.retries().awaitRetryAfter();
        linkUrl = file.link().url();
        url = url();
        lasting = send(url);
      } finally {
        http.scheduler().release();
      }
      if (lasting == null) {
        break;
      }
      // The status of an expired link is not documented, so any non-retryable one leads to a
      // renewal.
      if (renewals == MAX_RENEWALS
          || showsChange(lasting)
          || !file.replace(linkUrl, url, lasting)) {
        throw lasting;
      }
    }
    return true;
  }

  /** Returns a status that is not retryable, and throws every other failure. */
  private @Nullable HttpStatusException send(HttpUrl url) throws IOException {
    var headers = new Headers.Builder().add("Accept-Encoding", "identity");
    file.link().etag().ifPresent(etag -> headers.add("If-Match", etag));
    if (file.size() != FileId.UNKNOWN_SIZE) {
      headers.add("Range", "bytes=" + next + "-" + (end - 1));
    }
    try (Traffic.Reservation reservation = http.traffic().reserve(end - next)) {
      var timeout = http.traffic().timeout(stalls);
      http.exchange().get(url, headers.build(), timeout, reply -> take(reply, reservation));
      file.served(linkUrl, url);
      return null;
    } catch (Exchange.ReplyTimeout stall) {
      stalls++;
      throw stall;
    } catch (HttpStatusException status) {
      if (!status.isRetryable()) {
        return status;
      }
      http.scheduler().refused();
      throw status;
    }
  }

  private boolean take(Response reply, Traffic.Reservation reservation) throws IOException {
    RangeReply content = RangeReply.of(reply);
    Span span = content.span();
    long size = file.size();
    if (span == null && content.fileSize() != size && Math.min(content.fileSize(), size) >= 0) {
      throw new WrongLength(size);
    }
    if (span != null && (span.start() != next || span.end() > end)) {
      throw new IOException("the server sent another range than was asked for");
    }
    file.requireSameVersion(content);
    file.rememberRedirect(linkUrl, reply.request().url());
    if (span != null) {
      receive(reply, reservation, next, span.end(), count -> next += count);
      if (next < end) {
        throw new IOException("the reply ended early");
      }
    } else if (group.givesWholeFileTo(this)) {
      long length = receive(reply, reservation, 0, size < 0 ? Long.MAX_VALUE : size, count -> {});
      if (length < size) {
        throw new WrongLength(size);
      }
      group.writtenInstead = Spans.of(new Span(0, length));
    }
    http.outageProbe().served(file.link());
    return true;
  }

  /** Copies the body to the sink, including what came before a break, and returns its length. */
  private long receive(
      Response reply, Traffic.Reservation reservation, long start, long limit, IntConsumer written)
      throws IOException {
    long began = System.nanoTime();
    byte[] buffer = BUFFER.get();
    BufferedSource body = reply.body().source();
    long at = start;
    for (int read = 0; read >= 0 && at < limit; ) {
      int room = (int) Math.min(buffer.length, limit - at);
      int filled = 0;
      try {
        while (filled < room && (read = body.read(buffer, filled, room - filled)) >= 0) {
          filled += read;
          requirePace(reply, at - start + filled, began);
        }
      } finally {
        reservation.count(filled);
        group.sink.write(at, ByteBuffer.wrap(buffer, 0, filled));
        written.accept(filled);
        at += filled;
      }
    }
    if (!body.exhausted()) {
      throw new FileFailure(Kind.CHANGED, "the server sent more bytes than it announced");
    }
    double waited = (reply.receivedResponseAtMillis() - reply.sentRequestAtMillis()) / 1e3;
    double received = (System.nanoTime() - began) / 1e9;
    http.traffic().time(waited, received, at - start);
    http.scheduler().served(waited, received, at - start);
    return at - start;
  }

  /**
   * Only a range can be resumed. Each such try gets twice the time, so a slow file still arrives.
   */
  private void requirePace(Response reply, long bytes, long beganNanos) throws IOException {
    double seconds = (double) (System.nanoTime() - beganNanos) / 1e9;
    if (seconds > GRACE_SECONDS * Math.pow(2, slowReplies)
        && reply.code() == 206
        && (double) bytes / seconds < http.traffic().leastBytesPerSecond()) {
      slowReplies++;
      throw new IOException("the reply is far slower than the others");
    }
  }

  /** A server's error can stick to one link, and be gone with a fresh one. */
  @Override
  public void prepareLastRetries(IOException failure) {
    if (failure instanceof HttpStatusException status && status.status() >= 500) {
      file.replace(linkUrl, url(), status);
    }
  }

  @Override
  public HttpUrl url() {
    return file.targetOf(linkUrl);
  }

  @Override
  public long progress() {
    return next;
  }

  @Override
  public boolean isOutage(IOException failure) {
    return http.outageProbe().isOutage(file.link(), failure);
  }
}
