package dev.winnow.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Box;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.options.AreaOptions;
import dev.winnow.options.Settings;
import dev.winnow.query.ValueList;
import dev.winnow.relation.RelationWriter;
import dev.winnow.source.Selection;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Inputs;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.SavedList;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import dev.winnow.support.SafeText;
import dev.winnow.sync.Scope;
import dev.winnow.table.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps in a folder's state what {@code update} and {@code info} need of its request. */
final class RequestRecorder {
  private final Store store;
  private final Path copies;
  private final Scope scope;
  private final Inputs inputs;
  private final Map<String, Consumer<Path>> writers = new HashMap<>();

  /** {@code request} is null for a download. {@code store} may be that of a replacement. */
  RequestRecorder(
      Components parts,
      OutputFolder folder,
      Store store,
      Scope scope,
      @Nullable QueryLoader request,
      List<String> partitionBy) {
    Settings settings = parts.settings;
    this.store = store;
    this.copies = folder.inputs();
    this.scope = scope;
    List<SavedList> lists = new ArrayList<>();
    Map<String, String> tables = new HashMap<>();
    if (request != null) {
      for (ValueList list : request.query().lists) {
        lists.add(
            new SavedList(
                list.column(),
                list.sense() == Settings.Sense.IN,
                copyOf(parts, list.identity(), list.values()),
                settings.rows().listWidths().containsKey(Column.fold(list.column()))));
      }
      request
          .tables()
          .forEach((name, identity) ->
              tables.put(name, copyOf(parts, identity, "FROM " + Sql.name(name))));
    }
    AreaOptions area = settings.rows().area();
    Path rejects = settings.parsing().rejects();
    Settings.Input input = settings.input();
    this.inputs =
        new Inputs(
            input.dataset() == null ? null : SafeText.of(input.dataset()),
            input.glob() == null ? null : LocalFiles.absolute(input.glob()),
            input.excludes().globs(),
            lists,
            tables,
            area == null ? List.of() : areaOf(area),
            area == null ? List.of() : area.columns(),
            partitionBy,
            settings.rows().groupBy(),
            rejects == null ? null : String.valueOf(rejects.getFileName()),
            Sources.keyReceiptOf(settings).orElse(null));
  }

  private String copyOf(Components parts, String identity, String query) {
    String name = Digest.of(identity) + ".parquet";
    writers.put(name, file -> RelationWriter.asItIs(parts.engine(), query, file));
    return name;
  }

  private List<String> areaOf(AreaOptions area) {
    Box box = area.box();
    if (box != null) {
      return Stream.of(box.west(), box.south(), box.east(), box.north())
          .map(String::valueOf)
          .toList();
    }
    byte[] text = Disk.get(() -> Files.readAllBytes(Objects.requireNonNull(area.file())));
    String name = Digest.of(new String(text, ISO_8859_1)) + ".geojson";
    writers.put(name, file -> Disk.run(() -> Files.write(file, text)));
    return List.of(name);
  }

  /** A folder that holds rows is changed only by a run that succeeds. */
  void atStart() {
    if (store.state().holdsNothing()) {
      record(scope.days(), Stream.of());
    }
  }

  void atEnd() {
    StoreState state = store.state();
    JournalEntry.Command before = state.command();
    record(
        scope.days().union(before != null ? before.dates() : scope.extentOf(state.published())),
        before == null ? Stream.of() : before.keyRanges().stream());
  }

  private void record(Dates dates, Stream<List<String>> earlierKeyRanges) {
    writers.forEach((name, writer) -> {
      if (!Files.exists(copies.resolve(name))) {
        Path draft = Disk.folder(copies).resolve(Disk.uniqueName());
        writer.accept(draft);
        Disk.sync(draft);
        Disk.move(draft, copies.resolve(name));
        Disk.syncFolder(copies);
      }
    });
    Selection selection = scope.selection();
    List<String> keyRange =
        List.of(
            Objects.toString(selection.firstKey(), ""), Objects.toString(selection.lastKey(), ""));
    store.recordCommand(
        new JournalEntry.Command(
            inputs,
            dates,
            Stream.concat(earlierKeyRanges, Stream.of(keyRange)).distinct().toList()));
  }

  /** For when the folder has no other request left. */
  void deleteOtherCopies() {
    Disk.children(copies).stream()
        .filter(file -> !inputs.copies().contains(String.valueOf(file.getFileName())))
        .forEach(Disk::delete);
  }
}
