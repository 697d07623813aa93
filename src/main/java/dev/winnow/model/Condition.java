package dev.winnow.model;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a filter requires of a row, as far as metadata can check it. It may require less. */
public sealed interface Condition {
  Condition ANYTHING = new All(List.of());

  /** Whether a row might meet the condition, given which of its intervals a row might lie in. */
  static boolean mightHold(Condition condition, Predicate<Within> mightLieIn) {
    if (condition instanceof All all) {
      return all.parts().stream().allMatch(part -> mightHold(part, mightLieIn));
    } else if (condition instanceof Any any) {
      return any.parts().stream().anyMatch(part -> mightHold(part, mightLieIn));
    }
    return mightLieIn.test((Within) condition);
  }

  static Stream<Within> intervalsOf(Condition condition) {
    if (condition instanceof Within interval) {
      return Stream.of(interval);
    }
    return (condition instanceof All all ? all.parts() : ((Any) condition).parts())
        .stream().flatMap(Condition::intervalsOf);
  }

  record All(List<Condition> parts) implements Condition {}

  record Any(List<Condition> parts) implements Condition {}

  /**
   * The column at this position of the file, or the value that these folded names of struct fields
   * lead to from it.
   */
  record LeafPath(int column, List<String> fields) {}

  /** The value is not null, and lies between two bounds; null leaves a side open. */
  record Within(LeafPath leaf, @Nullable Bound low, @Nullable Bound high) implements Condition {}

  /**
   * One end of an interval.
   *
   * @param value a {@code BigDecimal}, {@code String} or {@code LocalDateTime} of whole seconds
   */
  record Bound(Object value, boolean inclusive) {}
}
