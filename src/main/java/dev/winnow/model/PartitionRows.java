package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file whose rows are all of one partition.
 *
 * @param values the partition columns' values, as text
 * @param runs its rows' sources, in order
 */
public record PartitionRows(
    @JsonProperty("values") List<@Nullable String> values, @JsonProperty("runs") RowRuns runs) {
  public PartitionRows {
    Objects.requireNonNull(values);
    Objects.requireNonNull(runs);
  }

  public long rows() {
    return runs.list().stream().mapToLong(RowRuns.Run::rows).sum();
  }

  /** The same, with the sources numbered from {@code firstSource} on. */
  public PartitionRows from(int firstSource) {
    return new PartitionRows(
        values,
        RowRuns.of(
            runs.list().stream()
                .map(run -> new RowRuns.Run(firstSource + run.source(), run.rows()))
                .toList()));
  }
}
