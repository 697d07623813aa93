package dev.winnow.query;

import dev.winnow.model.Column;
import dev.winnow.model.Condition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A name, and the fields and elements that an expression takes from it, as in {@code xs[1].id}.
 *
 * @param names as written, such as {@code data.box.xmin}; folded
 * @param steps what follows them: folded names of fields, and {@link Condition.LeafPath#ELEMENT}
 */
record Access(JsonNode reference, List<String> names, List<String> steps) {
  /** A call that maps each element of a list. */
  record Transform(Access list, String parameter, JsonNode body) {}

  /** Empty if the expression does anything else. */
  static Optional<Access> of(JsonNode expression) {
    String type = expression.path("type").asString("");
    if (type.equals("COLUMN_REF")) {
      return Optional.of(
          new Access(
              expression,
              expression
                  .path("column_names")
                  .valueStream()
                  .map(name -> Column.fold(name.asString("")))
                  .toList(),
              List.of()));
    }
    boolean isOperator = type.equals("STRUCT_EXTRACT") || type.equals("ARRAY_EXTRACT");
    List<JsonNode> operands =
        isOperator
            ? expression.path("children").valueStream().toList()
            : argumentsOf(expression, "struct_extract|list_extract|array_extract");
    JsonNode key = operands.size() == 2 ? operands.get(1).path("literal") : expression.path("");
    return switch (key.path("kind").asString("")) {
      case "STRING" ->
          of(operands.get(0)).map(inner -> inner.then(Column.fold(key.path("text").asString(""))));
      case "INTEGER" -> of(operands.get(0)).map(Access::element);
      default ->
          Optional.of(argumentsOf(expression, "unnest"))
              .filter(list -> list.size() == 1)
              .flatMap(list -> of(list.get(0)))
              .map(Access::element);
    };
  }

  /** Empty unless it is {@code list_transform} or an alias, of an access and with one parameter. */
  static Optional<Transform> transformOf(JsonNode call) {
    List<JsonNode> arguments = argumentsOf(call, "(list|array)_(transform|apply)|apply");
    JsonNode lambda = arguments.size() == 2 ? arguments.get(1) : call.path("");
    String parameter = PredicateExtractor.nameOf(lambda.path("lhs"));
    return parameter == null
        ? Optional.empty()
        : of(arguments.get(0))
            .map(list -> new Transform(list, Column.fold(parameter), lambda.path("expr")));
  }

  /** None unless it is a plain call of a function whose name matches. */
  static List<JsonNode> argumentsOf(JsonNode call, String names) {
    boolean fits =
        call.path("class").asString("").equals("FUNCTION")
            && call.path("schema").asString("").isEmpty()
            && Column.fold(call.path("function_name").asString("")).matches(names)
            && call.path("arguments")
                .valueStream()
                .allMatch(argument -> argument.path("name").asString("").isEmpty());
    return fits
        ? call.path("arguments").valueStream().map(argument -> argument.path("expression")).toList()
        : List.of();
  }

  Access element() {
    return then(Condition.LeafPath.ELEMENT);
  }

  private Access then(String step) {
    return then(List.of(step));
  }

  Access then(List<String> further) {
    return new Access(reference, names, Stream.concat(steps.stream(), further.stream()).toList());
  }

  /** Which of the names is the column, unless a column is named like the table. */
  int columnPosition() {
    return names.size() > 1 && names.get(0).equals("data") ? 1 : 0;
  }

  String column() {
    return names.get(columnPosition());
  }

  /** From the column on. */
  List<String> path() {
    return Stream.concat(names.stream().skip(columnPosition() + 1L), steps.stream()).toList();
  }
}
