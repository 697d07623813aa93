package dev.winnow.app;

import dev.winnow.model.Description;
import dev.winnow.model.Partitioning;
import dev.winnow.source.Catalog;
import dev.winnow.source.Selection;
import org.jspecify.annotations.Nullable;

/** What {@code info} tells of a source. Its components are the fields of {@code --json}. */
public record SourceInfo(
    String name,
    @Nullable String partner,
    long files,
    @Nullable Long bytes,
    String partitioning,
    @Nullable String partitionColumn,
    @Nullable String firstPartition,
    @Nullable String lastPartition,
    @Nullable String version,
    @Nullable String doi,
    @Nullable String citation) {
  static SourceInfo of(Catalog catalog) {
    Catalog.Page page = catalog.firstPage(Selection.ALL);
    Partitioning partitioning = catalog.partitioning();
    Description dataset = catalog.description();
    return new SourceInfo(
        dataset.name() == null ? catalog.identity() : dataset.name(),
        dataset.partner(),
        page.totalFiles(),
        page.totalBytes().isPresent() ? page.totalBytes().getAsLong() : null,
        partitioning.kind().toString(),
        partitioning.column(),
        partitioning.firstKey(),
        partitioning.lastKey(),
        dataset.version(),
        dataset.doi(),
        dataset.citation());
  }
}
