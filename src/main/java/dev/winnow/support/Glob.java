package dev.winnow.support;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/**
 * A pattern of paths with forward slashes: {@code *}, {@code ?} and {@code [a-z]} within a name,
 * and {@code **} for any folders.
 */
public final class Glob {
  private static final Pattern TOKEN = Pattern.compile("(?s)\\[!?[^]]+]|\\*+|.");

  private Glob() {}

  public static boolean hasWildcard(String text) {
    return text.matches("(?s).*[*?\\[].*");
  }

  /** For one file's or folder's name. */
  public static Pattern ofName(String glob) {
    return Pattern.compile(regexOf(glob), Pattern.DOTALL);
  }

  /**
   * Matches a path that has the pattern anywhere among its names, so a folder stands for all below
   * it.
   */
  public static Pattern anywhere(String glob) {
    var regex = new StringBuilder("(.*/)?");
    for (String name : glob.replaceFirst("^\\.?/", "").split("/", -1)) {
      regex.append(name.equals("**") ? "(.*/)?" : name.isEmpty() ? "" : regexOf(name) + "(/|$)");
    }
    return Pattern.compile(regex + ".*", Pattern.DOTALL);
  }

  private static String regexOf(String name) {
    return TOKEN
        .matcher(name)
        .results()
        .map(token -> regexOfToken(token.group()))
        .collect(Collectors.joining());
  }

  private static String regexOfToken(String token) {
    if (token.startsWith("*") || token.equals("?")) {
      return token.equals("?") ? "[^/]" : "[^/]*";
    } else if (token.startsWith("[") && token.length() > 1) {
      String set =
          "["
              + token
                  .substring(1, token.length() - 1)
                  .replaceAll("[\\\\\\[^&]", "\\\\$0")
                  .replaceFirst("^!(?=.)", "^")
              + "]";
      try {
        return Pattern.compile(set).pattern();
      } catch (PatternSyntaxException backwards) {
        throw Failures.request(token + " is no range of characters. Write it like [a-z].");
      }
    }
    return Pattern.quote(token);
  }

  /** All that comes before the first wildcard. */
  public static String fixedStartOf(String glob) {
    return glob.split("[*?\\[]", 2)[0];
  }
}
