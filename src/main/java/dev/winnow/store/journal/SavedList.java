package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Objects;

/**
 * A list of {@code --in} or {@code --not-in}.
 *
 * @param column or the expression that it tests
 * @param copy the name of its values' file in {@code inputs}
 * @param padded whether the user said what to make of its leading zeros
 */
public record SavedList(
    @JsonProperty("column") String column,
    @JsonProperty("included") boolean included,
    @JsonProperty("copy") String copy,
    @JsonProperty("padded") boolean padded) {
  public SavedList {
    Objects.requireNonNull(column);
    Inputs.requireName(copy);
  }
}
