package dev.winnow.app;

import dev.winnow.model.Messages;
import dev.winnow.model.ScanProgress;

/**
 * Hears from a running command, on several threads. Its messages hold no secret or control
 * character.
 */
public interface Listener extends Messages {
  /** Called several times a second while files are read, and once more at the end. */
  void progress(ScanProgress progress);
}
