package dev.winnow.model;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a filter requires of a row, as far as metadata can check it. It may require less. */
public sealed interface Condition {
  Condition ANYTHING = new All(List.of());

  /**
   * Of some rows, those that might meet the condition, given those that might pass each of its
   * tests.
   */
  static Spans rowsThatMightMeet(Condition condition, Spans rows, Function<Test, Spans> mightPass) {
    if (condition instanceof All all) {
      Spans left = rows;
      for (int i = 0; i < all.parts().size() && !left.isEmpty(); i++) {
        left = rowsThatMightMeet(all.parts().get(i), left, mightPass);
      }
      return left;
    } else if (condition instanceof Any any) {
      Spans left = rows;
      for (int i = 0; i < any.parts().size() && !left.isEmpty(); i++) {
        left = left.minus(rowsThatMightMeet(any.parts().get(i), left, mightPass));
      }
      return rows.minus(left);
    }
    return rows.intersect(mightPass.apply((Test) condition));
  }

  static Stream<Test> testsOf(Condition condition) {
    return switch (condition) {
      case Test test -> Stream.of(test);
      case All all -> all.parts().stream().flatMap(Condition::testsOf);
      case Any any -> any.parts().stream().flatMap(Condition::testsOf);
    };
  }

  record All(List<Condition> parts) implements Condition {}

  record Any(List<Condition> parts) implements Condition {}

  /** A condition on one leaf. */
  sealed interface Test extends Condition {
    LeafPath leaf();
  }

  /**
   * The value is not null, and lies between two bounds; null leaves a side open. In a list, one
   * element does.
   */
  record Within(LeafPath leaf, @Nullable Bound low, @Nullable Bound high) implements Test {}

  record IsNull(LeafPath leaf) implements Test {}

  /**
   * The column at this position of the file, or what these steps lead to from it: folded names of
   * struct fields, and {@link #ELEMENT}.
   */
  record LeafPath(int column, List<String> steps) {
    /** The step from a list to any of its elements. No folded name has capitals. */
    public static final String ELEMENT = "ELEMENT";
  }

  /**
   * One end of an interval.
   *
   * @param value a {@code BigDecimal}, {@code String} or {@code LocalDateTime} of whole seconds
   */
  record Bound(Object value, boolean inclusive) {}
}
