package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.support.Disk;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The training run for Java's AOT cache, which then holds the classes that it loads. */
public final class AotTraining {
  private AotTraining() {}

  public static void main(String[] args) {
    Path folder = Disk.get(() -> Files.createTempDirectory("winnow-"));
    String out = folder.resolve("out").toString();
    String csv = folder.resolve("rows.csv.gz").toString();
    String config = folder.resolve("winnow.toml").toString();
    Disk.run(() -> Files.writeString(Path.of(config), "to = 2024-02-20"));
    List<String> fetch =
        List.of(
            "fetch",
            "--config",
            config,
            "--dataset",
            "demo",
            "--from",
            "2024-01",
            "--where",
            "city = 'Memphis'",
            "--out",
            out);
    List<List<String>> commands =
        List.of(
            List.of("--help"),
            List.of("fetch", "--help"),
            fetch,
            fetch,
            List.of("verify", out, "--json"),
            List.of("query", out, "FROM data LIMIT 9", "--out", csv),
            List.of(
                "fetch",
                "--config",
                config,
                "--files",
                csv,
                "--date-column",
                "local_date",
                "--out",
                out + "2",
                "--json"),
            List.of(
                "fetch",
                "--dataset",
                "demo",
                "--to",
                "2024-01",
                "--select",
                "state, city, latitude AS n",
                "--group-by",
                "state,city",
                "--aggregate",
                "round(sum(n), 2) AS total",
                "--partition-by",
                "state",
                "--out",
                out + "4"),
            List.of("profile", csv),
            List.of("head", csv),
            List.of("download", "--dataset", "demo", "--to", "2024-01", "--out", out + "3"));
    try {
      for (List<String> command : commands) {
        OutputStream nowhere = OutputStream.nullOutputStream();
        Cli.run(
            command,
            new Terminal(InputStream.nullInputStream(), nowhere, nowhere, Map.of(), false, false));
      }
      App.trainTls(folder);
    } finally {
      Disk.deleteTree(folder);
    }
  }
}
