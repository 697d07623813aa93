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
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a header that is not plainly one, so that no row passes for it, and tells of the lines
 * above it.
 */
final class HeaderCheck {
  private static final int MAX_TEXT_NOTES = 10;

  private final HeaderSearch search;
  private final TextSettings settings;
  private final CsvOptions options;
  private final Messages messages;

  HeaderCheck(HeaderSearch search, TextSettings settings, Messages messages) {
    this.messages = messages;
    this.search = search;
    this.settings = settings;
    this.options = settings.csv();
  }

  CsvFormat formatOf(CsvSniffer.Guess guess, Predicate<String> isKnownName) {
    FirstRows rows = search.rowsOf(guess);
    requireWellFormed(guess, rows);
    if (!options.has(CsvOptions.HEADER) && guess.names().stream().noneMatch(isKnownName)) {
      requireNoRow(guess, rows);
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
    List<@Nullable String> cells =
        new ArrayList<>(options.hasHeader() ? rows.header() : options.names());
    CsvFormat.Header header =
        options.has(CsvOptions.HEADER) ? CsvFormat.Header.DECLARED : CsvFormat.Header.FOUND;
    return new CsvFormat(
        CsvDialect.of(guess.separator(), options),
        guess.skip(),
        options.hasHeader() ? header : CsvFormat.Header.NONE,
        cells.size() == names.size() ? cells : List.of(),
        new Schema(names.stream().map(name -> new Column(name, Plain.VARCHAR)).toList()),
        TextRules.of(options),
        CsvFormat.State.UNCHECKED,
        cleaningOf(cells),
        textNotesOf(names, rows));
  }

  private void requireWellFormed(CsvSniffer.Guess guess, FirstRows rows) {
    String line = "line %s, which should be its header, ".formatted(guess.skip() + 1);
    boolean hidesCells =
        guess.separator().equals(CsvDialect.NO_SEPARATOR) && search.hasCells(guess.skip());
    if (options.hasHeader()
        && !rows.spells(guess.names())
        && String.join("", guess.names()).contains("\uFFFD")) {
      throw settings.wrongEncoding(line + "is not UTF-8", "windows-1252");
    } else if (hidesCells
        || (options.hasHeader()
            && !(search.isWellFormed(guess)
                && (rows.header().isEmpty() || rows.spells(guess.names()))))) {
      throw settings.refusal(
          line + "has a quote or a separator out of place",
          "Mend it, or add --csv quote= if quotes are plain text in this file, --csv delim=... for"
              + " another separator, or --csv skip=... if it is a title");
    }
  }

  private void requireNoRow(CsvSniffer.Guess guess, FirstRows rows) {
    if (!options.has(CsvOptions.SKIP) && guess.names().size() > 1) {
      requireNoLaterHeader(guess, rows);
    }
    Optional<String> cell = rows.cellOfData(settings.role());
    if (cell.isPresent()) {
      throw settings.refusal(
          "line %s has \"%s\" like a row of data, so the file seems to have no header"
              .formatted(guess.skip() + 1, SafeText.shorten(cell.get(), 40)),
          "Add --csv header=false --csv names=a,b,... with a name for each column, or --csv"
              + " header=true if that line does name them");
    } else if (rows.isNamedByValues() && settings.role() == TextSettings.Role.DATA) {
      messages.notice(
          "a first line with years or dates is taken for the header. If it is a row, add --csv"
              + " header=false --overwrite.");
    }
  }

  private CsvFormat.Cleaning cleaningOf(List<@Nullable String> header) {
    boolean spaced =
        header.size() > 1
            && header.stream().skip(1).allMatch(cell -> String.valueOf(cell).startsWith(" "));
    if (spaced) {
      messages.notice(
          "a CSV file's header has a space after each separator, so the spaces around its cells are"
              + " left out.");
    }
    return new CsvFormat.Cleaning(
        spaced || settings.role() == TextSettings.Role.SIDE_FILE,
        options.get(CsvOptions.NULLSTR).orElse(""));
  }

  private Map<String, String> textNotesOf(List<String> names, FirstRows rows) {
    Map<String, String> notes = new TreeMap<>();
    for (int i = 0;
        i < Math.min(names.size(), rows.header().size()) && notes.size() < MAX_TEXT_NOTES;
        i++) {
      String name = names.get(i);
      NearMisses.of(name, rows.below(i).toList(), settings.role())
          .ifPresent(note -> notes.put(name, note));
    }
    return notes;
  }

  /**
   * A preamble may have as many cells as the table, as when a spreadsheet pads it, and headings may
   * span the columns above their names.
   */
  private void requireNoLaterHeader(CsvSniffer.Guess guess, FirstRows rows) {
    for (int line = guess.skip() + 1; line <= guess.skip() + HeaderSearch.MAX_TITLE_LINES; line++) {
      boolean isNext = line == guess.skip() + 1;
      FirstRows later =
          (isNext ? rows.hasGap() : search.contentOf(line - 1).isEmpty()) && search.hasCells(line)
              ? search.rowsOf(guess.below(line))
              : rows;
      boolean rivals =
          isNext
              ? later.namesATypedColumn()
              : rows.isDoubtful() || (line == guess.skip() + 2 && later.namesATypedColumn());
      if (!later.header().equals(rows.header()) && later.isPlainHeader() && rivals) {
        throw settings.refusal(
            "line %s or line %s could be its header".formatted(guess.skip() + 1, line + 1),
            "Say how many lines stand above it, with --csv skip=%s or --csv skip=%s"
                .formatted(line, guess.skip()));
      }
    }
  }
}
