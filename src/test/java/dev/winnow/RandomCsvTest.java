package dev.winnow;

import static dev.winnow.testing.RandomFiles.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * CSV in random dialects, with random damage: every row is in the output or the rejects, or the
 * pull exits 6.
 */
class RandomCsvTest extends PullTest {
  private static final List<String> VALUES =
      List.of(
          "plain",
          "two words",
          "a,b",
          "a;b",
          "a|b",
          "a\tb",
          "say \"hi\"",
          "two\nlines",
          "C:\\temp",
          "é€",
          "'Tis",
          "#1",
          "x=1");

  private Random random;
  private String separator;
  private boolean backslashes;
  private boolean quotesAll;

  static IntStream seeds() {
    int first = Integer.getInteger("csv.first", 0);
    return IntStream.range(first, first + Integer.getInteger("csv.cases", 120));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRowIsAccountedFor(int seed) throws IOException {
    random = new Random(new Random(seed * 0x9E3779B97F4A7C15L).nextLong());
    separator = pick(random, List.of(",", ",", ";", "\t", "|"));
    backslashes = random.nextInt(5) == 0;
    quotesAll = random.nextInt(4) == 0;
    int width = 2 + random.nextInt(5);
    List<String> values =
        VALUES.stream().filter(value -> value.equals("plain") || random.nextInt(3) == 0).toList();
    String header =
        line(
            IntStream.range(0, width)
                .mapToObj(i -> i == 0 ? "id" : "field " + (char) ('a' + i))
                .toList());
    List<String> lines =
        new ArrayList<>(
            pick(
                random,
                List.of(
                    List.of(),
                    List.of(),
                    List.of("A title", ""),
                    List.of("A title" + separator.repeat(width - 1)))));
    lines.add(header);
    int count = pick(random, List.of(3, 20, 20, 3000));
    Set<Integer> damaged =
        random.ints(random.nextInt(3), 0, count).boxed().collect(Collectors.toSet());
    Map<String, String> sound = new TreeMap<>();
    for (int row = 0; row < count; row++) {
      List<String> cells = new ArrayList<>(List.of("r" + row + "."));
      while (cells.size() < width) {
        cells.add(pick(random, values));
      }
      lines.add(damaged.contains(row) ? damage(cells) : line(cells));
      sound.put(cells.get(0), damaged.contains(row) ? null : String.join("|", cells));
      if (random.nextInt(count * 2) == 0) {
        lines.add(pick(random, List.of("", header, separator.repeat(width - 1))));
      }
    }
    String ending = pick(random, List.of("\n", "\r\n"));
    String text =
        (random.nextInt(5) == 0 ? "\uFEFF" : "")
            + String.join(ending, lines)
            + (random.nextBoolean() ? ending : "");
    check(
        write("a.csv", text),
        sound,
        "seed " + seed + ":\n" + text.substring(0, Math.min(text.length(), 600)));
  }

  private void check(Path file, Map<String, String> sound, String about) throws IOException {
    Path rejects = temp.resolve("rejects.csv");
    Run run =
        Run.winnow(
            "fetch",
            "--files",
            file,
            "--out",
            out,
            random.nextInt(4) == 0 ? List.of() : List.of("--rejects", rejects));
    if (run.exit() != 0) {
      assertThat(run.exit()).as("%s%n%s", about, run.err()).isEqualTo(6);
      assertThat(run.err()).as(about).contains("--csv");
      assertThat(
              sound.containsValue(null) || run.err().matches("(?s).*(Say which|escape nothing).*"))
          .as("%s%nis sound, but: %s", about, run.err())
          .isTrue();
      return;
    }
    Map<String, String> found =
        pulled("*").stream()
            .collect(
                Collectors.toMap(
                    row -> row.replaceFirst("(?s)^\"?(r\\d+\\.).*", "$1"), row -> row));
    String rejected = Files.exists(rejects) ? Files.readString(rejects) : "";
    sound.forEach((id, row) -> {
      if (row != null && !rejected.contains(id)) {
        assertThat(found.get(id)).as(about).isEqualTo(row);
      }
      assertThat(found.containsKey(id))
          .as("%s%n%s is in one of the two", about, id)
          .isNotEqualTo(rejected.contains(id));
    });
    assertThat(sound.keySet()).as(about).containsAll(found.keySet());
  }

  private String damage(List<String> cells) {
    List<String> spelled = new ArrayList<>(cells.stream().map(this::cell).toList());
    int at = 1 + random.nextInt(cells.size() - 1);
    switch (random.nextInt(5)) {
      case 0 -> spelled.remove(at);
      case 1 -> spelled.add(at, "extra");
      case 2 -> spelled.set(at, "\"open");
      case 3 -> spelled.set(at, "\"closed\" early");
      default -> spelled.set(at, "6\" sub");
    }
    return String.join(separator, spelled);
  }

  private String line(List<String> cells) {
    return cells.stream().map(this::cell).collect(Collectors.joining(separator));
  }

  private String cell(String value) {
    if (!quotesAll && Stream.of(separator, "\"", "\n").noneMatch(value::contains)) {
      return value;
    }
    return '"' + value.replace("\"", backslashes ? "\\\"" : "\"\"") + '"';
  }
}
