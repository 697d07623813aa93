package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.WinnowException.Category;
import dev.winnow.app.DryRun;
import dev.winnow.app.Pull;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failure;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Service;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class LibraryTest extends PullTest {
  private FetchRequest.Builder request() {
    return FetchRequest.builder()
        .environment(Map.of())
        .dataset(service.http.url())
        .apiKey(service.http.key())
        .out(out);
  }

  private static void assertFails(Category category, ThrowingCallable run) {
    assertThatThrownBy(run)
        .isInstanceOfSatisfying(
            WinnowException.class, e -> assertThat(e.category()).isEqualTo(category));
  }

  @Test
  void runsARequestAndReportsProgress() {
    putDays(1, 3, 8);
    List<Progress> reports = new CopyOnWriteArrayList<>();
    var listener =
        new FetchListener() {
          @Override
          public void onProgress(Progress progress) {
            reports.add(progress);
          }
        };
    FetchRequest request =
        request().from("2024-01-02").where(TENNESSEE).partitionBy(List.of("city")).build();
    FetchResult result = new Fetch(request, listener).run();
    assertThat(result.complete()).isTrue();
    assertThat(result.rows()).isEqualTo(4).isEqualTo(reports.get(reports.size() - 1).rows());
    assertPulled("id, city", TENNESSEE + " AND day > '2024-01-01'");
    assertThat(request.settings().toString()).doesNotContain(service.http.key());
  }

  @Test
  void cancellingEndsARequestInFlightAndFreesTheFolder() {
    putDays(1, 3, 8);
    var fetch = new Fetch(request().build());
    service.onFile =
        exchange -> {
          fetch.cancel();
          new CountDownLatch(1).await();
          return false;
        };
    assertFails(Category.CANCELLED, fetch::run);
    service.onFile = exchange -> false;
    assertThat(new Fetch(request().build()).run().rows()).isEqualTo(24);
  }

  @Test
  void interruptingTheThreadCancelsAndKeepsItsFlag() {
    Thread caller = Thread.currentThread();
    service.onApi =
        exchange -> {
          if (exchange.getRequestURI().getPath().endsWith("/metadata")) {
            caller.interrupt();
          }
          new CountDownLatch(1).await();
          return false;
        };
    assertFails(Category.CANCELLED, new Fetch(request().build())::run);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void everyFailureIsOneExceptionWithACategory() {
    putDays(1, 1, 8);
    assertFails(Category.REQUEST, () -> request().from("01/02/2024"));
    assertFails(Category.REQUEST, new Fetch(request().select("nope").build())::run);
    assertFails(Category.ACCESS, new Fetch(request().apiKey("wrong").build())::run);
    assertFails(Category.FOLDER, new Fetch(request().out(write("file", "")).build())::run);
  }

  @Test
  void withdrawnRowsAreRefusedKeptOrRemoved() {
    Service.File withdrawn = putDays(1, 2, 8).get(0);
    new Fetch(request().build()).run();
    service.remove(withdrawn);
    assertFails(Category.FOLDER, new Fetch(request().build())::run);
    assertThat(new Fetch(request().build()).estimate().notes())
        .singleElement()
        .asString()
        .contains("2024-01-01");
    assertThat(new Fetch(request().withdrawn(FetchRequest.Withdrawn.KEEP).build()).run().rows())
        .isEqualTo(16);
    FetchResult removed =
        new Fetch(request().withdrawn(FetchRequest.Withdrawn.REMOVE).build()).run();
    assertThat(List.of(removed.rows(), removed.filesWithdrawn())).containsExactly(8L, 1L);
  }

  @Test
  void theApiHasWhatTheCommandLineHas() {
    assertThat(namesOf(FetchResult.class)).isEqualTo(namesOf(Pull.Report.class));
    assertThat(namesOf(FetchEstimate.class)).isEqualTo(namesOf(DryRun.Report.class));
    assertThat(Stream.of(Category.values()).map(Enum::name))
        .containsExactlyElementsOf(Stream.of(Failure.Category.values()).map(Enum::name).toList());
    assertThat(optionsOf(FetchRequest.Builder.class))
        .isEqualTo(
            optionsOf(SettingsBuilder.class).stream()
                .filter(name -> !name.equals("distrustDataset"))
                .toList());
  }

  private static List<String> namesOf(Class<?> record) {
    return Stream.of(record.getRecordComponents()).map(RecordComponent::getName).toList();
  }

  private static List<String> optionsOf(Class<?> builder) {
    return Stream.of(builder.getMethods()).map(method -> method.getName()).sorted().toList();
  }
}
