package dev.winnow.sync;

import static dev.winnow.testing.RandomFiles.pick;
import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.app.App;
import dev.winnow.app.Tuning;
import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import dev.winnow.support.Failure.Category;
import dev.winnow.sync.ModelSource.Row;
import dev.winnow.testing.Details;
import dev.winnow.testing.InstantClock;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded sequences of source changes and runs. After every exit 0 the folder holds the model's
 * rows, no row ever leaves unasked, and one command always finishes the folder.
 */
class SyncModelTest extends PullTest {
  private static final int STEPS = 7;

  /** Every row group is a split, every staged file a wave, and no retry waits. */
  private static final Tuning TINY_WAVES =
      new Tuning(new InstantClock(), new WaveSchedule.Thresholds(0, 0, 0, 1), 0, 1);

  private final List<String> history = new ArrayList<>();
  private Random random;
  private ModelSource source;
  private ModelFolder model;
  private boolean filtersOnV;
  private List<String> partitionBy;

  static IntStream seeds() {
    int first = Integer.getInteger("model.first", 0);
    return IntStream.range(first, first + Integer.getInteger("model.sequences", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theFolderHoldsTheModelsRows(int seed) throws IOException {
    random = new Random(new Random(seed * 0x9E3779B97F4A7C15L).nextLong());
    source = new ModelSource(service, random);
    filtersOnV = random.nextBoolean();
    partitionBy =
        pick(random, List.of(List.of("partition_key"), List.of("city"), List.<String>of()));
    model = new ModelFolder(source, filtersOnV);
    service.http.setPageSize(pick(random, List.of(2, 500)));
    history.add("filter " + filtersOnV + ", by " + partitionBy + ", " + source.listed());
    try {
      for (int step = 0; step < STEPS; step++) {
        for (int changes = step == 0 ? 0 : random.nextInt(3); changes > 0; changes--) {
          history.add(source.change());
        }
        deleteSometimes();
        runAnyCommand();
      }
      history.add("the finishing run");
      assertThat(fetchAndCheck(ModelSource.DAYS, Withdrawn.REMOVE)).isNull();
      assertThat(model.rows())
          .extracting(Row::origin)
          .containsAll(source.listed().stream().map(ModelSource.File::number).toList());
      verify().succeeds();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "seed " + seed + ": " + e + "\nafter:\n" + String.join("\n", history), e);
    }
  }

  private void deleteSometimes() throws IOException {
    int choice = random.nextInt(30);
    List<Path> files = outputFiles();
    if (choice == 0) {
      history.add("delete the folder");
      Disk.deleteTree(out);
      model = new ModelFolder(source, filtersOnV);
    } else if (choice < 4 && !files.isEmpty()) {
      Path file = files.get(choice * files.size() / 4);
      history.add("delete " + out.relativize(file));
      Files.delete(file);
      model.afterDeletion(rowsInFolder());
    }
  }

  private void runAnyCommand() {
    int first = random.nextInt(ModelSource.DAYS.size());
    List<LocalDate> days =
        random.nextInt(3) == 0
            ? ModelSource.DAYS
            : ModelSource.DAYS.subList(
                first, first + 1 + random.nextInt(ModelSource.DAYS.size() - first));
    Withdrawn choice =
        pick(
            random,
            List.of(
                Withdrawn.STOP, Withdrawn.STOP, Withdrawn.KEEP, Withdrawn.KEEP, Withdrawn.REMOVE));
    String kind =
        pick(
            random,
            List.of(
                "fetch",
                "fetch",
                "fetch",
                "fetch",
                "fetch",
                "kill",
                "kill",
                "kill",
                "shard",
                "sample",
                "fail",
                "overwrite"));
    history.add(kind + " " + days.get(0) + " to " + days.get(days.size() - 1) + ", " + choice);
    SettingsBuilder request = request(days, choice);
    switch (kind) {
      case "fetch" -> fetchAndCheck(days, choice);
      case "overwrite" -> {
        assertThat(run(request.overwrite(), () -> {})).isNull();
        model = new ModelFolder(source, filtersOnV);
        model.afterFinishedRun(rowsInFolder(), Set.copyOf(days), choice);
      }
      case "kill" -> kill(request, 1 + random.nextInt(12), choice);
      case "shard" -> runUnfinished(request.shard(random.nextInt(2), 2), choice);
      case "sample" -> runUnfinished(request.sample(1 + random.nextInt(2)), choice);
      default -> {
        Service.File broken = pick(random, source.listed()).served();
        service.onFile =
            exchange -> service.fileOf(exchange).equals(broken) && refuse(exchange, 500);
        runUnfinished(request, choice, Category.INCOMPLETE);
        service.onFile = exchange -> false;
      }
    }
  }

  private Category fetchAndCheck(List<LocalDate> days, Withdrawn choice) {
    Category failure = run(request(days, choice), () -> {});
    if (failure == null) {
      model.afterFinishedRun(rowsInFolder(), Set.copyOf(days), choice);
    } else {
      checkUnfinished(failure, choice);
    }
    return failure;
  }

  private void runUnfinished(SettingsBuilder request, Withdrawn choice, Category... expected) {
    checkUnfinished(run(request, () -> {}), choice, expected);
  }

  private void checkUnfinished(Category failure, Withdrawn choice, Category... expected) {
    if (failure != null && !List.of(expected).contains(failure)) {
      assertThat(failure).isEqualTo(Category.FOLDER);
      assertThat(choice != Withdrawn.REMOVE && model.hasWithdrawnRows())
          .as("a reason to stop")
          .isTrue();
    }
    model.afterUnfinishedRun(rowsInFolder(), choice);
  }

  /**
   * Puts the folders back as they were just after a journal entry, while the store's lock kept
   * every other thread from changing them. A run that cannot list then does the recovery.
   */
  private void kill(SettingsBuilder request, int entries, Withdrawn choice) {
    Path image = temp.resolve("image");
    var left = new AtomicInteger(entries);
    Category failure =
        run(
            request,
            () -> {
              if (left.decrementAndGet() == 0) {
                Stream.of(out, state())
                    .forEach(folder -> copyTree(folder, image.resolve(folder.getFileName())));
              }
            });
    if (left.get() <= 0) {
      for (Path folder : List.of(out, state())) {
        Disk.deleteTree(folder);
        copyTree(image.resolve(folder.getFileName()), folder);
      }
      Disk.deleteTree(image);
      service.onApi =
          exchange ->
              exchange.getRequestURI().getPath().endsWith("/files") && refuse(exchange, 500);
      assertThat(run(request, () -> {})).isEqualTo(Category.INCOMPLETE);
      service.onApi = exchange -> false;
    }
    checkUnfinished(failure, choice);
  }

  private static void copyTree(Path from, Path to) {
    String[] names = from.toFile().list();
    if (names != null) {
      Disk.folder(to);
      Stream.of(names)
          .filter(name -> !name.equals("scratch"))
          .forEach(name -> copyTree(from.resolve(name), to.resolve(name)));
      return;
    }
    try {
      Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
    } catch (IOException gone) {
      // Another thread has deleted a staged file that no entry names.
    }
  }

  private SettingsBuilder request(List<LocalDate> days, Withdrawn choice) {
    var request =
        new SettingsBuilder()
            .environment(service.environment())
            .dataset(service.http.url())
            .out(out)
            .partitionBy(partitionBy)
            .withdrawn(choice)
            .retries(0)
            .threads(1)
            .maxConnections(2);
    if (days.size() < ModelSource.DAYS.size()) {
      request.from(days.get(0).toString()).to(days.get(days.size() - 1).toString());
    }
    return filtersOnV ? request.where("CAST(v AS VARCHAR) <> '2'") : request;
  }

  /** Null for exit 0. */
  private Category run(SettingsBuilder request, Runnable afterEntry) {
    var listener =
        new Details(message -> {
          if (message.startsWith("journal: ")) {
            afterEntry.run();
          }
        });
    try {
      history.add("  " + new App(request.build(), listener, TINY_WAVES).fetch().notes());
      return null;
    } catch (Failure failure) {
      history.add(
          "  "
              + failure.getMessage()
              + (failure.category() == Category.INTERNAL ? List.of(failure.getStackTrace()) : ""));
      return failure.category();
    }
  }

  private List<Row> rowsInFolder() {
    List<String> lines = outputFiles().isEmpty() ? List.of() : pulled("id, origin, day, v");
    return ModelFolder.sorted(
        lines.stream()
            .map(line -> line.split("\\|"))
            .map(cells ->
                new Row(
                    Long.parseLong(cells[0]),
                    Integer.parseInt(cells[1]),
                    LocalDate.parse(cells[2]),
                    cells[3])));
  }
}
