package dev.winnow.source.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.winnow.source.demo.DemoDataset.Item;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import dev.winnow.support.Json;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Serves one dataset as the Dewey API does: a paged listing, signed links that expire, and ranges.
 */
public final class LoopbackService implements AutoCloseable {
  private static final String API = "/api/v1/external/data/";
  private static final String DOWNLOADS = "/downloads/";
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,9})-(\\d{1,9})");

  private final String id;
  private final DemoDataset dataset;
  private final String key = "key." + UUID.randomUUID();
  private final String signingSecret = UUID.randomUUID().toString();
  private final ExecutorService threads = Executors.newCachedThreadPool(Tasks.DAEMONS);
  private final HttpServer api;
  private final HttpServer store;
  private volatile int pageSize = 500;
  private volatile Duration linkLife = Duration.ofHours(24);

  /** The filters see every request to the API and to the files, which have a port of their own. */
  public LoopbackService(
      String id, DemoDataset dataset, List<Filter> apiFilters, List<Filter> storeFilters) {
    this.id = id;
    this.dataset = dataset;
    // Without this, each small reply waits 40 ms for an acknowledgement.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    this.api = listen(this::answerApi, apiFilters);
    this.store = listen(this::answerDownload, storeFilters);
  }

  private HttpServer listen(HttpHandler handler, List<Filter> filters) {
    HttpServer server =
        Disk.get(() ->
            HttpServer.create(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0),
                256));
    server.createContext("/", handler).getFilters().addAll(filters);
    server.setExecutor(threads);
    server.start();
    return server;
  }

  public String url() {
    return originOf(api) + API + id;
  }

  public String key() {
    return key;
  }

  public void setPageSize(int files) {
    pageSize = files;
  }

  public void setLinkLife(Duration life) {
    linkLife = life;
  }

  private void answerApi(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (!key.equals(exchange.getRequestHeaders().getFirst("X-API-Key"))) {
      sendJson(exchange, 401, Map.of("detail", "Unauthorized"));
    } else if (path.equals(API + id + "/files")) {
      sendJson(exchange, 200, listing(queryOf(exchange)));
    } else if (path.equals(API + id + "/metadata")) {
      sendJson(exchange, 200, dataset.partitioning());
    } else if (path.equals(API + id + "/describe")) {
      sendJson(exchange, 200, dataset.description());
    } else {
      sendJson(exchange, 404, Map.of("detail", "Not Found"));
    }
  }

  private Map<String, Object> listing(Map<String, String> query) {
    String after = query.getOrDefault("partition_key_after", "");
    String before = query.getOrDefault("partition_key_before", "\uffff");
    List<? extends Item> items =
        dataset.items().stream().filter(item -> isBetween(item.key(), after, before)).toList();
    int page = Integer.parseInt(query.getOrDefault("page", "1"));
    Instant expiry = Instant.now().plus(linkLife);
    return Map.of(
        "total_size", items.parallelStream().mapToLong(Item::listedSize).sum(),
        "download_links",
            items.stream()
                .skip((page - 1L) * pageSize)
                .limit(pageSize)
                .map(item -> entryOf(item, expiry))
                .toList(),
        "page", page,
        "total_pages", (items.size() + pageSize - 1) / pageSize,
        "total_files", items.size(),
        "expires_at", expiry.toString());
  }

  /** As text, which is how the real service is reported to compare them. */
  private static boolean isBetween(@Nullable String key, String after, String before) {
    return key == null || (key.compareTo(after) >= 0 && key.compareTo(before) <= 0);
  }

  private Map<String, @Nullable Object> entryOf(Item item, Instant expiry) {
    Map<String, @Nullable Object> entry = new HashMap<>();
    entry.put("link", linkTo(item, expiry));
    entry.put("partition_key", item.key());
    entry.put("file_name", item.name());
    entry.put("file_size_bytes", item.listedSize());
    entry.put("modified_at", item.modifiedAt());
    return entry;
  }

  /** As at Dewey, both the path and the query are new every time. */
  public String linkTo(Item item, Instant expiry) {
    String expires = String.valueOf(expiry.toEpochMilli());
    String secret = URLEncoder.encode(signatureOf(handleOf(item), expires), UTF_8);
    return originOf(store)
        + DOWNLOADS
        + UUID.randomUUID()
        + "-"
        + handleOf(item)
        + "?expires="
        + expires
        + "&secret="
        + secret;
  }

  private static String handleOf(Item item) {
    return Digest.of(item.key() + "/" + item.name());
  }

  private String signatureOf(String handle, String expires) {
    return "SIG/+*" + Digest.of(signingSecret + handle + expires);
  }

  /** The file that a request's path names, whether or not its signature is good. */
  public Optional<? extends Item> itemOf(HttpExchange exchange) {
    String path = exchange.getRequestURI().getPath();
    return dataset.items().stream()
        .filter(item -> path.startsWith(DOWNLOADS) && path.endsWith("-" + handleOf(item)))
        .findFirst();
  }

  private void answerDownload(HttpExchange exchange) throws IOException {
    Map<String, String> query = queryOf(exchange);
    String expires = query.getOrDefault("expires", "0");
    Item item = itemOf(exchange).orElse(null);
    if (item == null) {
      sendJson(exchange, 404, Map.of("message", "No such file"));
    } else if (!signatureOf(handleOf(item), expires).equals(query.get("secret"))
        || Long.parseLong(expires) < System.currentTimeMillis()) {
      sendJson(exchange, 403, Map.of("message", "This link has expired"));
    } else {
      sendFile(exchange, item);
    }
  }

  private static void sendFile(HttpExchange exchange, Item item) throws IOException {
    byte[] bytes = item.bytes();
    Matcher range = RANGE.matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Range")));
    exchange.getResponseHeaders().set("ETag", etagOf(item));
    if (!range.matches()) {
      send(exchange, 200, bytes, 0, bytes.length);
      return;
    }
    int start = Integer.parseInt(range.group(1));
    int end = Math.min(bytes.length, Integer.parseInt(range.group(2)) + 1);
    if (start >= end) {
      sendJson(exchange, 416, Map.of("message", "No such range"));
    } else {
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + bytes.length);
      send(exchange, 206, bytes, start, end);
    }
  }

  public static String etagOf(Item item) {
    return '"' + Digest.of(handleOf(item) + item.modifiedAt() + item.bytes().length) + '"';
  }

  public static void sendJson(HttpExchange exchange, int status, Object body) throws IOException {
    byte[] json = Json.MAPPER.writeValueAsBytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    send(exchange, status, json, 0, json.length);
  }

  public static void send(HttpExchange exchange, int status, byte[] bytes, int start, int end)
      throws IOException {
    try (exchange) {
      boolean bodiless = start == end || exchange.getRequestMethod().equals("HEAD");
      exchange.getResponseHeaders().set("Content-Length", String.valueOf(end - start));
      exchange.sendResponseHeaders(status, bodiless ? -1 : end - start);
      if (!bodiless) {
        exchange.getResponseBody().write(bytes, start, end - start);
      }
    }
  }

  private static Map<String, String> queryOf(HttpExchange exchange) {
    Map<String, String> query = new HashMap<>();
    for (String pair :
        Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
      String[] parts = (pair + "=").split("=", 3);
      query.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
    }
    return query;
  }

  private static String originOf(HttpServer server) {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    api.stop(0);
    store.stop(0);
  }
}
