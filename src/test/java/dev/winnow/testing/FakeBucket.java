package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A bucket named visits. It checks no signature; the tests against MinIO do. */
public final class FakeBucket extends RemoteTree {
  public final String origin = serve(this::answer);
  public final List<Map<String, String>> queries = new CopyOnWriteArrayList<>();
  public volatile boolean isPrivate;

  /** Google echoes no encoding for some requests, and then sends the keys as they are. */
  public volatile boolean encodesKeys = true;

  @Override
  public String address(String glob) {
    return "s3://visits/" + glob;
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("AWS_ENDPOINT_URL", origin, "STORAGE_EMULATOR_HOST", origin);
  }

  public static String error(String code, String message, String more) {
    return "<Error><Code>%s</Code><Message>%s</Message>%s</Error>".formatted(code, message, more);
  }

  private void answer(HttpExchange exchange) throws IOException {
    Map<String, String> query = queryOf(exchange);
    String path = exchange.getRequestURI().getPath();
    queries.add(query);
    if (query.containsKey("list-type") && handled(onApi, exchange)) {
      return;
    } else if (!path.startsWith("/visits/")) {
      send(exchange, 404, error("NoSuchBucket", "The specified bucket does not exist", ""));
    } else if (isPrivate && !query.containsKey("X-Amz-Signature")) {
      send(exchange, 403, error("AccessDenied", "Access Denied", ""));
    } else if (query.containsKey("list-type")) {
      list(
          exchange, query.getOrDefault("prefix", ""), query.getOrDefault("continuation-token", ""));
    } else {
      sendFile(exchange, path.substring("/visits/".length()));
    }
  }

  private void list(HttpExchange exchange, String prefix, String after) throws IOException {
    listings.add(prefix);
    NavigableMap<String, String> entries = new TreeMap<>();
    files.forEach((key, bytes) -> {
      int slash = key.indexOf('/', prefix.length());
      if (key.startsWith(prefix) && slash < 0) {
        entries.put(
            key,
            "<Contents><Key>%s</Key><ETag>&quot;%s&quot;</ETag><Size>%s</Size><Owner><ID>1</ID></Owner></Contents>"
                .formatted(spell(key), versionOf(bytes), bytes.length));
      } else if (key.startsWith(prefix)) {
        entries.put(
            key.substring(0, slash + 1),
            "<CommonPrefixes><Prefix>"
                + spell(key.substring(0, slash + 1))
                + "</Prefix></CommonPrefixes>");
      }
    });
    List<String> page = entries.tailMap(after, false).keySet().stream().limit(pageSize).toList();
    boolean isLast = page.isEmpty() || page.contains(entries.lastKey());
    send(
        exchange,
        200,
        "<ListBucketResult xmlns=\"urn:any\">%s<IsTruncated>%s</IsTruncated>%s%s</ListBucketResult>"
            .formatted(
                page.stream().map(entries::get).collect(Collectors.joining("\n")),
                !isLast,
                isLast
                    ? ""
                    : "<NextContinuationToken>"
                        + page.get(page.size() - 1).replace("&", "&amp;")
                        + "</NextContinuationToken>",
                encodesKeys ? "<EncodingType>url</EncodingType>" : ""));
  }

  private String spell(String key) {
    return encodesKeys ? URLEncoder.encode(key, UTF_8) : key.replace("&", "&amp;");
  }
}
