package dev.orrery.check.trace;

import java.util.List;

/** Validations that the command line knows by name. Found with {@link java.util.ServiceLoader}. */
public interface SpecCatalog {
  /** A spec with its rules for events. */
  record Item(String name, String description, TraceValidation<?> validation) {}

  /** The validations. */
  List<Item> specs();
}
