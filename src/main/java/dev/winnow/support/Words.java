package dev.winnow.support;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Numbers and lists as messages show them. */
public final class Words {
  private Words() {}

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    List<String> units = List.of("B", "kB", "MB", "GB", "TB", "PB");
    int unit = 0;
    double amount = (double) bytes;
    for (; amount >= 999.95 && unit < units.size() - 1; unit++) {
      amount /= 1000;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", amount, units.get(unit));
  }

  public static String seconds(double seconds) {
    long whole = Math.round(seconds);
    if (whole < 60) {
      return String.format(Locale.ROOT, "%.1f s", seconds);
    }
    return whole < 3600
        ? whole / 60 + " min " + whole % 60 + " s"
        : whole / 3600 + " h " + whole % 3600 / 60 + " min";
  }

  /** The first few items, and how many were left out. */
  public static String some(Collection<?> items, int most, String separator) {
    String shown =
        items.stream().limit(most).map(String::valueOf).collect(Collectors.joining(separator));
    return items.size() <= most
        ? shown
        : shown + separator + "and " + number(items.size() - most) + " more";
  }

  /** Up to three candidates, quoted, that a mistyped name could have meant; the likeliest first. */
  public static String nearest(String typed, Collection<String> candidates) {
    return byLikeness(typed, candidates).stream()
        .limit(3)
        .map(name -> '"' + name + '"')
        .collect(Collectors.joining(" or "));
  }

  public static List<String> byLikeness(String typed, Collection<String> candidates) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    return candidates.stream()
        .sorted(Comparator.comparingInt(name -> distance(wanted, name.toLowerCase(Locale.ROOT))))
        .toList();
  }

  /** Edit distance, except that a name which contains what was typed counts as very near. */
  private static int distance(String typed, String name) {
    if (name.contains(typed)) {
      return 1;
    }
    int[] row = IntStream.rangeClosed(0, name.length()).toArray();
    for (int i = 1; i <= typed.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (typed.charAt(i - 1) == name.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[name.length()];
  }
}
