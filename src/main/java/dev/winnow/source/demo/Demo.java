package dev.winnow.source.demo;

import dev.winnow.duckdb.Engine;
import dev.winnow.support.Disk;
import dev.winnow.support.Tasks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The built-in dataset: synthetic visits for 2024, a file a month, behind a real HTTP service. */
final class Demo implements DemoDataset, AutoCloseable {
  static final String NAME = "demo";

  private static final String VERSION = "2025-01-01T00:00:00Z";

  private final Tasks tasks = new Tasks();

  /** One thread writes the same bytes every time, so a second pull finds nothing changed. */
  private final Engine engine = new Engine(tasks, Engine.Limits.SMALL, Map.of());

  private final List<Month> months =
      IntStream.rangeClosed(1, 12).mapToObj(month -> new Month(YearMonth.of(2024, month))).toList();
  private final LoopbackService service = new LoopbackService(NAME, this, List.of(), List.of());

  private final class Month implements Item {
    private final YearMonth month;
    private byte[] bytes = {};

    Month(YearMonth month) {
      this.month = month;
    }

    @Override
    public String key() {
      return month.toString();
    }

    @Override
    public String name() {
      return "visits.snappy.parquet";
    }

    @Override
    public String modifiedAt() {
      return VERSION;
    }

    @Override
    public synchronized byte[] bytes() {
      if (bytes.length == 0) {
        Path folder = Disk.get(() -> Files.createTempDirectory("winnow-demo-"));
        try {
          SyntheticVisits.write(engine, month, folder.resolve(name()));
          bytes = Disk.get(() -> Files.readAllBytes(folder.resolve(name())));
        } finally {
          Disk.deleteTree(folder);
        }
      }
      return bytes;
    }
  }

  String url() {
    return service.url();
  }

  String key() {
    return service.key();
  }

  @Override
  public List<? extends Item> items() {
    return months;
  }

  @Override
  public Map<String, Object> partitioning() {
    return Map.of(
        "total_partitions",
        months.size(),
        "partition_type",
        "DATE",
        "partition_column",
        "local_date",
        "partition_aggregation",
        "MONTH",
        "min_partition_key",
        months.get(0).key(),
        "max_partition_key",
        months.getLast().key());
  }

  @Override
  public Map<String, Object> description() {
    return Map.of(
        "dataset_name",
        "Demo visits (synthetic)",
        "partner_name",
        "winnow",
        "version_timestamp",
        VERSION);
  }

  @Override
  public void close() {
    service.close();
    engine.close();
    tasks.close();
  }
}
