package dev.winnow.source.demo;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.SourceProvider;
import dev.winnow.source.dewey.DatasetAddress;
import dev.winnow.source.dewey.DeweyCatalog;

/** The built-in dataset, which is read as a Dewey dataset is. */
public final class DemoSource implements SourceProvider {
  @Override
  public boolean accepts(Settings.Input input) {
    return Demo.NAME.equals(input.dataset());
  }

  @Override
  public String folderName(Settings.Input input) {
    return Demo.NAME;
  }

  @Override
  public Catalog open(Settings.Input input, Context context) {
    var demo = new Demo();
    context
        .messages()
        .notice("the demo's data is synthetic: made-up visits, served from this machine.");
    return new DeweyCatalog(DatasetAddress.parse(demo.url()), demo.key(), context) {
      @Override
      public void close() {
        demo.close();
      }
    };
  }
}
