package dev.winnow.cli;

import dev.winnow.support.Failures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads options' values as people type them. */
final class Values {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,15}(?:\\.\\d+)?)\\s*(?:([kmgt])(i)?)?b?");
  private static final Pattern TIME =
      Pattern.compile("\\G\\s*(\\d{1,9}(?:\\.\\d+)?)\\s*(ms|[smhd]|$)(?:ec|in|our|r|ay)?s?");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "", 1000L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private Values() {}

  /** As in 500MB or 1.5GiB. */
  static long size(String option, String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw Failures.request(
          option + " " + text + " is not a size. Write it like 500MB, 2GB or 1.5GiB.");
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    BigDecimal unit = BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024).pow(power);
    return new BigDecimal(size.group(1))
        .multiply(unit)
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }

  /** As in 90s or 1h30m; a bare number is seconds. */
  static Duration duration(String option, String text) {
    String typed = text.strip().toLowerCase(Locale.ROOT);
    double millis = 0;
    int end = 0;
    for (Matcher part = TIME.matcher(typed); part.find(); end = part.end()) {
      millis += Double.parseDouble(part.group(1)) * MILLIS.getOrDefault(part.group(2), 0L);
    }
    if (end == 0 || end < typed.length()) {
      throw Failures.request(
          option + " " + text + " is not a duration. Write it like 90s, 30m or 2h.");
    }
    return Duration.ofMillis((long) millis);
  }

  /** The SQL itself, or what the file holds if it is given as {@code @FILE}. */
  static String sql(String text) {
    return text.startsWith("@") ? readText(Path.of(text.substring(1))) : text;
  }

  static String readText(Path file) {
    try {
      return withoutByteOrderMark(Files.readString(file));
    } catch (CharacterCodingException e) {
      throw Failures.request(file + " is not text in UTF-8. Save it as UTF-8.");
    } catch (IOException e) {
      throw Failures.request(
          "cannot read "
              + file
              + (Files.exists(file)
                  ? ". Check that it is a file you may read."
                  : ", which does not exist. Check the path."));
    }
  }

  static String withoutByteOrderMark(String text) {
    return text.replaceFirst("^\uFEFF", "");
  }

  /** Splits at the commas that are not inside brackets or double quotes. */
  static List<String> items(String text) {
    List<String> items = new ArrayList<>();
    for (int start = 0; start < text.length(); ) {
      int end = outermost(text, ',', start);
      items.add(text.substring(start, end).strip());
      start = end + 1;
    }
    items.removeIf(String::isEmpty);
    return items;
  }

  /** The next such character outside brackets and double quotes; else the text's length. */
  private static int outermost(String text, char wanted, int start) {
    int depth = 0;
    boolean quoted = false;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      quoted ^= c == '"';
      depth += quoted ? 0 : c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == wanted && depth <= 0 && !quoted) {
        return i;
      }
    }
    return text.length();
  }

  /** A column's name, with or without SQL's double quotes. */
  static String name(String text) {
    String name = text.strip();
    return name.matches("\"([^\"]|\"\")++\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }

  static List<String> partitionColumns(String text) {
    return text.strip().equalsIgnoreCase("none") ? List.of() : names(text);
  }

  static List<String> names(String text) {
    return items(text).stream().map(Values::name).toList();
  }

  /** The two sides of {@code NAME=VALUE}. */
  static Map.Entry<String, String> pair(String option, String form, String text) {
    int equals = outermost(text, '=', 0);
    String[] sides =
        equals == text.length()
            ? text.split("=", 2)
            : new String[] {text.substring(0, equals), text.substring(equals + 1)};
    if (sides.length < 2 || sides[0].isBlank() || sides[1].isBlank()) {
      throw Failures.request(option + " " + text + " is not of the form " + form + ".");
    }
    return Map.entry(name(sides[0]), sides[1].strip());
  }
}
