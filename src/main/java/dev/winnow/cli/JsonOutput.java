package dev.winnow.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.winnow.support.Disk;
import dev.winnow.support.SafeText;
import java.nio.file.Path;

/** Spells results for {@code --json}: one line, with a record's names in snake case. */
final class JsonOutput {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .registerModule(
              new SimpleModule().addSerializer(Path.class, ToStringSerializer.instance));

  private JsonOutput() {}

  /** Escaping the remaining control characters leaves the JSON's meaning as it is. */
  static String of(Object result) {
    return SafeText.oneLine(Disk.get(() -> MAPPER.writeValueAsString(result)));
  }
}
