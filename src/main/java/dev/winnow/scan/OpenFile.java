package dev.winnow.scan;

import dev.winnow.io.LocalCopy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source file that the schema sample and the file's own reader share, so nothing is fetched or
 * retried twice.
 */
final class OpenFile {
  private static final int SAMPLED_ROWS = 100;

  private final LocalCopy copy;
  private final FormatHint hint;
  private final FormatDetector detector;
  private @Nullable FileContent content;
  private @Nullable RuntimeException failure;

  OpenFile(LocalCopy copy, FormatHint hint, FormatDetector detector) {
    this.copy = copy;
    this.hint = hint;
    this.detector = detector;
  }

  LocalCopy copy() {
    return copy;
  }

  /** For the time before the query is bound. */
  synchronized void prefetch() {
    remembering(() -> detector.prefetch(copy, hint));
  }

  /** Enough of the file to tell its columns. */
  synchronized FileContent sample() {
    return content != null
        ? content
        : remembering(
                () -> detector.firstRows(copy, hint, SAMPLED_ROWS).map(FileContent.class::cast))
            .orElseGet(this::content);
  }

  synchronized FileContent content() {
    if (content == null) {
      content = remembering(() -> detector.detect(copy, hint));
    }
    return content;
  }

  private <T> T remembering(Supplier<T> step) {
    if (failure != null) {
      throw failure;
    }
    try {
      return step.get();
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }
}
