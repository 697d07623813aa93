package dev.winnow.query;

import dev.winnow.model.Column;
import dev.winnow.model.Condition;
import dev.winnow.model.Condition.Bound;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Predicate pushdown: finds in a filter the comparisons of a column, a struct's field or a list's
 * element with constants of its own type.
 */
final class PredicateExtractor {
  private record Operand(Condition.LeafPath leaf, SqlType type) {}

  private final Schema file;
  private final Predicate<String> isReadAsStored;

  /** {@code isReadAsStored} is false for a column that is cast, whose statistics prove nothing. */
  PredicateExtractor(Schema file, Predicate<String> isReadAsStored) {
    this.file = file;
    this.isReadAsStored = isReadAsStored;
  }

  Condition ofAll(List<JsonNode> terms) {
    return allOf(terms.stream().map(this::of).toList());
  }

  private Condition of(JsonNode filter) {
    String type = filter.path("type").asString("");
    List<JsonNode> children = filter.path("children").valueStream().toList();
    return switch (type) {
      case "CONJUNCTION_AND" -> ofAll(children);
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
      case "OPERATOR_IS_NOT_NULL" ->
          operandOf(children.get(0))
              .<Condition>map(operand -> new Condition.Within(operand.leaf(), null, null))
              .orElse(Condition.ANYTHING);
      case "OPERATOR_IS_NULL" ->
          operandOf(children.get(0))
              .filter(operand -> !isInList(operand.leaf()))
              .<Condition>map(operand -> new Condition.IsNull(operand.leaf()))
              .orElse(Condition.ANYTHING);
      case "FUNCTION" -> containment(filter).orElseGet(() -> prefix(filter));
      default -> Condition.ANYTHING;
    };
  }

  /**
   * A lower bound takes the upper bound of its fellow, since for floats only both together prove
   * anything.
   */
  private static Condition allOf(List<Condition> parts) {
    Map<Condition.LeafPath, Bound> highs = new HashMap<>();
    for (Condition part : parts) {
      if (part instanceof Condition.Within within
          && within.high() != null
          && !isInList(within.leaf())) {
        highs.put(within.leaf(), within.high());
      }
    }
    return new Condition.All(
        parts.stream()
            .map(part ->
                part instanceof Condition.Within within && within.high() == null
                    ? new Condition.Within(within.leaf(), within.low(), highs.get(within.leaf()))
                    : part)
            .toList());
  }

  /** Two tests of such a path may be of different elements, and a missing element reads as null. */
  private static boolean isInList(Condition.LeafPath leaf) {
    return leaf.steps().contains(Condition.LeafPath.ELEMENT);
  }

  /** {@code list_contains}, of a list or of a field of its elements. */
  private Optional<Condition> containment(JsonNode call) {
    List<JsonNode> arguments = Access.argumentsOf(call, "(list|array)_(contains|has)|contains");
    if (arguments.size() != 2) {
      return Optional.empty();
    }
    return Access.of(arguments.get(0))
        .map(Access::element)
        .or(() ->
            Access.transformOf(arguments.get(0))
                .flatMap(transform ->
                    Access.of(transform.body())
                        .filter(body ->
                            body.columnPosition() == 0
                                && body.column().equals(transform.parameter()))
                        .map(body -> transform.list().element().then(body.path()))))
        .flatMap(this::operandOf)
        .map(operand ->
            within(
                operand,
                constant(operand.type(), arguments.get(1)),
                constant(operand.type(), arguments.get(1))));
  }

  private Condition compare(String type, JsonNode left, JsonNode right) {
    boolean flipped = operandOf(left).isEmpty();
    Operand operand = operandOf(flipped ? right : left).orElse(null);
    Object value = operand == null ? null : constant(operand.type(), flipped ? left : right);
    if (operand == null || value == null) {
      return Condition.ANYTHING;
    }
    var bound = new Bound(value, type.contains("EQUAL"));
    boolean equal = type.equals("COMPARE_EQUAL");
    boolean below = type.contains("LESS") != flipped;
    return new Condition.Within(
        operand.leaf(), equal || !below ? bound : null, equal || below ? bound : null);
  }

  private Condition between(JsonNode input, JsonNode lower, JsonNode upper) {
    return operandOf(input)
        .map(operand ->
            within(operand, constant(operand.type(), lower), constant(operand.type(), upper)))
        .orElse(Condition.ANYTHING);
  }

  /** One item of another type changes how all are compared, and then nothing is proven. */
  private Condition in(JsonNode input, List<JsonNode> items) {
    return new Condition.Any(items.stream().map(item -> between(input, item, item)).toList());
  }

