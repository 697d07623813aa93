package dev.winnow.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns DuckDB's spelling of a type into its value. */
final class SqlTypeParser {
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d{1,2}),(\\d{1,2})\\)");
  private static final Pattern NESTED = Pattern.compile("(?s).*]|(STRUCT|MAP|UNION|TUPLE)\\(.*");
  private static final Pattern GEOMETRY = Pattern.compile("(?s)GEOMETRY(?:\\('(.*)'\\))?");

  /** Quoted text, or a word that ends a type. A field's name is followed by a space. */
  private static final Pattern QUOTED_OR_LEAF =
      Pattern.compile(
          "\"[^\"]*+\"|'[^']*+'|\\b(TIME(?:STAMP)? WITH TIME ZONE|[A-Z_]++)(?=[,)\\[])");

  private static final String STRUCT = "STRUCT(";
  private static final Pattern QUOTED_OR_PUNCTUATION =
      Pattern.compile("\"[^\"]*+\"|'[^']*+'|[(),]");
  private static final Pattern FIELD =
      Pattern.compile("(?s) ?(?:\"((?:[^\"]++|\"\")*+)\"|(\\S+)) (.*)");
  private static final Map<String, SqlType> NAMED =
      Stream.<SqlType[]>of(
              SqlType.Integral.values(),
              SqlType.Floating.values(),
              SqlType.Temporal.values(),
              SqlType.TimeOfDay.values(),
              SqlType.Plain.values())
          .flatMap(Stream::of)
          .collect(Collectors.toMap(SqlType::toString, type -> type));

  private SqlTypeParser() {}

  static SqlType parse(String spelling) {
    SqlType named = NAMED.get(spelling);
    if (named != null) {
      return named;
    }
    Matcher decimal = DECIMAL.matcher(spelling);
    if (decimal.matches()) {
      return new SqlType.Decimal(
          Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    Matcher geometry = GEOMETRY.matcher(spelling);
    if (geometry.matches()) {
      return new SqlType.Geometry(
          geometry.group(1) == null ? null : geometry.group(1).replace("''", "'"));
    }
    return NESTED.matcher(spelling).matches()
        ? new SqlType.Nested(spelling)
        : new SqlType.Other(spelling);
  }

  /** A nested type with each of its one-word leaves changed. */
  static SqlType mapLeaves(String spelling, UnaryOperator<SqlType> change) {
    return new SqlType.Nested(
        QUOTED_OR_LEAF
            .matcher(spelling)
            .replaceAll(found ->
                found.group(1) == null ? "$0" : change.apply(parse(found.group(1))).toString()));
  }

  static Schema fieldsOf(String spelling) {
    List<Column> fields = new ArrayList<>();
    for (String argument :
        spelling.startsWith(STRUCT) && spelling.endsWith(")")
            ? argumentsOf(spelling)
            : List.<String>of()) {
      Matcher field = FIELD.matcher(argument);
      if (field.matches()) {
        fields.add(
            new Column(
                field.group(1) != null ? field.group(1).replace("\"\"", "\"") : field.group(2),
                parse(field.group(3))));
      }
    }
    return new Schema(fields);
  }

  /** What stands between the commas in a type's outermost brackets. */
  static List<String> argumentsOf(String spelling) {
    List<String> arguments = new ArrayList<>();
    int depth = 0;
    int start = spelling.indexOf('(') + 1;
    for (Matcher mark = QUOTED_OR_PUNCTUATION.matcher(spelling); mark.find(); ) {
      depth += mark.group().equals("(") ? 1 : mark.group().equals(")") ? -1 : 0;
      if (depth == 0 || (depth == 1 && mark.group().equals(","))) {
        arguments.add(spelling.substring(start, mark.start()).strip());
        start = mark.end();
      }
    }
    return arguments;
  }
}
