package dev.winnow.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.GlobWalk.Contents;
import dev.winnow.support.GlobWalk.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GlobWalkTest {
  private static final List<String> NAMES = List.of("a", "ab", "b", "c.d");
  private static final List<String> PATTERNS =
      List.of("a", "ab", "*", "**", "a*", "?", "[ac]*", "*b");

  private static String pathOf(List<String> names, Random random) {
    return IntStream.rangeClosed(0, random.nextInt(4))
        .mapToObj(i -> names.get(random.nextInt(names.size())))
        .collect(Collectors.joining("/"));
  }

  /** Answers with no more than was asked for. */
  private static Contents<String> list(Set<String> paths, Request request) {
    var contents = new Contents<String>(new TreeSet<>(), new HashMap<>());
    for (String path : paths) {
      if (path.startsWith(request.path() + request.prefix())) {
        String[] below = path.substring(request.path().length()).split("/", 2);
        boolean isWanted = !request.isExact() || below[0].equals(request.prefix());
        if (isWanted && below.length == 1) {
          contents.files().put(below[0], path);
        } else if (isWanted) {
          contents.folders().add(below[0]);
        }
      }
    }
    return contents;
  }

  @Test
  void findsWhatARegularExpressionDoesAndListsNoFolderTwice() {
    var random = new Random(1);
    int found = 0;
    for (int i = 0; i < 2000; i++) {
      Set<String> paths =
          Stream.generate(() -> pathOf(NAMES, random)).limit(30).collect(Collectors.toSet());
      String glob = pathOf(PATTERNS, random);
      String regex =
          glob.replaceFirst("\\*\\*$", "**/*")
              .replace("**/", "#")
              .replace("*", "[^/]*")
              .replace("?", "[^/]")
              .replace("#", "(.*/)?");
      List<String> listed = new ArrayList<>();
      GlobWalk.Tree<String> tree =
          requests -> {
            requests.forEach(request -> listed.add(request.path()));
            return requests.stream().map(request -> list(paths, request)).toList();
          };
      Set<String> files =
          GlobWalk.find(
                  tree,
                  "",
                  glob,
                  folders -> folders.stream().filter(folder -> !folder.endsWith("c.d/")).toList())
              .keySet();
      assertThat(files)
          .as(glob)
          .isEqualTo(
              paths.stream()
                  .filter(path -> path.matches(regex) && !path.contains("c.d/"))
                  .collect(Collectors.toSet()));
      assertThat(listed).doesNotHaveDuplicates().noneMatch(folder -> folder.contains("c.d/"));
      found += files.size();
    }
    assertThat(found).isGreaterThan(2000);
  }
}
