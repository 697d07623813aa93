package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.winnow.support.Disk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files by their paths, for a stand-in of a service that lists and serves them. */
public abstract class RemoteTree implements AutoCloseable {
  public final NavigableMap<String, byte[]> files = new ConcurrentSkipListMap<>();
  public final List<String> filesRequested = new CopyOnWriteArrayList<>();

  /** The folders, or starts of keys, that were asked for. */
  public final List<String> listings = new CopyOnWriteArrayList<>();

  public final AtomicInteger refusals = new AtomicInteger();
  public final AtomicLong bytesServed = new AtomicLong();
  public volatile int pageSize = 1000;
  public volatile Service.Fault onFile = exchange -> false;
  public volatile Service.Fault onApi = exchange -> false;

  private final List<HttpServer> servers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** What to give as {@code --dataset}. */
  public abstract String address(String glob);

  public abstract Map<String, String> environment();

  /** Returns the server's origin. */
  protected final String serve(HttpHandler handler) {
    HttpServer server =
        Disk.get(() ->
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200));
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handler.handle(exchange);
          }
        });
    server.start();
    servers.add(server);
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  protected static boolean handled(Service.Fault fault, HttpExchange exchange) throws IOException {
    try {
      return fault.handles(exchange);
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  protected static Map<String, String> queryOf(HttpExchange exchange) {
    return Stream.of(Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&"))
        .filter(pair -> pair.contains("="))
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
  }

  public static String versionOf(byte[] bytes) {
    return Integer.toHexString(Arrays.hashCode(bytes));
  }

  protected void sendFile(HttpExchange exchange, String path) throws IOException {
    filesRequested.add(path);
    if (handled(onFile, exchange)) {
      return;
    }
    byte[] bytes = files.get(path);
    if (bytes == null) {
      send(exchange, 404, "");
      return;
    }
    if (exchange.getRequestMethod().equals("HEAD")) {
      send(exchange, 200, "", "Content-Length", String.valueOf(bytes.length));
      return;
    }
    String etag = '"' + versionOf(bytes) + '"';
    if (!Objects.toString(exchange.getRequestHeaders().getFirst("If-Match"), etag).equals(etag)) {
      send(exchange, 412, "");
      return;
    }
    String[] range =
        Objects.toString(exchange.getRequestHeaders().getFirst("Range"), "").split("[=-]", -1);
    int start = range.length < 3 ? 0 : Integer.parseInt(range[1]);
    int end =
        range.length < 3 ? bytes.length : Math.min(bytes.length, Integer.parseInt(range[2]) + 1);
    exchange.getResponseHeaders().set("ETag", etag);
    exchange
        .getResponseHeaders()
        .set("Content-Range", "bytes %s-%s/%s".formatted(start, end - 1, bytes.length));
    bytesServed.addAndGet(end - start);
    exchange.sendResponseHeaders(range.length < 3 ? 200 : 206, end - start);
    exchange.getResponseBody().write(bytes, start, end - start);
  }

  /** {@code headers} are names and values in turn. Returns true, for use in a fault. */
  public boolean send(HttpExchange exchange, int status, String body, String... headers)
      throws IOException {
    refusals.addAndGet(status >= 400 ? 1 : 0);
    for (int i = 0; i < headers.length; i += 2) {
      exchange.getResponseHeaders().set(headers[i], headers[i + 1]);
    }
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
    return true;
  }

  public List<String> distinctFilesRequested() {
    return filesRequested.stream().distinct().sorted().toList();
  }

  public void resetCounters() {
    filesRequested.clear();
    listings.clear();
    bytesServed.set(0);
  }

  @Override
  public void close() {
    servers.forEach(server -> server.stop(0));
    threads.shutdownNow();
  }
}
