package dev.winnow.app;

import dev.winnow.model.Dates;
import dev.winnow.options.Settings;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PulledFolder;
import dev.winnow.store.RequestIdentity;
import dev.winnow.store.journal.Inputs;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.SavedList;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The request that a folder holds. Its state may come from someone else, so it is trusted no more
 * than a config file.
 */
public final class SavedRequest {
  private static final String LOCAL_FILES = "the files ";
  private static final List<String> ALL_KEYS = List.of("", "");

  private final Path dir;
  private final Path copies;
  private final StoreState state;
  private final Map<String, String> options;
  private final boolean isDownload;
  private final Inputs inputs;
  private final SavedOptions savedOptions;

  public SavedRequest(Path dir) {
    this(dir, new PulledFolder(OutputFolder.at(dir)));
  }

  SavedRequest(Path dir, PulledFolder pulled) {
    OutputFolder folder = OutputFolder.at(dir);
    this.dir = dir;
    Path here = Disk.resolved(Path.of(""));
    this.copies =
        folder.inputs().startsWith(here) ? here.relativize(folder.inputs()) : folder.inputs();
    this.state = pulled.state();
    this.options = state.request();
    this.isDownload = pulled.kind() == OutputFolder.Kind.DOWNLOAD;
    this.inputs = state.command() != null ? state.command().inputs() : inputsIn(options);
    this.savedOptions = new SavedOptions(options, inputs, copies, isDownload);
  }

  /** As far as the options alone tell, for a folder from before the inputs were kept. */
  private static Inputs inputsIn(Map<String, String> options) {
    String source = options.getOrDefault(RequestIdentity.SOURCE, "");
    String files = source.startsWith(LOCAL_FILES) ? source.substring(LOCAL_FILES.length()) : null;
    List<String> partitionBy =
        Stream.of(options.getOrDefault("--partition-by", "").split(",", -1))
            .filter(name -> !name.isEmpty())
            .toList();
    return new Inputs(
        source.matches("\\S+") ? source : null,
        files,
        List.of(),
        List.of(),
        Map.of(),
        List.of(),
        List.of(),
        partitionBy,
        List.of(),
        null,
        null);
  }

  public boolean isDownload() {
    return isDownload;
  }

  boolean isOfAQuery() {
    return options.getOrDefault(RequestIdentity.SOURCE, "").startsWith(Export.SOURCE);
  }

  /** The days that were asked for; empty if that was not kept. */
  Optional<Dates> dates() {
    JournalEntry.Command command = state.command();
    if (command != null) {
      return Optional.of(command.dates().union(state.status().unfinished()));
    }
    boolean mayHaveRange =
        options.containsKey("--date-column")
            || state.sourceFiles().stream().anyMatch(file -> file.key() != null);
    return mayHaveRange ? Optional.empty() : Optional.of(Dates.ALL);
  }

  private List<List<String>> keyRanges() {
    List<List<String>> ranges =
        state.command() == null ? List.of(ALL_KEYS) : state.command().keyRanges();
    return ranges.contains(ALL_KEYS) ? List.of(ALL_KEYS) : ranges;
  }

  /** The options that the state cannot supply and that are not among those given. */
  List<String> lacking(Settings given) {
    List<String> lacking = new ArrayList<>();
    if (inputs.dataset() == null && inputs.files() == null && !given.input().hasSource()) {
      lacking.add(
          options.getOrDefault(RequestIdentity.SOURCE, "").contains("URL")
              ? "--urls FILE"
              : "--dataset, --urls or --files");
    }
    if (!hasRange(given) && (dates().isEmpty() || keyRanges().size() > 1)) {
      lacking.add(
          dates().isEmpty()
              ? "--from and --to, or the partition keys"
              : "--partition-key-after and --partition-key-before, for one of its ranges");
    }
    if (options.containsKey(RequestIdentity.LISTS)
        && given.rows().lists().isEmpty()
        && (inputs.lists().isEmpty() || !areKept(inputs.lists().stream().map(SavedList::copy)))) {
      lacking.add("--in or --not-in for " + options.get(RequestIdentity.LISTS));
    }
    if (options.containsKey("--table")
        && given.rows().tables().isEmpty()
        && (inputs.tables().isEmpty() || !areKept(inputs.tables().values().stream()))) {
      lacking.add("--table for " + SafeText.shorten(options.get("--table"), 200));
    }
    return lacking;
  }

  private boolean areKept(Stream<String> names) {
    return names.map(copies::resolve).allMatch(Files::exists);
  }

  private static boolean hasRange(Settings given) {
    return !given.range().dates().isAll()
        || given.range().firstKey() != null
        || given.range().lastKey() != null;
  }

