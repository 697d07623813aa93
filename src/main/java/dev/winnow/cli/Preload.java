package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.support.Tasks;
import java.util.List;

/** Loads the libraries on another core while the command line is parsed. */
final class Preload {
  private Preload() {}

  static void startFor(List<String> args) {
    if (args.size() > 1 && !args.contains("--help") && !args.get(0).equals("help")) {
      Tasks.DAEMONS.newThread(() -> App.preload(args.get(0))).start();
    }
  }
}
