package dev.winnow.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.store.journal.Journal;
import dev.winnow.support.Failure;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The state folder's format, and its recovery from states that are too brief to kill a process in.
 */
class StateTest extends PullTest {
  private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");

  private Path journal() {
    return state().resolve("journal");
  }

  private void copy(Path from, Path to) throws IOException {
    for (Path file : filesIn(from)) {
      Path target = to.resolve(from.relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
  }

  /** It holds two published days, and a third that a shard has staged. */
  @Test
  void aFolderOfFormat1OpensWholeAndIsContinued() throws IOException {
    copy(FORMAT_1, temp);
    for (int day = 1; day <= 4; day++) {
      service.put(
          "2024-01-0" + day,
          "a.csv",
          ("zip,n\n01001," + day + "\n37201,-" + day + "\n").getBytes(UTF_8));
    }
    assertThat(
            Run.winnow(
                    "query",
                    out,
                    "SELECT zip, n FROM data ORDER BY n",
                    "--format",
                    "csv",
                    "--allow-incomplete")
                .lines())
        .containsExactly("zip,n", "37201,-2", "37201,-1", "01001,1", "01001,2");
    fetch("--where", "n <> 0", "--partition-by", "zip").succeeds();
    assertThat(service.distinctFilesRequested()).containsExactly("2024-01-04/a.csv");
    assertThat(pulled("DISTINCT zip, sum(n) OVER (PARTITION BY zip)"))
        .containsExactly("01001|10", "37201|-10");
    verify().succeeds();
  }

  @Test
  void aTornLastLineNeverCounted() throws IOException {
    putDays(1, 1, 8);
    fetch().succeeds();
    Files.writeString(journal(), "0badf00d {\"op\":\"sta", APPEND);
    verify().succeeds();
    putDays(2, 2, 8);
    fetch().succeeds();
    assertPulled("id", "true");
    verify().succeeds();
  }

  @Test
  void aNewerFormatIsRefusedUntouched() throws IOException {
    putDays(1, 1, 8);
    fetch().succeeds();
    String newer = Files.readString(journal()).replace("journal 2", "journal 3");
    Files.writeString(journal(), newer);
    fetch("--overwrite").exits(5, "newer winnow");
    assertThat(journal()).hasContent(newer);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"op\":\"later\"}", "{\"op\":\"moved\",\"later\":1}"})
  void anEntryOrFieldOfALaterReleaseIsRefusedAsNewer(String entry) throws IOException {
    putDays(1, 1, 8);
    fetch().succeeds();
    Files.writeString(journal(), Journals.signed(entry) + "\n", APPEND);
    fetch().exits(5, "newer winnow");
  }

  @Test
  void aJournalCannotNameAFileOutsideTheFolder() throws IOException {
    putDays(1, 1, 8);
    fetch().succeeds();
    Path mine = write("thesis.txt", "mine");
    String intent =
        "{\"op\":\"publish\",\"published\":\"\",\"forgotten\":\"\",\"lost\":\"\",\"layout\":{\"schema\":[],\"keys\":[]},\"added\":[],\"removed\":[\"../thesis.txt\"]}";
    Files.writeString(journal(), Journals.signed(intent) + "\n", APPEND);
    fetch().exits(6, "journal");
    assertThat(mine).exists();
  }

  @Test
  void aDamagedJournalIsRefusedOrReadAsAnEarlierState() throws IOException {
    putDays(1, 3, 8);
    fetch("--partition-by", "city").succeeds();
    byte[] sound = Files.readAllBytes(journal());
    List<String> lines = Files.readAllLines(journal());
    var random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
      if (trial % 2 == 0) {
        byte[] damaged =
            Arrays.copyOf(sound, trial % 4 == 0 ? sound.length : 1 + random.nextInt(sound.length));
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
        Files.write(journal(), damaged);
      } else {
        // With a checksum to match, so that the damage reaches the parser.
        List<String> damaged = new ArrayList<>(lines);
        int line = 1 + random.nextInt(lines.size() - 1);
        var json = new StringBuilder(lines.get(line).substring(9));
        json.setCharAt(random.nextInt(json.length()), "09-+\"x[{,:".charAt(random.nextInt(10)));
        damaged.set(line, Journals.signed(json.toString()));
        Files.writeString(journal(), String.join("\n", damaged) + "\n");
      }
      try {
        assertThat(new Journal(journal()).state().files()).hasSizeLessThanOrEqualTo(3);
      } catch (Failure e) {
        assertThat(e.category()).isIn(Failure.Category.DATA, Failure.Category.FOLDER);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  void aDamagedStagedFileIsReadAgain() throws IOException {
    putDays(1, 3, 8);
    fetch("--shard", "0/1").succeeds();
    Files.writeString(
        filesIn(state()).stream()
            .filter(file -> file.toString().endsWith(".parquet"))
            .findFirst()
            .orElseThrow(),
        "rot");
    assertThat(fetch("--json").succeeds().number("files_read")).isPositive();
    assertPulled("id", "true");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aSwapThatStoppedAfterAnyStepIsFinished(int steps) throws IOException {
    putDays(1, 2, 8);
    fetch().succeeds();
    command("fetch", "--where", TENNESSEE, "--out", temp.resolve("next")).succeeds();
    for (String name : List.of("next", "next.winnow")) {
      Files.move(temp.resolve(name), state().resolve(name));
    }
    List<List<Path>> moves =
        List.of(
            List.of(state().resolve("next.winnow/journal"), state().resolve("journal.next")),
            List.of(out, state().resolve("old")),
            List.of(state().resolve("next"), out),
            List.of(state().resolve("journal.next"), journal()));
    for (List<Path> move : moves.subList(0, steps)) {
      Files.move(move.get(0), move.get(1), REPLACE_EXISTING);
    }
    assertThat(fetch("--where", TENNESSEE, "--json").succeeds().number("files_read")).isZero();
    assertPulled("id", TENNESSEE);
    assertThat(state().resolve("old")).doesNotExist();
    verify().succeeds();
  }
}
