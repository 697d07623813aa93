package dev.winnow.scan;

import dev.winnow.model.FileId;
import dev.winnow.model.FileTypes;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.support.FileFailure;
import java.util.Map;
import java.util.Optional;

/** How a scan ended, unless it failed as a whole. */
public sealed interface ScanResult {
  /** Every split was staged, except these. */
  record Finished(Map<FileId, FileFailure> failures) implements ScanResult {}

  /**
   * A file does not fit the query's types, so the scan stopped early.
   *
   * @param file its types for the columns that decide the answer
   * @param columns the source's columns, widened to hold it
   */
  record NeedsWiderTypes(FileTypes file, Schema columns) implements ScanResult {
    /** Empty if the file fits. */
    static Optional<NeedsWiderTypes> of(
        BoundQuery query, FileId file, Schema columns, TypeOrigin origin) {
      SourceTypes types = query.sourceTypes();
      var own = new FileTypes(file, types.deciding(columns), origin);
      Schema wider = types.merge(query.sampled(), own);
      return wider.equals(query.sampled())
          ? Optional.empty()
          : Optional.of(new NeedsWiderTypes(own, wider));
    }
  }
}
