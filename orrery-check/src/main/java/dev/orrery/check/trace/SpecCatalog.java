package dev.orrery.check.trace;

import java.util.List;
import java.util.ServiceLoader;

/** Validations that the command line knows by name. Found with {@link java.util.ServiceLoader}. */
public interface SpecCatalog {
  /** A spec with its rules for events. */
  record Item(String name, String description, TraceValidation<?> validation) {}

  /** The validations. */
  List<Item> specs();

  /** The validations of every catalog that the current thread's class loader can see. */
  static List<Item> all() {
    return ServiceLoader.load(SpecCatalog.class).stream()
        .flatMap(catalog -> catalog.get().specs().stream())
        .toList();
  }
}
