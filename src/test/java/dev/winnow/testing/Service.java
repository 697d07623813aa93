package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import dev.winnow.source.demo.DemoDataset;
import dev.winnow.source.demo.LoopbackService;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** The demo's service with files that a test chooses, counters, and a way to inject faults. */
public final class Service implements DemoDataset, AutoCloseable {
  /** Answers a request in the service's place and returns true, or leaves it and returns false. */
  public interface Fault {
    boolean handles(HttpExchange exchange) throws IOException, InterruptedException;
  }

  public static final class File implements Item {
    private final String key;
    private final String name;
    private final String modifiedAt;
    private final byte[] bytes;
    public volatile boolean listedAsEmpty;

    private File(String key, String name, String modifiedAt, byte[] bytes) {
      this.key = key;
      this.name = name;
      this.modifiedAt = modifiedAt;
      this.bytes = bytes;
    }

    @Override
    public String key() {
      return key;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String modifiedAt() {
      return modifiedAt;
    }

    @Override
    public byte[] bytes() {
      return bytes;
    }

    @Override
    public long listedSize() {
      return listedAsEmpty ? 0 : bytes.length;
    }

    @Override
    public String toString() {
      return key == null ? name : key + "/" + name;
    }
  }

  public final LoopbackService http;
  public final AtomicLong bytesServed = new AtomicLong();
  public final AtomicInteger peakInFlight = new AtomicInteger();
  public final AtomicInteger inFlight = new AtomicInteger();
  public final List<String> filesRequested = Collections.synchronizedList(new ArrayList<>());
  public final List<String> apiRequests = Collections.synchronizedList(new ArrayList<>());
  public final Map<String, Object> metadata = new HashMap<>();
  public volatile String datasetVersion = "2024-04-01T00:00:00Z";
  public volatile boolean keyReachedTheFiles;
  public volatile Fault onFile = exchange -> false;
  public volatile Fault onApi = exchange -> false;
  public volatile UnaryOperator<List<File>> order = files -> files;
  private final List<File> files = new CopyOnWriteArrayList<>();
  private int version;

  public Service() {
    http =
        new LoopbackService(
            "visits", this, List.of(filter(this::passApi)), List.of(filter(this::passFile)));
  }

  /** Adds a file, or puts a new version in an old one's place. */
  public synchronized File put(String key, String name, byte[] bytes) {
    var file =
        new File(key, name, Instant.ofEpochSecond(1_700_000_000L + version++).toString(), bytes);
    for (int i = 0; i < files.size(); i++) {
      if (Objects.equals(files.get(i).key, key) && files.get(i).name.equals(name)) {
        files.set(i, file);
        return file;
      }
    }
    files.add(file);
    return file;
  }

  public File putParquet(String key, String name, String query) {
    return put(key, name + ".snappy.parquet", Oracle.parquet(query));
  }

  public File putText(String key, String name, String text) {
    return put(key, name, text.getBytes(UTF_8));
  }

  /** Lists a file again as it was. */
  public void add(File file) {
    files.add(file);
  }

  public void remove(File file) {
    files.remove(file);
  }

  public List<File> files() {
    return List.copyOf(files);
  }

  public File fileOf(HttpExchange exchange) {
    return (File) http.itemOf(exchange).orElseThrow();
  }

  public long bytesStored() {
    return files.stream().mapToLong(file -> file.bytes.length).sum();
  }

  public List<String> distinctFilesRequested() {
    return List.copyOf(filesRequested).stream().distinct().sorted().toList();
  }

  public long listings() {
    return List.copyOf(apiRequests).stream().filter(request -> request.contains("/files")).count();
  }

  public void resetCounters() {
    bytesServed.set(0);
    filesRequested.clear();
    apiRequests.clear();
  }

  public Map<String, String> environment() {
    return Map.of("DEWEY_API_KEY", http.key());
  }

  @Override
  public List<? extends Item> items() {
    return order.apply(files);
  }

  @Override
  public Map<String, Object> partitioning() {
    List<String> keys =
        files.stream().map(File::key).filter(Objects::nonNull).distinct().sorted().toList();
    Map<String, Object> fields = new HashMap<>();
    if (!keys.isEmpty()) {
      boolean dated = keys.get(0).matches("\\d{4}[-\\d]*");
      fields.put("partition_type", dated ? "DATE" : "CATEGORICAL");
      fields.put("partition_column", dated ? "DAY" : "REGION");
      fields.put(
          "partition_aggregation",
          Map.of(4, "YEAR", 7, "MONTH", 10, "DAY").get(dated ? keys.get(0).length() : 0));
      fields.put("total_partitions", keys.size());
      fields.put("min_partition_key", keys.get(0));
      fields.put("max_partition_key", keys.get(keys.size() - 1));
    }
    fields.putAll(metadata);
    return fields;
  }

  @Override
  public Map<String, Object> description() {
    return Map.of(
        "dataset_name",
        "Test Visits",
        "version_timestamp",
        datasetVersion,
        "doi_canonical",
        Map.of("doi", "10.0000/visits", "citation_apa", "Test Data. (2024). Visits."));
  }

  private interface Pass {
    void on(HttpExchange exchange, Filter.Chain chain) throws IOException, InterruptedException;
  }

  private void passApi(HttpExchange exchange, Filter.Chain chain)
      throws IOException, InterruptedException {
    apiRequests.add(exchange.getRequestURI().toString());
    if (!onApi.handles(exchange)) {
      chain.doFilter(exchange);
    }
  }

  private void passFile(HttpExchange exchange, Filter.Chain chain)
      throws IOException, InterruptedException {
    http.itemOf(exchange).ifPresent(file -> filesRequested.add(file.toString()));
    if (exchange.getRequestHeaders().toString().contains(http.key())
        || exchange.getRequestHeaders().containsKey("X-API-Key")) {
      keyReachedTheFiles = true;
    }
    exchange.setStreams(null, counting(exchange.getResponseBody()));
    peakInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    try {
      if (!onFile.handles(exchange)) {
        chain.doFilter(exchange);
      }
    } finally {
      inFlight.decrementAndGet();
    }
  }

  private OutputStream counting(OutputStream body) {
    return new FilterOutputStream(body) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        bytesServed.addAndGet(length);
        out.write(bytes, offset, length);
      }
    };
  }

  private static Filter filter(Pass pass) {
    return new Filter() {
      @Override
      public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
        try {
          pass.on(exchange, chain);
        } catch (InterruptedException e) {
          throw new IOException(e);
        }
      }

      @Override
      public String description() {
        return "test";
      }
    };
  }

  /** Answers with this status, for use in a {@link Fault}. */
  public static boolean refuse(HttpExchange exchange, int status) throws IOException {
    LoopbackService.sendJson(exchange, status, Map.of("detail", "refused on purpose"));
    return true;
  }

  /** Sends the first half of the reply, and then drops the connection. */
  public static boolean cut(HttpExchange exchange) {
    exchange.setStreams(
        null,
        new FilterOutputStream(exchange.getResponseBody()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length / 2);
            out.flush();
            throw new IOException("cut on purpose");
          }
        });
    return false;
  }

  public boolean ignoreRange(HttpExchange exchange) throws IOException {
    byte[] bytes = fileOf(exchange).bytes;
    exchange.getResponseHeaders().set("ETag", LoopbackService.etagOf(fileOf(exchange)));
    LoopbackService.send(exchange, 200, bytes, 0, bytes.length);
    return true;
  }

  @Override
  public void close() {
    http.close();
  }
}
