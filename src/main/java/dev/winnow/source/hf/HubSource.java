package dev.winnow.source.hf;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.SourceProvider;
import dev.winnow.support.PathNames;
import java.util.Objects;

/** A dataset on the Hugging Face Hub. */
public final class HubSource implements SourceProvider {
  @Override
  public boolean accepts(Settings.Input input) {
    return input.dataset() != null && HubAddress.isOne(input.dataset());
  }

  @Override
  public String folderName(Settings.Input input) {
    return PathNames.safe(addressOf(input).name());
  }

  @Override
  public Catalog open(Settings.Input input, Context context) {
    HubAddress address = addressOf(input);
    return new HubCatalog(address, new HubRepository(address, context), context);
  }

  private static HubAddress addressOf(Settings.Input input) {
    return HubAddress.parse(Objects.requireNonNull(input.dataset()));
  }
}
