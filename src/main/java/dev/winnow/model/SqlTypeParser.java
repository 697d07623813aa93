package dev.winnow.model;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns DuckDB's spelling of a type into its value. */
final class SqlTypeParser {
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d{1,2}),(\\d{1,2})\\)");
  private static final Pattern NESTED = Pattern.compile("(?s).*]|(STRUCT|MAP|UNION)\\(.*|VARIANT");
  private static final Map<String, SqlType> NAMED =
      Stream.<SqlType[]>of(
              SqlType.Integral.values(),
              SqlType.Floating.values(),
              SqlType.Temporal.values(),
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
    return NESTED.matcher(spelling).matches()
        ? new SqlType.Nested(spelling)
        : new SqlType.Other(spelling);
  }
}
