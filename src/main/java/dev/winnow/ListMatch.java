package dev.winnow;

import dev.winnow.model.ListCoverage;
import java.util.List;

/**
 * How well a list of values matched the rows that one run pulled.
 *
 * @param column the column that the list filters
 * @param values how many distinct values the list has
 * @param matched how many of them were in a pulled row
 * @param unmatchedExamples a few that were not
 */
public record ListMatch(String column, long values, long matched, List<String> unmatchedExamples) {
  static ListMatch of(ListCoverage list) {
    return new ListMatch(list.column(), list.values(), list.matched(), list.unmatchedExamples());
  }
}
