package dev.winnow.csv;

import dev.winnow.model.Messages;
import dev.winnow.support.CsvText;
import dev.winnow.support.FileFailure;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/**
 * Turns the first sheet of an .xlsx file into CSV, so that one reader finds its header and types.
 */
final class WorkbookReader {
  /** A spreadsheet keeps this many digits, and stores a double's noise after them. */
  private static final MathContext DIGITS = new MathContext(15);

  private static final Pattern ESCAPED = Pattern.compile("_x(\\p{XDigit}{4})_");

  private WorkbookReader() {}

  static void toCsv(Path from, Path to, Messages messages) throws IOException {
    List<List<@Nullable String>> rows = rowsOf(from, messages);
    int width = rows.stream().mapToInt(List::size).max().orElse(0);
    try (Writer out = Files.newBufferedWriter(to)) {
      for (List<@Nullable String> row : rows) {
        row.addAll(Collections.nCopies(width - row.size(), null));
        out.write(CsvText.quotedLine(row) + "\n");
      }
    }
  }

  private static List<List<@Nullable String>> rowsOf(Path file, Messages messages) {
    try (var workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(true, false))) {
      List<Sheet> sheets =
          workbook
              .getSheets()
              .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
              .toList();
      Sheet first = sheets.isEmpty() ? workbook.getFirstSheet() : sheets.get(0);
      if (sheets.size() > 1) {
        messages.notice(
            "of a workbook's %s sheets, only the first, \"%s\", is read."
                .formatted(sheets.size(), first.getName()));
      }
      List<List<@Nullable String>> rows = new ArrayList<>();
      try (var stored = first.openStream()) {
        stored.forEach(row -> {
          List<@Nullable String> cells = new ArrayList<>();
          row.forEach(cell -> cells.add(cell == null ? null : textOf(cell)));
          while (!cells.isEmpty() && cells.getLast() == null) {
            cells.removeLast();
          }
          // Empty rows are not stored, and one sets a title apart.
          while (rows.size() < row.getRowNum() - 1) {
            rows.add(new ArrayList<>());
          }
          rows.add(cells);
        });
      }
      return rows;
    } catch (IOException | ExcelReaderException e) {
      throw FileFailure.damaged(
          "it is no readable workbook: " + e.getMessage() + ". Save it again as .xlsx");
    }
  }

  private static @Nullable String textOf(Cell cell) {
    Object value = cell.getValue();
    if (!(value instanceof BigDecimal number)) {
      String text =
          cell.getType() == CellType.ERROR || value == null ? cell.getRawValue() : value.toString();
      if (text == null && cell.getFormula() != null) {
        throw FileFailure.damaged(
            "the formula in "
                + cell.getAddress()
                + " has no result yet. Open the workbook, and save it");
      }
      return text == null || text.isEmpty()
          ? null
          : ESCAPED
              .matcher(text)
              .replaceAll(code ->
                  Matcher.quoteReplacement(
                      Character.toString(Integer.parseInt(code.group(1), 16))));
    }
    String format =
        Objects.requireNonNullElse(cell.getDataFormatString(), "")
            .replaceAll("\"[^\"]*\"|\\[[^]]*]|\\\\.|General", "");
    boolean hasDay = format.matches("(?i).*[dy].*");
    // A duration of a day or more stays a number of days.
    if (hasDay
        || (format.matches("(?i).*[hs].*")
            && number.signum() >= 0
            && number.compareTo(BigDecimal.ONE) < 0)) {
      LocalDateTime time = cell.asDate();
      String clock = time.toLocalTime().format(DateTimeFormatter.ISO_LOCAL_TIME);
      return !hasDay
          ? clock
          : time.toLocalDate() + (time.toLocalTime().equals(LocalTime.MIDNIGHT) ? "" : " " + clock);
    }
    String digits =
        (number.scale() > 0 ? number.round(DIGITS) : number).stripTrailingZeros().toPlainString();
    // The format for ZIP codes shows the zeros that the number lacks.
    return format.matches("0+") && digits.matches("\\d+")
        ? "0".repeat(Math.max(0, format.length() - digits.length())) + digits
        : digits;
  }
}
