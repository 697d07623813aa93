package dev.winnow.source.dewey;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.SourceProvider;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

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
    return new DeweyCatalog(address, keyOf(input, context.environment()), context);
  }

  @Override
  public Optional<String> keyReceipt(Settings.Input input, Map<String, String> environment) {
    DatasetAddress address = addressOf(input);
    return Optional.ofNullable(keyOf(input, environment))
        .filter(key -> !key.isEmpty() && address.origin().isLoopback())
        .map(key -> new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmacHex(address.url()));
  }

  private static @Nullable String keyOf(Settings.Input input, Map<String, String> environment) {
    return input.apiKey() != null ? input.apiKey() : environment.get("DEWEY_API_KEY");
  }

  private static DatasetAddress addressOf(Settings.Input input) {
    return DatasetAddress.parse(Objects.requireNonNull(input.dataset()));
  }
}
