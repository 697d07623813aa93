package dev.winnow.store;

import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * What makes a pull this pull and no other: everything that changes rows or layout, but the dates.
 *
 * @param options values by the option that sets them; one that is not set is left out
 * @param sameSql whether two spellings of a select list or an expression mean the same
 */
public record RequestIdentity(Map<String, String> options, BiPredicate<String, String> sameSql) {
  /** Starts the option that holds one column's declared type. */
  public static final String TYPE_OF = "--types ";

  private static final Set<String> SQL_OPTIONS = Set.of("--select", "--where", "--date-column");

  List<String> differences(Map<String, String> stored) {
    Set<String> names = new LinkedHashSet<>(stored.keySet());
    names.addAll(options.keySet());
    return names.stream().filter(name -> !isSame(name, stored)).toList();
  }

  private boolean isSame(String name, Map<String, String> stored) {
    String then = stored.get(name);
    String now = options.get(name);
    return then != null
        && now != null
        && (then.equals(now) || (SQL_OPTIONS.contains(name) && sameSql.test(then, now)));
  }

  /**
   * Whether it only declares further types, which is how a pull that stopped at a clash goes on.
   */
  boolean onlyAddsTypesTo(Map<String, String> stored) {
    return differences(stored).stream()
        .allMatch(name -> name.startsWith(TYPE_OF) && !stored.containsKey(name));
  }

  boolean onlyChangesTypesOf(Map<String, String> stored) {
    return differences(stored).stream().allMatch(name -> name.startsWith(TYPE_OF));
  }

  void requireSameAs(Map<String, String> stored, Path folder) {
    List<String> differences = differences(stored);
    if (!differences.isEmpty()) {
      var message = new StringBuilder(folder + " holds another pull:\n");
      for (String name : differences) {
        message.append(
            "  %s\n    there: %s\n    now:   %s\n"
                .formatted(name, show(stored, name), show(options, name)));
      }
      throw Failures.folder(message + "Choose another --out, or replace it with --overwrite.");
    }
  }

  private static String show(Map<String, String> options, String name) {
    return SafeText.shorten(options.getOrDefault(name, "(not set)").replaceAll("\\s+", " "), 400);
  }
}
