package dev.winnow.duckdb;

import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** The DuckDB session. It loads in the background, and any thread may use it. */
public final class Engine implements AutoCloseable {
  /**
   * DuckDB keeps in memory whatever its limit allows. So the limit starts low, which makes sorts
   * spill, and doubles only when a statement cannot do with it.
   */
  private static final long FIRST_BYTES = 400_000_000;

  private static final long FIRST_BYTES_A_THREAD = 128_000_000;

  /**
   * What DuckDB may use at most.
   *
   * @param granted the memory that the user or the job's scheduler allows
   * @param available the memory that the machine allows, which is slow to look up
   */
  public record Limits(int threads, long granted, LongSupplier available) {
    public static final Limits SMALL = new Limits(1, 1_000_000_000, () -> Long.MAX_VALUE);

    long memory() {
      return Math.min(granted, available.getAsLong());
    }
  }

  private static final int MANY_COLUMNS = 1000;

  private final Limits limits;
  private final Future<DuckDBConnection> database;
  private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
  private final Set<Statement> running = ConcurrentHashMap.newKeySet();
  private final ReentrantReadWriteLock inUse = new ReentrantReadWriteLock();
  private final AtomicReference<@Nullable Path> spillFolder = new AtomicReference<>();
  private volatile long memory;
  private volatile boolean cancelled;
  private volatile String version = "";

  /** {@code settings} are DuckDB's own, for those that cannot be changed later. */
  public Engine(Tasks tasks, Limits limits, Map<String, String> settings) {
    this.limits = limits;
    this.memory =
        Math.min(limits.granted(), Math.max(FIRST_BYTES, FIRST_BYTES_A_THREAD * limits.threads()));
    var config = new Properties();
    config.put("threads", String.valueOf(limits.threads()));
    config.put("memory_limit", memory + "B");
    config.put("temp_directory", "");
    config.put("autoinstall_known_extensions", "false");
    config.put("autoload_known_extensions", "false");
    // An excerpt changes under its name, and is read once.
    config.put("enable_external_file_cache", "false");
    // A streamed result loses the message of an error that comes while it is read.
    config.put(DuckDBDriver.JDBC_STREAM_RESULTS, "false");
    config.putAll(settings);
    database = tasks.call(() -> open(config));
  }

  /** Loads the native library. A failure to do so shows when a session opens. */
  public static void preload() {
    try {
      Class.forName("org.duckdb.DuckDBNative");
    } catch (ClassNotFoundException | LinkageError reportedLater) {
      // Nothing depends on this.
    }
  }

