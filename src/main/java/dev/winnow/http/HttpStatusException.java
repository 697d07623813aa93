package dev.winnow.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.support.Json;
import dev.winnow.support.SafeText;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.UnaryOperator;
import okhttp3.Response;

/** A reply with an error status, and the service's own words for it. */
public final class HttpStatusException extends IOException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final Duration retryAfter;

  private HttpStatusException(int status, Duration retryAfter, String words) {
    super("HTTP " + status + (words.isEmpty() ? "" : " (" + words + ")"));
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** Reads the reply's body; {@code redact} removes the secrets that a server may echo in it. */
  static HttpStatusException of(Response reply, UnaryOperator<String> redact) throws IOException {
    String words = redact.apply(wordsOf(reply.peekBody(16 * 1024).string()));
    return new HttpStatusException(
        reply.code(), retryAfter(reply), SafeText.shorten(SafeText.of(words), 300));
  }

  private static String wordsOf(String body) {
    try {
      JsonNode json = Json.MAPPER.readTree(body);
      JsonNode words = json.has("detail") ? json.path("detail") : json.path("message");
      return words.isTextual() ? words.asText() : (words.isMissingNode() ? json : words).toString();
    } catch (IOException notJson) {
      return body.replaceAll("<[^>]*+>", " ").replaceAll("\\s+", " ").strip();
    }
  }

  private static Duration retryAfter(Response reply) {
    String seconds = Objects.requireNonNullElse(reply.header("Retry-After"), "").strip();
    if (seconds.matches("\\d{1,9}")) {
      return Duration.ofSeconds(Long.parseLong(seconds));
    }
    Instant then = reply.headers().getInstant("Retry-After");
    Instant now = Objects.requireNonNullElseGet(reply.headers().getInstant("Date"), Instant::now);
    return then == null || then.isBefore(now) ? Duration.ZERO : Duration.between(now, then);
  }

  public int status() {
    return status;
  }

  Duration retryAfter() {
    return retryAfter;
  }

  /** Whether the same request may well succeed later. */
  public boolean isRetryable() {
    return status == 408 || status == 429 || status >= 500;
  }
}
