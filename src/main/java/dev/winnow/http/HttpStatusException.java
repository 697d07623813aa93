package dev.winnow.http;

import dev.winnow.support.Json;
import dev.winnow.support.SafeText;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A reply with an error status, and the service's own words for it. */
public final class HttpStatusException extends IOException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final Duration retryAfter;

  private final transient Headers headers;
  private final String body;

  private HttpStatusException(
      int status, Duration retryAfter, Headers headers, String body, String words) {
    super("HTTP " + status + (words.isEmpty() ? "" : " (" + words + ")"));
    this.status = status;
    this.retryAfter = retryAfter;
    this.headers = headers;
    this.body = body;
  }

  /** Reads the reply's body; {@code redact} removes the secrets that a server may echo in it. */
  static HttpStatusException of(Response reply, UnaryOperator<String> redact) throws IOException {
    String body = reply.peekBody(16 * 1024).string();
    String words = redact.apply(wordsOf(body));
    return new HttpStatusException(
        reply.code(),
        retryAfter(reply),
        reply.headers(),
        body,
        SafeText.shorten(SafeText.of(words), 300));
  }

  private static String wordsOf(String body) {
    try {
      JsonNode json = Json.MAPPER.readTree(body);
      JsonNode words =
          json.path(json.has("detail") ? "detail" : json.has("message") ? "message" : "error");
      return words.isString()
          ? words.asString("")
          : (words.isMissingNode() ? json : words).toString();
    } catch (JacksonException notJson) {
      // The rest of an S3 error repeats the request, with the key's id.
      String code = elementOf(body, "Code");
      return (code.isEmpty() ? body : code + ": " + elementOf(body, "Message"))
          .replaceAll("<[^>]*+>", " ")
          .replaceAll("\\s+", " ")
          .strip();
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

  /** Empty if the reply has none. */
  public String header(String name) {
    return Objects.requireNonNullElse(headers.get(name), "");
  }

  /** The text of an element of an XML reply; empty if it has none. It may hold a secret. */
  public String element(String name) {
    return elementOf(body, name);
  }

  private static String elementOf(String xml, String name) {
    Matcher found = Pattern.compile("<" + name + ">([^<]*)").matcher(xml);
    return found.find() ? found.group(1) : "";
  }

  Duration retryAfter() {
    return retryAfter;
  }

  /** Whether the same request may well succeed later. */
  public boolean isRetryable() {
    return status == 408 || status == 429 || status >= 500;
  }
}
