package dev.winnow.store;

import dev.winnow.model.FileId;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Failure;
import dev.winnow.support.SafeText;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/**
 * What makes a pull this pull and no other: everything that changes rows or layout, but the dates.
 *
 * @param options values by the option that sets them; one that is not set is left out
 * @param sameSql whether two spellings of a select list or an expression mean the same
 * @param sameSource whether a stored source, of which a folder holds these files, is this one
 */
public record RequestIdentity(
    Map<String, String> options,
    BiPredicate<String, String> sameSql,
    BiPredicate<String, List<FileId>> sameSource) {
  public static final String SOURCE = "source";

  public static final String LISTS = "--in and --not-in";
  public static final String AREA = "--bbox or --within";

  /** Starts the option that holds one column's declared type. */
  public static final String TYPE_OF = "--types ";

  /** A download of format 1 did not record its source. */
  static final String UNKNOWN_SOURCE = "(not recorded)";

  private static final String COMMAND = "command";
  private static final Set<String> SQL_OPTIONS =
      Set.of("--select", "--where", "--date-column", StoreState.AGGREGATE);

  /** What a run with this request does with a folder's state. */
  enum Fit {
    CONTINUES,
    /** Continues, and records this request in place of the stored one. */
    AMENDS,
    /** The state stands for no rows, and is started afresh. */
    REPLACES,
    CONFLICTS
  }

  public static Map<String, String> ofDownload(String source) {
    return new TreeMap<>(Map.of(COMMAND, "download", SOURCE, source));
  }

  static OutputFolder.Kind kindOf(Map<String, String> options) {
    return options.containsKey(COMMAND) ? OutputFolder.Kind.DOWNLOAD : OutputFolder.Kind.FETCH;
  }

  Fit fitTo(StoreState state, OutputFolder folder) {
    List<String> differences = differences(state);
    if (differences.isEmpty()) {
      return Objects.equals(options.get(SOURCE), state.request().get(SOURCE))
          ? Fit.CONTINUES
          : Fit.AMENDS;
    }
    // A declared type is applied as rows are published, so until then it may still change.
    boolean settlesTypes =
        differences.stream()
            .allMatch(name ->
                name.startsWith(TYPE_OF)
                    && (state.files().isEmpty()
                        || (!state.isSettled() && !state.request().containsKey(name))));
    if (settlesTypes) {
      return Fit.AMENDS;
    }
    return state.holdsNothing() || (!state.files().isEmpty() && folder.presentFiles().isEmpty())
        ? Fit.REPLACES
        : Fit.CONFLICTS;
  }

  boolean isSameAs(StoreState state) {
    return differences(state).isEmpty();
  }

  boolean isSameButForTypes(StoreState state) {
    return differences(state).stream().allMatch(name -> name.startsWith(TYPE_OF));
  }

  /** The names of the options that differ. */
  public List<String> differences(StoreState state) {
    Set<String> names = new LinkedHashSet<>(state.request().keySet());
    names.addAll(options.keySet());
    return names.stream().filter(name -> !isSame(name, state)).toList();
  }

  private boolean isSame(String name, StoreState state) {
    String then = state.request().get(name);
    String now = options.get(name);
    if (then == null || now == null) {
      return false;
    }
    return then.equals(now)
        || (SQL_OPTIONS.contains(name) && sameSql.test(then, now))
        || (name.equals(SOURCE)
            && (hasNoKnownSource(state) || sameSource.test(then, state.sourceFiles())));
  }

  /** A run records its source before it is known to be that of a migrated download's files. */
  private static boolean hasNoKnownSource(StoreState state) {
    return kindOf(state.request()) == OutputFolder.Kind.DOWNLOAD
        && state.sourceFiles().stream().allMatch(Format1Downloads::isMigrated);
  }

  Failure conflictWith(StoreState state, Path folder) {
    var message = new StringBuilder(folder + " holds another pull:\n");
    for (String name : differences(state)) {
      message.append(
          "  %s\n    there: %s\n    now:   %s\n"
              .formatted(name, show(state.request(), name), show(options, name)));
    }
    return new Failure.AnotherPull(
        message
            + (kindOf(options) == OutputFolder.Kind.FETCH
                ? "Choose another --out, delete this one, or replace it with --overwrite and"
                    + " without --sample or --shard."
                : "Choose another --out."));
  }

  private static String show(Map<String, String> options, String name) {
    return SafeText.shorten(options.getOrDefault(name, "(not set)").replaceAll("\\s+", " "), 400);
  }
}
