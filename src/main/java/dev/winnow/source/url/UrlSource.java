package dev.winnow.source.url;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.SourceProvider;
import java.util.Objects;

/** The files of {@code --urls}. */
public final class UrlSource implements SourceProvider {
  @Override
  public boolean accepts(Settings.Input input) {
    return input.urls() != null;
  }

  @Override
  public Catalog open(Settings.Input input, Context context) {
    return new UrlCatalog(Objects.requireNonNull(input.urls()), context);
  }
}
