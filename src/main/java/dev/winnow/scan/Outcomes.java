package dev.winnow.scan;

import java.util.List;

/** How the stages tell their pipeline what became of a split. Any thread may call it. */
interface Outcomes {
  void staged(List<Split> splits, long rows);

  /** A {@link FileFailure} fails only that file; anything else stops the scan. */
  void failed(Split split, Throwable thrown);

  /** Stops the scan. */
  void needsWiderTypes(ScanResult.NeedsWiderTypes result);

  /** Throws once the scan has been stopped and further rows are of no use. */
  void requireNotAborted();
}
