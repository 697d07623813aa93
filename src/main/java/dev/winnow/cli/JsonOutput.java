package dev.winnow.cli;

import dev.winnow.support.SafeText;
import java.nio.file.Path;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Spells results for {@code --json}: one line, with a record's names in snake case. */
final class JsonOutput {
  private static final JsonMapper MAPPER =
      JsonMapper.builderWithJackson2Defaults()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .addModule(new SimpleModule().addSerializer(Path.class, ToStringSerializer.instance))
          .build();

  private JsonOutput() {}

  /** Escaping the remaining control characters leaves the JSON's meaning as it is. */
  static String of(Object result) {
    return SafeText.oneLine(MAPPER.writeValueAsString(result));
  }
}
