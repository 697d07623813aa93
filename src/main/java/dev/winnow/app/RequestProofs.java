package dev.winnow.app;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.FolderValues;
import dev.winnow.model.FolderVerdict;
import dev.winnow.model.Schema;
import dev.winnow.query.FolderFilter;
import dev.winnow.query.ParsedQuery;
import dev.winnow.scan.FileContent;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.scan.Scanner;
import dev.winnow.source.FolderProofs;
import dev.winnow.source.SourceFile;
import java.util.List;
import java.util.Optional;

/** Answers a catalog's questions about folders with the request's own query. */
final class RequestProofs implements FolderProofs {
  private final Components parts;
  private final FolderFilter filter;
  private final ScratchSpace scratch;

  RequestProofs(Components parts, ParsedQuery query, ScratchSpace scratch) {
    this.parts = parts;
    this.filter = new FolderFilter(query);
    this.scratch = scratch;
  }

  @Override
  public boolean filtersOn(String column) {
    return filter.filtersOn(column);
  }

  @Override
  public List<FolderVerdict> judge(Schema columns, List<FolderValues> folders) {
    return filter.judge(columns, folders);
  }

  @Override
  public Optional<Schema> ownColumnsOf(SourceFile file) {
    ScanPipeline pipeline =
        parts.scanner(1, scratch).newPipeline(new Scanner.Limit(1, 1), parts.newTracker());
    try {
      FileContent content = pipeline.sample(file);
      if (content instanceof FileContent.Parquet parquet) {
        return Optional.of(parquet.columns());
      }
      return content instanceof FileContent.Csv csv
          ? Optional.of(csv.format().columns())
          : Optional.empty();
    } finally {
      pipeline.closeFiles();
    }
  }
}
