package dev.winnow.app;

import dev.winnow.model.Messages;
import dev.winnow.support.SafeText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Passes messages on, made safe to show, and keeps the notices for the result. */
final class Notes implements Messages {
  private final Listener listener;
  private final Set<String> notices = new LinkedHashSet<>();

  Notes(Listener listener) {
    this.listener = listener;
  }

  @Override
  public void notice(String message) {
    String safe = SafeText.of(message);
    boolean isNew;
    synchronized (this) {
      isNew = notices.add(safe);
    }
    if (isNew) {
      listener.notice(safe);
    }
  }

  @Override
  public void detail(String message) {
    listener.detail(SafeText.of(message));
  }

  synchronized List<String> all() {
    return List.copyOf(notices);
  }
}
