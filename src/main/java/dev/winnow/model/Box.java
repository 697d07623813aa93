package dev.winnow.model;

/** A range of longitude and latitude, in degrees, with its edges. */
public record Box(double west, double south, double east, double north) {}
