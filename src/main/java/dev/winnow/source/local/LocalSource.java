package dev.winnow.source.local;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.SourceProvider;
import java.util.Objects;

/** The files of {@code --files}. */
public final class LocalSource implements SourceProvider {
  @Override
  public boolean accepts(Settings.Input input) {
    return input.glob() != null;
  }

  @Override
  public Catalog open(Settings.Input input, Context context) {
    return new LocalCatalog(Objects.requireNonNull(input.glob()), context);
  }
}
