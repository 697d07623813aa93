package dev.winnow.testing;

import dev.winnow.app.Listener;
import dev.winnow.model.ScanProgress;
import java.util.function.Consumer;

/** A listener that passes on only the details. */
public record Details(Consumer<String> consumer) implements Listener {
  @Override
  public void progress(ScanProgress progress) {}

  @Override
  public void notice(String message) {}

  @Override
  public void detail(String message) {
    consumer.accept(message);
  }
}
