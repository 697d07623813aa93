package dev.winnow.support;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes text from servers, files and DuckDB fit to show. */
public final class SafeText {
  private static final Pattern URL_QUERY =
      Pattern.compile("(?i)(https?://[^\\s?\"]*+)\\?[^\\s\"]*");
  private static final Pattern URL_LOGIN = Pattern.compile("(?i)(https?://)[^\\s/@]*+@");
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n]]");

  private SafeText() {}

  /** A message without the credentials of its URLs, and with nothing that steers a terminal. */
  public static String of(String message) {
    String unsigned = URL_QUERY.matcher(message).replaceAll("$1");
    return visible(URL_LOGIN.matcher(unsigned).replaceAll("$1"));
  }

  /** A value on one line, with its control characters spelled out. */
  public static String oneLine(String value) {
    return visible(value).replace("\n", "\\n");
  }

  public static String shorten(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length - 3)) + "...";
  }

  private static String visible(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0))));
  }
}
