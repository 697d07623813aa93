package dev.winnow.source;

import dev.winnow.app.Session;
import dev.winnow.model.FileId;
import dev.winnow.support.Failures;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Picks files to stand for a listing. */
public final class FileSamples {
  private FileSamples() {}

  /** Evenly spaced from the first to the last, and the same on every run. */
  public static List<SourceFile> spread(List<SourceFile> listing, int count) {
    List<SourceFile> sorted =
        listing.stream().sorted(Comparator.comparing(SourceFile::id, FileId.ORDER)).toList();
    if (count >= sorted.size()) {
      return sorted;
    }
    long last = sorted.size() - 1L;
    return IntStream.range(0, count)
        .mapToObj(i -> sorted.get((int) (count == 1 ? last / 2 : last * i / (count - 1))))
        .toList();
  }

  /** A range without files still has the dataset's columns. */
  public static List<SourceFile> orAny(Session session, List<SourceFile> files) {
    List<SourceFile> any =
        files.isEmpty() ? session.catalog().firstPage(Selection.ALL).files() : files;
    if (any.isEmpty()) {
      throw Failures.incomplete(
          "the dataset lists no files at all. Check its id, or try again later.");
    }
    return any;
  }
}
