package dev.winnow.app;

import dev.winnow.model.Schema;
import dev.winnow.table.Profile;
import dev.winnow.table.ResultRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks at a source or at local data, as cheaply as the question allows, and keeps nothing. */
public interface Inspector {
  /** Columns, and how many bytes each takes. */
  record Columns(Schema schema, List<Long> bytes) {}

  Columns columns();

  /** The first matching rows. */
  ResultRows head(int count);

  /** Of all local data, or of a sample of a source, with so many commonest values. */
  Profile profile(int top);

  /** The PostgreSQL table that takes the data; by default it is named after the data. */
  String postgresTable(@Nullable String name);
}
