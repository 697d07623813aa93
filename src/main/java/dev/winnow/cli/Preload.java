package dev.winnow.cli;

import dev.winnow.duckdb.Engine;
import dev.winnow.http.Http;
import dev.winnow.support.Json;
import dev.winnow.support.Tasks;
import java.util.List;

/**
 * Loads the libraries on another core while the command line is parsed, the soonest needed first.
 */
final class Preload {
  private Preload() {}

  static void startFor(List<String> args) {
    if (args.size() > 1 && !args.contains("--help") && !args.get(0).equals("help")) {
      Tasks.DAEMONS.newThread(() -> load(args.get(0))).start();
    }
  }

  private static void load(String command) {
    if (!command.equals("query") && !command.equals("verify")) {
      Http.preload();
    }
    if (!List.of("download", "info", "files", "verify").contains(command)) {
      Engine.preload();
    }
    Json.MAPPER.getFactory();
  }
}
