package dev.winnow.csv;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Mends what an editor leaves behind and DuckDB refuses: lines that end in different ways, and
 * lines of only spaces. Its lenient mode is no way out, since it drops cells.
 */
final class LineEnds {
  /** A larger file was not edited by hand. */
  static final int MAX_BYTES = 1 << 20;

  private static final Pattern SPACES_LINE = Pattern.compile("\\n ++(\\r?\\n|\\z)");
  private static final Pattern QUOTED_OR_LINE_END =
      Pattern.compile(
          "(?<![^,;|\\t\\n\u00bf])\"(?:[^\"]++|\"\")*+\"|\\r?\\n(?: ++(?=\\r?\\n|\\z))?");

  private LineEnds() {}

  /**
   * Empty if nothing needs mending, or if backslashes leave in doubt which line ends lie within
   * cells.
   */
  static Optional<String> mended(String text) {
    boolean untidy =
        (text.contains("\r\n") && text.replace("\r\n", "").contains("\n"))
            || (text.contains("\n ") && SPACES_LINE.matcher(text).find());
    return untidy && !text.contains("\\\"")
        ? Optional.of(
            QUOTED_OR_LINE_END
                .matcher(text)
                .replaceAll(found -> found.group().startsWith("\"") ? "$0" : "\n"))
        : Optional.empty();
  }
}
