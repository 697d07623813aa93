package dev.winnow.model;

import java.util.List;

/** Where a file keeps the box around each row's geometry: a column's name, and then its field's. */
public record Covering(
    List<String> xmin, List<String> ymin, List<String> xmax, List<String> ymax) {}
