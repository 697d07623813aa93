package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.TypedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's table of types is complete, and true. */
class TypeTableTest extends PullTest {
  static Set<String> types() {
    return TypedFiles.all().keySet();
  }

  @Test
  void itHasEveryPhysicalAndLogicalTypeOfTheFormat() {
    assertThat(TypedFiles.documented().keySet()).containsExactlyElementsOf(types());
    assertThat(types().stream().map(name -> name.split("[(,]", 2)[0]))
        .containsAll(
            Stream.concat(Stream.of(Type.values()), Stream.of(LogicalType._Fields.values()))
                .map(Enum::name)
                .toList());
  }

  @ParameterizedTest
  @MethodSource("types")
  void aValueIsReadAndWrittenAsItSays(String type) {
    TypedFiles.Sample sample = TypedFiles.all().get(type);
    Path file = write("a.parquet", sample.file().get());
    Run.winnow("fetch", "--files", file, "--select", "v", "--out", out).succeeds();
    Path saved = temp.resolve("saved.parquet");
    Run.winnow("query", file, "SELECT v FROM data", "--out", saved).succeeds();
    for (Path result : List.of(outputFiles().get(0), saved)) {
      assertThat(Oracle.rows("FROM '" + result + "'")).containsExactly(sample.shown());
    }
    Map<String, String> row = TypedFiles.documented().get(type);
    assertThat(List.of(typeIn(file), typeIn(out), typeIn(saved)))
        .containsExactly(row.get("Read as"), row.get("Written as"), row.get("Written as"));
  }

  private static String typeIn(Path data) {
    return Run.winnow("schema", data, "--json")
        .succeeds()
        .json()
        .at("/columns/0/type")
        .asString()
        .replaceFirst("^GEOMETRY.*", "GEOMETRY")
        .replace(" WITH TIME ZONE", "TZ");
  }
}
