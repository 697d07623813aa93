package dev.winnow.types;

import dev.winnow.model.Column;
import dev.winnow.model.Schema;

/**
 * What is known of a relation's text columns.
 *
 * @param proven types that were inferred from all the values, perhaps with those of other files
 */
public record TextReading(TextRules rules, Schema proven) {
  public static final TextReading STORED = by(TextRules.STORED);

  public static TextReading by(TextRules rules) {
    return new TextReading(rules, Schema.EMPTY);
  }

  boolean proves(Column column) {
    return proven
        .find(column.name())
        .filter(known -> known.type().equals(column.type()))
        .isPresent();
  }
}
