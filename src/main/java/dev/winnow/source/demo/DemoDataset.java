package dev.winnow.source.demo;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files of the dataset that a {@link LoopbackService} serves. */
public interface DemoDataset {
  /** One file. Its bytes may be made when they are first asked for. */
  interface Item {
    @Nullable String key();

    String name();

    String modifiedAt();

    byte[] bytes();

    default long listedSize() {
      return bytes().length;
    }
  }

  List<? extends Item> items();

  /** The fields of {@code /metadata} that tell how the dataset is partitioned. */
  Map<String, Object> partitioning();

  /** The fields of {@code /describe}. */
  Map<String, Object> description();
}
