package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Words;
import java.util.List;

/** Finds a file whose columns only seem to be those of the others. */
public final class ColumnCheck {
  private ColumnCheck() {}

  /** Throws a {@link FileFailure} if the query would give a wrong answer for the file. */
  public static void requireAlike(ParsedQuery query, Schema file, Schema others) {
    file.caseClashWith(others, query::uses)
        .ifPresent(clash -> {
          throw FileFailure.damaged(clash);
        });
    List<String> own = file.filter(column -> !others.has(column.name())).names();
    // A filter that names one of the file's own columns has allowed for them.
    if (own.isEmpty() || own.stream().anyMatch(query::filterNames)) {
      return;
    }
    for (Column lacked :
        others
            .filter(column ->
                !file.has(column.name())
                    && query.filterNames(column.name())
                    && query.declaredType(column.name()).isEmpty())
            .columns()) {
      String likeliest = Words.byLikeness(lacked.name(), own).get(0);
      throw FileFailure.damaged(
          ("it lacks the filtered column \"%1$s\", and has \"%2$s\", which other files lack. If"
                  + " that is its new name, filter on coalesce(%3$s, %4$s) and add --types"
                  + " \"%2$s=%5$s\" --overwrite. If it is simply null there, say so with --types"
                  + " \"%1$s=%5$s\"")
              .formatted(
                  lacked.name(),
                  likeliest,
                  Sql.name(lacked.name()),
                  Sql.name(likeliest),
                  lacked.type().orText()));
    }
  }
}
