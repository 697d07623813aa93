package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.FileId;
import dev.winnow.support.Digest;
import java.util.List;
import java.util.Objects;

/**
 * What a partition listed when only some of its files were published. Without this, its unread
 * files would later pass for new ones that replace a withdrawn file.
 *
 * @param names a digest of the files' names, whatever their order
 */
public record PartialPartition(
    @JsonProperty("files") int files, @JsonProperty("names") String names) {
  public PartialPartition {
    Objects.requireNonNull(names);
  }

  public static PartialPartition of(List<FileId> files) {
    return new PartialPartition(
        files.size(),
        Long.toHexString(files.stream().mapToLong(file -> Digest.number(file.name())).sum()));
  }
}
