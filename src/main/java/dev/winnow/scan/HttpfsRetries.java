package dev.winnow.scan;

import dev.winnow.duckdb.SqlFailure;
import dev.winnow.http.Http;
import dev.winnow.model.ByteSource;
import dev.winnow.model.Messages;
import dev.winnow.model.Span;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** httpfs cannot renew a link or wait out an outage, so its statement is repeated as a whole. */
final class HttpfsRetries {
  private static final int LINKS_AT_ONCE = 8;

  private final Http http;
  private final Tasks tasks;
  private final Messages messages;

  HttpfsRetries(Http http, Tasks tasks, Messages messages) {
    this.http = http;
    this.tasks = tasks;
    this.messages = messages;
  }

  /** A batch is repeated only once, since its files are then tried one by one. */
  <T> T run(List<FetchedSplit> splits, Supplier<T> statement) {
    var repeated = new AtomicBoolean();
    try {
      return http.retry(
          sourceOf(splits.get(0)).location(),
          splits.size() > 1 ? 1 : Integer.MAX_VALUE,
          () -> {
            if (repeated.getAndSet(true)) {
              messages.detail("repeating a batch with fresh links");
              tasks.forEach(splits, LINKS_AT_ONCE, HttpfsRetries::refreshLink);
            }
            return attempt(statement);
          });
    } catch (IOException e) {
      throw new FileFailure(FileFailure.Kind.UNREACHABLE, String.valueOf(e.getMessage()));
    }
  }

  private static <T> T attempt(Supplier<T> statement) throws IOException {
    try {
      return statement.get();
    } catch (SqlFailure failure) {
      if (failure.isNetwork()) {
        throw new IOException(failure.reason());
      }
      throw failure;
    }
  }

  /** One byte through winnow's own client does the waiting and renewing, and checks the version. */
  private static void refreshLink(FetchedSplit fetched) {
    sourceOf(fetched).read(List.of(new Span(0, 1)), 0, (offset, bytes) -> {});
  }

  private static ByteSource sourceOf(FetchedSplit fetched) {
    return fetched.copy().source();
  }
}
