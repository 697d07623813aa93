package dev.winnow.csv;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.options.CsvOptions;
import dev.winnow.support.SafeText;
import dev.winnow.types.TextRules;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a header that is not plainly one, so that no row passes for it, and tells of the lines
 * above it.
 */
final class HeaderCheck {
  private final HeaderSearch search;
  private final TextSettings settings;
  private final CsvOptions options;

  HeaderCheck(HeaderSearch search, TextSettings settings) {
    this.search = search;
    this.settings = settings;
    this.options = settings.csv();
  }

  CsvFormat formatOf(CsvSniffer.Guess guess, Messages messages) {
    FirstRows rows = search.rowsOf(guess);
    if (guess.separator().equals(CsvDialect.NO_SEPARATOR) && search.hasCells(guess.skip())) {
      throw settings.refusal(
          "line %s has a separator, but a quote out of place keeps it from splitting into columns"
              .formatted(guess.skip() + 1),
          "Mend it, or add --csv quote= if quotes are plain text in this file");
    }
    if (!options.has(CsvOptions.HEADER)) {
      if (!options.has(CsvOptions.SKIP) && guess.names().size() > 1) {
        requireNoLaterHeader(guess, rows);
      }
      rows.cellOfData()
          .ifPresent(
              cell -> {
                throw settings.refusal(
                    "line %s has \"%s\" like a row of data, so the file seems to have no header"
                        .formatted(guess.skip() + 1, SafeText.shorten(cell, 40)),
                    "Add --csv header=false --csv names=a,b,... with a name for each column, or"
                        + " --csv header=true if that line does name them");
              });
    }
    List<String> titles =
        options.has(CsvOptions.SKIP) ? List.of() : search.titlesAbove(guess.skip());
    if (!titles.isEmpty()) {
      messages.notice(
          "left out above a header, as a title: "
              + Sql.join(titles, title -> '"' + SafeText.shorten(title, 100) + '"')
              + ".");
    }
    List<String> names = options.names().isEmpty() ? guess.names() : options.names();
    List<@Nullable String> repeated =
        new ArrayList<>(options.hasHeader() ? rows.header() : options.names());
    return new CsvFormat(
        CsvDialect.of(guess.separator(), options),
        guess.skip(),
        options.hasHeader(),
        repeated.size() == names.size() ? repeated : List.of(),
        new Schema(names.stream().map(name -> new Column(name, Plain.VARCHAR)).toList()),
        TextRules.of(options),
        CsvFormat.State.UNCHECKED);
  }

  /** A preamble may have as many cells as the table, as when a spreadsheet pads it. */
  private void requireNoLaterHeader(CsvSniffer.Guess guess, FirstRows rows) {
    for (int line = guess.skip() + 2; line <= guess.skip() + HeaderSearch.MAX_TITLE_LINES; line++) {
      FirstRows later =
          search.contentOf(line - 1).isEmpty() && search.hasCells(line)
              ? search.rowsOf(guess.below(line))
              : rows;
      if (!later.header().equals(rows.header())
          && later.isPlainHeader()
          && (rows.isDoubtful() || (line == guess.skip() + 2 && later.namesATypedColumn()))) {
        throw settings.refusal(
            "line %s or line %s could be its header".formatted(guess.skip() + 1, line + 1),
            "Say how many lines stand above it, with --csv skip=%s or --csv skip=%s"
                .formatted(line, guess.skip()));
      }
    }
  }
}
