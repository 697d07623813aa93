package dev.winnow.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.Dates;
import dev.winnow.model.RowGroupRun;
import dev.winnow.model.ScanProgress;
import dev.winnow.model.Spans;
import dev.winnow.source.SourceFile;
import dev.winnow.testing.MemoryFile;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressTrackerTest {
  private final ProgressTracker tracker = new ProgressTracker(() -> 0, () -> 10);
  private final SourceFile file = new MemoryFile("a", "a.parquet", "1", new byte[1000]).listed();

  private Split splitOf(int group) {
    return new Split(file, Dates.ALL, new RowGroupRun(Spans.ofEach(List.of(group)), 2, ""));
  }

  @Test
  void theTimeLeftIsKnownBeforeAFileIsFinished() {
    tracker.due(file);
    tracker.started(new Split(file, Dates.ALL), () -> 0.25);
    assertThat(tracker.progress().secondsLeft()).isEqualTo(30);
    assertThat(tracker.progress().filesRead()).isZero();
  }

  @Test
  void aFileIsFinishedWithItsLastSplit() {
    tracker.due(file);
    tracker.cut(file, 2);
    tracker.started(splitOf(1), () -> 0.5);
    tracker.read(List.of(splitOf(0)), 7);
    assertThat(tracker.progress()).isEqualTo(new ScanProgress(0, 1, 750, 1000, 0, 7, 10));
    tracker.read(List.of(splitOf(1)), 1);
    assertThat(tracker.progress()).isEqualTo(new ScanProgress(1, 1, 1000, 1000, 0, 8, 10));
  }
}
