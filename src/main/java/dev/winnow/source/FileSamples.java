package dev.winnow.source;

import dev.winnow.model.FileId;
import dev.winnow.support.Failures;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Picks files to stand for a listing. */
public final class FileSamples {
  private FileSamples() {}

  public static List<SourceFile> sorted(List<SourceFile> listing) {
    return listing.stream().sorted(Comparator.comparing(SourceFile::id, FileId.ORDER)).toList();
  }

  /** Evenly spaced from the first to the last, and the same on every run. */
  public static <T> List<T> spread(List<T> listing, Function<T, FileId> idOf, int count) {
    List<T> sorted = listing.stream().sorted(Comparator.comparing(idOf, FileId.ORDER)).toList();
    if (count >= sorted.size()) {
      return sorted;
    }
    long last = sorted.size() - 1L;
    return IntStream.range(0, count)
        .mapToObj(i -> sorted.get((int) (count == 1 ? last / 2 : last * i / (count - 1))))
        .toList();
  }

  /** A range without files still has the dataset's columns. */
  public static List<SourceFile> orAny(Catalog catalog, List<SourceFile> files) {
    List<SourceFile> any = files.isEmpty() ? catalog.firstPage(Selection.ALL).files() : files;
    if (any.isEmpty()) {
      throw Failures.incomplete(
          "the dataset lists no files at all. Check its id, or try again later.");
    }
    return any;
  }
}
