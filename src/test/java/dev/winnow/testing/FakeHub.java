package dev.winnow.testing;

import com.sun.net.httpserver.HttpExchange;
import dev.winnow.support.Json;
import dev.winnow.support.PathNames;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Hub with the one dataset lab/visits, and its CDN. */
public final class FakeHub extends RemoteTree {
  public static final String TOKEN = "hf_notARealToken123";

  private static final Pattern ROUTE =
      Pattern.compile("(?:/api)?/datasets/lab/visits/(revision|tree|resolve|cache)/([^/]+)/?(.*)");

  public final String origin = serve(this::answer);
  private final String cdn = serve(this::answerAsCdn);
  public final List<String> resolves = new CopyOnWriteArrayList<>();
  public final Set<String> revisions = new HashSet<>(Set.of("main"));
  public volatile boolean gated;
  public volatile boolean tokenReachedTheCdn;
  public volatile int resolvesAWindow = 1_000_000;
  public volatile long linkMillis = 3_600_000;

  /** Links from before this are refused, whatever they say. */
  public final AtomicInteger generation = new AtomicInteger();

  private long windowEnd;
  private int used;

  @Override
  public String address(String glob) {
    return "hf://datasets/lab/visits/" + glob;
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("HF_ENDPOINT", origin);
  }

  public String commit() {
    return "%040x"
        .formatted(
            files.entrySet().stream()
                .map(file -> file.getKey() + versionOf(file.getValue()))
                .toList()
                .hashCode());
  }

  private void answer(HttpExchange exchange) throws IOException {
    Matcher route = ROUTE.matcher(exchange.getRequestURI().getRawPath());
    if (handled(onApi, exchange)) {
      return;
    } else if (!route.matches()) {
      send(exchange, 401, "{\"error\": \"Invalid username or password.\"}");
      return;
    }
    String revision = PathNames.unescape(route.group(2));
    String path = PathNames.unescape(route.group(3));
    if (!revisions.contains(revision) && !revision.equals(commit())) {
      send(exchange, 404, "{}", "X-Error-Code", "RevisionNotFound");
    } else if (route.group(1).equals("revision")) {
      send(exchange, 200, "{\"sha\": \"" + commit() + "\"}");
    } else if (route.group(1).equals("tree")) {
      list(exchange, path.isEmpty() ? "" : path + "/");
    } else if (gated
        && !("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      send(
          exchange,
          exchange.getRequestHeaders().containsKey("Authorization") ? 403 : 401,
          "{}",
          "X-Error-Code",
          "GatedRepo");
    } else if (route.group(1).equals("cache")) {
      sendFile(exchange, path);
    } else {
      resolve(exchange, path);
    }
  }

  private void list(HttpExchange exchange, String folder) throws IOException {
    Map<String, String> query = queryOf(exchange);
    listings.add(folder);
    Map<String, Object> entries = new TreeMap<>();
    files.forEach((path, bytes) -> {
      int slash = query.get("recursive").equals("true") ? -1 : path.indexOf('/', folder.length());
      if (path.startsWith(folder) && slash < 0) {
        entries.put(
            path,
            Map.of(
                "type",
                "file",
                "path",
                path,
                "size",
                bytes.length,
                "oid",
                "pointer",
                "lfs",
                Map.of("oid", versionOf(bytes))));
      } else if (path.startsWith(folder)) {
        entries.put(
            path.substring(0, slash),
            Map.of("type", "directory", "path", path.substring(0, slash)));
      }
    });
    int start = Integer.parseInt(query.getOrDefault("cursor", "0"));
    if (start + pageSize < entries.size()) {
      exchange
          .getResponseHeaders()
          .set(
              "Link",
              "<%s%s?recursive=%s&cursor=%s>; rel=\"next\""
                  .formatted(
                      origin,
                      exchange.getRequestURI().getRawPath(),
                      query.get("recursive"),
                      start + pageSize));
    }
    if (entries.isEmpty()) {
      send(exchange, 404, "{}", "X-Error-Code", "EntryNotFound");
    } else {
      send(
          exchange,
          200,
          Json.MAPPER.writeValueAsString(
              entries.values().stream().skip(start).limit(pageSize).toList()));
    }
  }

  /** CSV files are the small ones, which stay on the Hub. */
  private synchronized void resolve(HttpExchange exchange, String path) throws IOException {
    long now = System.currentTimeMillis();
    if (now >= windowEnd) {
      windowEnd = now + 900;
      used = 0;
    }
    String quota = "\"resolvers\";r=" + Math.max(0, resolvesAWindow - ++used) + ";t=1";
    if (used > resolvesAWindow) {
      send(exchange, 429, "{}", "RateLimit", quota);
      return;
    }
    resolves.add(path);
    String link =
        "%s/%s?Expires=%s&generation=%s&range=%s"
            .formatted(
                cdn,
                PathNames.pathInUrl(path),
                BigDecimal.valueOf(now + linkMillis, 3),
                generation,
                Objects.toString(exchange.getRequestHeaders().getFirst("Range"), ""));
    boolean isSmall = path.endsWith(".csv");
    send(
        exchange,
        isSmall ? 307 : 302,
        "",
        "RateLimit",
        quota,
        "Location",
        isSmall
            ? "/api/datasets/lab/visits/cache/" + commit() + "/" + PathNames.pathInUrl(path)
            : link);
  }

  private void answerAsCdn(HttpExchange exchange) throws IOException {
    Map<String, String> query = queryOf(exchange);
    if (exchange.getRequestHeaders().containsKey("Authorization")) {
      tokenReachedTheCdn = true;
    }
    boolean isValid =
        Double.parseDouble(query.get("Expires")) * 1000 > (double) System.currentTimeMillis()
            && query.get("generation").equals(generation.toString())
            && (query.get("range").isEmpty()
                || query.get("range").equals(exchange.getRequestHeaders().getFirst("Range")));
    if (isValid) {
      sendFile(exchange, exchange.getRequestURI().getPath().substring(1));
    } else {
      send(exchange, 403, "");
    }
  }
}
