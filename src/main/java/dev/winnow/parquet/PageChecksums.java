package dev.winnow.parquet;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** Checks pages against the CRC-32 in their headers, which DuckDB does not. */
final class PageChecksums {
  private static final int STEP_BYTES = 1 << 18;

  private PageChecksums() {}

  /** A writer sums all its pages or none, so the first one tells. */
  static boolean areIn(List<Span> runs, FetchedBytes file) {
    return runs.stream()
        .filter(run -> run.length() > 0)
        .findFirst()
        .flatMap(run -> PageSummary.at(run.start(), run.end(), file))
        .filter(page -> page.header().isSetCrc())
        .isPresent();
  }

  /** Of some held runs of whole pages, the bytes that are damaged. */
  static Spans damagedIn(List<Span> runs, FetchedBytes file) {
    List<Span> damaged = new ArrayList<>();
    for (Span run : areIn(runs, file) ? runs : List.<Span>of()) {
      for (long at = run.start(); at < run.end(); ) {
        PageSummary page = PageSummary.at(at, run.end(), file).orElse(null);
        if (page == null || page.length() > run.end() - at) {
          damaged.add(new Span(at, run.end()));
          break;
        } else if (page.header().isSetCrc()
            && page.header().crc
                != crcOf(new Span(at + page.headerLength(), at + page.length()), file)) {
          damaged.add(Span.sized(at, page.length()));
        }
        at += page.length();
      }
    }
    return Spans.of(damaged);
  }

  private static int crcOf(Span body, FetchedBytes file) {
    var crc = new CRC32();
    for (long at = body.start(); at < body.end(); at += STEP_BYTES) {
      crc.update(file.read(new Span(at, Math.min(body.end(), at + STEP_BYTES))));
    }
    return (int) crc.getValue();
  }
}
