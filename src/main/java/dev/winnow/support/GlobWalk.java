package dev.winnow.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Finds the files that a glob matches in a tree of folders, local or remote. It goes level by
 * level, and lists only the folders that the glob can reach and the caller keeps.
 */
public final class GlobWalk<F> {
  private static final String ANY_DEPTH = "**";

  /**
   * A folder to list. The reply may hold more than was asked for.
   *
   * @param path empty for the top, and otherwise with a final slash
   * @param prefix what the wanted names start with
   * @param isExact whether the prefix is the one wanted name
   */
  public record Request(String path, String prefix, boolean isExact) {}

  /** The names of a folder's folders, and its files by name. */
  public record Contents<F>(Collection<String> folders, Map<String, F> files) {}

  public interface Tree<F> {
    /** One reply for each request. A folder that does not exist is empty. */
    List<Contents<F>> list(List<Request> requests);

    /** Equal for two paths of one folder. */
    default Object identityOf(String folder) {
      return folder;
    }

    /** Whether {@code **} should leave the folder alone. */
    default boolean leadsBack(String folder) {
      return false;
    }
  }

  private final Tree<F> tree;
  private final List<String> names;
  private final List<Pattern> patterns;
  private final Set<List<Object>> entered = new HashSet<>();
  private final SortedMap<String, F> files = new TreeMap<>();

  /** Each folder to visit next, with the positions in the glob that its names may match. */
  private SortedMap<String, Set<Integer>> next = new TreeMap<>();

  private GlobWalk(Tree<F> tree, String glob) {
    this.tree = tree;
    this.names = new ArrayList<>(List.of(glob.split("/+", -1)));
    if (names.getLast().equals(ANY_DEPTH)) {
      names.add("*");
    }
    this.patterns = names.stream().map(Glob::ofName).toList();
  }

  /**
   * The matching files by their paths.
   *
   * @param root the folder that the glob starts in
   * @param keep is given the folders of one level, and returns those to look into
   */
  public static <F> SortedMap<String, F> find(
      Tree<F> tree, String root, String glob, UnaryOperator<List<String>> keep) {
    var walk = new GlobWalk<>(tree, glob);
    walk.enter(root, 0);
    while (!walk.next.isEmpty()) {
      walk.visitLevel(keep);
    }
    return walk.files;
  }

  private void enter(String folder, int position) {
    if (entered.add(List.of(tree.identityOf(folder), position))) {
      next.computeIfAbsent(folder, first -> new TreeSet<>()).add(position);
      if (names.get(position).equals(ANY_DEPTH)) {
        enter(folder, position + 1);
      }
    }
  }

  private void visitLevel(UnaryOperator<List<String>> keep) {
    SortedMap<String, Set<Integer>> level = next;
    next = new TreeMap<>();
    Map<Request, List<Integer>> requests = new LinkedHashMap<>();
    for (String folder : keep.apply(List.copyOf(level.keySet()))) {
      List<Integer> listed = new ArrayList<>();
      for (int position : level.getOrDefault(folder, Set.of())) {
        if (isLast(position) || Glob.hasWildcard(names.get(position))) {
          listed.add(position);
        } else {
          enter(folder + names.get(position) + "/", position + 1);
        }
      }
      if (!listed.isEmpty()) {
        String only = listed.size() == 1 ? names.get(listed.get(0)) : "*";
        requests.put(new Request(folder, Glob.fixedStartOf(only), !Glob.hasWildcard(only)), listed);
      }
    }
    Iterator<Contents<F>> replies = tree.list(List.copyOf(requests.keySet())).iterator();
    requests.forEach((request, positions) -> {
      Contents<F> contents = replies.next();
      positions.forEach(position -> match(request.path(), contents, position));
    });
  }

  private void match(String folder, Contents<F> contents, int position) {
    Predicate<String> matches = patterns.get(position).asMatchPredicate();
    if (isLast(position)) {
      contents
          .files()
          .forEach((name, file) -> {
            if (matches.test(name)) {
              files.put(folder + name, file);
            }
          });
      return;
    }
    boolean anyDepth = names.get(position).equals(ANY_DEPTH);
    contents.folders().stream()
        .filter(matches)
        .map(name -> folder + name + "/")
        .filter(child -> !anyDepth || !tree.leadsBack(child))
        .forEach(child -> enter(child, anyDepth ? position : position + 1));
  }

  private boolean isLast(int position) {
    return position == names.size() - 1;
  }
}
