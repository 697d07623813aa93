package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** A plain web server without ranges, whose files are found by their path and query. */
public final class WebServer implements AutoCloseable {
  /** Gives a body's ETag, or null for none. */
  public volatile UnaryOperator<String> etagOf = body -> "\"" + body.hashCode() + "\"";

  public volatile String lastModified;
  public volatile boolean tellsLength = true;

  private final Map<String, String> bodies = new ConcurrentHashMap<>();
  private final HttpServer server;

  public WebServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  /** Returns the file's URL. */
  public String put(String target, String body) {
    bodies.put(target, body);
    return "http://127.0.0.1:" + server.getAddress().getPort() + target;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = bodies.get(exchange.getRequestURI().toString());
      if (body == null) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      if (etagOf.apply(body) != null) {
        exchange.getResponseHeaders().set("ETag", etagOf.apply(body));
      }
      if (lastModified != null) {
        exchange.getResponseHeaders().set("Last-Modified", lastModified);
      }
      byte[] bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(200, tellsLength ? bytes.length : 0);
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
