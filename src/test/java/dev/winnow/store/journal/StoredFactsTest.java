package dev.winnow.store.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.support.Digest;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What state folders hold, which no renaming may change. */
class StoredFactsTest {
  @Test
  void everyFieldOfAnEntryHasItsNamePinned() {
    Set<Class<?>> seen = new HashSet<>();
    Stream.of(JournalEntry.class.getPermittedSubclasses())
        .forEach(entry -> assertPinned(entry, seen));
    assertPinned(Column.class, seen);
    assertThat(seen).contains(FileId.class, OutputFile.class);
  }

  private static void assertPinned(Type type, Set<Class<?>> seen) {
    if (type instanceof ParameterizedType generic) {
      Stream.of(generic.getActualTypeArguments()).forEach(argument -> assertPinned(argument, seen));
    } else if (type instanceof Class<?> stored
        && stored.isRecord()
        && stored != Dates.class
        && seen.add(stored)) {
      for (RecordComponent field : stored.getRecordComponents()) {
        assertThat(field.getAccessor().getAnnotation(JsonProperty.class))
            .as("%s in %s", field, stored)
            .isNotNull();
        assertPinned(field.getGenericType(), seen);
      }
    }
  }

  @Test
  void fingerprintsAndShardNumbersStayAsTheyWere() {
    var file = new FileId("2024-01-01", "a.csv", 23, "2023-11-14T22:13:20Z");
    assertThat(file).hasToString("2024-01-01/a.csv");
    assertThat(file.fingerprint()).isEqualTo("2dd4d8717f6263b9");
    assertThat(Digest.of("n exact/0")).isEqualTo("441b1dab6adf37a9");
    // The published check values of CRC-32C and CRC-32.
    assertThat(Digest.of("123456789".getBytes(US_ASCII))).isEqualTo("e3069283" + "cbf43926");
  }
}
