package dev.winnow.duckdb;

import dev.winnow.options.Settings.HttpfsLocation;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;

/** Loads DuckDB's httpfs extension, which the driver does not contain. */
public final class Httpfs {
  public static final String REPOSITORY = "http://extensions.duckdb.org";

  /** The extension is about 10 MB. A firewall that drops packets would hold DuckDB for minutes. */
  private static final int INSTALL_SECONDS = 10;

  /** A local build is the user's own choice, and seldom carries DuckDB's signature. */
  public static Map<String, String> engineSettings(HttpfsLocation location) {
    Map<String, String> settings = new HashMap<>();
    settings.put("allow_unsigned_extensions", String.valueOf(location.file() != null));
    Optional.ofNullable(location.home())
        .ifPresent(folder -> settings.put("home_directory", folder));
    return settings;
  }

  private Httpfs() {}

  /** DuckDB has one request in flight a thread, so it gets as many threads as connections. */
  public static void load(
      Engine engine, HttpfsLocation location, int connections, Optional<String> proxy) {
    try {
      if (location.file() != null) {
        engine.run("LOAD " + Sql.text(location.file().toAbsolutePath()));
      } else if (!isInstalled(engine)) {
        install(location, proxy);
        engine.run("LOAD httpfs");
      }
    } catch (SqlFailure failure) {
      throw unavailable(failure.reason());
    }
    engine.allowAllMemory();
    engine.run("SET GLOBAL threads = " + Math.max(engine.threads(), connections));
    engine.run("SET GLOBAL disable_parquet_prefetching = false");
    engine.run("SET GLOBAL allow_asterisks_in_http_paths = true");
  }

  private static boolean isInstalled(Engine engine) {
    try {
      engine.run("LOAD httpfs");
      return true;
    } catch (SqlFailure missing) {
      return false;
    }
  }

  /** In a session of its own, since a download cannot be cancelled and is abandoned on timeout. */
  private static void install(HttpfsLocation location, Optional<String> proxy) {
    Runnable download =
        () -> {
          try (var tasks = new Tasks();
              var engine = new Engine(tasks, Engine.Limits.SMALL, engineSettings(location))) {
            useProxy(engine, proxy);
            engine.run(
                "INSTALL httpfs"
                    + (location.repository() == null
                        ? ""
                        : " FROM " + Sql.text(location.repository())));
          }
        };
    var installed = new FutureTask<>(download, true);
    Tasks.DAEMONS.newThread(installed).start();
    if (!Tasks.isDoneWithin(installed, INSTALL_SECONDS * 1000L)) {
      throw unavailable("no download within " + INSTALL_SECONDS + " seconds");
    }
    Tasks.await(installed);
  }

  /** Has it trust the certificates in this file. */
  public static void trust(Engine engine, Path certificates) {
    engine.run("SET GLOBAL ca_cert_file = " + Sql.text(certificates));
  }

  public static void useProxy(Engine engine, Optional<String> proxy) {
    URI address = proxy.map(URI::create).orElse(null);
    String host =
        address == null
            ? ""
            : address.getHost() + ":" + (address.getPort() < 0 ? 80 : address.getPort());
    engine.run("SET GLOBAL http_proxy = " + Sql.text(host));
    if (address != null && address.getUserInfo() != null) {
      String[] login = (address.getUserInfo() + ":").split(":", 3);
      engine.run("SET GLOBAL http_proxy_username = " + Sql.text(login[0]));
      engine.run("SET GLOBAL http_proxy_password = " + Sql.text(login[1]));
    }
  }

  private static RuntimeException unavailable(String reason) {
    return Failures.request(
        "cannot install or load DuckDB's httpfs extension: %s\nUse --reader ranges, which needs no extension, or name a local build with --httpfs-extension FILE."
            .formatted(reason.lines().findFirst().orElse("")));
  }
}
