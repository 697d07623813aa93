package dev.winnow.source;

import dev.winnow.model.DataFiles;
import dev.winnow.model.FileId;
import dev.winnow.source.SourceProvider.Context;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.Glob;
import dev.winnow.support.GlobWalk;
import dev.winnow.support.GlobWalk.Contents;
import dev.winnow.support.GlobWalk.Request;
import dev.winnow.support.PathNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that a path or a glob stands for in a remote tree. Each is named by its whole path. */
public abstract class RemoteCatalog extends PathCatalog {
  /** What lies between a table's log and its files. */
  private static final Pattern BELOW_A_TABLE =
      Pattern.compile("(?<![^/])(data/)?([^/=]+=[^/]*/)*$");

  private final GlobWalk.Tree<Supplier<SourceFile>> tree;
  private final String glob;
  private final String root;

  /** {@code glob} may also be the path of a folder or a file. */
  protected RemoteCatalog(GlobWalk.Tree<Supplier<SourceFile>> tree, String glob, Context context) {
    super(context);
    this.tree = tree;
    this.glob = glob;
    this.root =
        Glob.hasWildcard(glob)
            ? PathNames.folderOf(Glob.fixedStartOf(glob))
            : glob.replaceFirst("(?<=[^/])$", "/");
  }

  /** What to call the output of a pull of this glob: its last fixed folder, or else {@code top}. */
  public static String folderNameOf(String glob, String top) {
    String fixed = Glob.hasWildcard(glob) ? PathNames.folderOf(Glob.fixedStartOf(glob)) : glob;
    String name =
        Stream.of(fixed.split("/", -1))
            .map(each -> each.replaceFirst("^.*=", "").replaceFirst("\\..*", ""))
            .filter(each -> !each.isEmpty() && !each.equals("data"))
            .reduce(top, (upper, lower) -> lower);
    return PathNames.safe(name);
  }

  private void check(String folder) {
    if (context.use() == FilteredCatalog.Use.ROWS) {
      DataFiles.requireNoTableFormat(folder);
    }
  }

  @Override
  protected Found find(UnaryOperator<List<String>> keep) {
    Map<String, Collection<String>> subfolders = new HashMap<>();
    GlobWalk.Tree<Supplier<SourceFile>> noting =
        requests -> {
          List<Contents<Supplier<SourceFile>>> replies = tree.list(requests);
          for (int i = 0; i < requests.size(); i++) {
            if (requests.get(i).prefix().isEmpty()) {
              subfolders.put(requests.get(i).path(), replies.get(i).folders());
            }
          }
          return replies;
        };
    UnaryOperator<List<String>> checked =
        folders -> {
          folders.forEach(this::check);
          return keep.apply(folders);
        };
    Map<String, Supplier<SourceFile>> found =
        GlobWalk.find(
            noting, root, Glob.hasWildcard(glob) ? glob.substring(root.length()) : "**", checked);
    if (found.isEmpty()
        && root.equals(glob + "/")
        && subfolders.getOrDefault(root, List.of()).isEmpty()) {
      String folder = PathNames.folderOf(glob);
      found = GlobWalk.find(tree, folder, glob.substring(folder.length()), checked);
    } else if (context.use() == FilteredCatalog.Use.ROWS) {
      requireNoTableLog(List.copyOf(found.keySet()), subfolders);
    }
    List<SourceFile> files = found.values().stream().map(Supplier::get).toList();
    return held -> files;
  }

  /** A glob may match a table's files and not its log. This looks above the first and the last. */
  private void requireNoTableLog(List<String> paths, Map<String, Collection<String>> subfolders) {
    Set<String> tables = new TreeSet<>();
    for (String path : paths.isEmpty() ? paths : List.of(paths.get(0), paths.getLast())) {
      String folder = PathNames.folderOf(path);
      tables.add(BELOW_A_TABLE.matcher(folder).replaceFirst(""));
      tables.add(folder.replaceFirst("(?<![^/])([^/=]+=[^/]*/)*$", ""));
    }
    List<Request> requests = new ArrayList<>();
    for (String table : tables) {
      for (String log : List.of("_delta_log", ".hoodie", "metadata")) {
        if (subfolders.getOrDefault(table, List.of(log)).contains(log)) {
          requests.add(new Request(table, log, true));
        }
      }
    }
    try {
      Iterator<Contents<Supplier<SourceFile>>> replies = tree.list(requests).iterator();
      for (Request request : requests) {
        if (replies.next().folders().contains(request.prefix())) {
          String log = request.path() + request.prefix() + "/";
          DataFiles.requireNoTableFormat(log);
          tree.list(List.of(new Request(log, "", false)))
              .get(0)
              .files()
              .keySet()
              .forEach(name -> DataFiles.requireNoTableFormat(log + name));
        }
      }
    } catch (Failure failure) {
      // A user may be allowed to list only the folder itself.
      if (failure.category() != Failure.Category.ACCESS) {
        throw failure;
      }
    }
  }

  @Override
  protected String keyedPathOf(FileId file) {
    return file.name();
  }

  /** A file that the user has named is data whatever its name. */
  @Override
  public String pathOf(FileId file) {
    return file.name().startsWith(root) ? file.name().substring(root.length()) : "data";
  }

  @Override
  public List<String> placeOf(FileId file) {
    String above = file.name().startsWith(root) ? root : PathNames.folderOf(file.name());
    return List.of(file.name().substring(above.length()).split("/", -1));
  }

  @Override
  protected Failure nothingFound() {
    return Failures.request(
        "no file matches %s. Check the path, in which letter case counts; * stays within a folder, and ** reaches all below it."
            .formatted(identity()));
  }
}
