package dev.winnow;

/** Hears from a running pull. It is called from several threads, and should return quickly. */
public interface FetchListener {
  /** Ignores everything. */
  FetchListener SILENT = new FetchListener() {};

  /**
   * Called several times a second, and once more at the end.
   *
   * @param progress the figures so far
   */
  default void onProgress(Progress progress) {}

  /**
   * Called with something that the user should know, such as a partition that was kept whole.
   *
   * @param message text without secrets or control characters
   */
  default void onNotice(String message) {}

  /**
   * Called with something that helps to find a fault, such as a retry.
   *
   * @param message text without secrets or control characters
   */
  default void onDetail(String message) {}
}
