package dev.winnow.store.publish;

import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.TypeOrigin;
import dev.winnow.types.Types;

/** What a change of the output's types means for the rows that are published already. */
record SchemaChange(Schema before, Schema after) {
  /**
   * The columns that stop being text. Their values were printed from types that the new ones hold,
   * though perhaps in another spelling, as 1.50 is of 1.500.
   */
  Schema leavingText() {
    return after.filter(
        column -> column.type() != Plain.VARCHAR && typeIn(before, column.name()) == Plain.VARCHAR);
  }

  /**
   * Whether casting the published rows of a source file would give other values than reading it
   * again. A 1 that was published as DOUBLE would become the text 1.0, and a CSV file's NA would
   * stay null; a FLOAT that was published as text would become another DOUBLE.
   *
   * @param own the columns as that file gave them
   */
  boolean changesValuesOf(Schema own, TypeOrigin origin) {
    for (Column column : own.columns()) {
      SqlType was = typeIn(before, column.name());
      SqlType now = typeIn(after, column.name());
      boolean stored = origin == TypeOrigin.STORED;
      boolean losesSpelling =
          now == Plain.VARCHAR
              && was != Plain.VARCHAR
              && was != Plain.NULL
              && !(stored
                  ? Types.keepsItsText(was) || column.type().equals(was)
                  : was.asText() == Plain.VARCHAR);
      boolean rounds =
          was == Plain.VARCHAR && now instanceof Floating && stored && !column.type().equals(now);
      if (column.type() != Plain.NULL && (losesSpelling || rounds)) {
        return true;
      }
    }
    return false;
  }

  private static SqlType typeIn(Schema schema, String name) {
    return schema.find(name).map(Column::type).orElse(Plain.NULL);
  }
}
