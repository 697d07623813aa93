package dev.winnow.model;

import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The one rule for what in a listing, a folder or an archive is not data. */
public record DataFiles<T>(List<T> data, List<String> leftOut) {
  /**
   * Spark's markers and unfinished attempts, checksums, and hidden files. Snowflake may number a
   * part {@code _0_0_0}.
   */
  private static final Pattern HIDDEN =
      Pattern.compile("(?s)(.*/)?(\\.(?!\\.?/)|_(?!\\d))[^=/]*(/.*)?");

  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?is)(.*/)?((readme|licen[cs]e|copying|changelog|citation|checksums?|(md5|sha\\d+)sums?)(\\.\\w+)?(?<!\\.parquet|\\.[ctp]sv)|[^/]*\\.(crc|md5|sha\\d+|md|pdf|html?|docx?|rtf))");

  /** Among CSV files, one of this name may well be data. */
  private static final Pattern MANIFEST =
      Pattern.compile(
          "(?is)(.*/)?((manifest|readme)(?!.*\\.parquet$)(\\.[^/]*)?|readme[_-][^/]*\\.txt|[^/]*[._-]manifest(\\.json)?|manifest[_-][^/]*\\.json)");

  private static final Pattern CSV = Pattern.compile("(?is).*\\.[ctp]sv(\\.\\w+)?");
  private static final Pattern PARQUET = Pattern.compile("(?is).*\\.(parquet|parq|pq)");
  private static final Pattern DELTA = Pattern.compile("(?s)(.*/)?_delta_log(/.*)?");
  private static final Pattern ICEBERG =
      Pattern.compile("(?s)(.*/)?(v\\d+|\\d+-[-\\p{XDigit}]+)(\\.gz)?\\.metadata\\.json(\\.gz)?");
  private static final Pattern HUDI = Pattern.compile("(?s)(.*/)?\\.hoodie(/.*)?");

  /** {@code pathOf} gives a file's path below the listing's root, with forward slashes. */
  public static <T> DataFiles<T> of(List<T> files, Function<T, String> pathOf) {
    List<String> paths = files.stream().map(pathOf).toList();
    boolean amongParquet = paths.stream().anyMatch(PARQUET.asMatchPredicate());
    var found = new DataFiles<T>(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < paths.size(); i++) {
      String path = paths.get(i);
      requireNoTableFormat(path);
      boolean isManifest =
          MANIFEST.matcher(path).matches() && (amongParquet || !CSV.matcher(path).matches());
      if (isHidden(path) || isManifest || DOCUMENT.matcher(path).matches()) {
        found.leftOut.add(path);
      } else {
        found.data.add(files.get(i));
      }
    }
    return found;
  }

  /** False for every name that any listing would leave out. */
  public static boolean mayBeData(String path) {
    return !isHidden(path)
        && !MANIFEST.matcher(path).matches()
        && !DOCUMENT.matcher(path).matches();
  }

  public static boolean isHidden(String path) {
    return HIDDEN.matcher(path).matches();
  }

  /** The files of such a table also hold rows that its log has deleted or replaced. */
  public static void requireNoTableFormat(String path) {
    String format =
        DELTA.matcher(path).matches()
            ? "a Delta Lake"
            : ICEBERG.matcher(path).matches()
                ? "an Iceberg"
                : HUDI.matcher(path).matches() ? "a Hudi" : null;
    if (format != null) {
      throw Failures.request(
          "%s shows that this is %s table, whose files also hold deleted rows. Export it to plain Parquet with a program that reads its log."
              .formatted(path, format));
    }
  }

  /** The files, once the user has been told of those that are left out. */
  public List<T> noting(Messages messages) {
    if (!leftOut.isEmpty()) {
      messages.notice(
          "left out %s that %s no data: %s."
              .formatted(
                  Words.count(leftOut.size(), "file"),
                  leftOut.size() == 1 ? "is" : "are",
                  Words.some(leftOut, 5, ", ")));
    }
    return data;
  }
}
