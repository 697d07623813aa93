package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.JavaFunctions;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.FileId;
import dev.winnow.model.RowGroupRun;
import dev.winnow.model.RowRuns;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.model.StagedRows;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.relation.Encoder;
import dev.winnow.relation.Part;
import dev.winnow.relation.RelationWriter;
import dev.winnow.store.Donor;
import dev.winnow.store.PulledFolder;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.OutputFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows that an earlier pull holds of some of its source files. */
public final class DonorRows {
  /**
   * Further columns of the same source files, in files with the columns {@code c0}, {@code c1} and
   * so on and {@code source}.
   *
   * @param firstPieces for each file, the position in {@code pieces} from which its sources count
   */
  public record Further(
      List<Path> files,
      Schema stored,
      List<Integer> firstPieces,
      List<ScannedFiles.Piece> pieces) {}

  private final Engine engine;
  private final Donor donor;
  private final List<Holding> holdings;
  private final Spans sources;

  public DonorRows(Engine engine, Donor donor, List<Holding> holdings) {
    this.engine = engine;
    this.donor = donor;
    this.holdings = holdings;
    this.sources = Holding.idsOf(holdings);
  }

  public boolean isEmpty() {
    return holdings.stream().noneMatch(Holding::hasRows);
  }

  /** The partial results of an aggregated pull, as a staged file has them. */
  public String partials(Schema columns) {
    return "SELECT * FROM (%s) partials(%s, source) ORDER BY source"
        .formatted(
            ResultPublisher.partialsOf(donor.folder(), donor.state(), sources, columns),
            Sql.numbered(columns.size(), i -> "c" + i));
  }

  /**
   * A relation in the order of the files. It has {@code source}, {@code file_index} and {@code
   * file_row_number}, and each of the {@code columns} as {@code h} and its position in {@code all}.
   */
  public String rows(Schema columns, Schema all) {
    List<OutputFile> files = donor.filesOf(sources);
    List<RowRuns.Index> indexes = files.stream().map(file -> file.runs().index()).toList();
    String source =
        "CAST("
            + JavaFunctions.ofLongs(engine, (file, row) -> indexes.get((int) file).sourceAt(row))
            + "(CAST(file_index AS BIGINT), file_row_number) AS INTEGER)";
    Part part = PulledFolder.partOf(donor.folder(), donor.state().layout(), files);
    String values =
        columns.size() == 0
            ? ""
            : part.conform(
                    columns.storable(), Set.of(), i -> "h" + all.indexOf(columns.get(i).name()))
                + ", ";
    String rows =
        "(SELECT %s%s AS source, file_index, file_row_number FROM %s)"
            .formatted(values, source, part.rows());
    return files.stream().flatMap(file -> file.sources().stream()).allMatch(sources::contains)
        ? rows
        : "(SELECT * FROM " + rows + " WHERE " + perSource(split -> true, false) + ")";
  }

  /** SQL for each row's source's partition key. */
  public String partitionKey() {
    return "CAST(" + perSource(split -> Sql.text(split.file().key()), "NULL") + " AS VARCHAR)";
  }

  private String perSource(Function<IngestedFile, Object> value, Object otherwise) {
    List<Object> values =
        new ArrayList<>(Collections.nCopies((int) sources.hull().end(), otherwise));
    holdings.forEach(
        holding -> holding.splits().forEach(split -> values.set(split.id(), value.apply(split))));
    return values + "[source + 1]";
  }

  /**
   * The {@link #rows} with the first {@code count} further columns as {@code f0} and so on. Within
   * a source file and a partition, both have the source's order. Empty unless the rows pair off.
   *
   * @param keys the positions of the held partition columns, which {@code further} has after the
   *     others
   * @param scratch a file for the further columns in the held rows' order
   */
  public Optional<String> paired(
      String rows, List<Integer> keys, Further further, int count, Path scratch) {
    Map<FileId, Integer> numbers = new HashMap<>();
    holdings.forEach(holding -> numbers.put(holding.file(), numbers.size()));
    String key =
        "["
            + Stream.concat(
                    Stream.of("''"),
                    IntStream.range(0, keys.size()).mapToObj(i -> "CAST(k" + i + " AS VARCHAR)"))
                .collect(Collectors.joining(", "))
            + "]";
    String ranked =
        "(SELECT *, "
            + key
            + " AS part, row_number() OVER (PARTITION BY file, "
            + key
            + " ORDER BY first_group, file_index, file_row_number) AS place FROM (%s))";
    String held =
        "SELECT %s%s AS file, %s AS first_group, file_index, file_row_number FROM %s"
            .formatted(
                keysAs(keys.stream().map(position -> "h" + position).toList()),
                perSource(split -> Objects.requireNonNull(numbers.get(split.file())), -1),
                perSource(
                    split -> firstGroupOf(split.split() == null ? null : split.split().run()), 0),
                rows);
    String piece = "[" + Wave.sourceOf(further.firstPieces()) + " + 1]";
    String read =
        "SELECT * FROM (SELECT %s%s, %s%s AS file, %s%4$s AS first_group, file_index, file_row_number FROM %s) WHERE file >= 0"
            .formatted(
                keysAs(IntStream.range(count, count + keys.size()).mapToObj(i -> "c" + i).toList()),
                Sql.numbered(count, i -> "c" + i),
                further.pieces().stream()
                    .map(each -> numbers.getOrDefault(each.file(), -1))
                    .toList(),
                piece,
                further.pieces().stream().map(each -> firstGroupOf(each.run())).toList(),
                Part.parquet(further.files(), further.stored()).rows());
    long pairs =
        RelationWriter.asItIs(
            engine,
            "SELECT held.file_index AS at_file, held.file_row_number AS at_row, %s FROM %s held JOIN %s further USING (file, part, place) ORDER BY at_file, at_row"
                .formatted(
                    Sql.numbered(count, i -> "c" + i + " AS f" + i),
                    ranked.formatted(held),
                    ranked.formatted(read)),
            scratch);
    if (Stream.of(held, read)
        .anyMatch(
            side -> pairs != Long.parseLong(engine.value("SELECT count(*) FROM (" + side + ")")))) {
      return Optional.empty();
    }
    return Optional.of(
        "(SELECT held.* EXCLUDE (source), further.*, CASE WHEN held.file_index = at_file AND held.file_row_number = at_row THEN source ELSE error('rows out of order') END AS source FROM %s held POSITIONAL JOIN %s further)"
            .formatted(rows, Sql.parquet(List.of(scratch))));
  }

  /** Writes a query whose columns are those of a staged file. */
  public static StagedRows write(
      Engine engine, String query, Schema columns, boolean arePartials, Path file) {
    var encoder = new Encoder(engine, List.of(), SettingsBuilder.ROW_GROUP_SIZE);
    return arePartials
        ? encoder.writePartials(query, columns, file)
        : encoder.writeUnsorted(query, columns, file);
  }

  private static String keysAs(List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + " AS k" + i + ", ")
        .collect(Collectors.joining());
  }

  private static long firstGroupOf(@Nullable RowGroupRun run) {
    return run == null ? 0 : run.groups().hull().start();
  }
}
