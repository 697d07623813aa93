package dev.winnow.csv;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.options.CsvOptions;
import dev.winnow.support.Failures;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Asks DuckDB's sniffer for a file's separator and header. Nothing here checks the answer. */
final class CsvSniffer {
  /** {@code skip} counts the lines above the header. */
  record Guess(String separator, int skip, List<String> names) {
    Guess below(int lines) {
      return new Guess(separator, lines, names);
    }
  }

  private final Engine engine;
  private final CsvOptions options;

  CsvSniffer(Engine engine, CsvOptions options) {
    this.engine = engine;
    this.options = options;
  }

  /** It skips every line above the last malformed one, so it serves only for advice. */
  Optional<Guess> strict(Path file) {
    return ask(file, Map.of());
  }

  Optional<Guess> strictAt(Path file, int skip) {
    return ask(file, Map.of(CsvOptions.SKIP, "" + skip));
  }

  /** {@code separator} is a hint, and may be empty. */
  Optional<Guess> lenient(Path file, int skip, String separator) {
    Map<String, String> hints =
        new HashMap<>(Map.of("ignore_errors", "true", CsvOptions.SKIP, "" + skip));
    if (!separator.isEmpty()) {
      hints.put(CsvOptions.DELIM, Sql.text(separator));
    }
    return ask(file, hints);
  }

  private Optional<Guess> ask(Path file, Map<String, String> hints) {
    Map<String, String> settings =
        new TreeMap<>(
            Map.of(
                CsvOptions.QUOTE,
                "'\"'",
                CsvOptions.COMMENT,
                "''",
                CsvOptions.HEADER,
                "" + options.hasHeader()));

    settings.putAll(hints);
    for (String key : List.of(CsvOptions.DELIM, CsvOptions.QUOTE, CsvOptions.ESCAPE)) {
      options.get(key).ifPresent(value -> settings.put(key, Sql.text(value)));
    }
    String query =
        "SELECT Delimiter, SkipRows, unnest(Columns).name FROM sniff_csv(%s, %s, %s, all_varchar = true, compression = 'none', sample_size = 2048)"
            .formatted(
                Sql.text(Sql.literally(file.toString())),
                Sql.join(settings.entrySet(), Object::toString),
                CsvDialect.SIZES);
    try {
      List<List<@Nullable String>> found = engine.rows(query);
      return found.stream()
          .findFirst()
          .map(first ->
              new Guess(
                  Engine.cell(first, 0),
                  Integer.parseInt(Engine.cell(first, 1)),
                  found.stream().map(row -> Engine.cell(row, 2)).toList()));
    } catch (SqlFailure undecided) {
      if (undecided.reason().startsWith("Binder Error")) {
        throw Failures.request("the settings of --csv do not go together: " + undecided.reason());
      }
      return Optional.empty();
    }
  }
}
