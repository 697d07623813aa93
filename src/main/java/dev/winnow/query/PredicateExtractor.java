package dev.winnow.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.model.Condition;
import dev.winnow.model.Condition.Bound;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Predicate pushdown: finds in a filter the comparisons of a column with constants of its own type.
 */
final class PredicateExtractor {
  private final Schema file;
  private final Predicate<String> isReadAsStored;

  /** {@code isReadAsStored} is false for a column that is cast, whose statistics prove nothing. */
  PredicateExtractor(Schema file, Predicate<String> isReadAsStored) {
    this.file = file;
    this.isReadAsStored = isReadAsStored;
  }

  Condition of(JsonNode filter) {
    String type = filter.path("type").asText();
    List<JsonNode> children = filter.path("children").valueStream().toList();
    return switch (type) {
      case "CONJUNCTION_AND" -> new Condition.All(children.stream().map(this::of).toList());
      case "CONJUNCTION_OR" -> new Condition.Any(children.stream().map(this::of).toList());
      case "COMPARE_BETWEEN" ->
          between(filter.path("input"), filter.path("lower"), filter.path("upper"));
      case "COMPARE_IN" -> in(children.get(0), children.subList(1, children.size()));
      case "COMPARE_EQUAL",
          "COMPARE_LESSTHAN",
          "COMPARE_LESSTHANOREQUALTO",
          "COMPARE_GREATERTHAN",
          "COMPARE_GREATERTHANOREQUALTO" ->
          compare(type, filter.path("left"), filter.path("right"));
      default -> Condition.ANYTHING;
    };
  }

  private Condition compare(String type, JsonNode left, JsonNode right) {
    boolean flipped = columnOf(left) < 0;
    int column = columnOf(flipped ? right : left);
    Object value = constant(column, flipped ? left : right);
    if (value == null) {
      return Condition.ANYTHING;
    }
    var bound = new Bound(value, type.contains("EQUAL"));
    boolean equal = type.equals("COMPARE_EQUAL");
    boolean below = type.contains("LESS") != flipped;
    return new Condition.Within(
        column, equal || !below ? bound : null, equal || below ? bound : null);
  }

  private Condition between(JsonNode input, JsonNode lower, JsonNode upper) {
    int column = columnOf(input);
    return within(column, constant(column, lower), constant(column, upper));
  }

  /** One item of another type changes how all are compared, and then nothing is proven. */
  private Condition in(JsonNode input, List<JsonNode> items) {
    List<Condition> options = new ArrayList<>();
    items.forEach(item -> options.add(between(input, item, item)));
    return new Condition.Any(options);
  }

  /** The named column lies between two values, as DuckDB prints them. */
  Condition between(String name, String low, String high) {
    int column = positionOf(name);
    return column < 0
        ? Condition.ANYTHING
        : within(column, parse(column, low), parse(column, high));
  }

  /** The named column holds a time on one of the days from {@code first} to {@code last}. */
  Condition during(String name, LocalDate first, LocalDate last) {
    int column = positionOf(name);
    return column < 0 || !(file.get(column).type() instanceof Temporal)
        ? Condition.ANYTHING
        : new Condition.Within(
            column,
            first.equals(Dates.FIRST) ? null : new Bound(first.atStartOfDay(), true),
            last.equals(Dates.LAST) ? null : new Bound(last.plusDays(1).atStartOfDay(), false));
  }

  private static Condition within(int column, @Nullable Object low, @Nullable Object high) {
    return low == null || high == null
        ? Condition.ANYTHING
        : new Condition.Within(column, new Bound(low, true), new Bound(high, true));
  }

  static @Nullable String nameOf(JsonNode expression) {
    JsonNode path = expression.path("column_names");
    return path.size() == 1 ? path.get(0).asText() : null;
  }

  private int columnOf(JsonNode expression) {
    String name = nameOf(expression);
    return name == null ? -1 : positionOf(name);
  }

  private int positionOf(String name) {
    return isReadAsStored.test(name) ? file.indexOf(name) : -1;
  }

  private @Nullable Object constant(int column, JsonNode expression) {
    if (column < 0) {
      return null;
    }
    SqlType type = file.get(column).type();
    String castTo = expression.path("type_expr").path("type_name").asText();
    boolean plainCast = expression.path("type_expr").path("children").isEmpty();
    JsonNode literal = (castTo.isEmpty() ? expression : expression.path("child")).path("literal");
    String text = literal.path("text").asText();
    boolean quoted = literal.path("kind").asText().equals("STRING");
    boolean ownType =
        castTo.isEmpty()
            ? (type instanceof Exact
                ? literal.path("kind").asText().matches("INTEGER|NUMERIC")
                : quoted)
            : quoted
                && plainCast
                && type instanceof Temporal
                && (castTo.equalsIgnoreCase("timestamp")
                    || (castTo.equalsIgnoreCase("date") && text.length() == 10));
    return ownType ? parse(column, text) : null;
  }

  /** Null unless the text is spelled so plainly that DuckDB cannot read it otherwise. */
  private @Nullable Object parse(int column, String text) {
    SqlType type = file.get(column).type();
    try {
      if (type == Plain.VARCHAR) {
        return text;
      } else if (type instanceof Exact exact && text.matches("-?\\d{1,19}(\\.\\d{1,18})?")) {
        var number = new BigDecimal(text);
        return number.scale() <= exact.scale() ? number : null;
      } else if (type instanceof Temporal && text.matches("\\d{4}-\\d\\d-\\d\\d")) {
        return LocalDate.parse(text).atStartOfDay();
      } else if (type instanceof Temporal && text.matches("[-\\d]{10}[ T]\\d\\d:\\d\\d:\\d\\d")) {
        return LocalDateTime.parse(text.replace(' ', 'T'));
      }
    } catch (DateTimeParseException leftToDuckDb) {
      return null;
    }
    return null;
  }

  /** The column, if the expression does nothing but compare one with constants; else null. */
  static @Nullable String comparedColumn(JsonNode expression) {
    if (!expression.path("type").asText().matches("COMPARE_.*|OPERATOR_IS_(NOT_)?NULL")) {
      return null;
    }
    List<JsonNode> variables =
        Stream.concat(
                Stream.of("left", "right", "input", "lower", "upper")
                    .filter(expression::has)
                    .map(expression::path),
                expression.path("children").valueStream())
            .filter(operand -> !operand.path("class").asText().equals("CONSTANT"))
            .toList();
    return variables.size() == 1 ? nameOf(variables.get(0)) : null;
  }
}