  /**
   * The saved request, with the range, the source, the side files and the resources that are given
   * now.
   */
  public Settings with(Settings given) {
    if (isOfAQuery() || options.isEmpty()) {
      throw Failures.request(
          dir
              + (options.isEmpty()
                  ? " has only been started by shards. Run their fetch without --shard."
                  : " holds the result of a query. Run that query again."));
    } else if (!lacking(given).isEmpty()) {
      throw Failures.request(
          "the state of "
              + dir
              + " does not have all of its request. Add:\n  "
              + String.join("\n  ", lacking(given)));
    }
    Settings settings = merged(given);
    // On a shared machine anyone can listen on loopback, and hand over a folder that points there.
    if (!given.input().hasSource()
        && Sources.keyReceiptOf(settings)
            .filter(receipt -> !receipt.equals(inputs.keyReceipt()))
            .isPresent()) {
      throw Failures.request(
          "the state of %s points at a port of this machine that it has not used with your API key, so the key is not sent there. If you trust it, pass --dataset %s"
              .formatted(dir, inputs.dataset()));
    }
    return settings;
  }

  private Settings merged(Settings given) {
    Settings saved = saved().build();
    Settings.Input input = given.input().hasSource() ? given.input() : saved.input();
    Settings.Rows rows = saved.rows();
    Settings.Rows lists = given.rows().lists().isEmpty() ? rows : given.rows();
    Settings.Parsing parsing = saved.parsing();
    return new Settings(
        new Settings.Input(
            input.dataset(),
            input.urls(),
            input.glob(),
            given.input().apiKey(),
            input.datasetIsTrusted(),
            given.input().requesterPays(),
            saved.input().excludes().and(given.input().excludes())),
        rangeFor(given),
        new Settings.Rows(
            rows.select(),
            rows.where(),
            lists.lists(),
            lists.listWidths(),
            (given.rows().tables().isEmpty() ? rows : given.rows()).tables(),
            rows.area(),
            rows.groupBy(),
            rows.aggregate()),
        new Settings.Parsing(
            parsing.types(),
            parsing.allText(),
            parsing.encoding(),
            given.parsing().listEncoding(),
            parsing.csv(),
            given.parsing().rejects()),
        new Settings.Output(
            dir,
            inputs.partitionBy(),
            false,
            given.output().withdrawn(),
            saved.output().rowGroupSize(),
            0,
            null),
        given.resources());
  }

  /** A range without a start begins where the folder does. */
  private Settings.Range rangeFor(Settings given) {
    Settings.Range range = given.range();
    String dateColumn =
        range.dateColumn() != null ? range.dateColumn() : options.get("--date-column");
    if (!hasRange(given)) {
      List<String> keys = keyRanges().get(0);
      return new Settings.Range(
          dates().orElseThrow(),
          dateColumn,
          keys.get(0).isEmpty() ? null : keys.get(0),
          keys.get(1).isEmpty() ? null : keys.get(1));
    }
    Dates asked = range.dates();
    Dates fromItsStart =
        dates()
            .filter(held -> !held.isEmpty())
            .map(held -> asked.intersect(Dates.between(held.first(), null)))
            .orElse(asked);
    return new Settings.Range(
        asked.first().equals(Dates.FIRST) && !asked.isAll() && !fromItsStart.isEmpty()
            ? fromItsStart
            : asked,
        dateColumn,
        range.firstKey(),
        range.lastKey());
  }

  private SettingsBuilder saved() {
    SettingsBuilder request = new SettingsBuilder().distrustDataset();
    savedOptions.forEach((flag, value, setting) -> setting.accept(request));
    return request;
  }

  /** The words of the commands that make the folder again: one for each range. */
  List<List<String>> commands() {
    List<String> request = new ArrayList<>();
    savedOptions.forEach((flag, value, setting) ->
        request.addAll(value == null ? List.of(flag) : List.of(flag, value)));
    List<List<String>> commands = new ArrayList<>();
    for (Dates run : isOfAQuery() ? List.<Dates>of() : dates().orElse(Dates.ALL).runs()) {
      for (List<String> keys : keyRanges()) {
        List<String> words = new ArrayList<>(List.of("winnow", isDownload ? "download" : "fetch"));
        words.addAll(request);
        BiConsumer<String, String> bound =
            (flag, value) -> words.addAll(value.isEmpty() ? List.of() : List.of(flag, value));
        bound.accept("--from", run.first().equals(Dates.FIRST) ? "" : run.first().toString());
        bound.accept("--to", run.last().equals(Dates.LAST) ? "" : run.last().toString());
        bound.accept("--partition-key-after", keys.get(0));
        bound.accept("--partition-key-before", keys.get(1));
        bound.accept("--out", dir.toString());
        commands.add(words);
      }
    }
    return commands;
  }
}
