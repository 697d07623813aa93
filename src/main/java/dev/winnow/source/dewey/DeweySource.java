package dev.winnow.source.dewey;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.SourceProvider;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import java.util.Objects;

/** A Dewey dataset, by its id or API URL. It accepts any dataset, so it is registered last. */
public final class DeweySource implements SourceProvider {
  @Override
  public boolean accepts(Settings.Input input) {
    return input.dataset() != null;
  }

  @Override
  public String folderName(Settings.Input input) {
    return PathNames.safe(addressOf(input).id());
  }

  @Override
  public Catalog open(Settings.Input input, Context context) {
    DatasetAddress address = addressOf(input);
    if (!address.isDeweyOrLoopback() && !input.datasetIsTrusted()) {
      throw Failures.request(
          "the config file, WINNOW_DATASET or the folder's state points at %s, which is not Dewey, so the API key is not sent there. If you trust it, pass --dataset %s"
              .formatted(address.origin(), address.url()));
    }
    String key =
        input.apiKey() != null ? input.apiKey() : context.environment().get("DEWEY_API_KEY");
    return new DeweyCatalog(address, key, context);
  }

  private static DatasetAddress addressOf(Settings.Input input) {
    return DatasetAddress.parse(Objects.requireNonNull(input.dataset()));
  }
}
