package dev.winnow.http;

import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import dev.winnow.support.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.Response;
import okio.BufferedSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** An API's whole reply. */
public final class Document {
  /** A page of a thousand links is under one megabyte. */
  public static final long MAX_BYTES = 32_000_000;

  private static final Pattern NEXT = Pattern.compile("<([^>]*)>[^,]*?;\\s*rel=\"?next\\b");

  /** A failure to parse a reply counts as one of its request, which is then repeated. */
  public interface Parser<T> {
    T parse(Document document) throws IOException;
  }

  private final byte[] body;
  private final HttpUrl url;
  private final String links;

  Document(Response reply) throws IOException {
    BufferedSource source = reply.body().source();
    if (source.request(MAX_BYTES + 1)) {
      throw Failures.data(
          "the API's reply is over the limit of %s. Check the dataset's address."
              .formatted(Words.bytes(MAX_BYTES)));
    }
    this.body = source.readByteArray();
    this.url = reply.request().url();
    this.links = String.join(",", reply.headers("Link"));
  }

  public InputStream body() {
    return new ByteArrayInputStream(body);
  }

  public JsonNode jsonObject() throws IOException {
    return json(JsonNode::isObject, "object");
  }

  public JsonNode jsonArray() throws IOException {
    return json(JsonNode::isArray, "array");
  }

  private JsonNode json(Predicate<JsonNode> fits, String kind) throws IOException {
    try {
      JsonNode json = Json.MAPPER.readTree(body);
      if (fits.test(json)) {
        return json;
      }
    } catch (JacksonException e) {
      // The parser's message quotes the reply, which may hold links.
    }
    throw new IOException("the reply is not a JSON " + kind);
  }

  /** The address of the next page, from the {@code Link} header. */
  public Optional<String> nextPage() throws IOException {
    Matcher next = NEXT.matcher(links);
    if (!next.find()) {
      return Optional.empty();
    }
    HttpUrl address = url.resolve(next.group(1));
    if (address == null) {
      throw new IOException("the address of the next page is not a URL");
    }
    return Optional.of(address.toString());
  }
}
