package dev.winnow.scan;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file's extension says that it is. Its first bytes have the last word. */
enum FormatHint {
  PARQUET("parquet|parq|pq"),
  /** Would pass for CSV, and give rows of nonsense. */
  UNREADABLE("(7z|tar|tgz|xz|(geo|nd)?jsonl?|xml|html?|md|pdf|xlsx?|docx?)(\\.(gz|zst|bz2|zip))?"),
  PACKED("gz|zstd?|bz2|zip"),
  TEXT("[ctp]sv|txt"),
  UNKNOWN("(?s).*");

  private final Pattern ending;

  FormatHint(String ending) {
    this.ending = Pattern.compile("(.*\\.)?(" + ending + ")");
  }

  static FormatHint of(String extension) {
    String lower = extension.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(format -> format.ending.matcher(lower).matches())
        .findFirst()
        .orElse(UNKNOWN);
  }
}