  private DuckDBConnection open(Properties config) throws Exception {
    DuckDBConnection connection = connect(config);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET GLOBAL TimeZone = 'UTC'");
      statement.execute("SET GLOBAL Calendar = 'gregorian'");
      // It would hold a local file's whole row group in memory, however large.
      statement.execute("SET GLOBAL disable_parquet_prefetching = true");
      // DuckDB 2.0's background writer can deadlock when a COPY fails or is cancelled.
      version = connection.getMetaData().getDatabaseProductVersion().replaceFirst("^v", "");
      if (!version.startsWith("1.")) {
        statement.execute("SET GLOBAL async_threads = 0");
      }
    }
    return connection;
  }

  private static DuckDBConnection connect(Properties config) throws Exception {
    try {
      return DuckDBConnection.newConnection("jdbc:duckdb:", false, config);
    } catch (LinkageError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw Failures.request(
          "DuckDB's native library does not load: "
              + cause.getMessage()
              + ". It needs Windows on x86-64, macOS on Apple silicon, or 64-bit Linux with glibc"
              + " 2.25 or newer, and a disk that allows programs to run. On an older cluster, use a"
              + " container.");
    }
  }

  /** The driver is swapped for an older one where only that has an httpfs extension. */
  public boolean isVersion1() {
    return version().startsWith("1.");
  }

  public String version() {
    Tasks.await(database);
    return version;
  }

  public int threads() {
    return limits.threads();
  }

  /**
   * Takes effect with the next statement, so it does not wait for DuckDB to load. Until then
   * nothing spills, and so nothing is ever written to the working folder.
   */
  public void spillTo(Path folder) {
    spillFolder.set(folder);
  }

  /**
   * Beyond a thousand columns, DuckDB's use of statistics in planning costs more than the rows do.
   */
  public void expectColumns(int count) {
    if (count > MANY_COLUMNS) {
      run("SET GLOBAL disabled_optimizers = 'statistics_propagation,compressed_materialization'");
    }
  }

  /** For a statement of the user's own, which should run as fast as it can, and only once. */
  public synchronized void allowAllMemory() {
    setMemory(limits.memory());
  }

  /** Runs a statement and returns how many rows it wrote. */
  public long run(String sql) {
    return use(session -> session.run(sql));
  }

  /** A small result, as text. */
  public List<List<@Nullable String>> rows(String sql) {
    return use(session -> session.rows(sql));
  }

  /** The first column of a small result that has no nulls there. */
  public List<String> column(String sql) {
    return rows(sql).stream().map(row -> cell(row, 0)).toList();
  }

  public String value(String sql) {
    return column(sql).get(0);
  }

  public static String cell(List<@Nullable String> row, int position) {
    return Objects.requireNonNull(row.get(position));
  }

  public Schema describe(String query) {
    return new Schema(
        rows("DESCRIBE " + query).stream()
            .map(row -> new Column(cell(row, 0), SqlType.parse(cell(row, 1))))
            .toList());
  }

  /** The columns of a Parquet file, with the types that DuckDB reads them at. */
  public Schema schemaOf(Path parquet) {
    return describe("SELECT * FROM " + Sql.parquet(List.of(parquet)));
  }

  /** Runs work that is safe to repeat on one connection, with more memory if it needs that. */
  public <T> T use(Function<SqlSession, T> work) {
    while (true) {
      long before = memory;
      try {
        return useOnce(work);
      } catch (OutOfMemory e) {
        if (!grow(before)) {
          return useAlone(work);
        }
      }
    }
  }

  /** The last resort: all the memory for one thread. */
  private <T> T useAlone(Function<SqlSession, T> work) {
    if (inUse.getReadHoldCount() > 0) {
      throw new OutOfMemory(memory);
    }
    inUse.writeLock().lock();
    try {
      String threads =
          useOnce(session -> cell(session.rows("SELECT current_setting('threads')").get(0), 0));
      useOnce(session -> session.run("SET GLOBAL threads = 1"));
      try {
        return useOnce(work);
      } finally {
        useOnce(session -> session.run("SET GLOBAL threads = " + threads));
      }
    } catch (OutOfMemory e) {
      throw e.toFailure();
    } finally {
      inUse.writeLock().unlock();
    }
  }

  private static final class OutOfMemory extends RuntimeException implements Failures.Categorized {
    private static final long serialVersionUID = 1L;
    private final long limit;

    OutOfMemory(long limit) {
      this.limit = limit;
    }

    @Override
    public Failure toFailure() {
      return Failures.incomplete(
          "DuckDB needs more than %s of memory. Raise --memory, and run the command again."
              .formatted(Words.bytes(limit)));
    }
  }

  /** False if there is no more. */
  private synchronized boolean grow(long tooLittle) {
    long ceiling = limits.memory();
    if (tooLittle < ceiling && memory == tooLittle) {
      setMemory(Math.min(ceiling, tooLittle * 2));
    }
    return tooLittle < ceiling;
  }

  private void setMemory(long bytes) {
    run("SET GLOBAL memory_limit = '" + bytes + "B'");
    memory = bytes;
  }

  private <T> T useOnce(Function<SqlSession, T> work) {
    DuckDBConnection root = Tasks.await(database);
    inUse.readLock().lock();
    try {
      requireNotCancelled();
      Connection pooled = idle.poll();
      Connection connection = pooled == null ? root.duplicate() : pooled;
      Statement statement = connection.createStatement();
      running.add(statement);
      try (statement) {
        Path spills = spillFolder.getAndSet(null);
        if (spills != null) {
          statement.execute("SET GLOBAL temp_directory = " + Sql.text(spills));
        }
        return work.apply(new SqlSession(statement));
      } finally {
        running.remove(statement);
        idle.add(connection);
      }
    } catch (SQLException e) {
      throw explain(new SqlFailure(e));
    } catch (SqlFailure failure) {
      throw explain(failure);
    } finally {
      inUse.readLock().unlock();
    }
  }

  private RuntimeException explain(SqlFailure failure) {
    requireNotCancelled();
    if (failure.isDiskFull()) {
      return Failures.disk(failure.reason());
    }
    return failure.isOutOfMemory() ? new OutOfMemory(memory) : failure;
  }

  private void requireNotCancelled() {
    if (cancelled) {
      throw Failures.cancelled();
    }
  }

  /** Ends the running statements, and refuses further ones. */
  public void cancel() {
    cancelled = true;
    for (Statement statement : running) {
      try {
        statement.cancel();
      } catch (SQLException finishedMeanwhile) {
        // There is nothing left to cancel.
      }
    }
  }

  @Override
  public void close() {
    // A statement that starts during a cancel misses it, so cancel until none runs.
    for (cancel(); !inUse.writeLock().tryLock(); cancel()) {
      Tasks.sleep(10);
    }
    try {
      for (Connection connection : idle) {
        connection.close();
      }
      Tasks.await(database).close();
    } catch (SQLException | RuntimeException neverOpened) {
      // The database lives in memory, so nothing is lost.
    } finally {
      inUse.writeLock().unlock();
    }
  }
}