  /** {@code LIKE 'abc%'} and {@code starts_with} are the text from abc up to abd. */
  private Condition prefix(JsonNode call) {
    String function = Column.fold(call.path("function_name").asString(""));
    List<JsonNode> arguments = Access.argumentsOf(call, "~~|\\^@|starts_with|prefix");
    Operand operand = arguments.size() == 2 ? operandOf(arguments.get(0)).orElse(null) : null;
    if (operand == null
        || operand.type() != Plain.VARCHAR
        || !(constant(Plain.VARCHAR, arguments.get(1)) instanceof String pattern)) {
      return Condition.ANYTHING;
    }
    String start = function.equals("~~") ? pattern.split("[%_\\\\]", 2)[0] : pattern;
    // A shorter prefix holds all that a longer one does, and the next ASCII letter is the next
    // byte.
    int end = start.length();
    while (end > 0 && start.charAt(end - 1) >= 0x7f) {
      end--;
    }
    return new Condition.Within(
        operand.leaf(),
        new Bound(start, true),
        end == 0
            ? null
            : new Bound(start.substring(0, end - 1) + (char) (start.charAt(end - 1) + 1), false));
  }

  /**
   * A column, or the field that follows it in the path, lies between two values, as DuckDB prints
   * them.
   */
  Condition between(List<String> path, String low, String high) {
    return operandAt(path.get(0), path.stream().skip(1).map(Column::fold).toList())
        .map(operand -> within(operand, parse(operand.type(), low), parse(operand.type(), high)))
        .orElse(Condition.ANYTHING);
  }

  /** The named column holds a time on one of the days from {@code first} to {@code last}. */
  Condition during(String name, LocalDate first, LocalDate last) {
    return operandAt(name, List.of())
        .filter(operand ->
            operand.type() instanceof Temporal
                && !(first.equals(Dates.FIRST) && last.equals(Dates.LAST)))
        .<Condition>map(operand ->
            new Condition.Within(
                operand.leaf(),
                first.equals(Dates.FIRST) ? null : new Bound(first.atStartOfDay(), true),
                last.equals(Dates.LAST) ? null : new Bound(last.plusDays(1).atStartOfDay(), false)))
        .orElse(Condition.ANYTHING);
  }

  private static Condition within(Operand operand, @Nullable Object low, @Nullable Object high) {
    return low == null || high == null
        ? Condition.ANYTHING
        : new Condition.Within(operand.leaf(), new Bound(low, true), new Bound(high, true));
  }

  static @Nullable String nameOf(JsonNode expression) {
    JsonNode path = expression.path("column_names");
    return path.size() == 1 ? path.get(0).asString("") : null;
  }

  private Optional<Operand> operandOf(JsonNode expression) {
    return Access.of(expression).flatMap(this::operandOf);
  }

  private Optional<Operand> operandOf(Access access) {
    // With a column named like the table, data.x could be either's.
    return access.columnPosition() > 0 && file.has("data")
        ? Optional.empty()
        : operandAt(access.column(), access.path());
  }

  private Optional<Operand> operandAt(String column, List<String> path) {
    Optional<SqlType> type =
        Optional.of(column).filter(isReadAsStored).flatMap(file::find).map(Column::type);
    for (String step : path) {
      type =
          type.filter(Nested.class::isInstance)
              .map(Nested.class::cast)
              .flatMap(above ->
                  step.equals(Condition.LeafPath.ELEMENT)
                      ? above.element()
                      : above.fields().find(step).map(Column::type));
    }
    return type.map(
        found -> new Operand(new Condition.LeafPath(file.indexOf(column), path), found));
  }

  private static @Nullable Object constant(SqlType type, JsonNode expression) {
    String castTo = expression.path("type_expr").path("type_name").asString("");
    boolean plainCast = expression.path("type_expr").path("children").isEmpty();
    JsonNode literal = (castTo.isEmpty() ? expression : expression.path("child")).path("literal");
    String text = literal.path("text").asString("");
    boolean quoted = literal.path("kind").asString("").equals("STRING");
    boolean ownType =
        castTo.isEmpty()
            ? (type.isNumber()
                ? literal.path("kind").asString("").matches("INTEGER|NUMERIC")
                : quoted)
            : quoted
                && plainCast
                && type instanceof Temporal
                && (castTo.equalsIgnoreCase("timestamp")
                    || (castTo.equalsIgnoreCase("date") && text.length() == 10));
    return ownType ? parse(type, text) : null;
  }

  /** Null unless the text is spelled so plainly that DuckDB cannot read it otherwise. */
  private static @Nullable Object parse(SqlType type, String text) {
    try {
      if (type == Plain.VARCHAR) {
        return text;
      } else if (type instanceof Exact exact && text.matches("-?\\d{1,19}(\\.\\d{1,18})?")) {
        var number = new BigDecimal(text);
        return number.scale() <= exact.scale() ? number : null;
      } else if (type instanceof Floating
          && text.matches("-?\\d{1,18}(\\.\\d{1,18})?([eE][-+]?1?\\d)?")) {
        return new BigDecimal(text);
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
    if (!expression.path("type").asString("").matches("COMPARE_.*|OPERATOR_IS_(NOT_)?NULL")) {
      return null;
    }
    List<JsonNode> variables =
        Stream.concat(
                Stream.of("left", "right", "input", "lower", "upper")
                    .filter(expression::has)
                    .map(expression::path),
                expression.path("children").valueStream())
            .filter(operand -> !operand.path("class").asString("").equals("CONSTANT"))
            .toList();
    return variables.size() == 1 ? nameOf(variables.get(0)) : null;
  }
}
